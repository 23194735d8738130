/* Judges the files of a libclc package, with the compiler's tools and no device. */
#pragma once

#include "harness/device/build_tool.h"
#include "harness/results/record.h"
#include "libclc/package.h"

struct audit_tools {
    struct llvm_tool clang, opt, nm;
};

/* Those that can read the package. Without them it names the version and ends the program with EXIT_USAGE. */
void audit_tools_find(struct audit_tools *tools, const struct libclc_package *package, const char *clang);
void audit_tools_free(struct audit_tools *tools);

struct libclc_audit {
    cJSON *device; /* the target, as a member of the results' "devices" */
    struct records records;
};

/* What is known of that member before the file is read. */
cJSON *libclc_device(const struct libclc_target *target);
/* Any thread. */
struct libclc_audit libclc_audit(const struct libclc_package *package, const struct libclc_target *target,
                                 const struct audit_tools *tools);

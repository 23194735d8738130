/* Which of OpenCL C's builtin overloads a library defines. clang's own header says which there are. */
#pragma once

#include "harness/results/record.h"
#include "libclc/package.h"

/* Starts a command that has clang read OpenCL C 1.2 from stdin, for the target. */
struct words libclc_clang_command(const char *clang, const struct libclc_target *target);

/* Whether libclc leaves this function to the target's users. */
bool libclc_user_supplies(const struct libclc_target *target, const char *symbol);

/* A failure has the one case "main", with `wrong` overloads or symbols. `message` is NULL for a pass. */
struct record *libclc_record(const char *test, enum status status, const char *message, uint64_t wrong);

/* Both are sorted. */
struct libclc_symbols {
    struct words defined;
    struct words broken; /* they use, however indirectly, a symbol that nobody defines */
};

/* Adds a record for each builtin and type to `records`. */
void libclc_audit_builtins(struct records *records, const struct libclc_target *target, const char *clang,
                           const struct libclc_symbols *symbols);

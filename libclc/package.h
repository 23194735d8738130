/* The targets in a libclc folder, as the names of its files and links give them. */
#pragma once

#include "harness/base/words.h"

struct libclc_target {
    char *name;         /* "tahiti-amdgcn-mesa-mesa3d" */
    char *path;         /* of its file, which may be missing */
    const char *triple; /* the end of `name`: "amdgcn-mesa-mesa3d" */
    bool spirv;         /* the file is SPIR-V, not bitcode */
    struct words links; /* the names of the files that are links to this one */
};

struct libclc_package {
    char *folder;
    bool subfolders;               /* a target's file is NAME/libclc.bc, not NAME.bc */
    struct libclc_target *targets; /* by name */
    size_t count;
    bool switchable_subnormals; /* it has the small files by which a user defines __clc_subnormals_disabled */
};

/*
 * `root` is the folder with the files, or a prefix or staging folder above it, or NULL for the installed
 * package. Ends the program with EXIT_USAGE if there is no target.
 */
void libclc_package_open(struct libclc_package *package, const char *root);
void libclc_package_free(struct libclc_package *package);

/* Adds a target that ought to be there, unless it is. Does nothing if `name` is no target's. */
void libclc_package_expect(struct libclc_package *package, const char *name);

/* Where the triple starts in a name like "gfx900-amdgcn--", or NULL. */
const char *libclc_triple(const char *name);

/* The names in a folder, sorted. Empty if it cannot be read. */
struct words folder_entries(const char *folder);

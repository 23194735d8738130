/* Finds and runs the external tools: clang, and those of LLVM and SPIR-V. */
#pragma once

#include "harness/base/words.h"

struct tool_output {
    char *data; /* its stdout, with a NUL after it */
    size_t size;
    bool started;
    char *problem; /* NULL if it exited with 0; else how it ended, and the start of its stderr */
};

/* Runs the command with no shell and no temporary file, and frees the command (any thread). */
struct tool_output tool_run(struct words *command, const void *input, size_t size);
void tool_output_free(struct tool_output *output);

struct llvm_tool {
    char *path;       /* NULL if there is none; the caller frees it */
    unsigned version; /* LLVM's major version */
};

/* The version that `path --version` reports, or 0 if it does not run or is no LLVM tool. */
unsigned llvm_tool_version(const char *path);

/*
 * Looks for NAME and NAME-VERSION in PATH, and takes the oldest whose version is at least `least`: LLVM
 * reads the bitcode of older releases, never that of newer ones. `neighbour` may name a tool whose folder
 * is searched first.
 */
struct llvm_tool llvm_tool_find(const char *name, unsigned least, const char *neighbour);

/*
 * The clang that can read LLVM `least` bitcode: `chosen` (from --clang) or else one from PATH. Without one,
 * *problem says which is needed for `purpose`.
 */
struct llvm_tool clang_find(const char *chosen, unsigned least, const char *purpose, char **problem);

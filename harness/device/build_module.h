/* What can be read from LLVM bitcode, SPIR-V and PTX without their tools. The bytes may be anything. */
#pragma once

#include "harness/device/build_tool.h"

enum { MODULE_SIZE_LIMIT = 1 << 30 };

/*
 * Checks the outer blocks of a bitcode file, and finds the major version of the LLVM that wrote it (0 where
 * the file does not say). Returns NULL, or what is wrong, which the caller frees.
 */
char *bitcode_inspect(const void *data, size_t size, unsigned *llvm_version);

struct spirv_module {
    unsigned address_bits; /* 0 unless it has the physical addresses and the memory model of OpenCL */
    struct words exports, imports;
};

/* Likewise. Imports leave out built-in variables, which every consumer supplies. */
char *spirv_inspect(const void *data, size_t size, struct spirv_module *module);
void spirv_module_free(struct spirv_module *module);

struct words ptx_undefined_functions(const char *ptx);

/* The symbols with ", " between, each mangled one after its plain name: "sin (_Z3sinDh), printf". */
char *symbols_describe(const struct words *symbols);

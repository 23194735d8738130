/*
 * A loader layer that makes a good driver wrong in one way:
 *     OPENCL_LAYERS=build/tests/libfault_layer.so CLVET_FAULT=NAME clvet run ...
 * tests/e2e/test_faults.py runs every fault that names a test, on PoCL, and expects that test to catch it.
 */
#pragma once

#include <CL/cl_icd.h>
#include <stdbool.h>

struct fault {
    const char *name;
    const char *what; /* the defect, in one sentence */

    const char *caught_by; /* a test that passes without the fault and must not with it */
    const char *status;    /* what that test gives; NULL means "fail" */
    const char *arguments; /* more for the command line, like "--level exhaustive" */
    bool benchmark;        /* `caught_by` names a benchmark */

    /* A miscompiler. Every program's source gets `prelude` in front, and each `find` becomes `replace`. */
    const char *prelude, *find, *replace;
    /* A faulty runtime. Replaces entries of the table; the replacements reach the driver through `driver`. */
    void (*install)(cl_icd_dispatch *table);

    const struct fault *next;
};

extern const cl_icd_dispatch *driver;
extern const struct fault *all_faults;

/* Whether the kernel's function name holds `part`. */
bool kernel_named(cl_kernel kernel, const char *part);

#define FAULT(identifier, ...)                                                                               \
    __attribute__((constructor)) static void register_fault_##identifier(void)                               \
    {                                                                                                        \
        static struct fault fault = { .name = #identifier, __VA_ARGS__ };                                    \
        fault.next = all_faults;                                                                             \
        all_faults = &fault;                                                                                 \
    }

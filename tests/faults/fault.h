/*
 * A loader layer that makes a good driver wrong in one way:
 *     OPENCL_LAYERS=build/tests/libfault_layer.so CLVET_FAULT=NAME clvet run ...
 * tests/e2e/test_faults.py runs every fault that names a test, and expects that test to catch it.
 */
#pragma once

#include <CL/cl_icd.h>
#include <stdbool.h>

struct fault {
    const char *name;
    const char *what;   /* the defect, in one sentence */
    const char *report; /* the public record of the real defect that this one is modelled on, if any */

    const char *caught_by; /* a test that passes without the fault and must not with it */
    const char *status;    /* what that test gives; NULL means "fail" */
    const char *arguments; /* more for the command line, like "--level exhaustive" */
    bool benchmark;        /* `caught_by` names a benchmark */
    bool costly;           /* CI cannot afford it: it runs with CLVET_LONG_TESTS */
    const char *stack;     /* where PoCL 3.1 lacks the feature or has the defect itself */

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

/* For `report`: the commit that mended the defect. */
#define COMMIT(repository, hash) "https://github.com/" repository "/commit/" hash
#define BEIGNET(hash) COMMIT("intel/beignet", hash)
#define CLSPV(hash) COMMIT("google/clspv", hash)
#define CLVK(hash) COMMIT("kpet/clvk", hash)
#define LIBCLC(hash) COMMIT("llvm-mirror/libclc", hash)
#define OCLGRIND(hash) COMMIT("jrprice/Oclgrind", hash)
#define POCL(hash) COMMIT("pocl/pocl", hash)

/*
 * A prelude that replaces one overload of a builtin wherever it is called, and so assumes nothing about the
 * test's source. Clang prefers an overload with enable_if to one without. `body` may call the true builtin.
 */
#define OVERRIDE(type, builtin, parameters, arguments, body)                                                 \
    .prelude = "static " #type " faulty" #parameters " { " body " }\n"                                       \
               "static " #type " __attribute__((overloadable, enable_if(1, \"\"))) " #builtin #parameters    \
               " { return faulty" #arguments "; }"

#define FAULT(identifier, ...)                                                                               \
    __attribute__((constructor)) static void register_fault_##identifier(void)                               \
    {                                                                                                        \
        static struct fault fault = { .name = #identifier, __VA_ARGS__ };                                    \
        fault.next = all_faults;                                                                             \
        all_faults = &fault;                                                                                 \
    }

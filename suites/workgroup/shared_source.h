/*
 * For a kernel file that is also C, so that the host's compiler makes the reference from the same text.
 * Include this last, and then that file.
 */
#pragma once

#include "harness/test/test.h"

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
#define constant const
#define KERNELS

/*
 * The kernel run_NAME of a source that ends in KERNELS, which becomes `all`, a list of KERNEL(name), or where
 * that cannot be shared just the one.
 */
static inline cl_kernel listed_kernel(struct test *t, struct source source, const char *all, const char *name)
{
    const char *prelude = source.prelude ? source.prelude : "";
    source.prelude = test_format(t, "%s#define KERNELS %s", prelude, all);
    cl_program program = test_shared_program(t, source);
    if (!program) {
        source.prelude = test_format(t, "%s#define KERNELS KERNEL(%s)", prelude, name);
        program = test_program(t, source);
    }
    return test_kernel(t, program, test_format(t, "run_%s", name));
}

#define AS_KERNEL(name) " KERNEL(" #name ")"
#define AS_ROW(name) { #name, name },

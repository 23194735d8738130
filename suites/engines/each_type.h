/* Kernels that are written once and stamped out for every scalar type. */
#pragma once

#include "harness/test/test.h"
#include "reference/scalar.h"

/*
 * The kernel NAME_char, NAME_uchar, ... of a file that ends in EACH_TYPE(macro). One program holds all the
 * types that the device has, so give their tests one test_definition.group.
 */
cl_kernel kernel_for_type(struct test *t, struct source source, const char *name, enum scalar type);

/* The same kernel from a program of its own, where the device need not accept that of another type. */
cl_kernel kernel_for_type_alone(struct test *t, struct source source, const char *name, enum scalar type);

/* The definition of EACH_TYPE for all the types that the device has. */
const char *each_type_macro(struct test *t);

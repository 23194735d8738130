/* The table that the bandwidth benchmarks move (kernels/peak/rows.cl), and the shapes of their kernels. */
#pragma once

#include "suites/engines/pass.h"

enum { ROW_WORDS = 1024, ROW_SIZE = ROW_WORDS * 4, IMAGE_ROWS = 8, MOST_STREAMS = 16 };

struct shape {
    unsigned group, width, streams;
};

struct table {
    size_t rows; /* a power of two */
    cl_uint columns[ROW_WORDS];
    cl_mem column_buffer, buffer;
};

/* The word in a row and column is row_value(row) + columns[column]. */
static inline cl_uint row_value(cl_uint row)
{
    cl_uint x = (row + 1) * 0x9E3779B1u;
    return x ^ x >> 15;
}

/* Written by the device, and so checked by whatever reads it. `size` is a power of two, from two rows. */
struct table *table_create(struct test *t, size_t size);

/* NULL where the device cannot run that shape. */
cl_kernel shaped_kernel(struct test *t, const struct shape *shape, const char *name);

/* How the state of a shaped work starts. fastest_shape() fills it in. */
struct shaped {
    struct shape shape;
    size_t piece; /* as in struct pass */
};

/* Gives a work without a kernel for a shape that it cannot use. */
typedef struct work shaped_work(struct test *t, const struct shape *shape, size_t variant,
                                const void *context);
/* The fastest work in any shape and any of that many variants. Records its shape, or skips if there is none.
 */
struct work fastest_shape(struct test *t, shaped_work *make, size_t variants, const void *context);

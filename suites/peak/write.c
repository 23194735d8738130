/* The bandwidth of kernels that write global memory, or copy it. */
#include "harness/test/expect.h"
#include "suites/peak/rows.h"

struct writing {
    struct shaped shaped;
    const struct table *table;
    const char *kernel;
    cl_mem in, out;
    double traffic;
};

static struct work shaped_writing(struct test *t, const struct shape *shape, size_t variant,
                                  const void *variants)
{
    struct writing *writing = test_alloc(t, sizeof *writing);
    *writing = ((const struct writing *)variants)[variant];
    cl_kernel kernel = shaped_kernel(t, shape, writing->kernel);
    if (kernel)
        PASS_ARGS(t, kernel, ARG(writing->out), ARG(writing->in), ARG_VALUE(cl_uint, MOST_STREAMS));
    return (struct work){ .amount = writing->traffic,
                          .state = writing,
                          .kernel = kernel,
                          .grid = GRID_1D(writing->table->rows / MOST_STREAMS * shape->group, shape->group),
                          .outputs = { writing->out } };
}

static struct work fastest_writing(struct test *t, struct writing writing)
{
    return fastest_shape(t, shaped_writing, 1, &writing);
}

static struct work setup_write(struct test *t)
{
    size_t size = bench_size_beyond_cache(t);
    const struct table *table = table_create(t, size);
    return fastest_writing(t, (struct writing){ .table = table,
                                                .kernel = "peak_write",
                                                .in = table->column_buffer,
                                                .out = table->buffer,
                                                .traffic = (double)size });
}

static struct work setup_copy(struct test *t)
{
    size_t size = bench_size_beyond_cache(t);
    const struct table *table = table_create(t, size);
    return fastest_writing(t, (struct writing){ .table = table,
                                                .kernel = "peak_copy",
                                                .in = table->buffer,
                                                .out = test_buffer(t, size),
                                                .traffic = 2.0 * (double)size });
}

static void check_writing(struct test *t, const struct work *work)
{
    const struct writing *writing = work->state;
    const cl_uint *got = test_read(t, writing->out);
    for (size_t row = 0; row < writing->table->rows; row++) {
        cl_uint expected[ROW_WORDS];
        for (size_t column = 0; column < ROW_WORDS; column++)
            expected[column] = row_value(row) + writing->table->columns[column];
        if (memcmp(got + row * ROW_WORDS, expected, ROW_SIZE) != 0)
            expect_values(t, test_format(t, "row %zu", row), U32, got + row * ROW_WORDS, expected, ROW_WORDS);
    }
    test_checked(t, writing->table->rows * ROW_WORDS);
}

BENCH("peak/bandwidth/global/write", BYTES_PER_SECOND, setup_write, check_writing,
      .why = "The rate of writing a buffer that no cache can hold.", .cost = 2)
BENCH("peak/bandwidth/global/copy", BYTES_PER_SECOND, setup_copy, check_writing,
      .why = "The rate of a kernel that copies a buffer, counting bytes read and bytes written.", .cost = 2)

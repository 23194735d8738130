/* The bandwidth of reads from each kind of memory, and from global memory by size of the working set. */
#include "harness/test/expect.h"
#include "suites/peak/peak.h"
#include "suites/peak/rows.h"

enum {
    SMALL_TABLE = 16 << 10, /* fits the least local and constant memory of the full profile */
    SWEEP_ROWS = 64,        /* for each group, where every row is read once */
    CIRCLING_ROWS = 256,    /* and where groups go round and round the table */
    MOST_CIRCLING_GROUPS = 1 << 15,
    MOST_GROUP = 256,
    COPIED_LINES = 256, /* of the image, in one command, which a driver may run as a kernel */
};

enum space { GLOBAL, CONSTANT, LOCAL, IMAGE };

static const char *const kernel_names[] = { [GLOBAL] = "peak_read_global",
                                            [CONSTANT] = "peak_read_constant",
                                            [LOCAL] = "peak_read_local",
                                            [IMAGE] = "peak_read_image" };

struct reading {
    struct shaped shaped;
    enum space space;
    const struct table *table;
    cl_mem in, out;
    cl_uint rows;             /* of each group */
    cl_uint spacing, scatter; /* times a group's number: its first row, and its step */
    cl_uint stride;           /* added to every group's step */
    size_t least_groups, most_groups;
};

static void resize_reading(struct test *t, struct work *work, size_t groups)
{
    (void)t;
    const struct reading *reading = work->state;
    work->grid = GRID_1D(groups * reading->shaped.shape.group, reading->shaped.shape.group);
    work->amount = (double)groups * reading->rows * ROW_SIZE;
}

static struct work shaped_reading(struct test *t, const struct shape *shape, size_t variant,
                                  const void *variants)
{
    struct reading *reading = test_alloc(t, sizeof *reading);
    *reading = ((const struct reading *)variants)[variant];
    if (reading->space == IMAGE && shape->width != 4)
        return (struct work){ 0 };
    cl_kernel kernel = shaped_kernel(t, shape, kernel_names[reading->space]);
    if (!kernel)
        return (struct work){ 0 };

    PASS_ARGS(t, kernel, ARG(reading->out), ARG(reading->in), ARG(reading->rows), ARG(reading->spacing),
              ARG(reading->scatter), ARG_VALUE(cl_uint, reading->table->rows - 1), ARG(reading->stride));
    if (reading->space == LOCAL)
        CHECK_CL(t, clSetKernelArg(kernel, 8, reading->table->rows * ROW_SIZE, NULL));
    return (struct work){ .state = reading,
                          .kernel = kernel,
                          .outputs = { reading->out },
                          .resize = resize_reading,
                          .least_size = reading->least_groups,
                          .most_size = reading->most_groups };
}

static cl_mem sums_buffer(struct test *t, size_t groups)
{
    return test_buffer(t, groups * MOST_GROUP * sizeof(cl_uint));
}

/*
 * Reads as many rows as the table has, in the faster of two orders. In the first, a group's rows are
 * neighbours. In the second they lie far apart, and each goes on from one of the previous group's: where
 * groups run one after another, prefetchers then follow several long streams.
 */
static struct work sweep(struct test *t, enum space space, const struct table *table, cl_mem in)
{
    cl_uint rows = MIN(table->rows, (size_t)SWEEP_ROWS);
    size_t groups = table->rows / rows;
    struct reading reading = { .space = space,
                               .table = table,
                               .in = in,
                               .out = sums_buffer(t, groups),
                               .rows = rows,
                               .spacing = rows,
                               .least_groups = groups,
                               .most_groups = groups };
    struct reading orders[] = { reading, reading };
    orders[1].spacing = 1;
    orders[1].stride = groups;
    struct work work = fastest_shape(t, shaped_reading, COUNT_OF(orders), orders);
    test_metric_text(t, "order", "%s", ((struct reading *)work.state)->stride ? "far apart" : "neighbours");
    return work;
}

/*
 * Reads the table many times over. Groups start far apart and step differently. Were one to follow another,
 * it would find that one's rows in a cache whatever the table's size.
 */
static struct work circle(struct test *t, enum space space, const struct table *table, cl_mem in)
{
    cl_uint rows = test_size(t, MOST_STREAMS, CIRCLING_ROWS, CIRCLING_ROWS);
    size_t least = MAX(test_device(t)->compute_units, test_size(t, 0, 2, 2) * table->rows / rows);
    size_t most = MIN(test_size(t, 0, MOST_CIRCLING_GROUPS, MOST_CIRCLING_GROUPS),
                      bench_size_beyond_cache(t) / (MOST_GROUP * sizeof(cl_uint)));
    most = MAX(least, most);
    struct reading reading = { .space = space,
                               .table = table,
                               .in = in,
                               .out = sums_buffer(t, most),
                               .rows = rows,
                               .spacing = (cl_uint)((double)table->rows * 0.6180339887) | 1,
                               .scatter = 0x2545F492,
                               .least_groups = least,
                               .most_groups = most };
    return fastest_shape(t, shaped_reading, 1, &reading);
}

/* A device is through a smaller table so soon that starting and stopping would show. */
static struct work setup_global(struct test *t)
{
    const struct device *device = test_device(t);
    size_t size = bench_size_beyond_cache(t);
    const size_t wanted = test_level(t) == LEVEL_SMOKE ? 0 : device_is_fast(t) ? (size_t)2 << 30 : 512 << 20;
    while (size < wanted && size < device->max_allocation / 2 && size <= device->global_memory / 32)
        size *= 2;
    const struct table *table = table_create(t, size);
    return sweep(t, GLOBAL, table, table->buffer);
}

static struct work setup_working_set(struct test *t)
{
    size_t size = working_set_size(t);
    const struct table *table = table_create(t, size);
    struct work work = circle(t, GLOBAL, table, table->buffer);
    work.working_set = (double)size;
    return work;
}

static struct work setup_local(struct test *t)
{
    if (test_device(t)->local_memory < 2 * SMALL_TABLE)
        test_skip(t, "needs %d KiB of local memory", 2 * SMALL_TABLE >> 10);
    const struct table *table = table_create(t, SMALL_TABLE);
    return circle(t, LOCAL, table, table->buffer);
}

static struct work setup_constant(struct test *t)
{
    if (test_device(t)->constant_memory < 2 * SMALL_TABLE)
        test_skip(t, "needs %d KiB of constant memory", 2 * SMALL_TABLE >> 10);
    const struct table *table = table_create(t, SMALL_TABLE);
    return circle(t, CONSTANT, table, table->buffer);
}

static struct work setup_image(struct test *t)
{
    const struct device *device = test_device(t);
    size_t size = bench_size_beyond_cache(t), line = IMAGE_ROWS * ROW_SIZE;
    while (size / line > device->image2d_max[1])
        size /= 2;
    const struct table *table = table_create(t, size);

    const size_t width = line / sizeof(cl_uint4), height = size / line;
    cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT32 };
    cl_image_desc description = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                  .image_width = width,
                                  .image_height = height };
    cl_int error;
    cl_mem image = clCreateImage(device->context, CL_MEM_READ_ONLY, &format, &description, NULL, &error);
    CHECK_CREATED(t, "clCreateImage", error);
    test_own_memory(t, image);
    for (size_t y = 0; y < height; y += COPIED_LINES) {
        size_t origin[3] = { 0, y, 0 }, region[3] = { width, MIN(height - y, (size_t)COPIED_LINES), 1 };
        CHECK_CL(t, clEnqueueCopyBufferToImage(test_queue(t), table->buffer, image, y * line, origin, region,
                                               0, NULL, NULL));
        test_finish(t);
    }
    return sweep(t, IMAGE, table, image);
}

static void check_reading(struct test *t, const struct work *work)
{
    const struct reading *reading = work->state;
    size_t items = work->grid.global[0], group = reading->shaped.shape.group;
    cl_uint column_sums[MOST_GROUP] = { 0 }, mask = reading->table->rows - 1;
    for (size_t column = 0; column < ROW_WORDS; column++)
        column_sums[column / reading->shaped.shape.width % group] += reading->table->columns[column];

    cl_uint *expected = test_alloc(t, items * sizeof *expected);
    for (cl_uint g = 0; g < items / group; g++) {
        cl_uint row_sum = 0;
        for (cl_uint i = 0; i < reading->rows; i++)
            row_sum +=
                row_value((g * reading->spacing + i * ((g * reading->scatter + reading->stride) | 1)) & mask);
        for (size_t item = 0; item < group; item++)
            expected[g * group + item] =
                row_sum * (cl_uint)(ROW_WORDS / group) + column_sums[item] * reading->rows;
    }
    expect_values(t, "the work-items' sums", U32, test_read(t, reading->out), expected, items);
}

BENCH("peak/bandwidth/global/read", BYTES_PER_SECOND, setup_global, check_reading,
      .why = "The rate of reading a buffer that no cache can hold.", .smoke = true, .cost = 2)
BENCH("peak/bandwidth/local/read", BYTES_PER_SECOND, setup_local, check_reading,
      .why = "The rate of reading local memory.", .cost = 2)
BENCH("peak/bandwidth/constant/read", BYTES_PER_SECOND, setup_constant, check_reading,
      .why = "The rate of reading constant memory, each work-item at its own address.", .cost = 2)
BENCH("peak/bandwidth/image/read", BYTES_PER_SECOND, setup_image, check_reading,
      .why = "The rate of reading an image of 16-byte pixels that no cache can hold.", .needs = "images",
      .cost = 2)

TESTS(peak_cache_bandwidth)
{
    add_over_working_sets(
        (struct test_definition){ .why = "The rate of reading the same bytes again and again.", .cost = 1 },
        BYTES_PER_SECOND, setup_working_set, check_reading, "peak/cache/bandwidth");
}

#include "suites/peak/rows.h"

#include "suites/peak/peak.h"

#include <string.h>

enum { SHAPE_COUNT = 4 };

/*
 * A GPU wants neighbouring work-items at neighbouring addresses. A CPU wants whole cache lines in order,
 * and several streams to keep its prefetchers busy.
 */
static const struct shape gpu_shapes[SHAPE_COUNT] = {
    { 32, 4, 2 }, { 128, 4, 8 }, { 256, 4, 4 }, { 256, 4, 16 }
};
static const struct shape cpu_shapes[SHAPE_COUNT] = {
    { 1, 16, 1 }, { 1, 16, 4 }, { 1, 16, 16 }, { 32, 4, 2 }
};

static const struct shape *device_shapes(const struct device *device)
{
    return device->type & CL_DEVICE_TYPE_CPU || device->max_group_size < gpu_shapes[0].group ? cpu_shapes
                                                                                             : gpu_shapes;
}

cl_kernel shaped_kernel(struct test *t, const struct shape *shape, const char *name)
{
    if (shape->group > MIN(test_device(t)->max_group_size, test_device(t)->max_item_sizes[0]))
        return NULL;
    struct text prelude = { 0 };
    test_append(t, &prelude, "#define ROW_WORDS %d\n#define GROUP %u\n#define WIDTH %u\n#define STREAMS %u\n",
                ROW_WORDS, shape->group, shape->width, shape->streams);
    /* Only where it is needed, so that a driver's trouble with images costs no other figure. */
    const bool reads_image = strstr(name, "image");
    if (reads_image)
        test_append(t, &prelude, "#define IMAGE_ROWS %d\n", IMAGE_ROWS);

    cl_program program = test_program(
        t, (struct source){ .prelude = prelude.data, .files = { "peak/rows.cl" }, .modern = reads_image });
    cl_kernel kernel = test_kernel(t, program, name);
    return test_group_size(t, kernel, shape->group) == shape->group ? kernel : NULL;
}

struct table *table_create(struct test *t, size_t size)
{
    struct table *table = test_alloc(t, sizeof *table);
    table->rows = size / ROW_SIZE;
    random_fill(test_random(t), table->columns, sizeof table->columns);
    table->column_buffer = test_input_buffer(t, table->columns, sizeof table->columns);
    table->buffer = test_buffer(t, size);

    const struct shape *shape = device_shapes(test_device(t));
    cl_kernel write = shaped_kernel(t, shape, "peak_write");
    if (!write)
        test_skip(t, "needs work-groups of %u", shape->group);
    TEST_ARGS(t, write, ARG(table->buffer), ARG(table->column_buffer), ARG_VALUE(cl_uint, shape->streams));
    test_launch(t, write, GRID_1D(table->rows / shape->streams * shape->group, shape->group));
    return table;
}

struct work fastest_shape(struct test *t,
                          struct work (*make)(struct test *t, const struct shape *shape, void *context),
                          void *context)
{
    const struct shape *shapes = device_shapes(test_device(t)), *chosen = NULL;
    struct work best = { 0 };
    double best_rate = 0;
    for (const struct shape *shape = shapes; shape < shapes + SHAPE_COUNT; shape++) {
        struct work work = make(t, shape, context);
        if (!work.kernel)
            continue;
        double rate = rough_rate(t, &work);
        if (rate > best_rate) {
            best = work;
            best_rate = rate;
            chosen = shape;
        }
        if (test_level(t) == LEVEL_SMOKE)
            break;
    }
    if (!chosen)
        test_skip(t, "needs work-groups of %u", gpu_shapes[0].group);
    test_metric_text(t, "shape", "groups of %u, uint%u, %u rows at once", chosen->group, chosen->width,
                     chosen->streams);
    return best;
}

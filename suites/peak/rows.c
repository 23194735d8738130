#include "suites/peak/rows.h"

#include "suites/peak/peak.h"

#include <math.h>
#include <string.h>

/*
 * GPUs tend to want neighbouring work-items at neighbouring addresses, and CPUs whole cache lines in order,
 * with several streams to keep their prefetchers busy. Every device tries all. The first suits most.
 */
static const struct shape shapes[] = { { 32, 4, 2 }, { 128, 4, 8 }, { 256, 4, 4 }, { 256, 4, 16 },
                                       { 1, 16, 1 }, { 1, 16, 4 },  { 1, 16, 16 } };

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

    cl_program program = test_program(t, (struct source){ .prelude = prelude.data,
                                                          .files = { PASS_FILE, "peak/rows.cl" },
                                                          .modern = reads_image });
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

    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        struct pass write = { shaped_kernel(t, shape, "peak_write"),
                              .grid = GRID_1D(table->rows / shape->streams * shape->group, shape->group) };
        if (!write.kernel)
            continue;
        PASS_ARGS(t, write.kernel, ARG(table->buffer), ARG(table->column_buffer), ARG(shape->streams));
        divide_pass(t, &write);
        run_pass(t, &write);
        return table;
    }
    test_fail_as(t, KIND_REFUSED, "the device cannot run a work-group of one work-item");
}

static void enqueue_shaped(struct test *t, const struct work *work, struct launch *launch)
{
    const struct shaped *shaped = work->state;
    launch_pass(t, launch, &(struct pass){ work->kernel, work->grid, shaped->piece });
}

struct shape_search {
    shaped_work *make;
    const void *context;
    bool any_usable;
};

static struct work candidate_work(struct test *t, const struct shape_search *search, size_t number)
{
    const struct shape *shape = &shapes[number % COUNT_OF(shapes)];
    struct work work = search->make(t, shape, number / COUNT_OF(shapes), search->context);
    if (!work.kernel)
        return work;
    struct shaped *shaped = work.state;
    shaped->shape = *shape;
    if (work.resize)
        work.resize(t, &work, work.least_size);
    struct pass pass = { work.kernel, .grid = work.grid };
    divide_pass(t, &pass);
    shaped->piece = pass.piece;
    work.enqueue = pass.piece ? enqueue_shaped : NULL;
    return work;
}

/* A shape that is too slow for one launch is judged by its first piece. */
static double shape_cost(struct test *t, size_t number, void *context)
{
    struct shape_search *search = context;
    if (search->any_usable && test_level(t) == LEVEL_SMOKE)
        return INFINITY;
    struct work work = candidate_work(t, search, number);
    if (!work.kernel)
        return INFINITY;
    search->any_usable = true;
    const size_t items = ((const struct shaped *)work.state)->piece * work.grid.local[0];
    if (items)
        work = (struct work){ .amount = work.amount * (double)items / (double)work.grid.global[0],
                              .kernel = work.kernel,
                              .grid = GRID_1D(items, work.grid.local[0]) };
    return 1 / rough_rate(t, &work);
}

struct work fastest_shape(struct test *t, shaped_work *make, size_t variants, const void *context)
{
    struct shape_search search = { make, .context = context };
    const size_t best = bench_search(t, variants * COUNT_OF(shapes), shape_cost, &search);
    if (best == NO_CANDIDATE)
        test_skip(t, "needs work-groups of %u", shapes[0].group);
    const struct shape *shape = &shapes[best % COUNT_OF(shapes)];
    test_metric_text(t, "shape", "groups of %u, uint%u, %u rows at once", shape->group, shape->width,
                     shape->streams);
    return candidate_work(t, &search, best);
}

#include "suites/nn/conv/roofline.h"

#include "suites/engines/pass.h"

#include <math.h>
#include <stdlib.h>

enum { CHAINS = 64, ROUNDS = 256 }; /* as in the kernel */

struct ceilings {
    double bytes, products[SCALAR_COUNT]; /* a second; 0 until measured */
};

static cl_kernel ceiling_kernel(struct test *t, enum scalar type, const char *name)
{
    char *prelude = test_format(t, "#define SUM %s\n#define SUM16 %s16\n#define ROUNDS %d\n",
                                scalars[type].opencl, scalars[type].opencl, ROUNDS);
    return test_kernel(
        t,
        test_program(t, (struct source){ .prelude = prelude, .files = { PASS_FILE, "nn/conv_roofline.cl" } }),
        name);
}

/* `items` is a power of two. */
static struct grid grid_of(struct test *t, cl_kernel kernel, size_t items)
{
    size_t limit = test_group_size(t, kernel, MIN(items, (size_t)256));
    return GRID_1D(items, (size_t)1 << ilogb((double)limit));
}

/* Chain i starts at i and gains 1 in each round. */
static void chain_totals(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)row, (void)thread, (void)radii;
    for (int32_t i = 0; i < *(const int32_t *)context; i++)
        values[i] = CHAINS * (ROUNDS + (CHAINS - 1) / 2.0);
}

static double measure_products(struct test *t, enum scalar type)
{
    cl_kernel kernel = ceiling_kernel(t, type, "roofline_products");
    int32_t most_items = (int32_t)test_size(t, 4, 1 << 22, 1 << 22);
    while (most_items > 4 && most_items * sizeof(cl_int) > test_device(t)->max_allocation / 4)
        most_items /= 4;
    for (int32_t items = MIN(most_items, 1 << 10);; items *= 4) {
        struct tensor totals = tensor_output(t, type, (struct dims){ 1, 1, 1, items }, NHWC);
        TEST_ARGS(t, kernel, ARG(totals.buffer), ARG_VALUE(cl_int, 1), ARG_VALUE(cl_int, 1));
        struct work work = { .kernel = kernel, .grid = grid_of(t, kernel, items) };
        double seconds = bench_estimate(t, &work);
        expect_tensor(t, &totals, chain_totals, &items);
        if (seconds > 0.005 || items >= most_items)
            return (double)items * CHAINS * ROUNDS / seconds;
    }
}

static void enqueue_copy(struct test *t, const struct work *work, struct launch *launch)
{
    launch_pass(t, launch, work->state);
}

static double measure_bytes(struct test *t)
{
    size_t size = bench_size_beyond_cache(t);
    struct dims dims = { 1, (int32_t)(size / 4096), 1, 4096 / sizeof(cl_int) };
    struct tensor from = tensor_input(t, I32, dims, NHWC), to = tensor_output(t, I32, dims, NHWC);
    /* Not from test_random(), or a layer's data would depend on whether this worker has measured before. */
    random_fill(&(struct random){ test_seed(t) }, from.data, size);
    tensor_upload(t, &from);

    cl_kernel kernel = ceiling_kernel(t, F32, "roofline_copy");
    PASS_ARGS(t, kernel, ARG(from.buffer), ARG(to.buffer));
    struct pass copy = { kernel, .grid = grid_of(t, kernel, size / sizeof(cl_int4)) };
    divide_pass(t, &copy);
    double seconds = bench_estimate(t, &(struct work){ .state = &copy, .enqueue = enqueue_copy });
    expect_tensor_equal(t, &to, from.data);
    return 2.0 * (double)size / seconds;
}

double roofline_seconds(struct test *t, const struct layer *layer)
{
    static const char key;
    struct ceilings **slot = (struct ceilings **)test_worker_cache(t, &key, free);
    if (!*slot)
        *slot = allocate(1, sizeof **slot);

    struct ceilings *ceilings = *slot;
    enum scalar type = sum_type(layer) == I32 ? I32 : F32;
    size_t mark = test_mark(t);
    test_doing(t, "measuring the device's roofline");
    if (ceilings->bytes == 0)
        ceilings->bytes = measure_bytes(t);
    if (ceilings->products[type] == 0)
        ceilings->products[type] = measure_products(t, type);
    test_release_to(t, mark);
    return fmax(layer_bytes(layer) / ceilings->bytes, layer_products(layer) / ceilings->products[type]);
}

#include "suites/engines/workload.h"

#include <stdlib.h>

struct registration {
    prepare_workload *prepare;
    enum figure figure;
};

static struct workload prepare_trial(struct test *t, enum trial trial)
{
    const struct registration *registration = test_definition(t)->row;
    struct workload workload = registration->prepare(t, trial);
    test_doing(t, "%s", workload.description);
    for (size_t i = 0; i < COUNT_OF(workload.passes) && workload.passes[i].kernel; i++)
        divide_pass(t, &workload.passes[i]);
    test_poison(t, workload.output.buffer);
    return workload;
}

static void run_trial(struct test *t, enum trial trial, struct mismatches *mismatches)
{
    size_t mark = test_mark(t);
    struct workload workload = prepare_trial(t, trial);
    for (size_t i = 0; i < COUNT_OF(workload.passes) && workload.passes[i].kernel; i++)
        run_pass(t, &workload.passes[i]);
    compare_tensor(t, &workload.output, workload.expect, workload.context, workload.description, mismatches);
    test_release_to(t, mark);
}

static void check_awkward(struct test *t, const void *context)
{
    (void)context;
    struct mismatches mismatches = { 0 };
    for (uint64_t i = 0; i < test_size(t, 3, 40, 2000); i++)
        run_trial(t, TRIAL_AWKWARD, &mismatches);
    expect_no_mismatches(t, &mismatches);
}

static void check_typical(struct test *t, const void *context)
{
    (void)context;
    run_trial(t, TRIAL_TYPICAL, NULL);
}

static void check_workload(struct test *t)
{
    test_case(t, check_awkward, NULL, "awkward");
    if (test_level(t) != LEVEL_SMOKE)
        test_case(t, check_typical, NULL, "typical");
}

static void enqueue_passes(struct test *t, const struct work *work, struct launch *launch)
{
    const struct workload *workload = work->state;
    for (size_t i = 0; i < COUNT_OF(workload->passes) && workload->passes[i].kernel; i++)
        launch_pass(t, launch, &workload->passes[i]);
}

static struct work setup_timed(struct test *t)
{
    const struct registration *registration = test_definition(t)->row;
    struct workload *workload = test_alloc(t, sizeof *workload);
    *workload = prepare_trial(t, test_level(t) == LEVEL_SMOKE ? TRIAL_AWKWARD : TRIAL_TIMED);
    test_metric_text(t, "shape", "%s", workload->description);
    return (struct work){ .amount =
                              registration->figure == FIGURE_BYTES ? workload->bytes : workload->operations,
                          .state = workload,
                          .enqueue = enqueue_passes,
                          .outputs = { workload->output.buffer },
                          .flops = workload->operations,
                          .bytes = workload->bytes };
}

static void check_timed(struct test *t, const struct work *work)
{
    const struct workload *workload = work->state;
    expect_tensor(t, &workload->output, workload->expect, workload->context);
}

void workload_add(struct test_definition about, prepare_workload *prepare, enum figure figure,
                  const char *name_format, ...)
{
    FORMAT_ARGUMENTS(name, name_format);
    struct registration *registration = allocate(1, sizeof *registration);
    *registration = (struct registration){ prepare, figure };
    about.row = registration;
    about.run = check_workload;
    catalog_add(about, "%s", name);
    about.cost = 2;
    bench_add(about, figure == FIGURE_BYTES ? BYTES_PER_SECOND : OPERATIONS_PER_SECOND, setup_timed,
              check_timed, "%s", name);
    free(name);
}

int32_t draw_between(struct test *t, int32_t low, int32_t high)
{
    return low + (int32_t)random_below(test_random(t), (uint64_t)((int64_t)high - low) + 1);
}

static int32_t draw_extent(struct test *t, int32_t most)
{
    if (test_level(t) == LEVEL_SMOKE)
        return draw_between(t, DIVIDE_UP(MIN(most, 9), 2), MIN(most, 9));
    if (draw_between(t, 0, 1))
        return draw_between(t, 1, most);
    int32_t near_power = 1 << draw_between(t, 0, 31 - __builtin_clz(most));
    near_power += draw_between(t, -1, 1);
    return MAX(1, MIN(near_power, most));
}

struct dims draw_dims(struct test *t, enum trial trial, struct dims typical, struct dims awkward)
{
    if (trial == TRIAL_AWKWARD) {
        struct dims dims; /* in statements, since an initializer has no order */
        dims.n = draw_extent(t, awkward.n);
        dims.h = draw_extent(t, awkward.h);
        dims.w = draw_extent(t, awkward.w);
        dims.c = draw_extent(t, awkward.c);
        return dims;
    }
    if (trial == TRIAL_TYPICAL)
        typical.n = DIVIDE_UP(typical.n, 64);
    else if (test_device(t)->global_memory < UINT64_C(4) << 30 || !device_is_fast(t))
        typical.n = DIVIDE_UP(typical.n, 16);
    return typical;
}

const char *dims_text(struct test *t, struct dims dims)
{
    return test_format(t, "%dx%dx%dx%d", dims.n, dims.h, dims.w, dims.c);
}

double tensor_traffic(const struct tensor *tensor)
{
    return (double)tensor_count(tensor) * scalars[tensor->type].size;
}

static size_t group_size(struct test *t, cl_kernel kernel)
{
    size_t limit = test_group_size(t, kernel, WORKLOAD_GROUP), size = 1;
    while (2 * size <= limit)
        size *= 2;
    return size;
}

struct pass pass_of_items(struct test *t, cl_kernel kernel, size_t items)
{
    return pass_of_groups(t, kernel, DIVIDE_UP(items, group_size(t, kernel)));
}

struct pass pass_of_groups(struct test *t, cl_kernel kernel, size_t groups)
{
    size_t size = group_size(t, kernel);
    return (struct pass){ kernel, .grid = GRID_1D(groups * size, size) };
}

/*
 * The time from source to a first result. The launch is part of it, because some drivers compile only then.
 * It calls the compiler itself, whatever --via says.
 */
#include "harness/test/bench.h"
#include "harness/test/expect.h"

#include <time.h>
#include <unistd.h>

enum { ITEMS = 16 };

struct compilation {
    cl_uint stamp;
    cl_mem out;
};

static void compile_and_launch(struct test *t, const struct work *work, struct launch *launch)
{
    const struct compilation *compilation = work->state;
    const struct device *device = test_device(t);
    const char *source =
        test_format(t, "#define STAMP %uu\n%s", compilation->stamp, test_kernel_text(t, "peak/compile.cl"));
    cl_int error;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &error);
    CHECK_CREATED(t, "clCreateProgramWithSource", error);
    test_own_program(t, program);
    CHECK_CL(t, clBuildProgram(program, 1, &device->id, test_build_options(t), NULL, NULL));

    cl_kernel kernel = test_kernel(t, program, "peak_stamped");
    TEST_ARGS(t, kernel, ARG(compilation->out));
    launch_kernel(launch, kernel, GRID_1D(ITEMS, 1));
}

/* Not from the seed: drivers keep their caches on disk, from one run to the next. */
static void new_stamp(struct test *t, const struct work *work)
{
    (void)t;
    struct compilation *compilation = work->state;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    compilation->stamp = random_mix(random_mix(now.tv_sec) + random_mix(getpid()) + now.tv_nsec);
}

static struct work setup_cached(struct test *t)
{
    struct compilation *compilation = test_alloc(t, sizeof *compilation);
    compilation->stamp = test_seed(t);
    compilation->out = test_buffer(t, ITEMS * sizeof(cl_uint));
    return (struct work){ .amount = 1,
                          .state = compilation,
                          .enqueue = compile_and_launch,
                          .outputs = { compilation->out },
                          .host_clock = true };
}

static struct work setup_cold(struct test *t)
{
    struct work work = setup_cached(t);
    work.reset = new_stamp;
    return work;
}

static void check_stamped(struct test *t, const struct work *work)
{
    const struct compilation *compilation = work->state;
    cl_uint expected[ITEMS], x = compilation->stamp;
    for (cl_uint i = 0; i < ITEMS; i++) {
        expected[i] = x;
        x = (x << 5 | x >> 27) + (cl_uint)((uint64_t)x * 0x9E3779B1u >> 32) + i;
    }
    expect_values(t, "the output", U32, test_read(t, compilation->out), expected, ITEMS);
}

BENCH("peak/compile/cold", SECONDS, setup_cold, check_stamped,
      .why = "The time to build and run a small kernel that the driver has never seen.", .needs = "compiler",
      .cost = 4)
BENCH("peak/compile/cached", SECONDS, setup_cached, check_stamped,
      .why = "The time to build and run a small kernel that the driver has built before.",
      .needs = "compiler", .cost = 1)

/* api/device_enqueue/...: kernels that enqueue kernels. */
#include "suites/api/features/features.h"

#include <string.h>

#define DEVICE_ENQUEUE "__opencl_c_device_enqueue"

enum { ITEMS = 64, GROUP = 16 };

enum twist { NONE, PARENT_STEPS, REPLACED_DEFAULT, PROFILED };

/* Each parent in device_enqueue.cl has every word take the steps 1 to `steps`, in order. */
static const struct family {
    const char *test, *name, *macro;
    cl_uint steps;
    enum twist twist;
} families[] = {
    /* clang-format off */
    { "flags",  "no_wait",          "NO_WAIT",         1, NONE },
    { "flags",  "wait_kernel",      "WAIT_KERNEL",     2, PARENT_STEPS },
    { "flags",  "wait_work_group",  "WAIT_WORK_GROUP", 2, PARENT_STEPS },
    { "flags",  "nested",           "NESTED",          4, NONE },
    { "blocks", "captures",         "CAPTURES",        1, NONE },
    { "blocks", "local_memory",     "LOCAL_MEMORY",    1, NONE },
    { "blocks", "ndrange_1d",       "DIMENSIONS 1",    1, NONE },
    { "blocks", "ndrange_2d",       "DIMENSIONS 2",    1, NONE },
    { "blocks", "ndrange_3d",       "DIMENSIONS 3",    1, NONE },
    { "events", "chain",            "EVENT_CHAIN",     4, NONE },
    { "events", "user_event",       "USER_EVENT",      2, NONE },
    { "events", "marker",           "MARKER",          2, NONE },
    { "events", "profiling",        "PROFILING",       1, PROFILED },
    { "null",   "event",            "NULL_EVENT",      0, NONE },
    { "queues", "argument",         "GIVEN_QUEUE",     1, NONE },
    { "queues", "replaced_default", "NO_WAIT",         1, REPLACED_DEFAULT },
    /* clang-format on */
};

static cl_command_queue create_device_queue(struct test *t, cl_command_queue_properties more)
{
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | more, 0
    };
    cl_int error;
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(test_device(t)->context, test_device(t)->id, properties, &error);
    CHECK_CREATED(t, "clCreateCommandQueueWithProperties", error);
    own_unfinished_queue(t, queue);
    return queue;
}

static cl_command_queue make_default_queue(struct test *t, enum twist twist)
{
    if (twist != REPLACED_DEFAULT)
        return create_device_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT |
                                          (twist == PROFILED ? CL_QUEUE_PROFILING_ENABLE : 0));
    test_require(t, "OpenCL 2.1");
    if (test_device(t)->version >= 300)
        REQUIRE_BITS(t, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT);
    if (TEST_QUERY(t, cl_uint, CL_DEVICE_MAX_ON_DEVICE_QUEUES) < 2)
        test_skip(t, "needs two queues on the device");
    cl_command_queue first = create_device_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT),
                     second = create_device_queue(t, 0);
    const struct question current = queue_question(test_queue(t), CL_QUEUE_DEVICE_DEFAULT);
    expect_handle(t, current, first);
    CHECK_CL(t, clSetDefaultDeviceCommandQueue(test_device(t)->context, test_device(t)->id, second));
    expect_handle(t, current, second);
    return second;
}

/* The child has no children, and its completion cannot come before its end. */
static void expect_captured_times(struct test *t, const cl_ulong *times)
{
    const cl_ulong poison = UINT64_MAX / 255 * POISON_BYTE;
    test_checked(t, 2);
    if (times[0] == poison || times[1] == poison || times[0] > times[1])
        test_report(
            t, (struct finding){
                   .input = "the times to the child's end and to its completion",
                   .got = times[0] == poison || times[1] == poison ? "the poison that was there before"
                                                                   : "a longer one to its end",
                   .allowed = "two times, the second no shorter",
                   .evidence = { .code = test_format(t,
                                                     "const cl_ulong *times = (void *)$0;\nreturn "
                                                     "verdict(times[0] <= times[1] && times[1] != %#llxu);",
                                                     (unsigned long long)poison),
                                 .arrays = { times } } });
}

static void run_family(struct test *t, const void *context)
{
    const struct family *family = context;
    const struct source source = { test_format(t, "#define ITEMS %d\n#define WITH_%s\n", ITEMS,
                                               family->macro),
                                   { "api/features/device_enqueue.cl" },
                                   .modern = true };
    cl_command_queue on_device = make_default_queue(t, family->twist);
    cl_kernel parent = test_kernel(t, test_program(t, source), "parent");
    const size_t size = ITEMS * sizeof(cl_uint),
                 group = test_group_size(t, parent, GROUP) == GROUP ? GROUP : 1;
    cl_uint *expected = test_random_bytes(t, size);
    cl_mem words = test_buffer(t, size + 2 * sizeof(cl_ulong)),
           failed = test_input_buffer(t, &(cl_int){ 0 }, sizeof(cl_int));
    test_write(t, words, 0, expected, size);
    TEST_ARGS(t, parent, ARG(words), ARG(failed), ARG(on_device));
    for (unsigned launch = 1; launch <= test_size(t, 1, 10, 200); launch++) {
        test_doing(t, "launch %u", launch);
        test_launch(t, parent, family->twist == PARENT_STEPS ? GRID_1D(ITEMS, group) : GRID_1D(1, 1));
        const cl_uint *got = test_read(t, words);
        expect_values(t, "the errors of the kernel's calls, joined by |", I32, test_read(t, failed),
                      &(cl_int){ 0 }, 1);
        for (size_t i = 0; i < ITEMS; i++)
            for (cl_uint step = 1; step <= family->steps; step++)
                expected[i] = 3 * expected[i] + step;
        expect_values(t, "the words", U32, got, expected, ITEMS);
        if (family->twist == PROFILED)
            expect_captured_times(t, (const cl_ulong *)(got + ITEMS));
    }
}

static void children_run(struct test *t)
{
    for (const struct family *family = families; family < families + COUNT_OF(families); family++)
        if (strcmp(family->test, test_definition(t)->row) == 0)
            test_case(t, run_family, family, "%s", family->name);
}

/* clang-format off */
#define ABOUT(path, ...) \
    { .name = "device_enqueue/" path, .row = path, .run = children_run, .spec = "OpenCL C, Enqueuing Kernels", .needs = DEVICE_ENQUEUE, .cost = 1.5f, .why = __VA_ARGS__ }

SUITE(api,
    ABOUT("flags", "A child starts no sooner than its flags allow, and its parent is complete only when it is.", .races = true),
    ABOUT("blocks", "A child gets the variables that it captured, its local memory and its range.", .smoke = true),
    ABOUT("events", "Children keep the order that events give them.", .races = true, .smoke = true),
    ABOUT("null", "CLK_NULL_EVENT is no valid event."),
    ABOUT("queues", "A kernel can enqueue on a queue that it is given, or on the current default one."))
/* clang-format on */

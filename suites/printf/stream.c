/* When output must have arrived, and that none of it is lost or doubled. */
#include "suites/printf/capture.h"

#define SYNCHRONIZATION "OpenCL C, printf Output Synchronization"

enum { LINE_BUDGET = 128 }; /* of the device's printf buffer */

static cl_kernel printing_kernel(struct test *t, cl_uint tag)
{
    cl_program program = test_program(t, (struct source){ .files = { "printf/stream.cl" } });
    cl_kernel kernel = test_kernel(t, program, "print_from_many");
    TEST_ARGS(t, kernel, ARG(tag));
    return kernel;
}

static void append_lines(struct test *t, struct text *text, size_t items, cl_uint tag)
{
    for (unsigned id = 0; id < items; id++)
        if (id % 3 != 0)
            test_append(t, text, "%c%u:%u\n", 'a' + id % 26, id, tag);
}

/* Work-items may mix their output in any way, so only the number of each character is prescribed. */
static void expect_same_characters(struct test *t, const char *got, const char *expected)
{
    size_t got_counts[256] = { 0 }, expected_counts[256] = { 0 };
    for (const char *c = got; *c; c++)
        got_counts[(unsigned char)*c]++;
    for (const char *c = expected; *c; c++)
        expected_counts[(unsigned char)*c]++;
    for (int c = 1; c < 256; c++)
        if (got_counts[c] != expected_counts[c])
            test_report(t, (struct finding){ .input = test_format(t, "the number of %s in the output",
                                                                  quoted(t, (char[]){ (char)c, 0 })),
                                             .got = test_format(t, "%zu, in %zu bytes: %s", got_counts[c],
                                                                strlen(got), quoted(t, got)),
                                             .allowed = test_format(t, "%zu, in %zu bytes",
                                                                    expected_counts[c], strlen(expected)),
                                             .evidence = { .printed = expected } });
    test_checked(t, strlen(expected));
}

static void many_items(struct test *t)
{
    size_t items = printf_buffer_size(t) / LINE_BUDGET;
    items = MAX(2, MIN(items, test_size(t, 64, 2048, 8192)));
    cl_kernel kernel = printing_kernel(t, 7);
    struct capture *capture = capture_start(t);
    test_launch(t, kernel, GRID_1D(items, 0));
    test_finish(t);

    struct text expected = { 0 };
    append_lines(t, &expected, items, 7);
    expect_same_characters(t, capture_take(t, capture), expected.data);
}

static void flushed_by_event(struct test *t)
{
    struct capture *capture = capture_start(t);
    for (cl_uint tag = 0; tag < 8; tag++) {
        cl_event done;
        CHECK_CL(t, enqueue_grid(test_queue(t), printing_kernel(t, tag), &GRID_1D(2, 1), &done));
        test_own_event(t, done);
        CHECK_CL(t, clWaitForEvents(1, &done));

        struct text expected = { 0 };
        append_lines(t, &expected, 2, tag);
        expect_same_characters(t, capture_take(t, capture), expected.data);
    }
}

/* One work-item prints in each launch, and each launch is complete, and so flushed, before the next. */
static void launches_in_order(struct test *t)
{
    struct capture *capture = capture_start(t);
    struct text expected = { 0 };
    for (cl_uint tag = 0; tag < 16; tag++) {
        test_launch(t, printing_kernel(t, tag), GRID_1D(2, 1));
        append_lines(t, &expected, 2, tag);
    }
    test_finish(t);

    const char *output = capture_take(t, capture);
    if (strcmp(output, expected.data) != 0)
        test_report(t, (struct finding){ .input = "16 launches on an in-order queue",
                                         .got = quoted(t, output),
                                         .allowed = quoted(t, expected.data) });
    test_checked(t, expected.length);
}

SUITE(printf,
      { .name = "stream/many_items",
        .run = many_items,
        .why = "The output of every work-item arrives, once.",
        .spec = SYNCHRONIZATION,
        .races = true,
        .group = "printf/stream" },
      { .name = "stream/event",
        .run = flushed_by_event,
        .why = "A kernel's output is flushed when its event completes.",
        .spec = SYNCHRONIZATION,
        .races = true,
        .group = "printf/stream",
        .cost = 0.2f },
      { .name = "stream/launches",
        .run = launches_in_order,
        .why = "Launches print in their order, each once.",
        .spec = SYNCHRONIZATION,
        .races = true,
        .group = "printf/stream",
        .cost = 0.2f })

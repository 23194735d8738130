/* workgroup/async_copy/TYPE and async_strided_copy/TYPE, in every width and both directions; and prefetch. */
#include "reference/ordinary.h"
#include "suites/engines/each_type.h"
#include "suites/engines/tally.h"

enum { REGION_OF_THREE = 3, LANES = 35, GROUP_SIZE = 12 };
/* Three components are copied as four. */
static const unsigned region_widths[WIDTH_COUNT] = { 16, 8, 4, 4, 2, 1 };

struct copy_test {
    enum scalar type;
    bool strided;
    bool judges_padding; /* the fourth component of a vector of three */
};

struct copy {
    enum scalar type;
    bool judges_padding;
    cl_kernel kernel;
    size_t groups;
    cl_uint span, count;
    cl_uint stride; /* 0 for a copy without one */
    size_t length;  /* of each array, in scalars */
    const char *data, *in_local, *in_global;
};

/* Applies to each region what the kernel does in one direction. The stride belongs to the global side. */
static void *predict(struct test *t, const struct copy *copy, const char *got, bool to_global)
{
    const size_t size = scalars[copy->type].size, half = (size_t)copy->span * LANES * size,
                 stride = MAX(copy->stride, 1);
    char *expected = memcpy(test_alloc(t, copy->groups * 2 * half), copy->data, copy->groups * 2 * half);
    for (size_t group = 0; group < copy->groups; group++) {
        char *from = expected + group * 2 * half;
        for (unsigned region = 0; region < WIDTH_COUNT; region++) {
            const size_t vector = region_widths[region] * size;
            for (size_t i = 0; i < copy->count; i++) {
                char *to = from + half + (1 + i * (to_global ? stride : 1)) * vector;
                memcpy(to, from + i * (to_global ? 1 : stride) * vector, vector);
                if (region == REGION_OF_THREE && !copy->judges_padding)
                    memcpy(to + 3 * size, got + (to - expected) + 3 * size, size);
            }
            from += copy->span * vector;
        }
    }
    return expected;
}

static void describe_copy(struct test *t, const struct copy *copy)
{
    test_doing(t,
               "%u vectors, stride %u; each group has a source and a destination with %u vectors each of 16, "
               "8, 4, 3, 2 and 1 components",
               copy->count, MAX(copy->stride, 1), copy->span);
}

static void launch_copy(struct test *t, void *context)
{
    struct copy *copy = context;
    const size_t size = copy->length * scalars[copy->type].size;
    const size_t group_size = test_group_size(t, copy->kernel, GROUP_SIZE);
    char *data = test_alloc(t, size);
    ordinary_fill(copy->type, test_random(t), data, copy->length);
    cl_mem buffer = test_input_buffer(t, data, size), dump = test_buffer(t, size);
    describe_copy(t, copy);
    TEST_ARGS(t, copy->kernel, ARG(buffer), ARG(dump), ARG_LOCAL(size / copy->groups), ARG(copy->span),
              ARG(copy->count), ARG(copy->stride));
    test_launch(t, copy->kernel, GRID_1D(copy->groups * group_size, group_size));
    copy->data = data;
    copy->in_local = test_read(t, dump);
    copy->in_global = test_read(t, buffer);
}

static void check_direction(struct test *t, const struct copy *copy, bool to_global)
{
    const char *got = to_global ? copy->in_global : copy->in_local;
    describe_copy(t, copy);
    compare_array(t, &(struct compared_array){ to_global ? "global memory" : "local memory", copy->type, got,
                                               predict(t, copy, got, to_global), copy->length, COUNT_ROUGH });
}

static void check_to_local(struct test *t, const void *copy)
{
    check_direction(t, copy, false);
}

static void check_to_global(struct test *t, const void *copy)
{
    check_direction(t, copy, true);
}

static void test_copies(struct test *t)
{
    static const char *const count_names[] = { "full", "group_size", "one", "none" };
    const struct copy_test *test = TEST_PARAMETERS(t, struct copy_test);
    /* The span is a multiple of 16, so that every group's regions are aligned for the widest vector. */
    struct copy copy = { test->type, test->judges_padding, .groups = test_size(t, 2, 16, 512),
                         .span = test_size(t, 16, 32, 32) };
    copy.length = copy.groups * 2 * copy.span * LANES;
    const size_t needed = 2 * copy.span * LANES * scalars[copy.type].size;
    if (needed >= test_device(t)->local_memory)
        test_skip(t, "needs more than %zu bytes of local memory", needed);
    copy.kernel =
        kernel_for_type(t, (struct source){ .files = { "workgroup/async_copy.cl" } }, "copy", copy.type);

    const cl_uint room = copy.span - 1, counts[] = { room, GROUP_SIZE, 1, 0 }, strides[] = { 2, 1, 3, 7 };
    for (size_t i = 0; i < test_size(t, 1, COUNT_OF(counts), COUNT_OF(counts)); i++) {
        copy.stride = test->strided ? strides[i] : 0;
        copy.count = test->strided ? DIVIDE_UP(room, copy.stride) : counts[i];
        const size_t mark = test_mark(t);
        const char *name = test->strided ? test_format(t, "stride_%u", copy.stride) : count_names[i];
        if (test_step(t, launch_copy, &copy, "%s", name)) {
            test_case(t, check_to_local, &copy, "%s/to_local", name);
            test_case(t, check_to_global, &copy, "%s/to_global", name);
        }
        test_release_to(t, mark);
    }
}

static void test_prefetch(struct test *t)
{
    const size_t items = test_size(t, 16, 1024, 1024), size = items * 2 * sizeof(cl_uint16);
    cl_program program =
        test_program(t, (struct source){ each_type_macro(t), .files = { "workgroup/prefetch.cl" } });
    cl_kernel kernel = test_kernel(t, program, "prefetch_and_copy");
    const void *bytes = test_random_bytes(t, size);
    cl_mem in = test_input_buffer(t, bytes, size), out = test_buffer(t, size);
    TEST_ARGS(t, kernel, ARG(in), ARG(out));
    test_launch(t, kernel, GRID_1D(items, 0));
    const struct compared_array copy = { "the copy", U8, test_read(t, out), bytes, size, COUNT_ROUGH },
                                source = {
                                    "the prefetched buffer", U8, test_read(t, in), bytes, size, COUNT_ROUGH
                                };
    test_case(t, compare_array, &copy, "copy");
    test_case(t, compare_array, &source, "source");
}

TESTS(workgroup_async_copies)
{
    static const char spec[] =
        "OpenCL C, Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch";
    for (enum scalar type = 0; type < SCALAR_COUNT; type++)
        for (int strided = 0; strided < 2; strided++)
            catalog_add(
                (struct test_definition){
                    .run = test_copies,
                    .why = "A copy moves the given vectors, and changes nothing around them.",
                    .spec = spec,
                    .parameters = PARAMETERS(struct copy_test, type, .strided = strided),
                    .group = "workgroup/async_copy" },
                "workgroup/async_%scopy/%s", strided ? "strided_" : "", scalars[type].name);
    catalog_add(
        (struct test_definition){ .run = test_copies,
                                  .why = "Vectors of three components are copied as vectors of four.",
                                  .spec = spec,
                                  .parameters = PARAMETERS(struct copy_test, U32, .judges_padding = true),
                                  .group = "workgroup/async_copy" },
        "workgroup/async_copy/padding");
    catalog_add((struct test_definition){ .run = test_prefetch,
                                          .why = "A prefetch of any type changes no result.",
                                          .spec = spec },
                "workgroup/prefetch");
}

/* vector/vload/TYPE/SPACE and vector/vstore/TYPE/SPACE: every width, at every misalignment of an element. */
#include "harness/test/expect.h"
#include "reference/ordinary.h"
#include "suites/engines/each_type.h"

enum { WINDOW = 64, SHIFTS = 16, ROW = 48, VECTOR_ROOM = 16 };
enum space { GLOBAL, LOCAL, PRIVATE, CONSTANT, GENERIC, SPACE_COUNT };
static const char *const space_names[SPACE_COUNT] = { "global", "local", "private", "constant", "generic" };

struct access_test {
    enum scalar type;
    bool stores;
    enum space space;
};

struct access {
    enum scalar type;
    bool stores;
    cl_kernel kernel;
    cl_uint space, width;
    size_t items, group_size;
};

static size_t first_element(const struct access *access, size_t item)
{
    return item % SHIFTS + item % ROW / SHIFTS * access->width;
}

static const char *call_text(struct test *t, const struct access *access, size_t item)
{
    return test_format(t, "%s v%s%u(%s%zu, p + %zu), where p is %s",
                       access->stores ? "the memory at p after" : "the result of",
                       access->stores ? "store" : "load", access->width, access->stores ? "v, " : "",
                       item % ROW / SHIFTS, item % SHIFTS, space_names[access->space]);
}

static void *ordinary_array(struct test *t, enum scalar type, size_t count)
{
    void *array = test_alloc(t, count * scalars[type].size);
    ordinary_fill(type, test_random(t), array, count);
    return array;
}

static void launch(struct test *t, const struct access *access, cl_mem windows, cl_mem vectors)
{
    TEST_ARGS(t, access->kernel, ARG(windows), ARG(vectors),
              ARG_LOCAL(access->group_size * WINDOW * scalars[access->type].size), ARG(access->space),
              ARG(access->width));
    if (!access->stores)
        CHECK_CL(t, clSetKernelArg(access->kernel, 5, sizeof windows, &windows));
    test_launch(t, access->kernel, GRID_1D(access->items, access->group_size));
}

/* Each work-item has `stride` elements of both arrays, of which the first `length` count. */
static void expect_items(struct test *t, const struct access *access, const char *got, const char *expected,
                         size_t stride, size_t length)
{
    const enum scalar type = access->type;
    const size_t size = scalars[type].size;
    size_t first = 0;
    uint64_t wrong = 0;
    for (size_t start = 0; start < access->items * stride; start += stride) {
        if (memcmp(got + start * size, expected + start * size, length * size) == 0)
            continue;
        for (size_t i = start; i < start + length; i++)
            if (scalar_load(type, got, i) != scalar_load(type, expected, i) && wrong++ == 0)
                first = i;
    }
    test_checked(t, access->items * access->width);
    if (wrong)
        test_report(
            t, (struct finding){ .input = test_format(t, "element %zu of %s", first % stride,
                                                      call_text(t, access, first / stride)),
                                 .got = scalar_format(type, scalar_load(type, got, first)).text,
                                 .allowed = scalar_format(type, scalar_load(type, expected, first)).text,
                                 .wrong = wrong,
                                 .count = COUNT_ROUGH,
                                 .evidence = { got + first * size, expected + first * size, .size = size } });
}

static void check_loads(struct test *t, const void *context)
{
    const struct access *access = context;
    const size_t size = scalars[access->type].size, count = access->items / ROW * WINDOW;
    const char *windows = ordinary_array(t, access->type, count);
    cl_mem vectors = test_buffer(t, access->items * VECTOR_ROOM * size);
    launch(t, access, test_input_buffer(t, windows, count * size), vectors);

    char *expected = test_alloc(t, access->items * VECTOR_ROOM * size);
    for (size_t item = 0; item < access->items; item++)
        memcpy(expected + item * VECTOR_ROOM * size,
               windows + (item / ROW * WINDOW + first_element(access, item)) * size, access->width * size);
    expect_items(t, access, test_read(t, vectors), expected, VECTOR_ROOM, access->width);
}

static void check_stores(struct test *t, const void *context)
{
    const struct access *access = context;
    const size_t size = scalars[access->type].size;
    char *expected = ordinary_array(t, access->type, access->items * WINDOW);
    const char *vectors = ordinary_array(t, access->type, access->items * VECTOR_ROOM);
    cl_mem windows = test_input_buffer(t, expected, access->items * WINDOW * size);
    launch(t, access, windows, test_input_buffer(t, vectors, access->items * VECTOR_ROOM * size));

    const char *got = test_read(t, windows);
    for (size_t item = 0; item < access->items; item++)
        memcpy(expected + (item * WINDOW + first_element(access, item)) * size,
               vectors + item * VECTOR_ROOM * size, access->width * size);
    expect_items(t, access, got, expected, WINDOW, WINDOW);
}

static void check_widths(struct test *t, struct access *access, const char *prefix)
{
    for (unsigned i = 1; i < WIDTH_COUNT; i++) {
        access->width = vector_widths[i];
        test_case(t, access->stores ? check_stores : check_loads, access, "%sv%u", prefix, access->width);
    }
}

static void test_access(struct test *t)
{
    const struct access_test *test = TEST_PARAMETERS(t, struct access_test);
    const bool generic = test->space == GENERIC;
    struct access access = { test->type, test->stores, .space = test->space };
    const char *prelude =
        test_format(t, "#define GLOBAL %d\n#define LOCAL %d\n#define PRIVATE %d\n#define CONSTANT %d\n%s",
                    GLOBAL, LOCAL, PRIVATE, CONSTANT, generic ? "#define WITH_GENERIC\n" : "");
    access.kernel =
        kernel_for_type(t, (struct source){ prelude, { "vector/load_store.cl" }, .modern = generic },
                        access.stores ? "store" : "load", access.type);

    const size_t window_size = WINDOW * scalars[access.type].size;
    access.items =
        ROW * MIN(test_size(t, 1, 48, 512), (test_device(t)->constant_memory - GUARD_SIZE) / window_size);
    access.group_size =
        test_group_size(t, access.kernel, MIN(16, test_device(t)->local_memory / 2 / window_size));
    while (ROW % access.group_size != 0)
        access.group_size--;
    if (!generic)
        check_widths(t, &access, "");
    else
        for (access.space = GLOBAL; access.space <= PRIVATE; access.space++)
            check_widths(t, &access, test_format(t, "%s/", space_names[access.space]));
}

TESTS(vector_loads_and_stores)
{
    for (enum scalar type = 0; type < SCALAR_COUNT; type++) {
        for (enum space space = 0; space < SPACE_COUNT; space++) {
            for (int stores = 0; stores < (space == CONSTANT ? 1 : 2); stores++)
                catalog_add(
                    (struct test_definition){
                        .run = test_access,
                        .why =
                            "Exactly the vector's elements are moved, at any address that suits an element.",
                        .spec = "OpenCL C, Vector Data Load and Store Functions",
                        .needs = space == GENERIC ? "__opencl_c_generic_address_space" : NULL,
                        .parameters =
                            PARAMETERS(struct access_test, .type = type, .stores = stores, .space = space),
                        .cost = 0.2f,
                        .group = space == GENERIC ? "vector/load_store/generic" : "vector/load_store/named" },
                    "vector/v%s/%s/%s", stores ? "store" : "load", scalars[type].name, space_names[space]);
        }
    }
}

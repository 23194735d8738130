/* workgroup/argument/...: what the host sets is what the kernel gets. */
#include "harness/test/expect.h"
#include "reference/ordinary.h"
#include "suites/engines/each_type.h"

static cl_kernel kernel_of(struct test *t, struct source source, const char *name)
{
    return test_kernel(t, test_program(t, source), name);
}

static size_t parameter_room(struct test *t)
{
    return TEST_QUERY(t, size_t, CL_DEVICE_MAX_PARAMETER_SIZE);
}

static void test_values(struct test *t)
{
    enum { LANES = 34 };
    const enum scalar type = test_definition(t)->variant[0];
    const size_t size = scalars[type].size;
    if (parameter_room(t) < 64 * size)
        test_skip(t, "needs %zu bytes of kernel arguments", 64 * size);
    cl_kernel kernel =
        kernel_for_type(t, (struct source){ .files = { "workgroup/value_arguments.cl" } }, "take", type);
    char *values = test_alloc(t, LANES * size);
    for (uint64_t round = 0; round < test_size(t, 1, 8, 256); round++) {
        const cl_uchar *bytes = test_random_bytes(t, 4);
        ordinary_fill(type, test_random(t), values, LANES);
        cl_mem out = test_buffer(t, LANES * size), byte_buffer = test_buffer(t, 4);
        TEST_ARGS(t, kernel, ARG(out), ARG(byte_buffer), ARG(bytes[0]), { size, values + 33 * size },
                  { 2 * size, values + 28 * size }, ARG(bytes[1]), { 4 * size, values + 30 * size },
                  { 4 * size, values + 24 * size }, ARG(bytes[2]), { 8 * size, values + 16 * size },
                  { 16 * size, values }, ARG(bytes[3]));
        test_launch(t, kernel, GRID_1D(1, 1));
        expect_values(t, "the arguments of 16, 8, 4, 2, 3 and 1 components", type, test_read(t, out), values,
                      LANES);
        expect_bytes(t, "the uchar arguments between them", test_read(t, byte_buffer), bytes, 4);
    }
}

static void test_structs(struct test *t)
{
    enum { ITEMS = 96, WORDS = 12 };
    const cl_uint change = test_definition(t)->variant[0];
    struct {
        cl_uchar tiny[3], between;
        struct {
            cl_uchar first;
            cl_uint word;
            cl_ushort shorts[3];
            cl_uint4 vector;
            cl_uchar inner[3];
            cl_uint either;
        } padded;
        cl_uint floats[2];
    } in;
    random_fill(test_random(t), &in, sizeof in);
    ordinary_fill(F32, test_random(t), in.floats, 2);

    cl_kernel kernel =
        kernel_of(t, (struct source){ .files = { "workgroup/struct_arguments.cl" } }, "take_structs");
    cl_mem out = test_buffer(t, sizeof(cl_uint[ITEMS][WORDS]));
    TEST_ARGS(t, kernel, ARG(out), ARG(in.tiny), ARG(in.padded), ARG(in.between), ARG(in.floats),
              ARG(change));
    test_launch(t, kernel, GRID_1D(ITEMS, 0));

    const cl_uint *got = test_read(t, out);
    for (unsigned item = 0; item < ITEMS; item++) {
        cl_uint expected[WORDS] = { in.tiny[item % 3],
                                    in.padded.first,
                                    in.padded.word,
                                    in.padded.shorts[0],
                                    in.padded.shorts[1],
                                    in.padded.shorts[2],
                                    in.padded.vector.s[0] ^ in.padded.vector.s[3],
                                    in.padded.inner[item % 3],
                                    in.padded.either,
                                    in.between,
                                    in.floats[0],
                                    in.floats[1] };
        expected[3 + item % 3] = (cl_ushort)(expected[3 + item % 3] + item * change);
        expect_values(t, test_format(t, "the fields that work-item %u saw", item), U32, got + item * WORDS,
                      expected, WORDS);
    }
}

/* Runs a generated kernel `take` that copies its other arguments, of `size` bytes in all, to its first. */
static void expect_copied(struct test *t, const char *source, struct argument *arguments, size_t count,
                          const void *expected, size_t size)
{
    cl_kernel kernel = kernel_of(t, (struct source){ .prelude = source }, "take");
    cl_mem out = test_buffer(t, size);
    arguments[0] = ARG(out);
    test_set_arguments(t, kernel, arguments, count);
    arguments[0].value = NULL; /* the caller's array outlives `out` */
    test_launch(t, kernel, GRID_1D(1, 1));
    expect_values(t, "the arguments", U32, test_read(t, out), expected, size / sizeof(cl_uint));
}

static const char *many_parameters(struct test *t, size_t count, const char *type, const char *reading)
{
    struct text text = { 0 };
    test_append(t, &text, "kernel void take(global uint2 *out");
    for (size_t i = 0; i < count; i++)
        test_append(t, &text, ", %s a%zu", type, i);
    test_append(t, &text, ")\n{\n");
    for (size_t i = 0; i < count; i++)
        test_append(t, &text, "    out[%zu] = %sa%zu;\n", i, reading, i);
    test_append(t, &text, "}\n");
    return text.data;
}

/* The least limit, 1024 bytes, is said to hold 128 arguments; a larger one promises no more of them. */
static void test_many(struct test *t)
{
    const size_t count = MIN(parameter_room(t), 1024) / sizeof(cl_uint2) - 1;
    const cl_uint2 *values = test_random_bytes(t, count * sizeof *values);
    struct argument *arguments = test_alloc(t, (count + 1) * sizeof *arguments);
    for (size_t i = 0; i < count; i++)
        arguments[i + 1] = ARG(values[i]);
    expect_copied(t, many_parameters(t, count, "uint2", ""), arguments, count + 1, values,
                  count * sizeof *values);
}

/* Drivers add up the sizes of constant buffers, and guards would fill the least constant memory. */
static cl_mem unguarded_buffer(struct test *t, const void *data, size_t size)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(test_device(t)->context, CL_MEM_READ_ONLY, size, NULL, &error);
    CHECK_CREATED(t, "clCreateBuffer", error);
    test_own_memory(t, buffer);
    CHECK_CL(t, clEnqueueWriteBuffer(test_queue(t), buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
    return buffer;
}

static void test_constant_buffers(struct test *t)
{
    const size_t count =
        MIN(TEST_QUERY(t, cl_uint, CL_DEVICE_MAX_CONSTANT_ARGS), MIN(parameter_room(t), 1024) / 8 - 1);
    const cl_uint2 *values = test_random_bytes(t, count * sizeof *values);
    cl_mem *buffers = test_alloc(t, count * sizeof *buffers);
    struct argument *arguments = test_alloc(t, (count + 1) * sizeof *arguments);
    for (size_t i = 0; i < count; i++) {
        buffers[i] = unguarded_buffer(t, &values[i], sizeof *values);
        arguments[i + 1] = ARG(buffers[i]);
    }
    test_doing(t, "%zu constant buffers", count);
    expect_copied(t, many_parameters(t, count, "constant uint2 *", "*"), arguments, count + 1, values,
                  count * sizeof *values);
}

static void test_largest_struct(struct test *t)
{
    const size_t words = (MIN(parameter_room(t), 1 << 14) - sizeof(cl_ulong)) / sizeof(cl_uint),
                 size = words * sizeof(cl_uint);
    const char *source = test_format(t,
                                     "struct large { uint words[%zu]; };\n"
                                     "kernel void take(global uint *out, struct large large)\n"
                                     "{ for (uint i = 0; i < %zu; i++) out[i] = large.words[i]; }\n",
                                     words, words);
    const void *values = test_random_bytes(t, size);
    test_doing(t, "a pointer and a struct of %zu bytes", size);
    struct argument arguments[] = { { 0, NULL }, { size, values } };
    expect_copied(t, source, arguments, COUNT_OF(arguments), values, size);
}

static void expect_pointers(struct test *t, const char *what, struct argument first, struct argument second,
                            const cl_uint expected[3])
{
    cl_kernel kernel =
        kernel_of(t, (struct source){ .files = { "workgroup/buffer_arguments.cl" } }, "compare_pointers");
    cl_mem out = test_buffer(t, 3 * sizeof(cl_uint));
    test_doing(t, "%s", what);
    TEST_ARGS(t, kernel, ARG(out), first, second);
    test_launch(t, kernel, GRID_1D(1, 1));
    expect_values(t, "whether each pointer is null, and the first's value after both were written", U32,
                  test_read(t, out), expected, 3);
}

static void test_null_buffer(struct test *t)
{
    cl_mem buffer = test_buffer(t, sizeof(cl_uint)), none = NULL;
    expect_pointers(t, "a pointer to a null cl_mem", ARG(buffer), ARG(none), (cl_uint[]){ false, true, 0 });
    expect_pointers(t, "a null arg_value", (struct argument){ sizeof none, NULL }, ARG(buffer),
                    (cl_uint[]){ true, false, 0 });
}

static void test_same_buffer(struct test *t)
{
    cl_mem buffer = test_buffer(t, sizeof(cl_uint)), other = test_buffer(t, sizeof(cl_uint));
    expect_pointers(t, "two buffers", ARG(buffer), ARG(other), (cl_uint[]){ false, false, 1 });
    expect_pointers(t, "one buffer twice", ARG(buffer), ARG(buffer), (cl_uint[]){ false, false, 2 });
}

static void test_captured(struct test *t)
{
    enum { LAUNCHES = 64 };
    cl_kernel kernel =
        kernel_of(t, (struct source){ .files = { "workgroup/buffer_arguments.cl" } }, "store_value");
    const cl_uint *values = test_random_bytes(t, LAUNCHES * sizeof *values);
    cl_mem out = test_buffer(t, LAUNCHES * sizeof *values);
    TEST_ARGS(t, kernel, ARG(out));
    for (cl_uint i = 0; i < LAUNCHES; i++) {
        cl_uint passed = i;
        CHECK_CL(t, clSetKernelArg(kernel, 1, sizeof passed, &passed));
        passed = values[i];
        CHECK_CL(t, clSetKernelArg(kernel, 2, sizeof passed, &passed));
        test_launch(t, kernel, GRID_1D(1, 1));
    }
    expect_values(t, "the value of each launch", U32, test_read(t, out), values, LAUNCHES);
}

TESTS(workgroup_arguments)
{
    static const struct test_definition cases[] = {
        { "structs", test_structs, .why = "Structs arrive with the layout of their types." },
        { "struct_copies", test_structs,
          .why = "Each work-item may change its own copy of a struct argument.", .variant = { 1 } },
        { "largest_struct", test_largest_struct, .why = "Arguments may fill CL_DEVICE_MAX_PARAMETER_SIZE." },
        { "many", test_many, .why = "A kernel may have as many arguments as the least limit holds." },
        { "constant_buffers", test_constant_buffers,
          .why = "A kernel may have CL_DEVICE_MAX_CONSTANT_ARGS constant buffers." },
        { "null_buffer", test_null_buffer, .why = "A null buffer arrives as a null pointer." },
        { "same_buffer", test_same_buffer, .why = "Two arguments may be one buffer." },
        { "captured", test_captured, .why = "A launch keeps the values that were set when it was enqueued." },
    };
    static const char spec[] = "API, Setting Kernel Arguments";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct test_definition about = cases[i];
        about.spec = spec;
        catalog_add(about, "workgroup/argument/%s", about.name);
    }
    for (enum scalar type = 0; type < SCALAR_COUNT; type++)
        catalog_add((struct test_definition){ .run = test_values,
                                              .why = "Scalars and vectors arrive with every bit.",
                                              .spec = spec,
                                              .variant = { type },
                                              .cost = 0.2f,
                                              .group = "workgroup/argument" },
                    "workgroup/argument/%s", scalars[type].name);
}

/* workgroup/argument/...: what the host sets is what the kernel gets. */
#include "reference/ordinary.h"
#include "suites/engines/each_type.h"
#include "suites/engines/tally.h"

static cl_kernel kernel_of(struct test *t, struct source source, const char *name)
{
    return test_kernel(t, test_program(t, source), name);
}

static size_t parameter_room(struct test *t)
{
    return TEST_QUERY(t, size_t, CL_DEVICE_MAX_PARAMETER_SIZE);
}

struct value_test {
    enum scalar type;
};

enum { LANES = 34, BYTE_ARGUMENTS = 4 };

/* Where value_arguments.cl stores each argument. */
static const struct vector_place {
    unsigned width, first_lane;
} vector_places[] = { { 1, 33 }, { 2, 28 }, { 3, 30 }, { 4, 24 }, { 8, 16 }, { 16, 0 } };

struct value_launch {
    const char *values, *bytes, *got_values, *got_bytes;
};

struct value_case {
    const struct value_launch *launches;
    size_t launch_count;
    const struct vector_place *place; /* NULL for the uchar arguments between the vectors */
};

static struct value_launch pass_values(struct test *t, cl_kernel kernel, enum scalar type)
{
    const size_t size = scalars[type].size;
    const char *bytes = test_random_bytes(t, BYTE_ARGUMENTS);
    char *values = test_alloc(t, LANES * size);
    ordinary_fill(type, test_random(t), values, LANES);
    cl_mem out = test_buffer(t, LANES * size), byte_buffer = test_buffer(t, BYTE_ARGUMENTS);
    TEST_ARGS(t, kernel, ARG(out), ARG(byte_buffer), ARG(bytes[0]), { size, values + 33 * size },
              { 2 * size, values + 28 * size }, ARG(bytes[1]), { 4 * size, values + 30 * size },
              { 4 * size, values + 24 * size }, ARG(bytes[2]), { 8 * size, values + 16 * size },
              { 16 * size, values }, ARG(bytes[3]));
    test_launch(t, kernel, GRID_1D(1, 1));
    return (struct value_launch){ values, bytes, test_read(t, out), test_read(t, byte_buffer) };
}

static void check_values(struct test *t, const void *context)
{
    const struct value_case *value_case = context;
    const struct vector_place *place = value_case->place;
    const enum scalar type = TEST_PARAMETERS(t, struct value_test)->type;
    const size_t offset = place ? place->first_lane * scalars[type].size : 0;
    struct finding finding = { 0 };
    for (size_t i = 0; i < value_case->launch_count; i++) {
        const struct value_launch *launch = &value_case->launches[i];
        if (place)
            tally_array(t, &finding,
                        &(struct compared_array){ "the argument", type, launch->got_values + offset,
                                                  launch->values + offset, place->width, COUNT_ROUGH });
        else
            tally_array(t, &finding,
                        &(struct compared_array){ "the uchar arguments", U8, launch->got_bytes, launch->bytes,
                                                  BYTE_ARGUMENTS, COUNT_ROUGH });
    }
    report_tally(t, &finding);
}

static void test_values(struct test *t)
{
    enum { ROOM_IN_LANES = 64 }; /* with the pointers, the bytes and the padding */
    const enum scalar type = TEST_PARAMETERS(t, struct value_test)->type;
    const size_t room = parameter_room(t), launch_count = test_size(t, 1, 8, 256);
    if (room < ROOM_IN_LANES * scalars[type].size)
        test_skip(t, "needs %zu bytes of kernel arguments", (size_t)ROOM_IN_LANES * scalars[type].size);
    const struct source source = { .files = { "workgroup/value_arguments.cl" } };
    const bool every_type_fits = room >= ROOM_IN_LANES * sizeof(cl_ulong);
    cl_kernel kernel = (every_type_fits ? kernel_for_type : kernel_for_type_alone)(t, source, "take", type);

    struct value_launch *launches = test_alloc(t, launch_count * sizeof *launches);
    for (size_t i = 0; i < launch_count; i++)
        launches[i] = pass_values(t, kernel, type);
    for (size_t i = 0; i < COUNT_OF(vector_places); i++)
        test_case(t, check_values, &(struct value_case){ launches, launch_count, &vector_places[i] },
                  "width_%u", vector_places[i].width);
    test_case(t, check_values, &(struct value_case){ launches, launch_count, NULL }, "bytes_between");
}

enum { STRUCT_ITEMS = 96, STRUCT_WORDS = 12 };

/* Where struct_arguments.cl stores the fields of each argument. */
static const struct field_range {
    const char *name;
    unsigned first, end;
} field_ranges[] = { { "tiny", 0, 1 }, { "padded", 1, 9 }, { "byte_between", 9, 10 }, { "floats", 10, 12 } };

struct struct_case {
    const cl_uint *got, *expected;
    const struct field_range *fields;
};

static void check_fields(struct test *t, const void *context)
{
    const struct struct_case *struct_case = context;
    const struct field_range *fields = struct_case->fields;
    struct finding finding = { .count = COUNT_ROUGH };
    for (unsigned item = 0; item < STRUCT_ITEMS; item++)
        for (unsigned i = item * STRUCT_WORDS + fields->first; i < item * STRUCT_WORDS + fields->end; i++)
            if (tally_value(t, &finding, U32, struct_case->got + i, struct_case->expected[i]))
                finding.input =
                    test_format(t, "word %u of the fields that work-item %u saw", i % STRUCT_WORDS, item);
    report_tally(t, &finding);
}

/* Each work-item adds its id times `change` to a field. */
static void pass_structs(struct test *t, cl_uint change)
{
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
    cl_mem out = test_buffer(t, sizeof(cl_uint[STRUCT_ITEMS][STRUCT_WORDS]));
    TEST_ARGS(t, kernel, ARG(out), ARG(in.tiny), ARG(in.padded), ARG(in.between), ARG(in.floats),
              ARG(change));
    test_launch(t, kernel, GRID_1D(STRUCT_ITEMS, 0));

    const cl_uint *got = test_read(t, out);
    cl_uint *all_expected = test_alloc(t, sizeof(cl_uint[STRUCT_ITEMS][STRUCT_WORDS]));
    for (unsigned item = 0; item < STRUCT_ITEMS; item++) {
        cl_uint expected[STRUCT_WORDS] = { in.tiny[item % 3],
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
        memcpy(all_expected + item * STRUCT_WORDS, expected, sizeof expected);
    }
    for (size_t i = 0; i < COUNT_OF(field_ranges); i++)
        test_case(t, check_fields, &(struct struct_case){ got, all_expected, &field_ranges[i] }, "%s",
                  field_ranges[i].name);
}

static void test_structs(struct test *t)
{
    pass_structs(t, 0);
}

static void test_struct_copies(struct test *t)
{
    pass_structs(t, 1);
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
    compare_array(t, &(struct compared_array){ "the arguments", U32, test_read(t, out), expected,
                                               size / sizeof(cl_uint), COUNT_ROUGH });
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

static void expect_pointers(struct test *t, struct argument first, struct argument second,
                            const cl_uint expected[3])
{
    cl_kernel kernel =
        kernel_of(t, (struct source){ .files = { "workgroup/buffer_arguments.cl" } }, "compare_pointers");
    cl_mem out = test_buffer(t, 3 * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(out), first, second);
    test_launch(t, kernel, GRID_1D(1, 1));
    expect_values(t, "whether each pointer is null, and the first's value after both were written", U32,
                  test_read(t, out), expected, 3);
}

static void pass_null_handle(struct test *t, const void *context)
{
    (void)context;
    cl_mem buffer = test_buffer(t, sizeof(cl_uint)), none = NULL;
    expect_pointers(t, ARG(buffer), ARG(none), (cl_uint[]){ false, true, 0 });
}

static void pass_null_value(struct test *t, const void *context)
{
    (void)context;
    cl_mem buffer = test_buffer(t, sizeof(cl_uint));
    expect_pointers(t, (struct argument){ sizeof buffer, NULL }, ARG(buffer), (cl_uint[]){ true, false, 0 });
}

static void test_null_buffer(struct test *t)
{
    test_case(t, pass_null_handle, NULL, "null_cl_mem");
    test_case(t, pass_null_value, NULL, "null_arg_value");
}

static void pass_buffers(struct test *t, const void *context)
{
    const bool *same = context;
    cl_mem first = test_buffer(t, sizeof(cl_uint)), second = *same ? first : test_buffer(t, sizeof(cl_uint));
    expect_pointers(t, ARG(first), ARG(second), (cl_uint[]){ false, false, *same ? 2 : 1 });
}

static void test_same_buffer(struct test *t)
{
    test_case(t, pass_buffers, &(bool){ false }, "two_buffers");
    test_case(t, pass_buffers, &(bool){ true }, "one_buffer_twice");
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
    static const struct test_definition tests[] = {
        { "structs", test_structs, .why = "Structs arrive with the layout of their types." },
        { "struct_copies", test_struct_copies,
          .why = "Each work-item may change its own copy of a struct argument.", .races = true },
        { "largest_struct", test_largest_struct, .why = "Arguments may fill CL_DEVICE_MAX_PARAMETER_SIZE." },
        { "many", test_many, .why = "A kernel may have as many arguments as the least limit holds." },
        { "constant_buffers", test_constant_buffers,
          .why = "A kernel may have CL_DEVICE_MAX_CONSTANT_ARGS constant buffers." },
        { "null_buffer", test_null_buffer, .why = "A null buffer arrives as a null pointer." },
        { "same_buffer", test_same_buffer, .why = "Two arguments may be one buffer." },
        { "captured", test_captured, .why = "A launch keeps the values that were set when it was enqueued.",
          .races = true },
    };
    static const char spec[] = "API, Setting Kernel Arguments";
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        struct test_definition about = tests[i];
        about.spec = spec;
        catalog_add(about, "workgroup/argument/%s", about.name);
    }
    for (enum scalar type = 0; type < SCALAR_COUNT; type++)
        catalog_add((struct test_definition){ .run = test_values,
                                              .why = "Scalars and vectors arrive with every bit.",
                                              .spec = spec,
                                              .parameters = PARAMETERS(struct value_test, type),
                                              .cost = 0.2f,
                                              .group = "workgroup/argument" },
                    "workgroup/argument/%s", scalars[type].name);
}

/* workgroup/language/...: loops, branches, calls, arrays, structs and unions, where compilers go wrong. */
#include "reference/ordinary.h"
#include "suites/engines/pass.h"
#include "suites/engines/tally.h"
#include "suites/workgroup/shared_source.h"

#include "kernels/workgroup/language.cl"

enum { GROUP_SIZE = 64 };

static const struct program {
    const char *name;
    uint (*compute)(uint a, uint b);
} programs[] = { EACH_PROGRAM(AS_ROW) };

static double compute_items(struct test *t, size_t items, const void *context)
{
    const struct program *program = test_definition(t)->row;
    cl_kernel kernel = *(const cl_kernel *)context;
    const size_t group_size = MIN(test_group_size(t, kernel, GROUP_SIZE), items),
                 count = items - items % group_size;
    cl_uint *in = test_alloc(t, 2 * count * sizeof *in);
    ordinary_fill(U32, test_random(t), in, 2 * count);
    cl_mem in_buffer = test_input_buffer(t, in, 2 * count * sizeof *in),
           out = test_buffer(t, count * sizeof *in);
    TEST_ARGS(t, kernel, ARG(in_buffer), ARG(out));
    const double seconds = timed_launch(t, kernel, GRID_1D(count, group_size));

    const cl_uint *got = test_read(t, out);
    struct finding finding = { .count = COUNT_ROUGH }; /* miscompiled code often reads stale private memory */
    for (size_t i = 0; i < count; i++)
        if (tally_value(t, &finding, U32, got + i, program->compute(in[2 * i], in[2 * i + 1])))
            finding.input =
                test_format(t, "%s(%uu, %uu) in work-item %zu", program->name, in[2 * i], in[2 * i + 1], i);
    report_tally(t, &finding);
    return seconds;
}

static void test_program_text(struct test *t)
{
    const struct program *program = test_definition(t)->row;
    const struct source source = { .files = { "workgroup/language.cl" } };
    cl_kernel kernel = listed_kernel(t, source, EACH_PROGRAM(AS_KERNEL), program->name);
    const size_t group = test_group_size(t, kernel, GROUP_SIZE);
    const size_t items = program->compute == long_loop
                             ? launch_size(t, 1, group, 64 * group, compute_items, &kernel)
                             : launch_size(t, 2 * group, group << 10, group << 16, compute_items, &kernel);
    compute_items(t, items, &kernel);
}

/* The launches are outside the cases: a compiler that crashes at the first would do so at each. */
static void test_uniform_branches(struct test *t)
{
    enum { WORDS = 64 };
    cl_program program = test_program(t, (struct source){ .files = { "workgroup/uniform_branches.cl" } });
    cl_kernel kernel = test_kernel(t, program, "guarded_loops");
    const size_t group_size = test_group_size(t, kernel, 16), items = 4 * group_size,
                 size = items * WORDS * sizeof(uint);
    for (cl_uint choice = 0; choice < 9; choice++) {
        const cl_uint staged = choice / 3, step = choice % 3;
        uint *words = test_random_bytes(t, size);
        cl_mem buffer = test_input_buffer(t, words, size);
        test_doing(t, "staged = %u, step = %u", staged, step);
        TEST_ARGS(t, kernel, ARG(buffer), ARG(staged), ARG(step));
        test_launch(t, kernel, GRID_1D(items, group_size));
        for (size_t item = 0; item < items; item++) {
            uint *place = words + item * WORDS + item % 16;
            if (staged == 2)
                place[0] = 3;
            if (staged == 0 && step == 1)
                place[1] = 1;
            if (staged == 0 && step == 2)
                place[0] = place[2] = 2;
        }
        const struct compared_array result = { "the words", U32,           test_read(t, buffer),
                                               words,       items * WORDS, COUNT_EXACT };
        test_case(t, compare_array, &result, "staged_%u/step_%u", staged, step);
    }
}

TESTS(workgroup_language)
{
    catalog_add(
        (struct test_definition){
            .run = test_uniform_branches,
            .why = "Loops under a condition on a kernel argument run for every work-item, or for none.",
            .spec = "OpenCL C, The OpenCL C Programming Language" },
        "workgroup/language/uniform_branches");
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        catalog_add(
            (struct test_definition){
                .run = test_program_text,
                .why = "A function in the subset common to C and OpenCL C gives what it gives on the host.",
                .spec = "OpenCL C, The OpenCL C Programming Language",
                .row = &programs[i],
                .cost = 0.2f,
                .exhaustive_cost = 2,
                .group = "workgroup/language" },
            "workgroup/language/%s", programs[i].name);
}

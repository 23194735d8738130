#include "harness/base/case_name.h"
#include "harness/base/embedded.h"
#include "harness/base/text.h"
#include "suites/file/values.h"

#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#define SOURCE "kernel void k(void) {}\n"
/* Its settings begin in line 5. */
#define IN_TEST(settings) "/*!\n[config]\nkernel_name: k\n[test]\n" settings "\n!*/\n" SOURCE
#define IMAGE "image_type 2d image_width 2 image_height 1 image_channel_order RG image_channel_data_type "

static const char every_key[] =
    "# rule: All is well.\n"
    "[config]\n"
    "name: every key\n"
    "clc_version_min: 11\n"
    "clc_version_max: 20\n"
    "platform_regex: [[:alpha:]]+\n"
    "device_regex: a|b\n"
    "require_platform_extensions: cl_khr_icd\n"
    "require_device_extensions: cl_a cl_b\n"
    "need_image_support: true\n"
    "expect_build_fail: 0\n"
    "build_options: -D A=1 # no option\n"
    "kernel_name: k\n"
    "dimensions: 2\n"
    "global_size: 4 6 9\n"
    "local_size: 2 3 9\n"
    "global_offset: 1 2 9\n"
    "[test]\n"
    "name: A * B\n"
    "arg_in: 0 buffer short3[2] 1 -2 0x10 \\ # goes on\n"
    "        010 +5 0x1ffff\n"
    "arg_out: 0 buffer half4[2] repeat 1.5 -inf NaN tolerance 3 ulp\n"
    "arg_in: 1 buffer int[3] NULL\n"
    "arg_in: 2 buffer double[2] random\n"
    "arg_in: 3 float2 0x1p-3 1e2\n"
    "[program source]\n" SOURCE "[test]\n"
    "name: a / b\n"
    "kernel_name: other\n"
    "expect_test_fail: true\n"
    "dimensions: 1\n"
    "local_size: NULL\n"
    "global_offset: NULL\n"
    "arg_out: 0 image uchar2 1 2 3 4 " IMAGE "UNORM_INT8 tolerance 1\n"
    "arg_in: 1 sampler normalized_coords 1 addressing_mode REPEAT filter_mode linear\n"
    "[test]\n"
    "name: a & b\n"
    "[test]\n"
    "kernel_name: main\n";

static struct test_file *parse(const char *path, const char *text)
{
    return test_file_parse(path, text, strlen(text));
}

static void reads_every_key(void **state)
{
    (void)state;
    struct test_file *file = parse("a.program_test", every_key);
    assert_null(file->problem);
    assert_string_equal(file->rule, "All is well.");
    assert_string_equal(file->options, "-D A=1");
    assert_string_equal(file->program, SOURCE);
    assert_string_equal(file->needs, "cl_a, cl_b, images");
    assert_true(file->version_min == 110 && file->version_max == 200 && file->needs_images);
    static const char *const names[] = { "a_b", "a_/_b", "a_b.2", "main.2" };
    assert_int_equal(file->section_count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(file->sections[i].name, names[i]);

    const struct section *first = file->sections, *second = first + 1;
    const struct grid inherited = { { 4, 6 }, { 2, 3 }, { 1, 2 } }, own = { .global = { 4 } };
    assert_memory_equal(&first->grid, &inherited, sizeof inherited);
    assert_memory_equal(&second->grid, &own, sizeof own);
    assert_true(!first->expect_mismatch && second->expect_mismatch && second->line == 28);

    int16_t shorts[8] = { [3] = 77, [7] = 77 };
    argument_fill(&first->arguments[0], shorts);
    assert_memory_equal(shorts, ((int16_t[]){ 1, -2, 16, 77, 8, 5, -1, 77 }), sizeof shorts);
    argument_fill(&first->arguments[1], shorts);
    assert_memory_equal(shorts,
                        ((uint16_t[]){ 0x3e00, 0xfc00, 0x7e00, 0x3e00, 0xfc00, 0x7e00, 0x3e00, 0xfc00 }),
                        sizeof shorts);
    assert_memory_equal(first->arguments[4].values, ((float[]){ 0.125F, 100 }), 8);
    assert_int_equal(second->arguments[0].format.image_channel_order, CL_RG);
    assert_int_equal(second->arguments[1].addressing, CL_ADDRESS_REPEAT);
    test_file_free(file);
}

static void names_the_line_and_the_cause(void **state)
{
    (void)state;
    static const struct {
        const char *text, *problem;
    } bad[] = {
        { IN_TEST("arg_in: 0 buffer int[2] 1"), "a.cl:5: the argument takes 2 values, and has 1" },
        { IN_TEST("arg_in: 0 int 1 \\\n 2\n"), "a.cl:5: the argument takes 1 values, and has 2" },
        { IN_TEST("arg_in: 0 int \\\n 1\narg_in: 0 int 1"), "a.cl:7: argument 0 is already given in line 5" },
        { IN_TEST("arg_in: 0 int 1.5"), "a.cl:5: \"1.5\" is not a value of the type int" },
        { IN_TEST("arg_in: 0 long 0x10000000000000000"), "a.cl:5: \"0x10000000000000000\" is not a value" },
        { IN_TEST("arg_in: 0 float 1,5"), "a.cl:5: \"1,5\" is not a number" },
        { IN_TEST("arg_in: 0 int5 1"), "a.cl:5: \"int5\" is no type" },
        { IN_TEST("arg_in: 1024 int 1"), "a.cl:5: the argument's index must be" },
        { IN_TEST("arg_in: 0 buffer int[0] random"), "a.cl:5: the buffer's count must be" },
        { IN_TEST("arg_in: 0 buffer int[0x4000000000000001] random"), "a.cl:5: the argument is larger than" },
        { IN_TEST("arg_in: 0 buffer int[1] 1 tolerance 1"), "a.cl:5: only arg_out has a tolerance" },
        { IN_TEST("arg_out: 0 buffer int[1] 1 tolerance 1 ulp"), "a.cl:5: integers have no ULP" },
        { IN_TEST("arg_out: 0 buffer float[1] 1 tolerance nan"), "a.cl:5: the tolerance must be 0 or more" },
        { IN_TEST("arg_out: 0 buffer int[1] random"), "a.cl:5: arg_out needs values" },
        { IN_TEST("arg_out: 0 buffer int[1] repeat"), "a.cl:5: the values are missing" },
        { IN_TEST("arg_out: 0 int 1"), "a.cl:5: arg_out takes a buffer or an image" },
        { IN_TEST("arg_in: 0 buffer int[1] 1\narg_out: 0 buffer char[1] 1"),
          "a.cl:6: argument 0 has 1 bytes" },
        { IN_TEST("arg_in: 0 image uchar2 random " IMAGE "FLOAT"), "a.cl:5: a pixel of RG and FLOAT has 8" },
        { IN_TEST("arg_in: 0 sampler normalized_coords 1"), "a.cl:5: addressing_mode must come next" },
        { IN_TEST("build_options: -w"), "a.cl:5: [test] has no key \"build_options\"" },
        { IN_TEST("dimensions: 2\nglobal_size: 4"), "a.cl:4: global_size needs 2 numbers above 0" },
        { IN_TEST("local_size: 1 1 1 1"), "a.cl:5: \"1\" does not belong here" },
        { IN_TEST("kernel_name: NULL"), "a.cl:4: neither this section nor [config] has a kernel_name" },
        { IN_TEST("name:"), "a.cl:5: name has no value" },
        { IN_TEST("1 2 3"), "a.cl:5: \"1 2 3\" is not KEY: VALUE" },
        { IN_TEST("[tests]"), "a.cl:5: [tests] is none of" },
        { IN_TEST("[config]"), "a.cl:5: line 2 already begins [config]" },
        { IN_TEST("") "/*!\n[test]\n!*/", "a.cl:9: this section is not in" },
        { "/*!\n[config]\n*/" SOURCE, "a.cl:2: this section is not in" },
        { "/*!\n[test]\n!*/" SOURCE, "a.cl:2: [config] must come before [test]" },
        { "/*! [config]\nexpect_build_fail: true\n[test] !*/", "a.cl:3: a program that must not build" },
        { "/*! [config]\ndevice_regex: (\n!*/", "a.cl:2: cannot use the regular expression" },
        { "/*! [config]\nclc_version_min: 1.2\n!*/", "a.cl:2: the version" },
        { " \n", "a.cl:1: the program is empty" },
        { "[config]\n", "a.program_test:1: there is no program" },
        { "[config]\nprogram_source_file: \"no such\"",
          "a.program_test:2: cannot read no such: No such file" },
        { "[config]\n[program source]\nx\n[program binary]", "a.program_test:4: line 2 already gives" },
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        struct test_file *file =
            parse(starts_with(bad[i].problem, "a.cl") ? "a.cl" : "a.program_test", bad[i].text);
        if (!starts_with(or_empty(file->problem), bad[i].problem))
            fail_msg("expected %s, got %s", bad[i].problem, or_empty(file->problem));
        test_file_free(file);
    }
}

static void limits_sections(void **state)
{
    (void)state;
    static const char start[] = "[config]\nkernel_name: k\n[program source]\nx\n", section[] = "[test]\n";
    const size_t step = strlen(section), size = strlen(start) + step * (MAX_SECTIONS + 1);
    char *text = allocate(size + 1, 1), *end = stpcpy(text, start);
    while (end < text + size)
        end = stpcpy(end, section);
    struct test_file *full = test_file_parse("a.program_test", text, size - step);
    struct test_file *over = test_file_parse("a.program_test", text, size);
    assert_string_equal(full->sections[MAX_SECTIONS - 1].name, "k.10000");
    assert_string_equal(over->problem, "a.program_test:10005: more than the limit of 10000 sections");
    test_file_free(full);
    test_file_free(over);
    free(text);
}

static void reads_alike_however_it_was_saved(void **state)
{
    (void)state;
    struct test_file *plain = parse("a.program_test", every_key);
    static const char *const line_ends[] = { "\r\n", "\r" };
    for (size_t i = 0; i < COUNT_OF(line_ends); i++) {
        char *text = format_text("\xEF\xBB\xBF");
        for (const char *c = every_key; *c; c++)
            append_text(&text, "%.*s", *c == '\n' ? 2 : 1, *c == '\n' ? line_ends[i] : c);
        struct test_file *file = parse("A.PROGRAM_TEST", text);
        assert_null(file->problem);
        assert_true(file->hash == plain->hash && file->sections[3].line == plain->sections[3].line);
        test_file_free(file);
        free(text);
    }
    test_file_free(plain);

    struct test_file *loose = parse("a.cl", "/*! Doxygen */ /*!\t[ CONFIG ] \nKernel_Name\t:k\n [Test] # x\n"
                                            "ARG_OUT :0\tBuffer  Int[1]\tREPEAT 7 \\ \n!*/" SOURCE);
    assert_null(loose->problem);
    assert_int_equal(*(int32_t *)loose->sections[0].arguments[0].values, 7);
    test_file_free(loose);
}

static void tolerances_end_where_they_say(void **state)
{
    (void)state;
    static const struct {
        const char *output;
        uint64_t right, wrong;
    } rows[] = {
        { "char[1] 127 tolerance 2", 125, 0x80 },
        { "char[1] -1 tolerance 2", 1, 2 },
        { "ulong[1] 0 tolerance 1", 1, UINT64_MAX },
        { "long[1] 0x7fffffffffffffff", INT64_MAX, INT64_MAX - 1 },
        { "float[1] 0", 0x80000000, 1 },
        { "float[1] 0 tolerance 2 ulp", 0x80000002, 3 },
        { "float[1] 1 tolerance 2 ulp", 0x3f800002, 0x3f800003 },
        { "float[1] 1 tolerance 2 ulp", 0x3f7ffffc, 0x3f7ffffb },
        { "float[1] 1 tolerance 0.5", 0x3fc00000, 0x3fc00001 },
        { "float[1] 1 tolerance 16777215 ulp", 0x40000000, 0x7fc00000 },
        { "float[1] nan tolerance 4 ulp", 0xffc00123, 0x3f800000 },
        { "float[1] inf tolerance 4 ulp", 0x7f800000, 0x7f7fffff },
        { "float[1] 0x1.fffffep127 tolerance 1 ulp", 0x7f800000, 0xff800000 },
        { "float[1] 0x1.fffffep127", 0x7f7fffff, 0x7f800000 },
        { "half[1] 0x1p-24 tolerance 1 ulp", 2, 3 },
        { "half[1] 1.0009", 0x3c00, 0x3c01 },
        { "double[1] -2 tolerance 1 ulp", 0xc000000000000001, 0xc000000000000002 },
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *text = format_text(IN_TEST("arg_out: 0 buffer %s"), rows[i].output);
        struct test_file *file = parse("a.cl", text);
        assert_null(file->problem);
        const struct file_argument *output = file->sections->arguments;
        if (find_mismatches(output, &rows[i].right).count || !find_mismatches(output, &rows[i].wrong).count)
            fail_msg("%s", rows[i].output);
        test_file_free(file);
        free(text);
    }
}

static void regression_files_are_valid(void **state)
{
    (void)state;
    size_t count = 0;
    for (const struct embedded_file *embedded = embedded_kernels; embedded->name; embedded++) {
        if (!starts_with(embedded->name, "regression/"))
            continue;
        struct test_file *file = parse(embedded->name, embedded->text);
        assert_string_equal(or_empty(file->problem), "");
        assert_true(file->config.line);
        test_file_free(file);
        count++;
    }
    assert_true(count > 0);
}

enum { MUTANT_ROOM = 8192 };

static size_t mutate(struct random *random, char *text, size_t size)
{
    static const char *const pieces[] = {
        "\n",
        "\r",
        "\\",
        "\\\n",
        "#",
        ":",
        " ",
        "[",
        "]",
        "-",
        "0",
        "3",
        "16",
        "/*!",
        "!*/",
        "*/",
        "\xEF\xBB\xBF",
        "\n[test]\n",
        "\n[config]\n",
        "\n[program binary]\n",
        " NULL ",
        " repeat ",
        " random ",
        " ulp",
        " tolerance ",
        "18446744073709551615",
        "67108864",
        "1e999",
        "%n%s",
        " image_depth 2 ",
        "3d",
        "# rule:",
    };
    const size_t at = random_below(random, size + 1), from = random_below(random, size + 1);
    size_t removed = 0, added = 0;
    char piece[64];
    switch (random_below(random, 5)) {
    case 0: removed = random_below(random, 24); break;
    case 1: removed = random_below(random, 16) ? 1 : size; break;
    case 2: random_fill(random, piece, removed = added = 1); break;
    case 3:
        added = random_below(random, MIN(size - from, sizeof piece) + 1);
        memcpy(piece, text + from, added);
        break;
    default: added = (size_t)(stpcpy(piece, pieces[random_below(random, COUNT_OF(pieces))]) - piece); break;
    }
    removed = MIN(removed, size - at);
    memmove(text + at + added, text + at + removed, size - at - removed);
    memcpy(text + at, piece, added);
    return size - removed + added;
}

/* Its values fill just the bytes that it claims, and an output allows its own values. */
static void check_argument(const struct file_argument *a)
{
    assert_true(a->index < MAX_ARGUMENTS && argument_size(a) <= (size_t)MAX_ARGUMENT_MIB << 20);
    if (a->kind == ARGUMENT_SAMPLER || a->contents != CONTENTS_LISTED || argument_size(a) > 4096)
        return;
    void *bytes = allocate(argument_size(a), 1);
    argument_fill(a, bytes);
    assert_int_equal(find_mismatches(a, bytes).count, 0);
    free(bytes);
}

static void check_section(const struct test_file *file, const struct section *section)
{
    char *name = format_text("%s", section->name);
    assert_string_equal(make_case_name(name), section->name);
    free(name);
    for (const struct section *earlier = file->sections; earlier < section; earlier++)
        assert_string_not_equal(earlier->name, section->name);
    for (size_t i = 0; i < section->argument_count; i++)
        check_argument(&section->arguments[i]);

    char *text = test_file_excerpt(file, section);
    struct test_file *excerpt = text ? parse("a.cl", text) : NULL;
    if (excerpt && !excerpt->problem) {
        assert_int_equal(excerpt->section_count, 1);
        assert_int_equal(excerpt->sections->argument_count, section->argument_count);
        assert_memory_equal(&excerpt->sections->grid, &section->grid, sizeof section->grid);
    }
    if (excerpt)
        test_file_free(excerpt);
    free(text);
}

/* The `sanitize` step runs this under ASan and UBSan. */
static void survives_mutated_files(void **state)
{
    (void)state;
    struct test_file *whole = parse("a.program_test", every_key);
    char *seeds[] = { format_text("%s", every_key), test_file_excerpt(whole, &whole->sections[0]),
                      test_file_excerpt(whole, &whole->sections[1]) };
    const unsigned rounds = getenv("CLVET_LONG_TESTS") ? 1000000 : 20000;
    struct random random = { 1 };
    unsigned accepted = 0;
    for (unsigned round = 0; round < rounds; round++) {
        char text[MUTANT_ROOM];
        const size_t seed = round % COUNT_OF(seeds);
        size_t size = (size_t)(stpcpy(text, seeds[seed]) - text);
        for (uint64_t edits = 1 + random_below(&random, 4); edits; edits--)
            size = mutate(&random, text, size);
        struct test_file *file = test_file_parse(seed ? "a.cl" : "a.program_test", text, size);
        if (file->problem)
            assert_in_range(strtoul(file->problem + strlen(file->path) + 1, NULL, 10), 1, size + 1);
        for (size_t i = 0; !file->problem && i < file->section_count; i++)
            check_section(file, &file->sections[i]);
        accepted += !file->problem;
        test_file_free(file);
    }
    assert_in_range(accepted, rounds / 20, rounds / 2);
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        free(seeds[i]);
    test_file_free(whole);
}

UNIT_TESTS(cmocka_unit_test(reads_every_key), cmocka_unit_test(names_the_line_and_the_cause),
           cmocka_unit_test(limits_sections), cmocka_unit_test(reads_alike_however_it_was_saved),
           cmocka_unit_test(tolerances_end_where_they_say), cmocka_unit_test(regression_files_are_valid),
           cmocka_unit_test(survives_mutated_files))

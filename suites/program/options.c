/* Every build option that the specification defines is taken, and does what it says. */
#include "suites/engines/fp_options.h"
#include "suites/program/compile.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPTIONS "API, Compiler Options"

struct option_row {
    const char *name, *why, *options;
    const char *expression;
    cl_int expected;
    const char *needs;
};

#define RELAXED_MACRO "#ifdef __FAST_RELAXED_MATH__\n#define RELAXED 1000\n#else\n#define RELAXED 0\n#endif"
/* clang-format off */
#define ACCEPTED(name, option, ...) \
    { name, option " is taken, and exact arithmetic stays exact.", option, "geometric_sum(three) + RELAXED", 364, __VA_ARGS__ }

static const struct option_row rows[] = {
    { "define", "-D defines a macro, as 1 without a value.", "-D ONE -D SUM=20+3 -D TWO=ONE+ONE",
      "100 * (SUM) + 10 * (TWO) + ONE", 2321, NULL },
    { "spaces", "Options may have any number of spaces around them.", "   -D  ONE   -cl-mad-enable  ",
      "ONE", 1, NULL },
    { "single_precision_constant", "A literal without a suffix becomes a float.",
      "-cl-single-precision-constant", "(int)sizeof(0.1)", 4, NULL },
    { "fast_relaxed_math", "-cl-fast-relaxed-math defines __FAST_RELAXED_MATH__.", "-cl-fast-relaxed-math",
      "geometric_sum(three) + RELAXED", 1364, NULL },
    { "none", "No options at all is allowed.", NULL, "geometric_sum(three) + RELAXED", 364, NULL },
    ACCEPTED("opt_disable", "-cl-opt-disable", NULL),
    ACCEPTED("mad_enable", "-cl-mad-enable", NULL),
    ACCEPTED("no_signed_zeros", "-cl-no-signed-zeros", NULL),
    ACCEPTED("denorms_are_zero", "-cl-denorms-are-zero", NULL),
    ACCEPTED("finite_math_only", "-cl-finite-math-only", NULL),
    ACCEPTED("unsafe_math_optimizations", "-cl-unsafe-math-optimizations", NULL),
    ACCEPTED("no_warnings", "-w", NULL),
    ACCEPTED("debug", "-g", "OpenCL 2.0"),
    ACCEPTED("uniform_work_group_size", "-cl-uniform-work-group-size", "OpenCL 2.0"),
    ACCEPTED("no_subgroup_ifp", "-cl-no-subgroup-ifp", "OpenCL 2.1"),
};
/* clang-format on */

static void option_takes_effect(struct test *t)
{
    const struct option_row *row = test_definition(t)->row;
    test_require(t, "compiler");
    cl_program program = built_program(t, value_source(t, RELAXED_MACRO, row->expression), row->options);
    expect_value(t, program, row->expression, row->expected);
}

/* What draws a warning is the compiler's choice, so in both cases its own log says what must happen. */
static void plain_source_builds(struct test *t, const void *unused)
{
    (void)unused;
    const char *source = "kernel void value(global int *out) { out[0] = 5; }";
    cl_program program = program_from_text(t, source);
    cl_int error = try_build(t, program, "-Werror");
    if (error != CL_SUCCESS && *build_text(t, built_program(t, source, ""), CL_PROGRAM_BUILD_LOG))
        test_skip(t, "needs a compiler that has no warning for a plain kernel");
    expect_built(t, program, "clBuildProgram", error);
    expect_value(t, program, "a plain kernel under -Werror", 5);
}

static void warning_fails_the_build(struct test *t, const void *unused)
{
    (void)unused;
    const char *source =
        "#define TWICE 1\n#define TWICE 2\nkernel void value(global int *out) { *out = TWICE; }";
    cl_program lenient = program_from_text(t, source);
    if (try_build(t, lenient, "") == CL_SUCCESS &&
        !strstr(build_text(t, lenient, CL_PROGRAM_BUILD_LOG), "TWICE"))
        test_skip(t, "needs a compiler that warns of a redefined macro");
    refused_program(t, source, "-Werror", CL_BUILD_PROGRAM_FAILURE);
}

static void warnings_become_errors(struct test *t)
{
    test_case(t, plain_source_builds, NULL, "no_warning");
    test_case(t, warning_fails_the_build, NULL, "warning");
}

static void correct_rounding_as_claimed(struct test *t)
{
    const char *source = value_source(t, "", "as_int(1.0f / three)"),
               *option = "-cl-fp32-correctly-rounded-divide-sqrt";
    cl_device_fp_config config = test_device(t)->fp32;
    const bool truncates = fp_rounds_toward_zero(test_device(t), F32);
    enum rounding rounding = truncates ? ROUND_TOWARD_ZERO : ROUND_NEAREST_EVEN;
    if (config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        expect_value(t, built_program(t, source, option), "the bits of 1.0f / 3",
                     (cl_int)float_from_double(F32, 1.0 / 3, rounding));
    else
        refused_program(t, source, option, BAD_OPTION);
}

static void unknown_option_is_refused(struct test *t)
{
    refused_program(t, value_source(t, "", "1"), "-cl-no-such-option", BAD_OPTION);
}

static void options_are_recorded(struct test *t)
{
    const char *options = "-D ONE -cl-mad-enable";
    cl_program program = program_from_text(t, value_source(t, "", "ONE"));
    expect_built(t, program, "clBuildProgram", try_build(t, program, options));
    expect_text(t, "CL_PROGRAM_BUILD_OPTIONS", build_text(t, program, CL_PROGRAM_BUILD_OPTIONS), options);
}

/* ---- -I ---- */

static void remove_path(void *path)
{
    remove(path);
}

static void write_header(struct test *t, const char *folder, int value)
{
    const char *name = "clvet_value.h", *text = test_format(t, "#define FROM_HEADER %d\n", value);
    trace_file(name, text);
    char *path = test_format(t, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    if (!file)
        test_error(t, "cannot write %s: %s", path, strerror(errno));
    test_defer(t, remove_path, path);
    fputs(text, file);
    if (fclose(file) != 0)
        test_error(t, "cannot write %s: %s", path, strerror(errno));
}

static void include_folder(struct test *t, bool quoted)
{
    const char *temporary = getenv("TMPDIR");
    char *folder =
        test_format(t, "%s/clvet%cXXXXXX", temporary && *temporary ? temporary : "/tmp", quoted ? ' ' : '-');
    if (!quoted && strchr(folder, ' '))
        test_skip(t, "needs a TMPDIR without spaces");
    if (!mkdtemp(folder))
        test_skip(t, "needs a writable TMPDIR: %s", strerror(errno));
    test_defer(t, remove_path, folder);
    trace_folder(folder);

    /* The second build has the same source and options: a cache must notice the new header. */
    const char *source = value_source(t, "#include \"clvet_value.h\"", "FROM_HEADER");
    for (int value = 41; value <= (quoted ? 41 : 42); value++) {
        write_header(t, folder, value);
        const char *options = test_format(t, quoted ? "-I \"%s\"" : "-I %s", folder);
        value_case(t, value == 41 ? "header" : "changed_header", built_program(t, source, options),
                   "the value that the header defines", value);
    }
}

static void include_plain_folder(struct test *t)
{
    include_folder(t, false);
}

static void include_quoted_folder(struct test *t)
{
    include_folder(t, true);
}

/* ---- -cl-std ---- */

struct language_test {
    unsigned version;
};

static bool names_language_above_1_2(struct test *t)
{
    return strncmp(device_string(t, CL_DEVICE_OPENCL_C_VERSION), "OpenCL C 1.", strlen("OpenCL C 1.")) != 0;
}

static void language_version(struct test *t)
{
    unsigned version = TEST_PARAMETERS(t, struct language_test)->version;
    /* __OPENCL_C_VERSION__ came with 1.2. */
    const char *expression = version < 120 ? "CL_VERSION_1_1" : "__OPENCL_C_VERSION__";
    const char *source = value_source(t, "", expression), *option = language_option(t, version);
    if (supports_language(t, version))
        expect_value(t, built_program(t, source, option), expression, (cl_int)version);
    else if (version == 200 && names_language_above_1_2(t))
        test_skip(t, "needs OpenCL C 2.0, or a CL_DEVICE_OPENCL_C_VERSION that rules it out");
    else
        refused_program(t, source, option, BAD_OPTION);
}

static void default_language(struct test *t)
{
    expect_value(t, built_program(t, value_source(t, "", "__OPENCL_C_VERSION__"), ""), "__OPENCL_C_VERSION__",
                 120);
}

TESTS(program_options)
{
    for (const struct option_row *row = rows; row < rows + COUNT_OF(rows); row++)
        catalog_add((struct test_definition){ .run = option_takes_effect,
                                              .why = row->why,
                                              .spec = OPTIONS,
                                              .needs = row->needs,
                                              .row = row,
                                              .smoke = row == rows },
                    "program/options/%s", row->name);

    static const unsigned versions[] = { 110, 120, 200, 300, 310 };
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        catalog_add(
            (struct test_definition){
                .run = language_version,
                .why = "-cl-std selects a language that the device lists, and fails for any other.",
                .spec = OPTIONS,
                .needs = "compiler",
                .parameters = PARAMETERS(struct language_test, .version = versions[i]) },
            "program/language/cl%u.%u", versions[i] / 100, versions[i] / 10 % 10);
}

/* clang-format off */
SUITE(program,
    { .name = "language/default", .run = default_language, .spec = OPTIONS, .needs = "compiler, OpenCL C 1.2",
      .why = "Without -cl-std the language is the highest 1.x." },
    { .name = "options/warnings_as_errors", .run = warnings_become_errors, .spec = OPTIONS, .needs = "compiler",
      .why = "-Werror fails a build that warns, and no other.", .cost = 1 },
    { .name = "options/correctly_rounded", .run = correct_rounding_as_claimed, .spec = OPTIONS,
      .needs = "compiler", .why = "Correctly rounded division builds if, and only if, the device claims it." },
    { .name = "options/unknown", .run = unknown_option_is_refused, .spec = BUILDING, .needs = "compiler",
      .why = "An unknown option fails the build.", .cost = 0.1f },
    { .name = "options/recorded", .run = options_are_recorded, .spec = "API, Program Object Queries",
      .needs = "compiler", .why = "A program returns the options that it was built with." },
    { .name = "options/include", .run = include_plain_folder, .spec = OPTIONS, .needs = "compiler", .cost = 1,
      .why = "-I finds a header, and a changed header changes the program." },
    { .name = "options/include_quoted", .run = include_quoted_folder, .spec = OPTIONS,
      .needs = "compiler", .why = "The folder after -I may be in double quotes." })
/* clang-format on */

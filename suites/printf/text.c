/* Calls of printf whose output is known in advance. They share one kernel. */
#include "suites/printf/capture.h"

#include <ctype.h>

enum { CALL_LIMIT = 6, VALUE_COUNT = 512 };

struct text_row {
    const char *name, *why;
    struct text_call {
        const char *name, *call, *output;
    } calls[CALL_LIMIT];
    /* Instead of comparing `output`. */
    void (*check)(struct test *t, const char *output, const cl_int *result);
};

/* clang-format off */
#define CALL(name, output, ...) { name, "printf(" #__VA_ARGS__ ")", output }
/* clang-format on */

static void expect_zero_result(struct test *t, const char *output, const cl_int *result)
{
    (void)output;
    expect_values(t, "the result of printf", I32, result, &(cl_int){ 0 }, 1);
}

/* The form is the driver's own, but it must be made of printing characters. */
static void expect_pointer(struct test *t, const char *output, const cl_int *result)
{
    static const char same_check[] =
        "const char *got = read_printed();\n"
        "int end = 0;\n"
        "fprintf(stderr, \"expected: printing characters in brackets, and a newline\\n\");\n"
        "sscanf(got, \"[%*[ -~]%n\", &end);\n"
        "return verdict(end >= 3 && strcmp(got + end - 1, \"]\\n\") == 0);";
    (void)result;
    size_t length = 0;
    while (isprint((unsigned char)output[length]))
        length++;
    if (length < 3 || output[0] != '[' || strcmp(output + length - 1, "]\n") != 0)
        test_report(t, (struct finding){ .input = "%p",
                                         .got = quoted(t, output),
                                         .allowed = "one or more printing characters in brackets",
                                         .evidence = { .code = same_check } });
    test_checked(t, 1);
}

#define TEN "0123456789"
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
#define EXPANDED_CALL(...) CALL(__VA_ARGS__)

/* clang-format off */
static const struct text_row rows[] = {
    { "plain", "Ordinary characters are copied, and nothing is added.",
      .calls = { CALL("line", "hello, world\n", "hello, world\n"), CALL("no_newline", "no newline", "no newline"),
                 CALL("one_character", "x", "x") } },
    { "empty", "An empty format or string prints nothing.",
      .calls = { CALL("format", "", ""), CALL("string", "[]\n", "[%s]\n", "") } },
    { "escapes", "Escape sequences and punctuation arrive unchanged.",
      .calls = { CALL("simple", "\t\"'\\\a\b\f\r\v\n", "\t\"'\\\a\b\f\r\v\n"),
                 CALL("numeric", "A;B:{0},$1\n", "\x41;\102:{0},$1\n"),
                 CALL("in_string", "a\tb\\n\"\n", "%s", "a\tb\\n\"\n") } },
    { "percent", "%% prints a percent sign and takes no argument.",
      .calls = { CALL("alone", "%\n", "%%\n"),
                 CALL("after_conversion", "7% of 9%\n", "%d%% of %d%%\n", values[7], values[9]),
                 CALL("before_letter", "%d 3\n", "%%d %d\n", values[3]),
                 CALL("before_conversion", "%5\n", "%%%d\n", values[5]) } },
    { "character", "%c prints its argument as an unsigned char.",
      .calls = { CALL("letters", "Az\n", "%c%c\n", values[65], (char)values[122]),
                 CALL("above_255", "B\n", "%c\n", values[256 + 66]),
                 CALL("width", "[  C][C  ]\n", "[%3c][%-3c]\n", values[67], values[67]) } },
    { "string", "%s prints a literal, and does not read it as a format.",
      .calls = { CALL("two", "one two\n", "%s %s\n", "one", "two"), CALL("with_percent", "%d %%\n", "%s\n", "%d %%"),
                 CALL("between_numbers", "1 b 3\n", "%d %s %d\n", values[1], "b", values[3]) } },
    { "string_width", "A string is padded to its width and cut at its precision.",
      .calls = { CALL("width", "[   abc][abc   ][abc]\n", "[%6s][%-6s][%2s]\n", "abc", "abc", "abc"),
                 CALL("precision", "[ab][abc][   a]\n", "[%.2s][%.9s][%4.1s]\n", "abc", "abc", "abc"),
                 CALL("zero_precision", "[][]\n", "[%.0s][%.s]\n", "abc", "abc") } },
    { "long", "A long format or string is not cut.",
      .calls = { EXPANDED_CALL("format", HUNDRED HUNDRED HUNDRED "4\n", HUNDRED HUNDRED HUNDRED "%d\n", values[4]),
                 EXPANDED_CALL("string", HUNDRED HUNDRED HUNDRED "\n", "%s\n", HUNDRED HUNDRED HUNDRED) } },
    { "many_arguments", "Scalars of different sizes follow each other in one call.",
      .calls = { CALL("ten", "1 2.0 3 4 E 6.5 7 10 9 10\n", "%hhd %.1f %hd %u %c %.1f %x %o %d %d\n",
                      (char)values[1], (float)values[2], (short)values[3], values[4], values[69],
                      values[13] * 0.5f, values[7], values[8], values[9], values[10]) } },
    { "around_vector", "The text before and after a vector is printed.",
      .calls = { CALL("v2", "v = (1,2).\n", "v = (%v2hld).\n", vload2(0, values + 1)) } },
    { "mixed_vectors", "Vectors and scalars follow each other in one call.",
      .calls = { CALL("seven", "1 2,3,4 5 6,7 8 9,10,11,12 13\n", "%d %v3hhd %d %v2hd %d %v4hld %d\n", values[1],
                      convert_char3(vload3(0, values + 2)), values[5], convert_short2(vload2(3, values)),
                      values[8], vload4(0, values + 9), values[13]) } },
    { "excess_arguments", "Arguments beyond the format are evaluated and ignored.",
      .calls = { CALL("ignored", "1\n", "%d\n", values[1], values[2], values[3]),
                 { "evaluated", "(printf(\"a\\n\", ++counter), printf(\"%d\\n\", counter))", "a\n1\n" } } },
    { "pointer", "%p prints a pointer.", .check = expect_pointer,
      .calls = { CALL("global", NULL, "[%p]\n", (global const void *)values),
                 CALL("private", NULL, "[%p]\n", (void *)&counter) } },
    { "result", "printf returns 0, not the number of characters.", .check = expect_zero_result,
      .calls = { CALL("plain", NULL, "plain\n"), CALL("number", NULL, "%d\n", values[100]),
                 CALL("string", NULL, "%s\n", "text") } },
};
/* clang-format on */

/* A call's number in the kernel is the same whether its row is there alone or with the others. */
static cl_uint call_number(const struct text_row *row, size_t index)
{
    return (cl_uint)((row - rows) * CALL_LIMIT + index);
}

static struct source source_of(struct test *t, const struct text_row *first, size_t count)
{
    struct text prelude = { 0 };
    test_append(t, &prelude, "#define CASES");
    for (const struct text_row *row = first; row < first + count; row++)
        for (size_t i = 0; i < CALL_LIMIT && row->calls[i].call; i++)
            test_append(t, &prelude, " \\\n    CALL(%u, %s)", call_number(row, i), row->calls[i].call);
    test_append(t, &prelude, "\n");
    return (struct source){ .prelude = prelude.data, .files = { "printf/text.cl" } };
}

struct call_case {
    cl_kernel kernel;
    size_t index; /* in the test's row */
};

static void print_call(struct test *t, const void *context)
{
    const struct call_case *c = context;
    const struct text_row *row = test_definition(t)->row;
    const struct text_call *call = &row->calls[c->index];
    cl_int values[VALUE_COUNT];
    for (cl_int i = 0; i < VALUE_COUNT; i++)
        values[i] = i;

    test_doing(t, "%s", call->call);
    struct capture *capture = capture_start(t);
    cl_mem input = test_input_buffer(t, values, sizeof values), result = test_buffer(t, sizeof(cl_int));
    TEST_ARGS(t, c->kernel, ARG(input), ARG(result), ARG_VALUE(cl_uint, call_number(row, c->index)));
    test_launch(t, c->kernel, GRID_1D(1, 1));
    test_finish(t);
    const char *output = capture_take(t, capture);
    if (row->check)
        row->check(t, output, test_read(t, result));
    else if (strcmp(output, call->output) != 0)
        test_report(t, (struct finding){ .input = call->call,
                                         .got = quoted(t, output),
                                         .allowed = quoted(t, call->output),
                                         .evidence = { .printed = call->output } });
    else
        test_checked(t, 1);
}

static void print_text(struct test *t)
{
    const struct text_row *row = test_definition(t)->row;
    cl_program program = test_shared_program(t, source_of(t, rows, COUNT_OF(rows)));
    cl_kernel kernel =
        test_kernel(t, program ? program : test_program(t, source_of(t, row, 1)), "print_text");
    for (size_t i = 0; i < CALL_LIMIT && row->calls[i].call; i++)
        test_case(t, print_call, &(struct call_case){ kernel, i }, "%s", row->calls[i].name);
}

TESTS(printf_text)
{
    for (const struct text_row *row = rows; row < rows + COUNT_OF(rows); row++)
        catalog_add((struct test_definition){ .run = print_text,
                                              .why = row->why,
                                              .spec = "OpenCL C, printf",
                                              .row = row,
                                              .smoke = strcmp(row->name, "plain") == 0,
                                              .cost = 0.1f,
                                              .group = "printf/text" },
                    "printf/text/%s", row->name);
}

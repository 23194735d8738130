/* Runs the rows of table.c: prints each format for many values, and judges every line. */
#include "suites/printf/numbers.h"
#include "reference/printf.h"
#include "suites/printf/capture.h"

#include <ctype.h>
#include <stdio.h>

/* A kernel may lose output past the device's printf buffer, so a launch stays well inside it. */
enum { LINE_BUDGET = 1024, LINES_PER_LAUNCH = 256 };
enum { FEW_VALUES = 24 }; /* all that the kinds of values after WHOLE_RANGE have */

struct number_test {
    enum scalar type;
};

/* One call of printf in the kernel. */
struct call {
    const struct number_row *row;
    const char *conversion; /* as in the row */
    const char *format;     /* as in the kernel, without the newline */
    unsigned width;
};

struct calls {
    struct call *items;
    unsigned count;
};

static const char *length_modifier(const struct number_row *row, enum scalar type)
{
    if (row->modifier)
        return row->modifier;
    if (scalars[type].is_float && row->shape == SCALAR)
        return "";
    switch (scalars[type].size) {
    case 1: return "hh";
    case 2: return "h";
    case 4: return row->shape == SCALAR ? "" : "hl";
    default: return "l";
    }
}

static void add_calls(struct test *t, struct calls *calls, const struct number_row *row, enum scalar type)
{
    static const unsigned first_width[] = { 0, 1, 4, WIDTH_COUNT }; /* of each shape, in vector_widths */
    for (const char *const *conversion = row->formats; *conversion; conversion++) {
        int start = (int)strlen(*conversion) - 1;
        for (unsigned w = first_width[row->shape]; w < first_width[row->shape + 1]; w++) {
            const char *vector = w ? test_format(t, "v%u", vector_widths[w]) : "";
            const char *format = test_format(t, "%.*s%s%s%s", start, *conversion, vector,
                                             length_modifier(row, type), *conversion + start);
            calls->items[calls->count++] = (struct call){ row, *conversion, format, vector_widths[w] };
        }
    }
}

/* The rows of a type share a program, but vectors stand apart: more compilers fail on them. */
static bool share_program(const struct number_row *a, const struct number_row *b)
{
    return a == b || ((a->shape == SCALAR) == (b->shape == SCALAR) && !a->needs && !b->needs);
}

static struct calls list_calls(struct test *t, const struct number_row *row, enum scalar type, bool shared)
{
    size_t most = number_row_count * FORMAT_LIMIT * WIDTH_COUNT;
    struct calls calls = { .items = test_alloc(t, most * sizeof *calls.items) };
    for (const struct number_row *other = number_rows; other < number_rows + number_row_count; other++)
        if (shared ? (other->types >> type & 1) && share_program(row, other) : other == row)
            add_calls(t, &calls, other, type);
    return calls;
}

static struct source source_of(struct test *t, struct calls calls, enum scalar type)
{
    struct text prelude = { 0 };
    test_append(t, &prelude, "#define ELEMENT %s\n#define CASES", scalars[type].opencl);
    for (unsigned i = 0; i < calls.count; i++) {
        const struct call *call = &calls.items[i];
        if (call->width > 1)
            test_append(t, &prelude, " \\\n    PRINT_VECTOR(%u, \"%s\\n\", %u)", i, call->format,
                        call->width);
        else
            test_append(t, &prelude, " \\\n    PRINT_SCALAR(%u, \"%s\\n\", %s)", i, call->format,
                        call->row->argument ? call->row->argument : "ELEMENT");
    }
    test_append(t, &prelude, "\n");
    return (
        struct source){ prelude.data, { "printf/numbers.cl" }, .modern = calls.items[0].row->needs != NULL };
}

/* Whether `line` is the values from `first` on, with commas between and a newline after. */
static bool line_is_right(const struct call *call, enum scalar type, const void *values, size_t first,
                          const char *line)
{
    struct conversion conversion = conversion_parse(call->conversion);
    for (unsigned lane = 0; lane < call->width; lane++) {
        struct printed field = { "" };
        size_t length = strcspn(line, ",\n");
        if (length >= sizeof field.text || line[length] != (lane + 1 < call->width ? ',' : '\n'))
            return false;
        memcpy(field.text, line, length);
        if (!printf_accepts(conversion, type, scalar_load(type, values, first + lane), field.text))
            return false;
        line += length + 1;
    }
    return *line == '\0';
}

static struct finding describe(struct test *t, const struct call *call, enum scalar type, const void *values,
                               size_t first, const char *line)
{
    struct text arguments = { 0 }, expected = { 0 };
    for (unsigned lane = 0; lane < call->width; lane++) {
        uint64_t bits = scalar_load(type, values, first + lane);
        test_append(t, &arguments, "%s%s", lane ? ", " : "", scalar_format(type, bits).text);
        test_append(t, &expected, "%s%s", lane ? "," : "",
                    printf_reference(conversion_parse(call->conversion), type, bits).text);
    }
    test_append(t, &expected, "\n");
    const char *width = call->width > 1 ? test_format(t, "%u", call->width) : "";
    return (struct finding){ .input = test_format(t, "printf(\"%s\\n\", (%s%s)(%s))", call->format,
                                                  scalars[type].opencl, width, arguments.data),
                             .got = quoted(t, line),
                             .allowed = quoted(t, expected.data),
                             .count = call->width > 1 ? COUNT_ROUGH : COUNT_EXACT,
                             .evidence = { .printed = expected.data } };
}

struct misprints {
    struct finding finding; /* of the first, with the count of all */
    size_t first_line;
};

static void judge_lines(struct test *t, const struct call *call, enum scalar type, const void *values,
                        size_t first, size_t count, char *output, struct misprints *misprints)
{
    for (size_t i = first; i < first + count; i++) {
        /* The last line takes all that is left, so that output which should not be there is wrong too. */
        char *end = i + 1 < first + count ? strchrnul(output, '\n') : strchr(output, '\0');
        end += *end == '\n';
        char following = *end;
        *end = '\0';
        if (!line_is_right(call, type, values, i * call->width, output)) {
            if (!misprints->finding.wrong)
                *misprints =
                    (struct misprints){ describe(t, call, type, values, i * call->width, output), i };
            misprints->finding.wrong++;
        }
        *end = following;
        output = end;
    }
    test_checked(t, count * call->width);
}

static void print_lines(struct test *t, cl_kernel kernel, cl_mem input, cl_uint which, size_t first,
                        size_t count)
{
    TEST_ARGS(t, kernel, ARG(input), ARG(which), ARG_VALUE(cl_uint, first), ARG_VALUE(cl_uint, count));
    test_launch(t, kernel, GRID_1D(1, 1));
    test_finish(t);
}

struct format_case {
    cl_kernel kernel;
    const struct call *call;
    cl_uint which; /* the call's number in the kernel */
    const void *values;
    size_t size, lines, lines_per_launch;
};

static void print_format(struct test *t, const void *context)
{
    const struct format_case *c = context;
    const enum scalar type = TEST_PARAMETERS(t, struct number_test)->type;
    test_doing(t, "%s", c->call->format);
    cl_mem input = test_input_buffer(t, c->values, c->size);
    struct capture *capture = capture_start(t);
    struct misprints misprints = { 0 };
    for (size_t first = 0; first < c->lines; first += c->lines_per_launch) {
        const size_t count = MIN(c->lines_per_launch, c->lines - first);
        print_lines(t, c->kernel, input, c->which, first, count);
        judge_lines(t, c->call, type, c->values, first, count, capture_take(t, capture), &misprints);
    }
    if (!misprints.finding.wrong)
        return;
    if (test_reproducing(t)) /* one line alone, from a buffer that no other launch has used */
        print_lines(t, c->kernel, test_input_buffer(t, c->values, c->size), c->which, misprints.first_line,
                    1);
    test_report(t, misprints.finding);
}

/* A case's name has no capitals and little punctuation, so "%#12X" becomes "alternate_12upper_x". */
static const char *case_name(struct test *t, const struct call *call)
{
    static const char flags[] = "-+ #";
    static const char *const flag_names[] = { "left", "plus", "space", "alternate" };
    struct text name = { 0 };
    for (const char *c = call->conversion + 1; *c; c++) {
        const char *flag = strchr(flags, *c);
        if (flag)
            test_append(t, &name, "%s_", flag_names[flag - flags]);
        else
            test_append(t, &name, "%s%c", isupper(*c) ? "upper_" : "", tolower(*c));
    }
    if (call->width > 1)
        test_append(t, &name, "/v%u", call->width);
    return name.data;
}

static void print_numbers(struct test *t)
{
    const struct number_row *row = test_definition(t)->row;
    const enum scalar type = TEST_PARAMETERS(t, struct number_test)->type;
    if (row->values == NOT_FINITE && type == F32 && !(test_device(t)->fp32 & CL_FP_INF_NAN))
        test_skip(t, "needs CL_FP_INF_NAN");

    struct calls calls = list_calls(t, row, type, true);
    cl_program program = test_shared_program(t, source_of(t, calls, type));
    if (!program) {
        calls = list_calls(t, row, type, false);
        program = test_program(t, source_of(t, calls, type));
    }

    const size_t lines = row->values > WHOLE_RANGE ? FEW_VALUES : test_size(t, 20, 512, 32768);
    const size_t value_count = lines * (row->shape == SCALAR ? 1 : 16);
    const size_t lines_that_fit = printf_buffer_size(t) / LINE_BUDGET;
    struct format_case c = { .kernel = test_kernel(t, program, "print_numbers"),
                             .values = number_values(t, row->values, type, value_count),
                             .size = value_count * scalars[type].size,
                             .lines = lines,
                             .lines_per_launch = MAX(1, MIN(lines_that_fit, LINES_PER_LAUNCH)) };
    for (c.which = 0; c.which < calls.count; c.which++) {
        c.call = &calls.items[c.which];
        if (c.call->row == row)
            test_case(t, print_format, &c, "%s", case_name(t, c.call));
    }
}

TESTS(printf_numbers)
{
    for (const struct number_row *row = number_rows; row < number_rows + number_row_count; row++) {
        for (enum scalar type = 0; type < SCALAR_COUNT; type++) {
            if (!(row->types >> type & 1))
                continue;
            char group[32];
            snprintf(group, sizeof group, "printf/%s/%s", row->shape == SCALAR ? "scalar" : "vector",
                     scalars[type].name);
            catalog_add((struct test_definition){ .run = print_numbers,
                                                  .why = row->why,
                                                  .spec = "OpenCL C, printf Format String",
                                                  .needs = row->needs ? row->needs : scalars[type].needs,
                                                  .row = row,
                                                  .parameters = PARAMETERS(struct number_test, .type = type),
                                                  .cost = 0.3f,
                                                  .exhaustive_cost = 1,
                                                  .group = group },
                        "printf/%s/%s", row->name, scalars[type].name);
        }
    }
}

#include "suites/math/forms.h"
#include "harness/base/text.h"

#include "suites/math/overloads.h"

/* A program has a fixed cost of about one builtin's. More than this would slow a test that runs alone. */
enum { BUILTINS_PER_PROGRAM = 4 };

/* An edge test runs the kernels of its accuracy test. */
static struct math_subject as_built(struct math_subject c)
{
    if (c.mode == MODE_EDGE)
        c.mode = MODE_PLAIN;
    return c;
}

static size_t program_number(struct math_subject c)
{
    size_t before = 0;
    for (const struct builtin *other = builtins; other < c.builtin; other++)
        before += math_subject_exists((struct math_subject){ other, c.type, c.mode });
    return before / BUILTINS_PER_PROGRAM;
}

char *math_group(struct math_subject c)
{
    c = as_built(c);
    struct math_subject first = { builtins, c.type, c.mode };
    for (size_t before = program_number(c) * BUILTINS_PER_PROGRAM;
         !math_subject_exists(first) || before-- > 0;)
        first.builtin++;
    return format_text("math/%s%s/from_%s", scalars[c.type].name, mode_suffix(c.mode), first.builtin->name);
}

struct sweep_form math_main_form(struct test *t, struct math_subject c)
{
    static const char *const argument_lists[] = { "", "a", "a, b", "a, b, c" };
    const struct builtin *builtin = c.builtin;
    const struct math_rule value = { .function = builtin_function(builtin), .type = c.type };
    struct sweep_form form = { .expression = builtin->expression,
                               .argument_count = math_arity(value.function),
                               .results = { math_result_type(&value) },
                               .lengthy = builtin->traits & (PERIODIC | GAMMA) &&
                                          !starts_with(builtin->name, "native_") };
    for (unsigned k = 0; k < form.argument_count; k++)
        form.arguments[k] = math_argument_type(&value, k);
    if (!form.expression)
        form.expression = test_format(t, "%s(%s%s)", builtin->name, argument_lists[form.argument_count],
                                      builtin->stored ? ", p" : "");
    if (builtin->stored) {
        form.pointer = SWEEP_PRIVATE;
        form.results[1] = math_function(builtin->stored)->gives_int ? I32 : c.type;
    }
    if (c.mode == MODE_CONTRACT_OFF)
        form.pragma = "OPENCL FP_CONTRACT OFF";
    if (c.mode == MODE_ASSIGN)
        form.expression = test_format(t, "(%s, a)", builtin->compound);
    return form;
}

/* Returns how many it wrote. */
static size_t list_forms(struct test *t, struct math_subject c, struct sweep_form *forms)
{
    size_t count = 1;
    forms[0] = math_main_form(t, c);
    if (c.mode == MODE_PLAIN && c.builtin->stored) {
        forms[0].name = "private";
        forms[count] = forms[0];
        forms[count].name = "global";
        forms[count++].pointer = SWEEP_GLOBAL;
        forms[count] = forms[0];
        forms[count].name = "local";
        forms[count++].pointer = SWEEP_LOCAL;
    }
    if (c.mode == MODE_PLAIN && c.builtin->traits & SCALAR_SECOND)
        count = add_scalar_overload(forms, (bool[SWEEP_MAX_ARGUMENTS]){ false, true });
    return count;
}

/* The generic address space needs a later language, and so a program of its own. */
static size_t add_generic_form(struct test *t, struct math_subject c, struct sweep *sweep)
{
    if (c.mode != MODE_PLAIN || !c.builtin->stored)
        return 0;
    struct sweep_form *form = test_alloc(t, sizeof *form);
    *form = math_main_form(t, c);
    form->name = "generic";
    form->pointer = SWEEP_GENERIC;
    *sweep = (struct sweep){ .program = { .forms = form, .form_count = 1, .modern = true } };
    return sweep_supports(test_device(t), form);
}

size_t math_forms(struct test *t, struct math_subject c, bool modern, struct sweep sweeps[MOST_FORMS])
{
    c = as_built(c);
    struct sweep_form *forms = test_alloc(t, BUILTINS_PER_PROGRAM * MOST_FORMS * sizeof *forms);
    struct sweep_program program = { .forms = forms, .options = mode_options(c.mode), .modern = modern };
    const size_t number = program_number(c);
    size_t first = 0, count = 0, seen = 0;
    for (struct math_subject other = { builtins, c.type, c.mode }; other.builtin < builtins + builtin_count;
         other.builtin++) {
        if (!math_subject_exists(other) || seen++ / BUILTINS_PER_PROGRAM != number)
            continue;
        const size_t listed = list_forms(t, other, forms + program.form_count);
        if (other.builtin == c.builtin) {
            first = program.form_count;
            count = listed;
        }
        program.form_count += listed;
    }
    for (size_t i = 0; i < count; i++)
        sweeps[i] = (struct sweep){ .program = program, .form = first + i };
    return count + add_generic_form(t, c, &sweeps[count]);
}

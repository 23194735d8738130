/* math/every_builtin: each math, common, geometric and relational function on a few ordinary floats. */
#include "suites/math/every_builtin.h"

#include "reference/math/exact.h"
#include "suites/math/checker.h"
#include "suites/math/forms.h"

/* Their counts have no common factor, so they meet in every combination. */
static const float floats[] = { 0.3F, 2.75F, -0.45F, 1.6F, 0.7F, -3.4F, 5.2F, 0.15F, -1.3F, 2.1F, 0.85F };
static const int ints[] = { 3, -2, 5, 2 };

/* Operands number `n`, if the rule applies to them and their result is finite and not zero. */
static bool ordinary_operands(const struct math_rule *rule, size_t n, double x[MATH_MAX_ARGUMENTS])
{
    for (unsigned k = 0; k < math_arity(rule->function); k++)
        x[k] = math_argument_type(rule, k) == I32 ? (float)ints[n % COUNT_OF(ints)]
                                                  : floats[(n + 3 * k) % COUNT_OF(floats)];
    if (!math_accepts(rule, x))
        return false;
    const double value = math_evaluate(rule, rule->function, x).rounded;
    return isnormal(value) && math_applies(rule, x, value);
}

static void choose_operands(struct test *t, const struct math_rule *rule, const struct listed_call *call)
{
    for (size_t n = 0, item = 0; item < CALL_ITEMS; n++) {
        double x[MATH_MAX_ARGUMENTS] = { 0 };
        if (n == CALL_ITEMS * COUNT_OF(floats) * COUNT_OF(ints))
            test_error(t, "no ordinary operands suit %s", call->name);
        if (!ordinary_operands(rule, n, x))
            continue;
        for (unsigned k = 0; k < math_arity(rule->function); k++)
            call_set(&call->operands[k], item, x[k]);
        item++;
    }
}

static void add_builtin(struct test *t, struct call_list *list, const struct builtin *builtin)
{
    const struct math_subject subject = { builtin, F32, MODE_PLAIN }, edge = { builtin, F32, MODE_EDGE };
    const struct sweep_form form = math_main_form(t, subject);
    struct listed_call *call = call_list_add_form(t, list, builtin->name, &form, 1);
    struct math_rules *rules = test_alloc(t, sizeof *rules);

    /* lgamma has no limit, and only its zeros and poles are prescribed. */
    *rules = math_rules_for(edge, test_device(t), test_build_options(t));
    if (strcmp(builtin->name, "lgamma") == 0 && !rules->needs) {
        for (int item = 0; item < CALL_ITEMS; item++)
            call_set(&call->operands[0], item, 2 - item);
    } else {
        *rules = math_rules_for(subject, test_device(t), test_build_options(t));
        choose_operands(t, &rules->of[0], call);
    }
    call->sweep = (struct sweep){ .judge = math_checker_judge,
                                  .explain = math_checker_explain,
                                  .context = math_checker_new(t, rules) };
}

static void run(struct test *t)
{
    struct call_list list = { .per_kernel = 48 };
    relational_add_calls(t,
                         &list); /* first, since it skips where the build options leave nothing specified */
    geometric_add_calls(t, &list);
    nan_add_call(t, &list);
    for (const struct builtin *builtin = builtins; builtin < builtins + builtin_count; builtin++)
        if (!builtin->expression)
            add_builtin(t, &list, builtin);
    call_list_run(t, &list);
}

TESTS(math_every_builtin)
{
    catalog_add((struct test_definition){ .run = run,
                                          .why = "Each builtin is within its limit for ordinary floats.",
                                          .spec = "OpenCL C, Relative Error as ULPs",
                                          .limit = "each builtin's own; the native_ functions have none, and "
                                                   "need only build, run and give some value",
                                          .smoke = true,
                                          .cost = 2 },
                "math/every_builtin");
}

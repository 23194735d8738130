/* Joins the judge of reference/math/formula.h to a sweep, and keeps the worst error. */
#include "suites/math/checker.h"
#include "suites/math/geometric.h"

#include <stdio.h>

struct formula_worst {
    double error;
    struct formula_call call;
};

static double value_at(enum scalar type, const void *array, size_t index)
{
    return scalar_to_double(type, scalar_load(type, array, index));
}

static unsigned call_width(const struct formula_test *test, const struct sweep_batch *batch)
{
    return test->shape == SWEEP_LANEWISE ? 1 : batch->width;
}

static struct formula_call call_of_result(const struct formula_test *test, const struct sweep_batch *batch,
                                          size_t index)
{
    struct formula_call call = { .width = call_width(test, batch) };
    call.lane = test->shape == SWEEP_PER_WIDTH ? (unsigned)index % call.width : 0;
    const size_t first = test->shape == SWEEP_REDUCING ? index * call.width : index - call.lane;
    for (unsigned k = 0; k < test->rule.formula->arity; k++)
        for (unsigned i = 0; i < call.width; i++)
            call.x[k][i] = value_at(test->rule.type, batch->arguments[k], first + i);
    return call;
}

/* Ties are broken by the operands, so that the order in which threads meet them does not matter. */
static void keep_worse(struct formula_worst *worst, const struct formula_call *call, double error)
{
    if (error > worst->error ||
        (error == worst->error && error > 0 &&
         hash_bytes(0, call, sizeof *call) < hash_bytes(0, &worst->call, sizeof *call)))
        *worst = (struct formula_worst){ error, *call };
}

static bool was_not_written(const struct formula_test *test, const struct sweep_batch *batch)
{
    return isinf(test->rule.limit) && batch->count >= SWEEP_ROW && is_all_poison(batch, test->rule.type);
}

static void judge(void *context, struct sweep_batch *batch)
{
    const struct formula_test *test = context;
    if (was_not_written(test, batch)) {
        memset(batch->wrong, true, batch->count);
        return;
    }
    struct formula_worst *worst = &test->worst[batch->thread];
    bool cleared[SWEEP_BATCH] = { false };
    if (test->rule.type == F32) {
        const struct formula_floats floats = { batch->count,
                                               call_width(test, batch),
                                               { batch->arguments[0], batch->arguments[1],
                                                 batch->arguments[2] },
                                               batch->results[0] };
        test->rule.formula->sift(&test->rule, &floats, worst->error, cleared);
    }
    for (size_t i = 0; i < batch->count; i++) {
        if (cleared[i])
            continue;
        const struct formula_call call = call_of_result(test, batch, i);
        const double got = value_at(test->rule.type, batch->results[0], i);
        const struct math_judgement judgement = formula_judge(&test->rule, &call, got, worst->error);
        keep_worse(worst, &call, judgement.error);
        batch->unjudged += judgement.outcome == MATH_UNJUDGED;
        batch->wrong[i] = judgement.outcome == MATH_WRONG;
    }
}

static void explain(void *context, const struct sweep_batch *batch, size_t index,
                    struct sweep_expectation *expectation)
{
    const struct formula_test *test = context;
    const enum scalar type = test->rule.type;
    const double got = value_at(type, batch->results[0], index);
    const struct formula_call call = call_of_result(test, batch, index);
    const struct math_judgement judged = formula_judge(&test->rule, &call, got, 0);
    if (judged.outcome != MATH_WRONG) {
        *expectation = sweep_unwritten(got);
        return;
    }
    const struct math_allowed allowed = formula_allowed(&test->rule, &call);
    *expectation = (struct sweep_expectation){
        .bits = float_from_double(type, allowed.value, ROUND_NEAREST_EVEN),
        .is_range = !(allowed.prescribed && allowed.value == 0 && test->rule.region == FORMULA_EDGE),
        .nan = isnan(allowed.value),
        .low = allowed.low,
        .high = allowed.high
    };
    if (allowed.prescribed)
        return;
    if (test->in_ulp)
        snprintf(expectation->allowed, sizeof expectation->allowed, "%s, within %g ULP (off by %.4g ULP)",
                 value_text(type, allowed.value).text, formula_limit(&test->rule, call.width), judged.error);
    else
        snprintf(expectation->allowed, sizeof expectation->allowed, "%s, or from %s to %s",
                 value_text(type, allowed.value).text, value_text(type, allowed.low).text,
                 value_text(type, allowed.high).text);
}

void formula_take_sweep(struct test *t, struct formula_test *test, struct sweep *sweep)
{
    test->worst = test_alloc(t, test_threads(t) * sizeof *test->worst);
    sweep->judge = judge;
    sweep->explain = explain;
    sweep->context = test;
}

static const char *format_operands(struct test *t, const struct formula_rule *rule,
                                   const struct formula_call *call)
{
    struct text text = { 0 };
    for (unsigned k = 0; k < rule->formula->arity; k++) {
        test_append(t, &text, "%s%s", k ? ", " : "", call->width > 1 ? "(" : "");
        for (unsigned i = 0; i < call->width; i++)
            test_append(t, &text, "%s%s", i ? ", " : "", value_text(rule->type, call->x[k][i]).text);
        test_append(t, &text, "%s", call->width > 1 ? ")" : "");
    }
    return text.data;
}

void formula_record_metrics(struct test *t, const struct formula_test *test)
{
    struct formula_worst worst = test->worst[0];
    for (unsigned i = 1; i < test_threads(t); i++)
        keep_worse(&worst, &test->worst[i].call, test->worst[i].error);
    test_metric(t, test->in_ulp ? "max_ulp" : "max_error", worst.error);
    const char *input = worst.error > 0 ? format_operands(t, &test->rule, &worst.call) : NULL;
    if (test->in_ulp)
        summarize_worst_ulp(t, worst.error, input);
    if (!input)
        return;
    if (isfinite(test->rule.limit))
        test_metric(t, test->in_ulp ? "limit_ulp" : "limit_error",
                    formula_limit(&test->rule, worst.call.width));
    test_metric_text(t, "worst_input", "%s", input);
}

#include "suites/math/checker.h"

#include "reference/math/judge.h"

#include <stdio.h>
#include <stdlib.h>

struct math_checker {
    const struct math_rules *rules;
    struct math_judge *judges;
    unsigned count;
};

struct math_checker *math_checker_new(struct test *t, const struct math_rules *rules)
{
    if (test_threads(t) > 1 && !mpfr_buildopt_tls_p())
        test_error(t, "this MPFR library was built without support for threads");
    struct math_checker *checker = test_alloc(t, sizeof *checker);
    *checker = (struct math_checker){ rules, test_alloc(t, test_threads(t) * sizeof *checker->judges),
                                      test_threads(t) };
    for (unsigned i = 0; i < checker->count; i++) {
        math_judge_start(&checker->judges[i], bulk_isa(0));
        if (math_needs_mpfr(&rules->of[0]))
            checker->judges[i].known = test_alloc(t, MATH_KNOWN_VALUES * sizeof(struct math_known_value));
    }
    return checker;
}

_Static_assert((int)SWEEP_ROW == BULK_ROW && (int)SWEEP_VARIANTS == BULK_VARIANTS,
               "the judge must know the layout");

static struct math_results results_of(const struct sweep_batch *batch, unsigned which)
{
    return (struct math_results){ batch->count,
                                  { batch->arguments[0], batch->arguments[1], batch->arguments[2] },
                                  batch->results[which],
                                  batch->consecutive,
                                  batch->varied };
}

bool is_all_poison(const struct sweep_batch *batch, enum scalar type)
{
    return is_poison(batch->results[0], batch->count * scalars[type].size);
}

static bool was_not_written(const struct math_rule *rule, const struct sweep_batch *batch)
{
    return rule->limit.accuracy == MATH_MEASURED && batch->count >= SWEEP_BATCH / 4 &&
           is_all_poison(batch, rule->type);
}

void math_checker_judge(void *context, struct sweep_batch *batch)
{
    struct math_checker *checker = context;
    if (was_not_written(&checker->rules->of[0], batch)) {
        memset(batch->wrong, true, batch->count);
        return;
    }
    for (unsigned which = 0; which < checker->rules->count; which++) {
        const struct math_results results = results_of(batch, which);
        const size_t unjudged =
            math_judge(&checker->judges[batch->thread], &checker->rules->of[which], &results, batch->wrong);
        if (which == 0)
            batch->unjudged = unjudged;
    }
}

/* ---- Bug reports ---- */

struct scalar_text value_text(enum scalar type, double value)
{
    return scalar_format(type, value_bits(type, value));
}

static char *describe(const struct math_sample *sample, const struct math_allowed *allowed)
{
    const struct math_rule *rule = sample->rule;
    const enum scalar type = math_result_type(rule);
    const double absolute = math_allowed_absolute(&rule->limit, sample->x[0]);
    char *text = format_text("%s", value_text(type, allowed->value).text);
    if (rule->function->modulus)
        append_text(&text, ", in its sign and modulo %d", rule->function->modulus);
    if (rule->function->gives_int || isnan(allowed->value))
        return text;

    if (allowed->prescribed)
        append_text(&text, ", exactly");
    else if (rule->limit.accuracy == MATH_ROUNDED)
        append_text(&text, ", correctly rounded%s", rule->toward_zero ? " toward zero" : "");
    else if (absolute > 0)
        append_text(&text, ", within %a", absolute);
    else
        append_text(&text, ", within %g ULP", math_allowed_ulp(&rule->limit, sample->x[0]));

    const struct math_function *other = rule->function->or_else;
    if (other && !other->only_if_flushing)
        append_text(&text, ", or %s if %s",
                    value_text(type, math_evaluate(rule, other, sample->x).rounded).text, other->name);
    if (allowed->value != 0 && math_judge_exactly(rule, sample->x, 0).outcome == MATH_RIGHT && rule->flushes)
        append_text(&text, ", or zero");
    if (sample->error > 0 && isfinite(sample->error))
        append_text(&text, " (off by %.4g ULP)", sample->error);
    return text;
}

static void add_other_results(const struct math_sample *sample, struct sweep_expectation *expectation)
{
    struct math_allowed others[COUNT_OF(expectation->others)];
    const size_t count = math_also_allowed(sample->rule, sample->x, others, COUNT_OF(others));
    for (size_t i = 0; i < count; i++) /* a range cannot tell a wrong zero from the right one */
        if (!(sample->got >= others[i].low && sample->got <= others[i].high))
            expectation->others[expectation->other_count++] =
                (struct value_range){ others[i].low, others[i].high };
}

static void explain_sample(const struct math_sample *sample, struct sweep_expectation *expectation)
{
    const struct math_allowed allowed = math_allowed(sample->rule, sample->x);
    char *text = describe(sample, &allowed);
    snprintf(expectation->allowed, sizeof expectation->allowed, "%s", text);
    free(text);
    expectation->bits = value_bits(math_result_type(sample->rule), allowed.value);
    expectation->nan = isnan(allowed.value);
    expectation->is_range =
        expectation->nan || allowed.low != allowed.high || (allowed.value == 0 && !sample->rule->edges);
    expectation->low = expectation->nan ? INFINITY : allowed.low;
    expectation->high = expectation->nan ? -INFINITY : allowed.high;
    add_other_results(sample, expectation);
}

void math_checker_explain(void *context, const struct sweep_batch *batch, size_t index,
                          struct sweep_expectation *expectation)
{
    const struct math_rules *rules = ((const struct math_checker *)context)->rules;
    expectation->spec = rules->spec;
    for (expectation->result = 0; expectation->result < rules->count; expectation->result++) {
        const struct math_results results = results_of(batch, expectation->result);
        struct math_sample sample = math_sample_at(&rules->of[expectation->result], &results, index);
        const struct math_judgement exact = math_judge_exactly(sample.rule, sample.x, sample.got);
        sample.error = exact.error;
        if (exact.outcome == MATH_WRONG) {
            explain_sample(&sample, expectation);
            return;
        }
    }
    const double poison =
        math_sample_at(&rules->of[0], (struct math_results[]){ results_of(batch, 0) }, index).got;
    *expectation = sweep_unwritten(poison);
}

/* ---- Metrics ---- */

bool math_checker_judged_any(const struct math_checker *checker)
{
    for (unsigned i = 0; i < checker->count; i++)
        if (checker->judges[i].tally.worst.error >= 0)
            return true;
    return false;
}

static cJSON *binade_row(unsigned binade, double error)
{
    cJSON *row =
        cJSON_CreateIntArray((int[]){ binade >= MATH_BINADES / 2 ? -1 : 1, (int)(binade & 2047) - 1023 }, 2);
    /* Later digits depend on the host's instruction set. */
    const double shown = error < 1e9 ? round(error * 100) / 100 : error;
    cJSON_AddItemToArray(row, isinf(error) ? cJSON_CreateString("inf") : cJSON_CreateNumber(shown));
    return row;
}

static cJSON *binade_rows(const struct math_tally *tally)
{
    cJSON *rows = cJSON_CreateArray();
    for (unsigned binade = 0; binade < MATH_BINADES; binade++)
        if (tally->binades[binade] >= 0)
            cJSON_AddItemToArray(rows, binade_row(binade, tally->binades[binade]));
    return rows;
}

void summarize_worst_ulp(struct test *t, double error, const char *input)
{
    test_summary(t, "worst %.3g ULP%s%s", error, input ? " at " : "", input ? input : "");
}

/* Returns the input as text. */
static const char *record_worst_sample(struct test *t, const struct math_sample *worst)
{
    const struct math_rule *rule = worst->rule;
    struct text input = { 0 };
    for (unsigned k = 0; k < math_arity(rule->function); k++)
        test_append(t, &input, "%s%s", k ? ", " : "",
                    value_text(math_argument_type(rule, k), worst->x[k]).text);
    test_metric_text(t, "worst_input", "%s", input.data);
    test_metric_text(t, "worst_result", "%s", value_text(math_result_type(rule), worst->got).text);
    return input.data;
}

void math_checker_record_metrics(struct test *t, struct math_checker *checker)
{
    struct math_tally *tally = &checker->judges[0].tally;
    for (unsigned i = 1; i < checker->count; i++)
        math_tally_merge(tally, &checker->judges[i].tally);
    const struct math_sample *worst = &tally->worst;
    if (worst->error < 0)
        return;

    const struct math_rule *rule = &checker->rules->of[0];
    const double error = math_judge_exactly(worst->rule, worst->x, worst->got).error;
    test_metric(t, "max_ulp", error);
    if (rule->limit.accuracy == MATH_ROUNDED)
        test_metric(t, "limit_ulp", bulk_rounding_error(rule));
    else if (rule->limit.accuracy == MATH_ULP && !rule->limit.grows && rule->limit.absolute == 0)
        test_metric(t, "limit_ulp", rule->limit.ulp);

    const char *input = worst->error > 0 ? record_worst_sample(t, worst) : NULL;
    if (!test_definition(t)->benchmark)
        summarize_worst_ulp(t, error, input);
    test_metric_json(t, "binades", binade_rows(tally));
}

#include "suites/math/jury.h"

#include "reference/math/judge.h"

#include <stdio.h>
#include <stdlib.h>

struct jury {
    const struct math_rules *rules;
    struct math_judge *judges;
    unsigned count;
};

struct jury *jury_new(struct test *t, const struct math_rules *rules)
{
    if (test_threads(t) > 1 && !mpfr_buildopt_tls_p())
        test_error(t, "this MPFR library was built without support for threads");
    struct jury *jury = test_alloc(t, sizeof *jury);
    *jury = (struct jury){ rules, test_alloc(t, test_threads(t) * sizeof *jury->judges), test_threads(t) };
    for (unsigned i = 0; i < jury->count; i++)
        math_judge_start(&jury->judges[i], bulk_isa(0));
    return jury;
}

static struct math_results results_of(const struct sweep_batch *batch, unsigned which)
{
    return (struct math_results){ batch->count,
                                  { batch->arguments[0], batch->arguments[1], batch->arguments[2] },
                                  batch->results[which],
                                  batch->consecutive };
}

bool is_all_poison(const struct sweep_batch *batch, enum scalar type)
{
    const unsigned char *bytes = batch->results[0];
    return bytes[0] == POISON_BYTE && memcmp(bytes, bytes + 1, batch->count * scalars[type].size - 1) == 0;
}

static bool was_not_written(const struct math_rule *rule, const struct sweep_batch *batch)
{
    return rule->limit.accuracy == MATH_MEASURED && batch->count >= SWEEP_BATCH / 4 &&
           is_all_poison(batch, rule->type);
}

size_t jury_judge(void *context, struct sweep_batch *batch)
{
    struct jury *jury = context;
    if (was_not_written(&jury->rules->of[0], batch)) {
        batch->wrong = batch->count;
        return 0;
    }
    size_t first_wrong = batch->count;
    for (unsigned which = 0; which < jury->rules->count; which++) {
        const struct math_results results = results_of(batch, which);
        const struct math_findings findings =
            math_judge(&jury->judges[batch->thread], &jury->rules->of[which], &results);
        first_wrong = MIN(first_wrong, findings.first_wrong);
        batch->wrong += findings.wrong;
        if (which == 0)
            batch->unjudged += findings.unjudged;
    }
    return first_wrong;
}

/* ---- Bug reports ---- */

struct sweep_verdict unwritten_verdict(double poison)
{
    return (struct sweep_verdict){ .allowed = "any value, but one must be written",
                                   .is_range = true,
                                   .nan = true,
                                   .low = -INFINITY,
                                   .high = nextafter(poison, 0) };
}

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

static void add_other_results(const struct math_sample *sample, struct sweep_verdict *verdict)
{
    struct math_allowed others[COUNT_OF(verdict->others)];
    const size_t count = math_also_allowed(sample->rule, sample->x, others, COUNT_OF(others));
    for (size_t i = 0; i < count; i++) /* a range cannot tell a wrong zero from the right one */
        if (!(sample->got >= others[i].low && sample->got <= others[i].high))
            verdict->others[verdict->other_count++] = (struct value_range){ others[i].low, others[i].high };
}

static void explain_sample(const struct math_sample *sample, struct sweep_verdict *verdict)
{
    const struct math_allowed allowed = math_allowed(sample->rule, sample->x);
    char *text = describe(sample, &allowed);
    snprintf(verdict->allowed, sizeof verdict->allowed, "%s", text);
    free(text);
    verdict->bits = value_bits(math_result_type(sample->rule), allowed.value);
    verdict->nan = isnan(allowed.value);
    verdict->is_range =
        verdict->nan || allowed.low != allowed.high || (allowed.value == 0 && !sample->rule->edges);
    verdict->low = verdict->nan ? INFINITY : allowed.low;
    verdict->high = verdict->nan ? -INFINITY : allowed.high;
    add_other_results(sample, verdict);
}

void jury_explain(void *context, const struct sweep_batch *batch, size_t index, struct sweep_verdict *verdict)
{
    const struct math_rules *rules = ((const struct jury *)context)->rules;
    verdict->spec = rules->spec;
    for (verdict->result = 0; verdict->result < rules->count; verdict->result++) {
        const struct math_results results = results_of(batch, verdict->result);
        struct math_sample sample = math_sample_at(&rules->of[verdict->result], &results, index);
        const struct math_verdict exact = math_judge_exactly(sample.rule, sample.x, sample.got);
        sample.error = exact.error;
        if (exact.outcome == MATH_WRONG) {
            explain_sample(&sample, verdict);
            return;
        }
    }
    const double poison =
        math_sample_at(&rules->of[0], (struct math_results[]){ results_of(batch, 0) }, index).got;
    *verdict = unwritten_verdict(poison);
}

/* ---- Metrics ---- */

bool jury_judged_any(const struct jury *jury)
{
    for (unsigned i = 0; i < jury->count; i++)
        if (jury->judges[i].tally.worst.error >= 0)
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

static void record_worst_sample(struct test *t, const struct math_sample *worst)
{
    const struct math_rule *rule = worst->rule;
    struct text input = { 0 };
    for (unsigned k = 0; k < math_arity(rule->function); k++)
        test_append(t, &input, "%s%s", k ? ", " : "",
                    value_text(math_argument_type(rule, k), worst->x[k]).text);
    test_metric_text(t, "worst_input", "%s", input.data);
    test_metric_text(t, "worst_result", "%s", value_text(math_result_type(rule), worst->got).text);
}

void jury_record_metrics(struct test *t, struct jury *jury)
{
    struct math_tally *tally = &jury->judges[0].tally;
    for (unsigned i = 1; i < jury->count; i++)
        math_tally_merge(tally, &jury->judges[i].tally);
    const struct math_sample *worst = &tally->worst;
    if (worst->error < 0)
        return;

    const struct math_rule *rule = &jury->rules->of[0];
    test_metric(t, "max_ulp", math_judge_exactly(worst->rule, worst->x, worst->got).error);
    if (rule->limit.accuracy == MATH_ROUNDED)
        test_metric(t, "limit_ulp", bulk_rounding_error(rule));
    else if (rule->limit.accuracy == MATH_ULP && !rule->limit.grows && rule->limit.absolute == 0)
        test_metric(t, "limit_ulp", rule->limit.ulp);

    if (worst->error > 0) /* or else every input is as good */
        record_worst_sample(t, worst);
    test_metric_json(t, "binades", binade_rows(tally));
}

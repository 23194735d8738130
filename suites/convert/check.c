/* The rules, inputs and judge of every conversion. */
#include "reference/integer.h"
#include "reference/integer_inputs.h"
#include "reference/math/format.h"
#include "suites/convert/convert.h"
#include "suites/engines/fp_options.h"

const char *const rounding_suffixes[SUFFIX_COUNT] = {
    [ROUND_NEAREST_EVEN] = "_rte", [ROUND_TOWARD_ZERO] = "_rtz", [ROUND_UPWARD] = "_rtp",
    [ROUND_DOWNWARD] = "_rtn",     [DEFAULT_ROUNDING] = "",
};

/* ---- Rules ---- */

struct convert_rule convert_rule(struct test *t, enum scalar from, enum scalar to, unsigned suffix,
                                 bool saturate)
{
    const struct fp_options fp = fp_options_of(test_build_options(t));
    const enum rounding by_default = !scalars[to].is_float || fp_rounds_toward_zero(test_device(t), to)
                                         ? ROUND_TOWARD_ZERO
                                         : ROUND_NEAREST_EVEN;
    return (struct convert_rule){
        .conversion = { from, to, suffix == DEFAULT_ROUNDING ? by_default : (enum rounding)suffix, saturate },
        .flushing = { fp.flushes || !(fp_config(test_device(t), from) & CL_FP_DENORM),
                      fp.flushes || !(fp_config(test_device(t), to) & CL_FP_DENORM) },
        .finite_only = fp.finite_only,
        .any_zero = fp.unsigned_zeros,
    };
}

struct convert_rule convert_storage_rule(struct test *t, enum scalar from, enum scalar to, unsigned suffix)
{
    struct convert_rule rule = convert_rule(t, from, to, suffix, false);
    *(from == F16 ? &rule.flushing.source : &rule.flushing.destination) = test_device(t)->embedded;
    if (suffix == DEFAULT_ROUNDING)
        rule.conversion.rounding = convert_rule(t, from, from, suffix, false).conversion.rounding;
    return rule;
}

static uint64_t quiet_bit_of(enum scalar type)
{
    return value_bits(type, NAN) ^ value_bits(type, INFINITY);
}

static bool is_nan(enum scalar type, uint64_t bits)
{
    return scalars[type].is_float && isnan(scalar_to_double(type, bits));
}

enum convert_outcome convert_judge(const struct convert_rule *rule, uint64_t input, uint64_t got,
                                   uint64_t *expected)
{
    const struct conversion *conversion = &rule->conversion;
    *expected = input;
    if (rule->inputs != ALL_INPUTS && is_nan(conversion->from, input) != (rule->inputs == ONLY_NANS))
        return CONVERT_UNDEFINED;
    if (rule->inputs == ONLY_NANS && !(input & quiet_bit_of(conversion->from))) /* need not be supported */
        return CONVERT_UNDEFINED;
    if (!rule->same_bits && !convert_value(conversion, input, expected))
        return CONVERT_UNDEFINED;
    if (got == *expected)
        return CONVERT_RIGHT;

    const double ordinary = scalar_to_double(conversion->to, *expected);
    if (rule->finite_only && !(isfinite(scalar_to_double(conversion->from, input)) && isfinite(ordinary)))
        return CONVERT_UNDEFINED;
    if (rule->any_zero && ordinary == 0 && scalar_to_double(conversion->to, got) == 0)
        return CONVERT_RIGHT;
    return !rule->same_bits && convert_also_allows(conversion, rule->flushing, input, got) ? CONVERT_RIGHT
                                                                                           : CONVERT_WRONG;
}

/* ---- The sweep ---- */

struct subject {
    struct convert_rule rule;
    uint64_t seed;
};

static void fill_aimed(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const enum scalar type = ((const struct subject *)context)->rule.conversion.from;
    for (size_t i = 0; i < count; i++)
        scalar_store(type, arguments[0], i, convert_aimed(type, first + i));
}

static void fill_samples(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const struct subject *subject = context;
    for (size_t i = 0; i < count; i++) {
        struct random random = random_for_input(subject->seed, first + i);
        scalar_store(subject->rule.conversion.from, arguments[0], i,
                     convert_sample(&subject->rule.conversion, &random));
    }
}

/* Two samples in three become NaNs, or a few infinities. The others are their neighbours. */
static void fill_nans(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const enum scalar type = ((const struct subject *)context)->rule.conversion.from;
    fill_samples(context, first, count, arguments);
    for (size_t i = 0; i < count; i++)
        if ((first + i) % 3)
            scalar_store(type, arguments[0], i,
                         scalar_load(type, arguments[0], i) | value_bits(type, INFINITY));
}

static enum convert_outcome judge_one(const struct convert_rule *rule, const struct sweep_batch *batch,
                                      size_t index, uint64_t *expected)
{
    return convert_judge(rule, scalar_load(rule->conversion.from, batch->arguments[0], index),
                         scalar_load(rule->conversion.to, batch->results[0], index), expected);
}

static void judge(void *context, struct sweep_batch *batch)
{
    const struct subject *subject = context;
    for (size_t i = 0; i < batch->count; i++) {
        uint64_t expected;
        enum convert_outcome outcome = judge_one(&subject->rule, batch, i, &expected);
        batch->wrong[i] = outcome == CONVERT_WRONG;
        batch->unjudged += outcome == CONVERT_UNDEFINED;
    }
}

static void explain(void *context, const struct sweep_batch *batch, size_t index,
                    struct sweep_expectation *expectation)
{
    const struct subject *subject = context;
    judge_one(&subject->rule, batch, index, &expectation->bits);
    if (!subject->rule.same_bits && is_nan(subject->rule.conversion.to, expectation->bits)) {
        expectation->is_range = expectation->nan = true;
        expectation->low = INFINITY;
        expectation->high = -INFINITY;
    }
}

static void choose_numbers(struct test *t, const struct subject *subject, struct sweep_part parts[3])
{
    const enum scalar from = subject->rule.conversion.from;
    const unsigned bits = 8 * scalars[from].size;
    const bool complete = bits <= test_size(t, 8, 16, 32);
    if (test_level(t) != LEVEL_SMOKE)
        parts[0] = (struct sweep_part){
            .count = convert_aimed_count(from), .fill = fill_aimed, .context = subject, .every_lane = true
        };
    parts[1] = (struct sweep_part){ .count = test_size(t, 480, 1 << 18, complete ? 1 << 18 : 1 << 26),
                                    .fill = fill_samples,
                                    .context = subject };
    if (complete)
        parts[2].count = UINT64_C(1) << bits;
}

/* A row of lanes shares one operand, so these cannot be counted out. */
static void choose_widened(struct test *t, const struct subject *subject, struct sweep_part parts[1])
{
    parts[0] = (struct sweep_part){ .count = SWEEP_ROW * test_size(t, 16, 1 << 11, 1 << 16),
                                    .fill = fill_samples,
                                    .context = subject };
}

static void choose_nans(struct test *t, const struct subject *subject, struct sweep_part parts[4])
{
    const enum scalar from = subject->rule.conversion.from;
    parts[0] = (struct sweep_part){
        .count = test_size(t, 0, 480, 480), .fill = fill_nans, .context = subject, .every_lane = true
    };
    parts[1] = (struct sweep_part){ .count = test_size(t, 480, 1 << 17, 1 << 22),
                                    .fill = fill_nans,
                                    .context = subject };
    for (uint64_t sign = 0; sign < 2 && test_level(t) == LEVEL_EXHAUSTIVE && from != F64; sign++)
        parts[2 + sign] =
            (struct sweep_part){ .start = sign << (8 * scalars[from].size - 1) | value_bits(from, INFINITY),
                                 .count = UINT64_C(1) << (float_format(from)->precision - 1) };
}

void convert_check(struct test *t, struct sweep_program program, size_t form, struct convert_rule rule)
{
    struct subject subject = { rule, test_seed(t) };
    struct sweep sweep = {
        .program = program, .form = form, .judge = judge, .explain = explain, .context = &subject
    };
    if (rule.inputs == ONLY_NANS && rule.finite_only)
        test_skip(t, "needs NaNs, which the build options rule out");
    if (program.forms[form].stays_scalar[0])
        choose_widened(t, &subject, sweep.parts);
    else if (rule.inputs == ONLY_NANS)
        choose_nans(t, &subject, sweep.parts);
    else
        choose_numbers(t, &subject, sweep.parts);
    sweep_run(t, &sweep, 1);
}

float convert_exhaustive_cost(enum scalar from)
{
    return scalars[from].size == 4 ? 60 : scalars[from].size == 8 ? 3 : 0.5f;
}

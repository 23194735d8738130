/*
 * Seeded inputs for the formulas. The lanes of a vector only interact when they are alike in size, so each
 * row of inputs has a greatest exponent and a spread below it.
 */
#include "suites/math/geometric.h"

struct sampler {
    struct formula_rule rule;
    const struct float_format *format;
    uint64_t seed;
    int least_exponent, greatest_exponent;
};

/* What the inputs of a row share. */
struct row {
    int exponent, spread;
    bool short_significands; /* which make exact results, ties and powers of two */
    bool cancels;            /* the second argument nearly equals the first, or its negation */
};

static int roll(struct random *random, int low, int high)
{
    return low + (int)((random_next(random) >> 32) * (uint64_t)(high - low + 1) >> 32);
}

static struct row choose_row(const struct sampler *s, uint64_t number)
{
    struct random random = { random_mix(~s->seed + number) };
    const int least = s->least_exponent, greatest = s->greatest_exponent, precision = s->format->precision;
    const int spreads[] = { 0, 1, 4, precision, greatest - least };
    const int exponents[] = { roll(&random, least, greatest), roll(&random, least, greatest),
                              roll(&random, least, MIN(least + precision, greatest)),
                              greatest - roll(&random, 0, 1),
                              s->rule.region == FORMULA_EXTREME ? roll(&random, least, greatest)
                                                                : roll(&random, -4, 4) };
    struct row row = { .exponent = exponents[roll(&random, 0, COUNT_OF(exponents) - 1)] };
    row.spread = spreads[roll(&random, 0, COUNT_OF(spreads) - 1)];
    row.short_significands = roll(&random, 0, 7) == 0;
    row.cancels = roll(&random, 0, 3) == 0;
    return row;
}

static uint64_t special_bits(const struct sampler *s, uint64_t dice)
{
    const double specials[] = { 0, 0, INFINITY, INFINITY, NAN, s->format->max, s->format->least, 1 };
    const double value = s->rule.region == FORMULA_EDGE ? specials[dice % COUNT_OF(specials)] : 0;
    return float_from_double(s->rule.type, dice & 8 ? -value : value, ROUND_NEAREST_EVEN);
}

static uint64_t sample_bits(const struct sampler *s, const struct row *row, struct random *random)
{
    const int fraction_bits = s->format->precision - 1;
    const uint64_t dice = random_next(random), one = UINT64_C(1) << fraction_bits;
    if ((dice & (s->rule.region == FORMULA_EDGE ? 1 : 31)) == 0)
        return special_bits(s, dice >> 5);

    const uint64_t sign = (dice >> 5 & 1) << (8 * scalars[s->rule.type].size - 1);
    const uint64_t fraction =
        row->short_significands ? (dice >> 6 & 3) << (fraction_bits - 2) : dice >> 6 & (one - 1);
    const int lowered = row->exponent - roll(random, 0, row->spread);
    const int field = MAX(lowered, s->least_exponent) - s->format->min_exponent + 1;
    return sign | (field > 0 ? (uint64_t)field << fraction_bits | fraction : (one | fraction) >> (1 - field));
}

static double value_of(const struct sampler *s, uint64_t bits)
{
    return scalar_to_double(s->rule.type, bits);
}

/* mix's weight, or where smoothstep's x lies between its edges: now and then at an end, or very near. */
static double sample_weight(struct random *random, double beyond)
{
    const double tiny = 1.0 / (UINT64_C(1) << roll(random, 1, 30));
    const double rare[] = { 0, 1, tiny, 1 - tiny };
    const int choice = roll(random, 0, 15);
    return choice < (int)COUNT_OF(rare) ? rare[choice] : random_unit(random) * (1 + 2 * beyond) - beyond;
}

static void sample_input(const struct sampler *s, const struct row *row, uint64_t index, uint64_t bits[])
{
    const struct formula *formula = s->rule.formula;
    struct random random = { random_mix(s->seed + index) };
    bits[0] = sample_bits(s, row, &random);
    if (formula->arity == 1)
        return;
    bits[1] = sample_bits(s, row, &random);
    if (row->cancels && isnormal(value_of(s, bits[0]))) {
        const uint64_t sign = UINT64_C(1) << (8 * scalars[s->rule.type].size - 1);
        bits[1] = bits[0] ^ (uint64_t)roll(&random, 1, 15) ^ (formula == &formula_dot ? bits[1] & sign : 0);
    }

    if (formula == &formula_mix) {
        bits[2] = float_from_double(s->rule.type, sample_weight(&random, 0), ROUND_NEAREST_EVEN);
    } else if (formula == &formula_smoothstep) {
        const bool swap = value_of(s, bits[0]) > value_of(s, bits[1]);
        const uint64_t start = bits[swap], end = bits[!swap];
        const double weight = sample_weight(&random, 0.25);
        const double x = value_of(s, start) * (1 - weight) + value_of(s, end) * weight;
        bits[0] = start;
        bits[1] = end;
        bits[2] = float_from_double(s->rule.type, x, ROUND_NEAREST_EVEN);
    }
}

static void fill(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const struct sampler *s = context;
    struct row row = choose_row(s, first / SWEEP_ROW);
    for (size_t i = 0; i < count; i++) {
        if ((first + i) % SWEEP_ROW == 0)
            row = choose_row(s, (first + i) / SWEEP_ROW);
        uint64_t bits[SWEEP_MAX_ARGUMENTS] = { 0 };
        sample_input(s, &row, first + i, bits);
        for (unsigned k = 0; k < s->rule.formula->arity; k++)
            scalar_store(s->rule.type, arguments[k], i, bits[k]);
    }
}

struct sweep_part formula_inputs(struct test *t, const struct formula_rule *rule, uint64_t count)
{
    const struct float_format *format = float_format(rule->type);
    struct sampler *s = test_alloc(t, sizeof *s);
    *s = (struct sampler){ *rule, format, random_next(test_random(t)), ilogb(format->least),
                           format->max_exponent };
    if (rule->formula->arity == 3) { /* differences must not overflow */
        s->least_exponent = format->min_exponent - 2;
        s->greatest_exponent = format->max_exponent - 3;
    } else if (rule->region == FORMULA_ORDINARY) { /* nor may sums of squares, and no square may underflow */
        s->least_exponent = format->min_exponent / 2;
        s->greatest_exponent = format->max_exponent / 2 - 2;
    }
    return (struct sweep_part){ .count = count, .fill = fill, .context = s };
}

/* Seeded samples. Each follows from its number alone, and cheaply: the exhaustive level draws 2^32. */
#include "suites/math/inputs.h"

struct sampler;
/* Reshapes the random bits of a row of inputs. `dice` holds 64 more random bits for each. */
typedef void shape(const struct sampler *s, uint64_t x[][SWEEP_ROW], const uint64_t *dice);

struct sampler {
    const struct math_rule *rule;
    enum scalar type;
    unsigned arity;
    uint64_t seed, count;

    int fraction_bits, bias;
    uint64_t sign, infinity;

    /* Positive and negative. The middle is where most functions change. */
    struct bit_span domain[2], middle[2];
    shape *const *shapes;
    size_t shape_count;
    bool consecutive; /* the first argument counts up from `start` */
    uint64_t start;
};

/* ---- One argument ---- */

/*
 * The samples come in four quarters, each spread evenly over bit patterns: over the domain or its middle, and
 * in order, so that a vector's lanes take the same branch, or scattered, so that they do not.
 */
static void fill_one(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const struct sampler *s = context;
    const uint64_t quarter_size = s->count / 4;
    const int quarter_shift = __builtin_ctzll(quarter_size);
    for (size_t i = 0; i < count; i++) {
        const uint64_t index = first + i, quarter = index >> quarter_shift;
        const uint64_t place = (quarter & 1 ? index * 0x9E3779B97F4A7C15u : index) & (quarter_size - 1);
        const struct bit_span *spans = quarter & 2 ? s->middle : s->domain;
        const uint64_t total = spans[0].count + spans[1].count, stride = MAX(total >> quarter_shift, 1);
        const uint64_t word = random_mix(s->seed + index);
        const uint64_t offset = stride >> 32 ? word % stride : (word >> 32) * stride >> 32;
        const uint64_t at = MIN(place * stride + offset, total - 1);
        scalar_store(s->type, arguments[0], i,
                     at < spans[0].count ? spans[0].start + at : spans[1].start + (at - spans[0].count));
    }
}

/* ---- Parts of a value ---- */

static inline double value_of(const struct sampler *s, uint64_t bits)
{
    return scalar_to_double(s->type, bits);
}

static inline uint64_t bits_of(const struct sampler *s, double value)
{
    if (s->type != F32)
        return float_from_double(s->type, value, ROUND_NEAREST_EVEN);
    return (union f32_bits){ .value = (float)value }.bits;
}

/* From -reach to reach, by the `nth` 16 bits of the dice. */
static inline int roll(uint64_t dice, int nth, int reach)
{
    return (int)((dice >> 16 * nth & 0xFFFF) * (2 * reach + 1) >> 16) - reach;
}

static inline int exponent_of(const struct sampler *s, uint64_t bits)
{
    return (int)((bits & s->infinity) >> s->fraction_bits) - s->bias;
}

static inline uint64_t with_exponent(const struct sampler *s, uint64_t bits, int exponent)
{
    const int field = MIN(MAX(exponent + s->bias, 0), 2 * s->bias);
    return (bits & ~s->infinity) | (uint64_t)field << s->fraction_bits;
}

/* Clears some low bits. Ties and exact results come from short significands. */
static inline uint64_t shortened(const struct sampler *s, uint64_t bits, uint64_t dice, int nth)
{
    return bits & UINT64_MAX << ((dice >> 16 * nth & 0xFF) * (s->fraction_bits + 1) >> 8);
}

/* ---- Pairs ---- */

#define SHAPE(name)                                                                                          \
    static inline void shape_one_##name(const struct sampler *s, uint64_t *a, uint64_t *b, uint64_t dice);   \
    static void name(const struct sampler *s, uint64_t x[][SWEEP_ROW], const uint64_t *dice)                 \
    {                                                                                                        \
        const struct sampler copy = *s; /* which the stores cannot alias */                                  \
        for (size_t i = 0; i < SWEEP_ROW; i++)                                                               \
            shape_one_##name(&copy, &x[0][i], &x[1][i], dice[i]);                                            \
    }                                                                                                        \
    static inline void shape_one_##name(const struct sampler *s, uint64_t *a, uint64_t *b, uint64_t dice)

SHAPE(moderate)
{
    *a = with_exponent(s, *a, roll(dice, 0, 6));
    *b = with_exponent(s, *b, roll(dice, 1, 6));
}

SHAPE(overlapping)
{
    *b = with_exponent(s, *b, exponent_of(s, *a) + roll(dice, 0, s->fraction_bits + 4));
}

SHAPE(tying)
{
    *b =
        with_exponent(s, shortened(s, *b, dice, 1), exponent_of(s, *a) + roll(dice, 0, s->fraction_bits + 2));
    *a = shortened(s, *a, dice, 2);
}

SHAPE(cancelling)
{
    *b = (*b & s->sign) ^ (*a + (uint64_t)roll(dice, 0, 4));
}

/* `a` is near underflow or overflow, and `b` is too, or else near 1. */
SHAPE(extreme)
{
    const int near_end = (dice >> 48 & 1 ? s->bias : -s->bias) + roll(dice, 0, s->fraction_bits);
    *a = with_exponent(s, shortened(s, *a, dice, 2), near_end);
    *b = with_exponent(s, *b, (dice >> 49 & 1 ? near_end : 0) + roll(dice, 1, 4));
}

/* A power to which `a` can be raised with a result in, or a little outside, the type's range. */
static inline double fitting_power(const struct sampler *s, uint64_t a, uint64_t dice)
{
    const int64_t from_one = (int64_t)(a & (s->sign - 1)) - ((int64_t)s->bias << s->fraction_bits);
    const double log2_in_steps = (double)(from_one | 1); /* within a factor of 1.5 */
    const double target = (double)(int32_t)(dice >> 32) * 0x1p-31 * 1.25 * (s->bias + s->fraction_bits);
    return target * (double)(INT64_C(1) << s->fraction_bits) / log2_in_steps;
}

static inline uint64_t near_one(const struct sampler *s, uint64_t bits, uint64_t dice)
{
    const uint64_t one = (uint64_t)s->bias << s->fraction_bits;
    const uint64_t distance = (bits & ~s->sign & ~s->infinity) >> ((dice & 0xFF) * s->fraction_bits >> 8);
    return (bits & s->sign) | (dice & 0x100 ? one + distance : one - distance);
}

static inline int32_t as_int(double x)
{
    return (int32_t)MIN(MAX(x, INT32_MIN), INT32_MAX);
}

SHAPE(power)
{
    *a &= ~s->sign;
    *b = bits_of(s, fitting_power(s, *a, dice));
}

SHAPE(power_near_one)
{
    *a = near_one(s, *a & ~s->sign, dice);
    *b = bits_of(s, fitting_power(s, *a, dice));
}

SHAPE(whole_power)
{
    *a = dice & 0x200 ? near_one(s, *a, dice) : with_exponent(s, *a, roll(dice, 1, 6));
    *b = bits_of(s, as_int(fitting_power(s, *a, dice)));
}

/* ---- A number and an int ---- */

SHAPE(small_int)
{
    *a = with_exponent(s, *a, exponent_of(s, *a) >> (dice >> 16 & 7));
    *b = (uint64_t)roll(dice, 0, 32);
}

SHAPE(any_int)
{
    (void)s, (void)a;
    *b = (uint64_t)((int32_t)*b >> (dice & 31));
}

/* Scales `a` to near underflow or overflow. */
SHAPE(extreme_scale)
{
    *a = shortened(s, *a, dice, 2);
    const int near_end = (dice >> 48 & 1 ? s->bias : -s->bias) + roll(dice, 0, s->fraction_bits + 2);
    *b = (uint64_t)((int64_t)near_end - exponent_of(s, *a));
}

SHAPE(int_power)
{
    *a = dice & 0x200 ? near_one(s, *a, dice) : with_exponent(s, *a, roll(dice, 1, 6));
    *b = (uint64_t)as_int(fitting_power(s, *a, dice));
}

/* NULL leaves the bits random. */
static shape *const pair_shapes[] = { NULL, moderate, NULL, overlapping, tying, cancelling, extreme };
static shape *const power_shapes[] = { NULL, moderate, power, power_near_one, whole_power };
static shape *const int_shapes[] = { small_int, any_int, extreme_scale, int_power };

/* ---- The addend of a * b + c ---- */

enum addend { ANY_ADDEND, CANCELLING_ADDEND, OVERLAPPING_ADDEND, ADDEND_KINDS };

/* A NaN becomes an input too, so its sign and payload are not left to the compiler and the processor. */
static inline uint64_t negated_product(const struct sampler *s, uint64_t a, uint64_t b)
{
    const double left = -value_of(s, a), right = value_of(s, b), product = left * right;
    if (!isnan(product))
        return bits_of(s, product);
    const uint64_t nan = isnan(right) ? b : isnan(left) ? a ^ s->sign : s->sign;
    return (s->type == F16 ? nan & s->sign : nan) | s->infinity | UINT64_C(1) << (s->fraction_bits - 1);
}

static void shape_addends(const struct sampler *s, enum addend kind, uint64_t x[][SWEEP_ROW])
{
    for (size_t i = 0; i < SWEEP_ROW && kind != ANY_ADDEND; i++) {
        const uint64_t dice = x[2][i] * 0x9E3779B97F4A7C15u;
        const int exponent = exponent_of(s, x[0][i]) + exponent_of(s, x[1][i]);
        x[2][i] = kind == CANCELLING_ADDEND
                      ? negated_product(s, x[0][i], x[1][i]) + (uint64_t)roll(dice, 3, 2)
                      : with_exponent(s, shortened(s, x[2][i], dice, 2),
                                      exponent + roll(dice, 3, 3 * s->fraction_bits));
    }
}

/* ---- Rows ---- */

/* Folds a value into the domain. */
static uint64_t confined(const struct sampler *s, uint64_t bits)
{
    const struct bit_span span = s->domain[bits & s->sign && s->domain[1].count];
    return bits - span.start < span.count ? bits : span.start + bits % span.count;
}

/* Replaces zeros, infinities and NaNs, which the aimed inputs have. */
static void tidy_floats(const struct sampler *s, uint64_t *x, bool confine)
{
    const uint64_t sign = s->sign, infinity = s->infinity;
    for (size_t i = 0; i < SWEEP_ROW; i++) {
        const uint64_t size = x[i] & (sign - 1);
        const uint64_t is_zero = (size - 1) >> 63, is_finite = (size - infinity) >> 63; /* these vectorise */
        x[i] = (x[i] & sign) | (size + is_zero - ((is_finite - 1) & sign / 4));
    }
    for (size_t i = 0; confine && i < SWEEP_ROW; i++)
        x[i] = confined(s, x[i]);
}

/* A random start and a random step make each value uniform, and any two independent, for one addition. */
static void draw_bits(struct random *random, uint64_t bits[SWEEP_ROW])
{
    uint64_t next = random_next(random);
    const uint64_t step = random_next(random);
    for (size_t i = 0; i < SWEEP_ROW; i++, next += step)
        bits[i] = next ^ next >> 32;
}

static void draw_row(const struct sampler *s, uint64_t row, uint64_t x[][SWEEP_ROW])
{
    uint64_t dice[SWEEP_ROW];
    struct random random = { random_mix(s->seed + row) };
    draw_bits(&random, dice);
    for (unsigned k = 0; k < s->arity; k++)
        draw_bits(&random, x[k]);
    if (s->shapes[row % s->shape_count])
        s->shapes[row % s->shape_count](s, x, dice);
    if (s->arity == 3)
        shape_addends(s, row % ADDEND_KINDS, x);

    const struct math_limit *limit = &s->rule->limit;
    for (unsigned k = 0; k < s->arity; k++) {
        if (math_argument_type(s->rule, k) != I32)
            tidy_floats(s, x[k], k ? limit->domain_of_magnitudes : math_has_domain(limit));
        else
            for (size_t i = 0; i < SWEEP_ROW; i++)
                x[k][i] += (uint32_t)x[k][i] == 0;
    }
}

static void store_all(enum scalar type, void *array, size_t at, const uint64_t *bits, size_t count)
{
    enum { LINE = 64, AHEAD = 2048 }; /* the array is cold, and stores alone wait for each line */
    for (size_t byte = 0; byte < count * scalars[type].size; byte += LINE)
        __builtin_prefetch((const void *)((uintptr_t)array + at * scalars[type].size + byte + AHEAD), 1);
    if (scalars[type].size == sizeof(uint32_t)) /* in a form that vectorises */
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)array)[at + i] = (uint32_t)bits[i];
    else
        for (size_t i = 0; i < count; i++)
            scalar_store(type, array, at + i, bits[i]);
}

static void fill_rows(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const struct sampler *s = context;
    uint64_t x[MATH_MAX_ARGUMENTS][SWEEP_ROW];
    for (size_t done = 0; done < count;) {
        const uint64_t row = (first + done) / SWEEP_ROW;
        const size_t skipped = (first + done) % SWEEP_ROW, taken = MIN(SWEEP_ROW - skipped, count - done);
        draw_row(s, row, x);
        for (size_t i = 0; s->consecutive && i < taken; i++)
            x[0][skipped + i] = s->start + first + done + i;
        for (unsigned k = 0; k < s->arity; k++)
            store_all(math_argument_type(s->rule, k), arguments[k], done, x[k] + skipped, taken);
        done += taken;
    }
}

/* The finite values, not zero, with a magnitude in `sizes` that the limit's domain holds. */
static void find_spans(const struct math_rule *rule, struct math_interval sizes, struct bit_span spans[2])
{
    const struct math_limit *limit = &rule->limit;
    for (int negative = 0; negative < 2; negative++) {
        struct math_interval allowed = math_has_domain(limit) ? limit->domain : sizes;
        if (negative && math_has_domain(limit) && !limit->domain_of_magnitudes)
            allowed = (struct math_interval){ -allowed.high, -allowed.low };
        const double low = fmax(allowed.low, sizes.low), high = fmin(allowed.high, sizes.high);
        spans[negative] = bits_within(
            rule->type,
            negative ? (struct math_interval){ -high, -low } : (struct math_interval){ low, high }, negative);
    }
}

static struct sampler *new_sampler(struct test *t, const struct builtin *builtin,
                                   const struct math_rule *rule)
{
    const struct float_format *format = float_format(rule->type);
    struct sampler *s = test_alloc(t, sizeof *s);
    *s = (struct sampler){ .rule = rule, .type = rule->type, .arity = math_arity(rule->function) };
    s->seed = random_next(test_random(t));
    s->fraction_bits = format->precision - 1;
    s->bias = format->max_exponent;
    s->sign = float_from_double(s->type, -0.0, ROUND_NEAREST_EVEN);
    s->infinity = float_from_double(s->type, INFINITY, ROUND_NEAREST_EVEN);
    find_spans(rule, (struct math_interval){ format->least, format->max }, s->domain);
    find_spans(rule, (struct math_interval){ 0x1p-14, 0x1p12 }, s->middle);

    const bool takes_int = rule->function->arguments[1] == 'i', is_power = builtin->traits & POWER;
    s->shapes = takes_int ? int_shapes : is_power ? power_shapes : pair_shapes;
    s->shape_count = takes_int  ? COUNT_OF(int_shapes)
                     : is_power ? COUNT_OF(power_shapes)
                                : COUNT_OF(pair_shapes);
    return s;
}

struct sweep_part sampled_inputs(struct test *t, const struct builtin *builtin, const struct math_rule *rule,
                                 uint64_t count)
{
    struct sampler *s = new_sampler(t, builtin, rule);
    s->count = count;
    /* Drawing 2^32 would cost as much as judging them. */
    return (struct sweep_part){ .count = count,
                                .fill = s->arity == 1 ? fill_one : fill_rows,
                                .context = s,
                                .varied = s->arity > 1 && count >> 32 };
}

struct sweep_part consecutive_inputs(struct test *t, const struct builtin *builtin,
                                     const struct math_rule *rule, uint64_t start, uint64_t count)
{
    struct sampler *s = new_sampler(t, builtin, rule);
    s->consecutive = true;
    s->start = start;
    return (struct sweep_part){ .count = count, .fill = fill_rows, .context = s };
}

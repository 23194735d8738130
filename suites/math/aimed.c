/* The inputs at which implementations tend to break. They follow from the type and the function. */
#include "reference/math/landmarks.h"
#include "suites/math/inputs.h"

enum { MOST_INPUTS = 1 << 15, MOST_SPECIALS = 64, SMOKE_INPUTS = 96 };

struct aimed {
    const struct math_rule *rule;
    size_t count;
    uint64_t bits[MOST_INPUTS][MATH_MAX_ARGUMENTS];
};

/* An invalid operand is left out, since it might excuse the other lanes of its vector. */
static void add_bits(struct aimed *aimed, const uint64_t bits[MATH_MAX_ARGUMENTS])
{
    const struct math_interval *range = math_range();
    double x[MATH_MAX_ARGUMENTS] = { 0 };
    for (unsigned k = 0; k < math_arity(aimed->rule->function); k++)
        x[k] = scalar_to_double(math_argument_type(aimed->rule, k), bits[k]);
    if (aimed->count < MOST_INPUTS && math_accepts(aimed->rule, x) && (!range || math_within(*range, x[0])))
        memcpy(aimed->bits[aimed->count++], bits, sizeof aimed->bits[0]);
}

/* ---- One argument ---- */

/* The nearest value and `reach` more on each side, with both signs. */
static void add_around(struct aimed *aimed, double x, int reach)
{
    const enum scalar type = aimed->rule->type;
    const int64_t middle = float_rank(type, fabs(x)), infinity = float_rank(type, INFINITY);
    for (int64_t rank = MAX(middle - reach, 0); rank <= MIN(middle + reach, infinity); rank++) {
        add_bits(aimed, (uint64_t[MATH_MAX_ARGUMENTS]){ float_bits_of_rank(type, rank) });
        add_bits(aimed, (uint64_t[MATH_MAX_ARGUMENTS]){ float_bits_of_rank(type, -1 - rank) });
    }
}

/* Zeros and poles lie at whole and half numbers, and so do ties. */
static void add_halves(struct aimed *aimed, int reach)
{
    for (int halves = 1; halves <= 384; halves++)
        add_around(aimed, halves / 2.0, reach);
    for (int exponent = 8; exponent <= float_format(aimed->rule->type)->precision; exponent++)
        for (int halves = 1; halves <= 4; halves++)
            add_around(aimed, ldexp(1, exponent) + halves / 2.0, reach);
}

static void add_quarter_turns(struct aimed *aimed)
{
    const struct float_format *format = float_format(aimed->rule->type);
    for (int eighths = 1; eighths <= 128; eighths++)
        add_around(aimed, eighths * M_PI_4, 1);
    for (int exponent = 1 - format->precision; exponent <= format->max_exponent + 1 - format->precision;
         exponent++)
        add_around(aimed, math_nearest_quarter_turn(aimed->rule->type, exponent), 0);
}

static void add_thresholds(struct aimed *aimed)
{
    double thresholds[32];
    const size_t count = math_thresholds(aimed->rule, thresholds, COUNT_OF(thresholds));
    for (size_t i = 0; i < count; i++)
        add_around(aimed, thresholds[i], 8);
}

static void aim_one(struct aimed *aimed, const struct builtin *builtin)
{
    const struct math_rule *rule = aimed->rule;
    const struct float_format *format = float_format(rule->type);
    const uint64_t nan = value_bits(rule->type, NAN), sign = value_bits(rule->type, -0.0);
    add_around(aimed, 0, 4);
    add_around(aimed, 1, 16);
    add_around(aimed, INFINITY, 4);
    add_bits(aimed, (uint64_t[MATH_MAX_ARGUMENTS]){ nan });
    add_bits(aimed, (uint64_t[MATH_MAX_ARGUMENTS]){ sign | (sign - 1) });
    add_halves(aimed, !rule->edges);

    /* Edge cases come in wide ranges, and MPFR judges each: every few of double's binades will do. */
    const int stride = rule->edges && rule->type == F64 ? 7 : 1;
    for (int exponent = format->max_exponent; exponent >= ilogb(format->least); exponent -= stride)
        add_around(aimed, ldexp(1, exponent), 1);
    if (rule->edges)
        return;
    add_thresholds(aimed);
    if (builtin->traits & PERIODIC)
        add_quarter_turns(aimed);
}

/* ---- Several arguments ---- */

struct specials {
    size_t count;
    uint64_t bits[MOST_SPECIALS];
};

/* The first `wanted` magnitudes, with both signs. They come in order of importance. */
static struct specials specials_of(enum scalar type, enum scalar float_type, size_t wanted)
{
    const struct float_format *f = float_format(float_type);
    const double whole = ldexp(1, f->precision), span = f->max_exponent - ilogb(f->least);
    /* clang-format off */
    const double floats[] = {
        0, INFINITY, 1, f->least, f->min_normal, f->max, 0.5, 2, 3, 1 + 2 / whole, 1 - 1 / whole,
        f->min_normal - f->least, 3 * f->least, 1 / whole, 0.25, 1.5, 2.5, 4, 127, 128, whole / 2 - 0.5,
        whole / 2 + 1, whole - 1, whole, sqrt(f->min_normal), sqrt(f->max), f->max / 2, fmin(0x1p31, f->max),
    };
    const double ints[] = {
        0, 1, 2, 3, 4, 5, f->precision, f->precision + 1, -f->min_exponent, f->max_exponent,
        f->max_exponent + 1, -ilogb(f->least), 1 - ilogb(f->least), span, span + 1, span + 2, 0x1p15,
        0x1p16 + 1, 0x1p24 + 1, 0x1p30, INT32_MAX - 1, INT32_MAX,
    };
    /* clang-format on */
    const double *magnitudes = type == I32 ? ints : floats;
    struct specials specials = { 1, { value_bits(type, type == I32 ? INT32_MIN : NAN) } };
    for (size_t i = 0; i < MIN(wanted, type == I32 ? COUNT_OF(ints) : COUNT_OF(floats)); i++) {
        specials.bits[specials.count++] = value_bits(type, magnitudes[i]);
        specials.bits[specials.count++] = value_bits(type, -magnitudes[i]);
    }
    return specials;
}

static void add_crossings(struct aimed *aimed)
{
    const struct math_rule *rule = aimed->rule;
    const unsigned arity = math_arity(rule->function);
    struct specials specials[MATH_MAX_ARGUMENTS];
    size_t crossings = 1;
    for (unsigned k = 0; k < arity; k++) {
        specials[k] = specials_of(math_argument_type(rule, k), rule->type, arity == 2 ? MOST_SPECIALS : 11);
        crossings *= specials[k].count;
    }
    for (size_t i = 0; i < crossings; i++) {
        uint64_t bits[MATH_MAX_ARGUMENTS] = { 0 };
        for (size_t k = 0, rest = i; k < arity; rest /= specials[k++].count)
            bits[k] = specials[k].bits[rest % specials[k].count];
        add_bits(aimed, bits);
    }
}

/* Ordinary samples in which one argument, or none, gives way to a special value. */
static void add_specials_beside_samples(struct test *t, struct aimed *aimed, const struct builtin *builtin)
{
    enum { SAMPLES = 4096 };
    const struct math_rule *rule = aimed->rule;
    const unsigned arity = math_arity(rule->function);
    uint64_t(*samples)[SAMPLES] = test_alloc(t, MATH_MAX_ARGUMENTS * sizeof *samples);
    const struct sweep_part part = sampled_inputs(t, builtin, rule, SAMPLES);
    part.fill(part.context, 0, SAMPLES, (void *[]){ samples[0], samples[1], samples[2] });
    for (size_t i = 0; i < SAMPLES; i++) {
        uint64_t bits[MATH_MAX_ARGUMENTS] = { 0 };
        for (unsigned k = 0; k < arity; k++)
            bits[k] = scalar_load(math_argument_type(rule, k), samples[k], i);
        const unsigned replaced = (unsigned)random_below(test_random(t), arity + 1);
        if (replaced < arity) {
            const struct specials specials = specials_of(math_argument_type(rule, replaced), rule->type, 6);
            bits[replaced] = specials.bits[random_below(test_random(t), specials.count)];
        }
        add_bits(aimed, bits);
    }
}

/* Each special value of one argument beside every binade of the other: for double, beside every seventh. */
static void add_specials_beside_binades(struct test *t, struct aimed *aimed, unsigned special, unsigned other)
{
    const struct math_rule *rule = aimed->rule;
    const struct float_format *format = float_format(rule->type);
    const struct specials specials = specials_of(math_argument_type(rule, special), rule->type, 6);
    struct random *random = test_random(t);
    const int stride = rule->type == F64 ? 7 : 1;
    for (size_t i = 0; i < specials.count; i++) {
        for (int exponent = format->max_exponent - (int)(i % stride); exponent >= ilogb(format->least);
             exponent -= stride) {
            const double size = ldexp(1 + (double)random_below(random, 1024) / 1024, exponent);
            uint64_t bits[MATH_MAX_ARGUMENTS] = { 0 };
            bits[special] = specials.bits[i];
            bits[other] = value_bits(rule->type, random_below(random, 2) ? size : -size);
            add_bits(aimed, bits);
        }
    }
}

static void fill(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const struct aimed *aimed = context;
    for (unsigned k = 0; k < math_arity(aimed->rule->function); k++)
        for (size_t i = 0; i < count; i++)
            scalar_store(math_argument_type(aimed->rule, k), arguments[k], i, aimed->bits[first + i][k]);
}

struct sweep_part aimed_inputs(struct test *t, const struct builtin *builtin, const struct math_rule *rule)
{
    struct aimed *aimed = test_alloc(t, sizeof *aimed);
    aimed->rule = rule;
    if (math_arity(rule->function) == 1) {
        aim_one(aimed, builtin);
    } else {
        add_crossings(aimed);
        add_specials_beside_samples(t, aimed, builtin);
    }
    const bool smoke = test_level(t) == LEVEL_SMOKE;
    for (unsigned k = 0; k < 2 && math_arity(rule->function) == 2 && !smoke; k++)
        if (math_argument_type(rule, k) == rule->type)
            add_specials_beside_binades(t, aimed, 1 - k, k);
    const size_t count = smoke && !rule->edges ? MIN(aimed->count, SMOKE_INPUTS) : aimed->count;
    return (struct sweep_part){ .count = count, .fill = fill, .context = aimed, .every_lane = !smoke };
}

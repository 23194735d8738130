/* The definitions of OpenCL C's "Geometric Functions", and of mix and smoothstep in "Common Functions". */
#include "reference/math/estimate.h"

#include <float.h>

/* Of the magnitudes of some arguments' first `lanes` lanes. */
struct extent {
    double least, greatest; /* `least` passes over zeros, and `greatest` is a NaN if any lane is */
};

/* On the bits, which needs no branch. Less 1, a zero's are the greatest. */
static struct extent extent_of(const struct formula_call *call, unsigned arguments, unsigned lanes)
{
    union f64_bits least = { .value = INFINITY }, greatest = { 0 };
    least.bits--;
    for (unsigned k = 0; k < arguments; k++) {
        for (unsigned i = 0; i < lanes; i++) {
            const uint64_t size = (union f64_bits){ .value = fabs(call->x[k][i]) }.bits;
            greatest.bits = size > greatest.bits ? size : greatest.bits;
            least.bits = size - 1 < least.bits ? size - 1 : least.bits;
        }
    }
    least.bits++;
    return (struct extent){ least.value, greatest.value };
}

static bool is_finite(struct extent extent)
{
    return extent.greatest < INFINITY;
}

static const struct formula_terms undefined = { .region = FORMULA_UNDEFINED };

/* ---- dot and cross ---- */

/*
 * The unit is max * max * EPSILON, where the table for double has FLT_EPSILON too. No result can be nearer
 * than the least subnormal, so that is added. Sums that may overflow are not judged.
 */
static struct formula_terms product_terms(const struct formula_call *call, const struct float_format *format)
{
    const struct extent extent = extent_of(call, 2, call->width);
    const double square = extent.greatest * extent.greatest;
    const double epsilon = format->precision < FLT_MANT_DIG ? 0x1p-10 : FLT_EPSILON;
    if (!is_finite(extent) || square > format->max / (2 * FORMULA_MAX_WIDTH))
        return undefined;
    return (struct formula_terms){ FORMULA_ORDINARY, .unit = square * epsilon + format->least,
                                   .flushing = 2 * call->width * format->min_normal * (1 + extent.greatest) };
}

static double estimate_dot(const struct formula_call *call)
{
    double sum = 0;
    for (unsigned i = 0; i < call->width; i++)
        sum += call->x[0][i] * call->x[1][i];
    return sum;
}

static void add_product(mpfr_ptr sum, double a, double b)
{
    MPFR_DECL_INIT(product, FORMULA_PRECISION);
    mpfr_set_d(product, a, MPFR_RNDN);
    mpfr_mul_d(product, product, b, MPFR_RNDN);
    mpfr_add(sum, sum, product, MPFR_RNDN);
}

static void exact_dot(mpfr_ptr out, const struct formula_call *call)
{
    mpfr_set_zero(out, 1);
    for (unsigned i = 0; i < call->width; i++)
        add_product(out, call->x[0][i], call->x[1][i]);
}

FORMULA(dot, 2, product_terms, estimate_dot, exact_dot);

static struct formula_terms cross_terms(const struct formula_call *call, const struct float_format *format)
{
    struct formula_terms terms = product_terms(call, format);
    terms.prescribed = call->lane == 3;
    return terms;
}

/* A lane of a cross product is a dot product of two lanes. */
static struct formula_call cross_as_dot(const struct formula_call *call)
{
    const unsigned next = (call->lane + 1) % 3, last = (call->lane + 2) % 3;
    return (struct formula_call){ .width = call->lane < 3 ? 2 : 0,
                                  .x = { { call->x[0][next], -call->x[0][last] },
                                         { call->x[1][last], call->x[1][next] } } };
}

static double estimate_cross(const struct formula_call *call)
{
    const struct formula_call dot = cross_as_dot(call);
    return estimate_dot(&dot);
}

static void exact_cross(mpfr_ptr out, const struct formula_call *call)
{
    const struct formula_call dot = cross_as_dot(call);
    exact_dot(out, &dot);
}

FORMULA(cross, 2, cross_terms, estimate_cross, exact_cross, .gives_vector = true);

/* ---- length, distance and normalize ---- */

static enum formula_region region_of_squares(struct extent extent, const struct float_format *format)
{
    const bool fit = extent.least * extent.least >= format->min_normal &&
                     extent.greatest * extent.greatest <= format->max / (2 * FORMULA_MAX_WIDTH);
    return fit ? FORMULA_ORDINARY : FORMULA_EXTREME;
}

/* Nothing is prescribed for infinities and NaNs. */
static struct formula_terms length_terms(const struct formula_call *call, const struct float_format *format)
{
    const struct extent extent = extent_of(call, 1, call->width);
    if (!is_finite(extent))
        return undefined;
    return (struct formula_terms){ region_of_squares(extent, format),
                                   .flushing =
                                       extent.least < format->min_normal ? 2 * format->min_normal : 0 };
}

static double estimate_length(const struct formula_call *call)
{
    double sum = 0;
    for (unsigned i = 0; i < call->width; i++)
        sum += call->x[0][i] * call->x[0][i];
    return sqrt(sum);
}

static void exact_length(mpfr_ptr out, const struct formula_call *call)
{
    mpfr_set_zero(out, 1);
    for (unsigned i = 0; i < call->width; i++)
        add_product(out, call->x[0][i], call->x[0][i]);
    mpfr_sqrt(out, out, MPFR_RNDN);
}

FORMULA(length, 1, length_terms, estimate_length, exact_length);

static struct formula_call difference_of(const struct formula_call *call)
{
    struct formula_call difference = { .width = call->width };
    for (unsigned i = 0; i < call->width; i++)
        difference.x[0][i] = call->x[0][i] - call->x[1][i];
    return difference;
}

static struct formula_terms distance_terms(const struct formula_call *call, const struct float_format *format)
{
    const struct formula_call difference = difference_of(call);
    struct formula_terms terms = length_terms(&difference, format);
    if (extent_of(call, 2, call->width).least < format->min_normal)
        terms.flushing = 4 * format->min_normal;
    /* It is defined as the length of the difference, which must therefore exist. */
    return extent_of(&difference, 1, call->width).greatest > format->max ? undefined : terms;
}

static double estimate_distance(const struct formula_call *call)
{
    const struct formula_call difference = difference_of(call);
    return estimate_length(&difference);
}

static void exact_distance(mpfr_ptr out, const struct formula_call *call)
{
    MPFR_DECL_INIT(difference, FORMULA_PRECISION);
    mpfr_set_zero(out, 1);
    for (unsigned i = 0; i < call->width; i++) {
        mpfr_set_d(difference, call->x[0][i], MPFR_RNDN);
        mpfr_sub_d(difference, difference, call->x[1][i], MPFR_RNDN);
        mpfr_fma(out, difference, difference, out, MPFR_RNDN);
    }
    mpfr_sqrt(out, out, MPFR_RNDN);
}

FORMULA(distance, 2, distance_terms, estimate_distance, exact_distance);

static struct formula_terms normalize_terms(const struct formula_call *call,
                                            const struct float_format *format)
{
    const struct extent extent = extent_of(call, 1, call->width);
    if (isnan(extent.greatest) || extent.greatest == 0)
        return (struct formula_terms){ FORMULA_EDGE, .prescribed = true };
    if (isinf(extent.greatest))
        return (struct formula_terms){ .region = FORMULA_EDGE };
    /* Flushed lanes shorten the vector, and so stretch the rest: without bound if all are subnormal. */
    const double flushing = extent.least < format->min_normal ? 4 * format->min_normal / extent.greatest : 0;
    return (struct formula_terms){ region_of_squares(extent, format), .flushing = flushing };
}

static double estimate_normalize(const struct formula_call *call)
{
    return call->x[0][call->lane] / estimate_length(call);
}

static void exact_normalize(mpfr_ptr out, const struct formula_call *call)
{
    struct formula_call finite = *call;
    const struct extent extent = extent_of(call, 1, call->width);
    for (unsigned i = 0; i < call->width && isinf(extent.greatest); i++)
        finite.x[0][i] = isinf(call->x[0][i]) ? copysign(1, call->x[0][i]) : 0 * call->x[0][i];
    exact_length(out, &finite);
    if (mpfr_zero_p(out))
        mpfr_set_d(out, finite.x[0][call->lane], MPFR_RNDN);
    else
        mpfr_d_div(out, finite.x[0][call->lane], out, MPFR_RNDN);
}

FORMULA(normalize, 1, normalize_terms, estimate_normalize, exact_normalize, .gives_vector = true);

/* Of normalize's special rules it has only that for zeros, with no promise of their signs. */
static struct formula_terms fast_normalize_terms(const struct formula_call *call,
                                                 const struct float_format *format)
{
    struct formula_terms terms = normalize_terms(call, format);
    if (terms.prescribed && is_finite(extent_of(call, 1, call->width)))
        terms.region = FORMULA_ORDINARY;
    return terms;
}

FORMULA(fast_normalize, 1, fast_normalize_terms, estimate_normalize, exact_normalize, .gives_vector = true);

/* ---- mix and smoothstep ---- */

/* Past operands of 1024 the defining formula itself errs by nearly 1e-3, so the unit grows with them. */
static struct formula_terms mix_terms(const struct formula_call *call, const struct float_format *format)
{
    const struct extent extent = extent_of(call, 2, 1);
    const double weight = call->x[2][0];
    if (!is_finite(extent) || extent.greatest > format->max / 4 || !(weight >= 0 && weight <= 1))
        return undefined;
    return (struct formula_terms){ FORMULA_ORDINARY,
                                   .unit = extent.greatest > 1024 ? extent.greatest / 1024 : 1 };
}

static double estimate_mix(const struct formula_call *call)
{
    return call->x[0][0] + (call->x[1][0] - call->x[0][0]) * call->x[2][0];
}

static void exact_mix(mpfr_ptr out, const struct formula_call *call)
{
    mpfr_set_d(out, call->x[0][0], MPFR_RNDN);
    add_product(out, call->x[1][0], call->x[2][0]);
    add_product(out, -call->x[0][0], call->x[2][0]);
}

FORMULA(mix, 3, mix_terms, estimate_mix, exact_mix);

static struct formula_terms smoothstep_terms(const struct formula_call *call,
                                             const struct float_format *format)
{
    const double span = call->x[1][0] - call->x[0][0];
    if (!(span > 0 && span <= format->max) || isnan(call->x[2][0]))
        return undefined;
    /* Flushing moves t by some min_normal / span, the curve's slope is at most 1.5, and 0 / 0 is a NaN. */
    const double flushing = span < 4 * format->min_normal ? INFINITY : 8 * format->min_normal / span;
    return (struct formula_terms){ FORMULA_ORDINARY, .unit = 1, .flushing = flushing };
}

static double estimate_smoothstep(const struct formula_call *call)
{
    const double place = (call->x[2][0] - call->x[0][0]) / (call->x[1][0] - call->x[0][0]);
    const double t = place < 0 ? 0 : place > 1 ? 1 : place;
    return t * t * (3 - 2 * t);
}

static void exact_smoothstep(mpfr_ptr out, const struct formula_call *call)
{
    const double start = call->x[0][0], end = call->x[1][0];
    MPFR_DECL_INIT(t, FORMULA_PRECISION);
    mpfr_set_d(t, fmin(fmax(call->x[2][0], start), end), MPFR_RNDN);
    mpfr_sub_d(t, t, start, MPFR_RNDN);
    mpfr_set_d(out, end, MPFR_RNDN);
    mpfr_sub_d(out, out, start, MPFR_RNDN);
    mpfr_div(t, t, out, MPFR_RNDN);

    mpfr_mul_si(out, t, -2, MPFR_RNDN);
    mpfr_add_si(out, out, 3, MPFR_RNDN);
    mpfr_mul(out, out, t, MPFR_RNDN);
    mpfr_mul(out, out, t, MPFR_RNDN);
}

FORMULA(smoothstep, 3, smoothstep_terms, estimate_smoothstep, exact_smoothstep);

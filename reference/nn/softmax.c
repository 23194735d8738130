#include "reference/nn/softmax.h"

#include <math.h>

static double largest_of(const double *values, size_t count)
{
    double largest = values[0];
    for (size_t i = 1; i < count; i++)
        largest = fmax(largest, values[i]);
    return largest;
}

void softmax(double *values, size_t count)
{
    double largest = largest_of(values, count), sum = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = exp(values[i] - largest);
        sum += values[i];
    }
    for (size_t i = 0; i < count; i++)
        values[i] /= sum;
}

/* Fixed-point numbers have 32 bits. Qn has n bits before the point, besides the sign. */

static int32_t fixed(double real, int integer_bits)
{
    return (int32_t)llround(ldexp(real, 31 - integer_bits));
}

/* Qm times Qn gives Q(m+n). */
static int32_t times(int32_t a, int32_t b)
{
    return requantize(a, (struct rescale){ b, 0 });
}

static int32_t shift_down(int32_t value, int bits)
{
    return (int32_t)llround(ldexp(value, -bits));
}

static int32_t shift_up(int32_t value, int bits)
{
    return (int32_t)fmax(fmin(ldexp(value, bits), INT32_MAX), INT32_MIN);
}

/* For Q0 from -1/4 up to 0: Taylor's series about -1/8, to the fourth power. */
static int32_t small_exponential(int32_t argument)
{
    int32_t x = argument + fixed(0.125, 0), x2 = times(x, x), x3 = times(x2, x), x4 = times(x2, x2);
    int32_t higher_terms = shift_down(times(shift_down(x4, 2) + x3, fixed(1.0 / 3, 0)) + x2, 1);
    int32_t centre = fixed(exp(-0.125), 0);
    return centre + times(centre, x + higher_terms);
}

/* From Q5 that is not positive to Q0. Each bit of the whole quarters contributes a factor. */
static int32_t exponential(int32_t argument)
{
    if (argument == 0)
        return INT32_MAX;
    int32_t quarter = fixed(0.25, 5), rest = (argument & (quarter - 1)) - quarter;
    int32_t result = small_exponential(shift_up(rest, 5)), quarters = (rest - argument) / quarter;
    for (int bit = 0; bit < 7; bit++)
        if (quarters >> bit & 1)
            result = times(result, fixed(exp(-ldexp(0.25, bit)), 0));
    return result;
}

void softmax_exponentials(float scale, int32_t exponentials[SOFTMAX_DISTANCES])
{
    struct rescale to_q5 = rescale_from_real(fmin(ldexp(scale, 26), INT32_MAX));
    double farthest = floor(ldexp(31, 26 - to_q5.shift));
    for (int32_t distance = 0; distance < SOFTMAX_DISTANCES; distance++)
        exponentials[distance] = distance <= farthest ? exponential(requantize(-distance, to_q5)) : 0;
}

/* 1 / (1 + x), both in Q0, by three of Newton's steps in Q2. */
static int32_t reciprocal_of_one_plus(int32_t x)
{
    int32_t half = (int32_t)(((int64_t)x + INT32_MAX + 1) / 2);
    int32_t estimate = fixed(48.0 / 17, 2) + times(half, fixed(-32.0 / 17, 2));
    for (int step = 0; step < 3; step++)
        estimate += shift_up(times(estimate, fixed(1, 2) - times(half, estimate)), 2);
    return shift_up(estimate, 1);
}

void softmax_quantized(enum scalar type, const int32_t exponentials[SOFTMAX_DISTANCES], double *values,
                       size_t count)
{
    double largest = largest_of(values, count);
    uint32_t sum = 0; /* Q12 */
    for (size_t i = 0; i < count; i++)
        sum += shift_down(exponentials[(int)(largest - values[i])], 12);

    int zeros = __builtin_clz(sum), whole_bits = 12 - zeros;
    int32_t reciprocal = reciprocal_of_one_plus((int32_t)(sum << zeros & INT32_MAX));
    for (size_t i = 0; i < count; i++) {
        int32_t share = times(reciprocal, exponentials[(int)(largest - values[i])]);
        values[i] = fmin(shift_down(share, whole_bits + 31 - 8), 255) - (type == I8 ? 128 : 0);
    }
}

/*
 * The logarithm, power of two and arc tangent behind the functions of two operands, for which runs save
 * nothing. SLEEF's give a whole double for any operand; these give what a float needs in fewer steps.
 * Each polynomial interpolates at Chebyshev's nodes.
 */
#pragma once

#include "reference/math/vector/lanes.h"

#define POLYNOMIAL(x, ...)                                                                                   \
    polynomial(x, (const double[]){ __VA_ARGS__ }, sizeof((double[]){ __VA_ARGS__ }) / sizeof(double))

/* The constant term comes first. Even and odd terms go side by side, which halves the wait for the value. */
static inline vec polynomial(vec x, const double *coefficients, int count)
{
    const vec square = x * x;
    vec sums[2];
#pragma GCC unroll 16
    for (int i = count - 1; i >= 0; i--)
        sums[i % 2] =
            i >= count - 2 ? all(coefficients[i]) : multiply_add(sums[i % 2], square, all(coefficients[i]));
    return multiply_add(sums[1], x, sums[0]);
}

/* Of |x|, to 2^-50 of itself, since a power multiplies its error by up to 150. */
static inline vec log2_of(vec x)
{
    /* |x| is 2^exponent times a number from the root of 1/2 to that of 2. */
    const vec_bits size = (vec_bits)magnitude(x);
    const vec_bits biased = (size + ((vec_bits)all(1) - (vec_bits)all(M_SQRT1_2))) >> 52;
    const vec exponent = (vec)(biased | (vec_bits)all(0x1p52)) - (0x1p52 + 1023);
    const vec near_one = (vec)(size - (biased << 52) + (vec_bits)all(1));
    const vec z = (near_one - 1) / (near_one + 1);
    const vec over_z =
        POLYNOMIAL(z * z, 0x1.71547652b82ffp+1, 0x1.ec709dc39c9e6p-1, 0x1.2776c516aa820p-1,
                   0x1.a61756744e358p-2, 0x1.484fad35f02acp-2, 0x1.0bb79231dc1b5p-2, 0x1.f1899b6e50851p-3);
    return CHOOSE(x == 0, all(-INFINITY), multiply_add(z, over_z, exponent));
}

/*
 * To 2^-38 of itself, and far better near a power of two. A tiny x other than 0 counts as just large enough
 * to tell on which side of 1 the value lies.
 */
static inline vec two_to(vec x)
{
    const vec least = smaller(magnitude(x) * 0x1p900, all(8 * BULK_DOUBT));
    const vec kept = with_sign(smaller(all(400), larger(least, magnitude(x))), x);
    const vec shifted = kept + (0x1.8p52 + 1023); /* its low bits are the nearest integer's exponent field */
    const vec f = kept - (shifted - (0x1.8p52 + 1023));
    return (vec)((vec_bits)shifted << 52) * POLYNOMIAL(f, 1, 0x1.62e42fef9cc69p-1, 0x1.ebfbdff82a734p-3,
                                                       0x1.c6b08da70cce3p-5, 0x1.3b2ab70ad2565p-7,
                                                       0x1.5d877598350dep-10, 0x1.4308c7183d6a2p-13,
                                                       0x1.00c0e4e15189cp-16, 0x1.63b2d7971923fp-20);
}

/* |atan2(y, x)|, to 2^-44 of itself. */
static inline vec angle_of(vec y, vec x)
{
    const vec low = smaller(magnitude(x), magnitude(y));
    const vec high = larger(larger(magnitude(x), magnitude(y)), all(0x1p-900));
    /* Measured from the axis or from the diagonal, whichever is nearer. */
    const vec_bits diagonal = WHERE(low > high * (M_SQRT2 - 1));
    const vec z = (low - (vec)(diagonal & (vec_bits)high)) / (high + (vec)(diagonal & (vec_bits)low));
    const vec over_z = POLYNOMIAL(z * z, 0x1.fffffffffff0dp-1, -0x1.55555554e53e8p-2, 0x1.99999910f9196p-3,
                                  -0x1.249228f16315fp-3, 0x1.c714cc286b268p-4, -0x1.73d963bf0c396p-4,
                                  0x1.35cbd91f7449ap-4, -0x1.e123c910996e0p-5, 0x1.f61079a67a655p-6);
    const vec in_octant = multiply_add(z, over_z, (vec)(diagonal & (vec_bits)all(M_PI_4)));
    const vec in_quadrant = CHOOSE(magnitude(y) > magnitude(x), M_PI_2 - in_octant, in_octant);
    return CHOOSE(with_sign(all(1), x) < 0, M_PI - in_quadrant, in_quadrant);
}

/* Shortcuts for a run of consecutive floats, which spare the reference nearly all of its inputs. */
#pragma once

#include "reference/math/vector/measure.h"

/* The reference is computed at both ends of a run and at six evenly spaced inputs between. */
enum { NODES = 8, NODE_SPACING = (BULK_BLOCK - 1) / (NODES - 1) };
_Static_assert(NODE_SPACING *(NODES - 1) == BULK_BLOCK - 1, "the last node must be the last input");

static inline vec lane_numbers(void)
{
    vec numbers = { 0 };
    for (int lane = 0; lane < LANES; lane++)
        numbers[lane] = lane;
    return numbers;
}

struct cubic {
    double c[4]; /* of the powers of an input's place in the run */
};

/*
 * The cubic through nodes 0, 2, 5 and 7. Its error follows the function's fourth derivative, which barely
 * changes over a run, and peaks within 15% of its size at one of the other four nodes: so those bound it.
 */
static bool fit_cubic(const double y[NODES], double tolerance, struct cubic *cubic)
{
    const double slope02 = (y[2] - y[0]) * (1.0 / 2), slope25 = (y[5] - y[2]) * (1.0 / 3),
                 slope57 = (y[7] - y[5]) * (1.0 / 2);
    const double second = (slope25 - slope02) * (1.0 / 5);
    const double third = ((slope57 - slope25) * (1.0 / 5) - second) * (1.0 / 7);
    const double linear = slope02 - 2 * second + 10 * third, square = second - 7 * third;

    static const int others[] = { 1, 3, 4, 6 };
    for (int i = 0; i < 4; i++) {
        const double u = others[i];
        if (!(fabs(y[0] + u * (linear + u * (square + u * third)) - y[others[i]]) <= tolerance))
            return false;
    }
    const double step = 1.0 / NODE_SPACING;
    *cubic = (struct cubic){ { y[0], linear * step, square * (step * step), third * (step * step * step) } };
    return true;
}

static double measure_against_cubic(struct bulk_block *block, const struct cubic *cubic, double per_ulp,
                                    const float *got)
{
    const vec c0 = all(cubic->c[0]), c1 = all(cubic->c[1]), c2 = all(cubic->c[2]), c3 = all(cubic->c[3]);
    vec place = lane_numbers(), worst = all(0);
    for (size_t i = 0; i < BULK_BLOCK; i += LANES, place += LANES) {
        const vec reference = c0 + place * (c1 + place * (c2 + place * c3));
        const vec error = smaller(magnitude(widen_floats(got + i) - reference) * per_ulp, all(INFINITY));
        AT(block->errors, i) = error;
        worst = larger(error, worst);
    }
    return largest_lane(worst);
}

/* Whether the nodes all call for one result, and the whole run has it: a NaN, an infinity or a zero. */
static bool is_rightly_constant(const double y[NODES], const float *got)
{
    const double result = got[0];
    for (int node = 0; node < NODES; node++) {
        bool right = isnan(result)   ? isnan(y[node])
                     : isinf(result) ? (result > 0 ? y[node] : -y[node]) > 0x1p129
                                     : result == 0 && fabs(y[node]) < 0x1p-170;
        if (!right)
            return false;
    }
    const unsigned char *bytes = (const unsigned char *)got;
    return memcmp(bytes, bytes + sizeof *got, (BULK_BLOCK - 1) * sizeof *got) == 0;
}

static double measure_run(struct bulk_block *block, const struct math_rule *rule,
                          const struct bulk_function *function, struct bulk_run run)
{
    for (size_t i = 0; i < NODES; i += LANES)
        AT(block->x[0], i) = run.first + (lane_numbers() + (double)i) * (NODE_SPACING * run.step);
    block->count = NODES;
    function->evaluate(block, rule);
    block->count = BULK_BLOCK;
    const double *y = block->reference;
    block->reference[BULK_BLOCK - 1] = y[NODES - 1];
    if (is_rightly_constant(y, run.got)) {
        block->errors[0] = 0;
        return 0;
    }

    /* One ULP must serve the whole run, and neither overflow nor flushing may be near. */
    const struct grid grid = grid_of(rule);
    const double per_ulp = inverse_ulp(all(y[0]), &grid)[0], least = flush_bound(rule);
    vec_bits unfit = { 0 };
    for (size_t i = 0; i < NODES; i += LANES)
        unfit |= WHERE(inverse_ulp(AT(y, i), &grid) != per_ulp) | WHERE(magnitude(AT(y, i)) < least) |
                 WHERE(magnitude(AT(y, i)) > grid.max / 2);
    struct cubic cubic;
    if (any_lane(unfit) || !fit_cubic(y, 0x1p-13 / per_ulp, &cubic))
        return -1;
    return measure_against_cubic(block, &cubic, per_ulp, run.got);
}

static void tabulate_angles(struct bulk_angles *angles, double step)
{
    for (size_t i = 0; i < BULK_BLOCK; i += LANES) {
        const vec angle = (lane_numbers() + (double)i) * step;
        AT(angles->sines, i) = SLEEF1(sin, u10, angle);
        AT(angles->cosines, i) = SLEEF1(cos, u10, angle);
    }
    angles->step = step;
}

/*
 * Large floats lie too far apart for a polynomial, but evenly, so one table serves a whole binade. The sums
 * are good to 2^-51, which is 2^-12 ULP of a float as long as they stay above 2^-15.
 */
static bool turn(struct bulk_block *block, struct bulk_angles *angles, enum bulk_circular which,
                 struct bulk_run run)
{
    if (angles->step != run.step)
        tabulate_angles(angles, run.step);
    const double s = SLEEF1(sin, u10, all(run.first))[0], c = SLEEF1(cos, u10, all(run.first))[0];
    const double along = which == BULK_COSINE ? c : s, across = which == BULK_COSINE ? -s : c;
    vec least = all(1);
    for (size_t i = 0; i < BULK_BLOCK; i += LANES) {
        vec value = along * AT(angles->cosines, i) + across * AT(angles->sines, i);
        least = smaller(magnitude(value), least);
        if (which == BULK_TANGENT) {
            const vec cosine = c * AT(angles->cosines, i) - s * AT(angles->sines, i);
            least = smaller(magnitude(cosine), least);
            value /= cosine;
        }
        AT(block->reference, i) = value;
    }
    return !any_lane(WHERE(least < 0x1p-15));
}

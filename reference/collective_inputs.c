#include "reference/collective_inputs.h"

#include "reference/ordinary.h"

#include <math.h>

/* All, all but one, just one, few, or half of them. */
static void choose_lanes(struct random *random, unsigned size, bool *chosen)
{
    const uint64_t pattern = random_below(random, 6), special = random_below(random, size);
    for (unsigned lane = 0; lane < size; lane++) {
        switch (pattern) {
        case 0: chosen[lane] = true; break;
        case 1: chosen[lane] = lane != special || size == 1; break;
        case 2: chosen[lane] = lane == special; break;
        case 3: chosen[lane] = lane == special || random_next(random) % 8 == 0; break;
        default: chosen[lane] = lane == special || random_next(random) % 2 == 0; break;
        }
    }
}

/* Often a single bit, which a driver loses if it narrows a predicate or combines its bits. */
static void choose_predicates(struct random *random, const struct team *team)
{
    const bool inverted = random_next(random) & 1;
    choose_lanes(random, team->size, team->active);
    for (unsigned lane = 0; lane < team->size; lane++) {
        const uint64_t dice = random_next(random);
        const uint64_t truth = UINT64_C(1) << dice % 32 | (dice & 32 ? dice >> 32 : 0);
        team->a[lane * team->width] = team->active[lane] != inverted ? truth : 0;
    }
}

static uint64_t signed_value(enum scalar type, bool negative, uint64_t magnitude, int exponent)
{
    if (!scalars[type].is_float)
        return (negative ? 0 - magnitude : magnitude) & all_ones(type);
    const double value = ldexp((double)magnitude, exponent);
    return float_from_double(type, negative && magnitude ? -value : value, ROUND_NEAREST_EVEN);
}

/* Up to here, a signed integer does not overflow and a float holds every whole number. */
static uint64_t exact_limit(enum scalar type)
{
    return !scalars[type].is_float ? all_ones(type) / 2
                                   : UINT64_C(1) << (type == F16   ? 11
                                                     : type == F32 ? 24
                                                                   : 53);
}

/* The magnitudes add up to no more than the limit. */
static void choose_addends(struct random *random, const struct team *team)
{
    uint64_t left = exact_limit(team->type);
    const uint64_t share = left / team->size + 1, start = random_below(random, team->size);
    for (unsigned i = 0; i < team->size; i++) {
        const uint64_t wanted = random_below(random, share + 1), magnitude = wanted < left ? wanted : left;
        team->a[(start + i) % team->size] = signed_value(team->type, random_next(random) & 1, magnitude, -2);
        left -= magnitude;
    }
}

/* The magnitudes multiply to no more than the limit. */
static void choose_factors(struct random *random, const struct team *team)
{
    uint64_t left = exact_limit(team->type);
    const uint64_t start = random_below(random, team->size);
    for (unsigned i = 0; i < team->size; i++) {
        const uint64_t wanted = random_next(random) % 2 ? 1 : 2 + random_below(random, 6);
        const uint64_t magnitude = wanted <= left ? wanted : 1;
        team->a[(start + i) % team->size] = signed_value(team->type, random_next(random) & 1, magnitude, 0);
        left /= magnitude;
    }
}

/* Sparse enough that `and` and `or` still depend on the last lane; odd, so that no product is zero. */
static uint64_t choose_operand(enum combiner combiner, struct random *random, const struct team *team)
{
    const uint64_t bits = 8 * scalars[team->type].size, place = random_below(random, bits + team->size);
    const uint64_t bit = place < bits ? UINT64_C(1) << place : 0;
    switch (combiner) {
    case COMBINE_OR: return bit;
    case COMBINE_AND: return all_ones(team->type) ^ bit;
    case COMBINE_MUL: return ordinary_value(team->type, random) | 1;
    default: return ordinary_value(team->type, random);
    }
}

static void choose_operands(enum combiner combiner, struct random *random, const struct team *team)
{
    if (scalars[team->type].is_signed && combiner == COMBINE_ADD)
        choose_addends(random, team);
    else if (scalars[team->type].is_signed && combiner == COMBINE_MUL)
        choose_factors(random, team);
    else
        for (unsigned lane = 0; lane < team->size; lane++)
            team->a[lane] = choose_operand(combiner, random, team);
}

static void copy_first_lane(const struct team *team)
{
    for (unsigned i = team->width; i < team->size * team->width; i++)
        team->a[i] = team->a[i - team->width];
}

static void choose_values(const struct collective_rule *rule, struct random *random, const struct team *team)
{
    const bool two_operands = rule->kind == SHUFFLE_UP_TWO || rule->kind == SHUFFLE_DOWN_TWO;
    if (rule->kind <= CLUSTERED_REDUCE && !rule->logical) {
        choose_operands(rule->combiner, random, team);
        return;
    }
    for (unsigned i = 0; i < team->size * team->width; i++) {
        team->a[i] = ordinary_value(team->type, random);
        team->b[i] = two_operands ? ordinary_value(team->type, random) : 0;
    }
    if (rule->kind <= CLUSTERED_REDUCE || rule->kind == BALLOT)
        choose_predicates(random, team);
    if (rule->kind == BALLOT_INVERSE || rule->kind == ALL_EQUAL)
        copy_first_lane(team);
    if (rule->kind == ALL_EQUAL && random_next(random) % 2) {
        const uint64_t sign = all_ones(team->type) / 2 + 1, flipped = random_next(random) % 2 ? 1 : sign;
        team->a[random_below(random, team->size)] ^= flipped;
    }
}

static uint32_t choose_index(enum collective_kind kind, struct random *random, const struct team *team,
                             unsigned lane)
{
    uint32_t other = (uint32_t)random_below(random, team->size);
    switch (kind) {
    case BROADCAST:
        while (!team->active[other])
            other = (other + 1) % team->size;
        return other;
    case SHUFFLE_XOR: return lane ^ other;
    case SHUFFLE_UP: return other % (lane + 1);
    case SHUFFLE_DOWN: return other % (team->size - lane);
    case SHUFFLE_UP_TWO:
    case SHUFFLE_DOWN_TWO:
    case ROTATE:
    case CLUSTERED_ROTATE: return (uint32_t)random_below(random, team->max_size + 1);
    default: return other;
    }
}

void collective_choose(const struct collective_rule *rule, bool divergent, struct random *random,
                       const struct team *team)
{
    choose_values(rule, random, team); /* first, since it borrows `active` */
    if (divergent)
        choose_lanes(random, team->size, team->active);
    else
        memset(team->active, true, team->size * sizeof *team->active);

    const bool must_agree = rule->kind == BROADCAST || rule->kind == ROTATE || rule->kind == CLUSTERED_ROTATE;
    const bool agree = must_agree || random_next(random) % 4 == 0;
    const uint32_t common = choose_index(rule->kind, random, team, team->size / 2);
    for (unsigned lane = 0; lane < team->size; lane++)
        team->index[lane] = agree ? common : choose_index(rule->kind, random, team, lane);
}

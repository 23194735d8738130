#include "reference/collective.h"

static void combine_lanes(const struct collective_rule *rule, const struct team *team, unsigned first,
                          unsigned end, uint64_t *results)
{
    uint64_t total =
        rule->logical ? rule->combiner == COMBINE_AND : combine_identity(rule->combiner, team->type);
    for (unsigned lane = first; lane < end; lane++) {
        const uint64_t before = total;
        if (team->active[lane])
            total = combine(rule->combiner, team->type, total,
                            rule->logical ? team->a[lane] != 0 : team->a[lane]);
        results[lane] = rule->kind == SCAN_EXCLUSIVE ? before : total;
    }
    if (rule->kind == REDUCE || rule->kind == CLUSTERED_REDUCE)
        for (unsigned lane = first; lane < end; lane++)
            results[lane] = total;
}

static unsigned first_active(const struct team *team)
{
    unsigned lane = 0;
    while (lane < team->size && !team->active[lane])
        lane++;
    return lane;
}

/* May lie outside the team. For the shuffles of two operands, `b` follows `a` from max_size on. */
static int64_t source_lane(enum collective_kind kind, const struct team *team, int64_t lane)
{
    const int64_t index = team->index[lane];
    switch (kind) {
    case BROADCAST_FIRST: return first_active(team);
    case SHUFFLE_XOR: return lane ^ index;
    case SHUFFLE_UP: return lane - index;
    case SHUFFLE_UP_TWO: return team->max_size + lane - index;
    case SHUFFLE_DOWN:
    case SHUFFLE_DOWN_TWO: return lane + index;
    case ROTATE: return (lane + index) % team->max_size;
    case CLUSTERED_ROTATE: return lane - lane % team->cluster + (lane + index) % team->cluster;
    default: return index;
    }
}

static bool move_to_lane(enum collective_kind kind, const struct team *team, unsigned lane, uint64_t *result)
{
    int64_t source = source_lane(kind, team, lane);
    const bool second = (kind == SHUFFLE_UP_TWO || kind == SHUFFLE_DOWN_TWO) && source >= team->max_size;
    source -= second ? team->max_size : 0;
    if (source < 0 || source >= team->size || !team->active[source])
        return false;
    memcpy(result, (second ? team->b : team->a) + source * team->width, team->width * sizeof *result);
    return true;
}

static bool all_equal(const struct team *team, uint64_t value)
{
    for (unsigned lane = 0; lane < team->size; lane++) {
        const bool equal = scalars[team->type].is_float ? scalar_to_double(team->type, team->a[lane]) ==
                                                              scalar_to_double(team->type, value)
                                                        : team->a[lane] == value;
        if (team->active[lane] && !equal)
            return false;
    }
    return true;
}

static bool has_bit(const uint64_t *ballot, unsigned bit)
{
    return ballot[bit / 32] >> bit % 32 & 1;
}

static bool sets_bit(enum collective_kind kind, const struct team *team, unsigned lane, unsigned bit)
{
    switch (kind) {
    case MASK_EQUAL: return bit == lane;
    case MASK_FROM: return bit >= lane;
    case MASK_ABOVE: return bit > lane;
    case MASK_UP_TO: return bit <= lane;
    case MASK_BELOW: return bit < lane;
    default: return bit < team->size && team->active[bit] && team->a[bit * 4] != 0;
    }
}

static bool read_ballot(enum collective_kind kind, const struct team *team, unsigned lane, uint64_t *answer)
{
    const uint64_t *ballot = team->a + lane * 4;
    if (kind == BALLOT_INVERSE || kind == BALLOT_EXTRACT) {
        const unsigned bit = kind == BALLOT_INVERSE ? lane : team->index[lane];
        *answer = bit < team->size && has_bit(ballot, bit);
        return bit < team->size;
    }
    const unsigned end = kind == BALLOT_COUNT_INCLUSIVE   ? lane + 1
                         : kind == BALLOT_COUNT_EXCLUSIVE ? lane
                                                          : team->max_size;
    unsigned count = 0, lowest = end, highest = 0;
    for (unsigned bit = 0; bit < end; bit++) {
        if (!has_bit(ballot, bit))
            continue;
        lowest = count++ ? lowest : bit;
        highest = bit;
    }
    *answer = kind == BALLOT_LOWEST ? lowest : kind == BALLOT_HIGHEST ? highest : count;
    return kind < BALLOT_LOWEST || lowest < team->size;
}

static bool ballot_for_lane(enum collective_kind kind, const struct team *team, unsigned lane,
                            uint64_t *result)
{
    memset(result, 0, 4 * sizeof *result);
    if (team->max_size > BALLOT_BITS)
        return false;
    if (kind == BALLOT || kind >= MASK_EQUAL) {
        for (unsigned bit = 0; bit < team->max_size; bit++)
            result[bit / 32] |= (uint64_t)sets_bit(kind, team, lane, bit) << bit % 32;
        return true;
    }
    const bool defined = read_ballot(kind, team, lane, result);
    result[1] = result[2] = result[3] = result[0];
    return defined;
}

void collective_expect(const struct collective_rule *rule, const struct team *team, uint64_t *results,
                       bool *defined)
{
    memcpy(defined, team->active, team->size * sizeof *defined);
    if (rule->kind <= CLUSTERED_REDUCE) {
        const unsigned span = rule->kind == CLUSTERED_REDUCE ? team->cluster : team->size;
        for (unsigned first = 0; first < team->size; first += span)
            combine_lanes(rule, team, first, first + span < team->size ? first + span : team->size, results);
        return;
    }
    for (unsigned lane = 0; lane < team->size; lane++) {
        uint64_t *result = results + lane * team->width;
        if (!team->active[lane])
            continue;
        if (rule->kind == ELECT)
            *result = lane == first_active(team);
        else if (rule->kind == ALL_EQUAL)
            *result = all_equal(team, team->a[lane]) ? combine_identity(COMBINE_MUL, team->type) : 0;
        else if (rule->kind >= BALLOT)
            defined[lane] = ballot_for_lane(rule->kind, team, lane, result);
        else
            defined[lane] = move_to_lane(rule->kind, team, lane, result);
    }
}

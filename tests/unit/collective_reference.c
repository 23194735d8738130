#include "reference/collective_inputs.h"
#include "tests/unit/unit.h"

#include <math.h>

enum { MOST = 256, NONE = 999 };

static uint64_t a[4 * MOST], b[4 * MOST], results[4 * MOST];
static uint32_t indices[MOST];
static bool active[MOST], defined[MOST];

/*
 * Eight lanes with the values of the specification's example. `expected` has NONE where nothing is
 * defined.
 */
static void expect_lanes(struct collective_rule rule, unsigned mask, uint32_t index,
                         const uint64_t expected[8])
{
    static const uint64_t example[8] = { 3, 1, 7, 0, 4, 1, 6, 3 };
    for (unsigned lane = 0; lane < 8; lane++) {
        a[lane] = example[lane];
        b[lane] = 10 + lane;
        indices[lane] = index;
        active[lane] = mask >> lane & 1;
    }
    collective_expect(&rule, &(struct team){ U8, 1, 8, 8, 4, a, b, indices, active }, results, defined);
    for (unsigned lane = 0; lane < 8; lane++)
        assert_int_equal(defined[lane] ? results[lane] : NONE, expected[lane]);
}

#define EXPECT(how, combiner, mask, index, ...)                                                              \
    expect_lanes((struct collective_rule){ how, combiner, false }, mask, index,                              \
                 (const uint64_t[8]){ __VA_ARGS__ })

static void worked_examples(void **state)
{
    (void)state;
    EXPECT(SCAN_INCLUSIVE, COMBINE_ADD, 0xFF, 0, 3, 4, 11, 11, 15, 16, 22, 25);
    EXPECT(SCAN_EXCLUSIVE, COMBINE_ADD, 0xFF, 0, 0, 3, 4, 11, 11, 15, 16, 22);
    EXPECT(SCAN_EXCLUSIVE, COMBINE_MIN, 0xF4, 0, NONE, NONE, 255, NONE, 7, 4, 1, 1);
    EXPECT(REDUCE, COMBINE_MUL, 0x15, 0, 84, NONE, 84, NONE, 84, NONE, NONE, NONE);
    EXPECT(CLUSTERED_REDUCE, COMBINE_MAX, 0xFB, 0, 3, 3, NONE, 3, 6, 6, 6, 6);
    EXPECT(BROADCAST, 0, 0xFF, 2, 7, 7, 7, 7, 7, 7, 7, 7);
    EXPECT(BROADCAST_FIRST, 0, 0x50, 0, NONE, NONE, NONE, NONE, 4, NONE, 4, NONE);
    EXPECT(SHUFFLE_XOR, 0, 0x7F, 1, 1, 3, 0, 7, 1, 4, NONE, NONE);
    EXPECT(SHUFFLE_UP, 0, 0xFF, 2, NONE, NONE, 3, 1, 7, 0, 4, 1);
    EXPECT(SHUFFLE_DOWN, 0, 0xFF, 2, 7, 0, 4, 1, 6, 3, NONE, NONE);
    EXPECT(SHUFFLE_UP_TWO, 0, 0xFF, 2, 6, 3, 10, 11, 12, 13, 14, 15);
    EXPECT(SHUFFLE_DOWN_TWO, 0, 0xFF, 2, 7, 0, 4, 1, 6, 3, 10, 11);
    EXPECT(ROTATE, 0, 0xFF, 3, 0, 4, 1, 6, 3, 3, 1, 7);
    EXPECT(CLUSTERED_ROTATE, 0, 0xFF, 5, 1, 7, 0, 3, 1, 6, 3, 4);
    EXPECT(ELECT, 0, 0x0C, 0, NONE, NONE, 1, 0, NONE, NONE, NONE, NONE);
    EXPECT(ALL_EQUAL, 0, 0x22, 0, NONE, 1, NONE, NONE, NONE, 1, NONE, NONE);
    EXPECT(ALL_EQUAL, 0, 0x03, 0, 0, 0, NONE, NONE, NONE, NONE, NONE, NONE);
    expect_lanes((struct collective_rule){ SCAN_EXCLUSIVE, COMBINE_AND, true }, 0xFF, 0,
                 (const uint64_t[8]){ 1, 1, 1, 1 });
}

/* The oracle holds a ballot of up to 63 lanes in one integer. */
static uint64_t ballot_oracle(enum collective_kind kind, const struct team *team, unsigned lane)
{
    const uint64_t all = (UINT64_C(1) << team->max_size) - 1, own = UINT64_C(1) << lane;
    const uint64_t ballot = (a[4 * lane] | a[4 * lane + 1] << 32) & all;
    uint64_t votes = 0;
    for (unsigned i = team->size; i-- > 0;)
        votes = 2 * votes + (active[i] && a[4 * i]);
    switch (kind) {
    case BALLOT: return votes;
    case BALLOT_INVERSE: return (ballot & own) != 0;
    case BALLOT_EXTRACT: return ballot >> indices[lane] & 1;
    case BALLOT_COUNT: return __builtin_popcountll(ballot);
    case BALLOT_COUNT_INCLUSIVE: return __builtin_popcountll(ballot & (2 * own - 1));
    case BALLOT_COUNT_EXCLUSIVE: return __builtin_popcountll(ballot & (own - 1));
    case BALLOT_LOWEST: return __builtin_ctzll(ballot);
    case BALLOT_HIGHEST: return 63 - __builtin_clzll(ballot);
    case MASK_EQUAL: return own;
    case MASK_FROM: return all & ~(own - 1);
    case MASK_ABOVE: return all & ~(2 * own - 1);
    case MASK_UP_TO: return 2 * own - 1;
    default: return own - 1;
    }
}

static void ballots_agree_with_bit_operations(void **state)
{
    (void)state;
    struct random random = { 1 };
    unsigned judged = 0;
    for (unsigned round = 0; round < 2600; round++) {
        const struct collective_rule rule = { .kind = BALLOT + round % (MASK_BELOW - BALLOT + 1) };
        const unsigned max_size = 1 + (unsigned)random_below(&random, 63),
                       size = 1 + (unsigned)random_below(&random, max_size);
        const struct team team = { U32, 4, size, max_size, 0, a, b, indices, active };
        collective_choose(&rule, true, &random, &team);
        collective_expect(&rule, &team, results, defined);
        for (unsigned lane = 0; lane < size; lane++) {
            const bool mask = rule.kind == BALLOT || rule.kind >= MASK_EQUAL;
            if (defined[lane])
                assert_int_equal(results[4 * lane] | (mask ? results[4 * lane + 1] << 32 : 0),
                                 ballot_oracle(rule.kind, &team, lane));
            judged += defined[lane];
        }
    }
    assert_true(judged > 10000);
}

/* In a random order, no step may round or overflow, or a right device could be failed. */
static void expect_exact_in_any_order(enum combiner combiner, const struct team *team, struct random *random)
{
    uint64_t total = combine_identity(combiner, team->type);
    for (unsigned left = team->size; left > 0; left--) {
        const uint64_t pick = random_below(random, left), value = a[pick];
        const double x = scalar_to_double(team->type, total), y = scalar_to_double(team->type, value);
        const double exact = combiner == COMBINE_ADD ? x + y : x * y;
        a[pick] = a[left - 1];
        total = combine(combiner, team->type, total, value);
        if (team->type == I64) /* beyond a double's precision; an overflow would be off by 2^64 */
            assert_true(fabs(scalar_to_double(I64, total) - exact) <= 0x1p14);
        else
            assert_true(scalar_to_double(team->type, total) == exact);
    }
    assert_int_equal(total, results[0]);
}

static void chosen_operands_have_one_result(void **state)
{
    (void)state;
    struct random random = { 2 };
    for (unsigned round = 0; round < 200 * SCALAR_COUNT; round++) {
        const struct collective_rule rule = { REDUCE, round % 2 ? COMBINE_ADD : COMBINE_MUL, false };
        const unsigned size = 1 + (unsigned)random_below(&random, MOST);
        const struct team team = { round % SCALAR_COUNT, 1, size, size, 0, a, b, indices, active };
        if (!scalars[team.type].is_signed)
            continue;
        collective_choose(&rule, false, &random, &team);
        collective_expect(&rule, &team, results, defined);
        expect_exact_in_any_order(rule.combiner, &team, &random);
    }
}

static void a_broadcast_names_one_active_lane(void **state)
{
    (void)state;
    struct random random = { 3 };
    for (unsigned size = 1; size <= MOST; size++) {
        collective_choose(&(struct collective_rule){ .kind = BROADCAST }, true, &random,
                          &(struct team){ F16, 3, size, size, 0, a, b, indices, active });
        assert_true(indices[0] < size && active[indices[0]]);
        for (unsigned lane = 0; lane < size; lane++)
            assert_int_equal(indices[lane], indices[0]);
    }
}

UNIT_TESTS(cmocka_unit_test(worked_examples), cmocka_unit_test(ballots_agree_with_bit_operations),
           cmocka_unit_test(chosen_operands_have_one_result),
           cmocka_unit_test(a_broadcast_names_one_active_lane))

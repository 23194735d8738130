#include "reference/combine.h"
#include "reference/ordinary.h"
#include "reference/serial_order.h"
#include "suites/atomic/litmus.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>

static bool order_exists(const struct history *history, struct serial_flaws *flaws)
{
    void *scratch = malloc(serial_scratch_size(history->count));
    const bool exists = serial_order_exists(history, scratch, flaws);
    free(scratch);
    return exists;
}

/* The oracle: tries every order. */
static bool search(const struct history *history, uint64_t value, unsigned used)
{
    if (used + 1 == 1u << history->count)
        return value == history->final;
    for (size_t i = 0; i < history->count; i++)
        if (!(used >> i & 1) && history->transitions[i].found == value &&
            search(history, history->transitions[i].left, used | 1u << i))
            return true;
    return false;
}

static void serial_order_agrees_with_a_search(void **state)
{
    (void)state;
    struct random random = { 1 };
    unsigned orderly = 0, only_stranded = 0;
    for (int round = 0; round < 50000; round++) {
        struct transition transitions[6];
        const uint64_t values = 1 + random_below(&random, round % 8 ? 4 : 100);
        struct history history = { .transitions = transitions, .count = random_below(&random, 7) };
        history.initial = random_below(&random, values);
        history.final = random_below(&random, values);
        for (size_t i = 0; i < 2 * history.count; i++)
            *(i % 2 ? &transitions[i / 2].left : &transitions[i / 2].found) = random_below(&random, values);
        struct serial_flaws flaws;
        const bool exists = order_exists(&history, &flaws);
        assert_int_equal(exists, search(&history, history.initial, 0));
        orderly += exists;
        only_stranded += !exists && !flaws.overdrawn;
    }
    assert_true(orderly > 1000 && only_stranded > 100);
}

static void one_repeated_ticket_among_many_is_named(void **state)
{
    (void)state;
    enum { COUNT = 100003 };
    struct transition *transitions = malloc(COUNT * sizeof *transitions);
    for (uint64_t i = 0; i < COUNT; i++)
        transitions[i * 7919 % COUNT] = (struct transition){ i, i + 1 };
    const struct history history = { 0, COUNT, transitions, COUNT };
    struct serial_flaws flaws;
    assert_true(order_exists(&history, &flaws));

    transitions[501 * 7919 % COUNT] = (struct transition){ 500, 501 };
    assert_false(order_exists(&history, &flaws));
    assert_true(flaws.overdrawn);
    assert_true((flaws.value == 500 && flaws.taken == 2 && flaws.put == 1) ||
                (flaws.value == 502 && flaws.taken == 1 && flaws.put == 0));
    free(transitions);
}

#define CHECK_INTEGERS(scalar, type, bits)                                                                   \
    do {                                                                                                     \
        const type a = (type)ordinary_value(scalar, &random), b = (type)ordinary_value(scalar, &random);     \
        const uint64_t x = (bits)a, y = (bits)b;                                                             \
        const bits expected[] = { (bits)(x + y),                                                             \
                                  (bits)(x - y),                                                             \
                                  (bits)(x * y),                                                             \
                                  (bits)(a < b ? a : b),                                                     \
                                  (bits)(a > b ? a : b),                                                     \
                                  (bits)(a & b),                                                             \
                                  (bits)(a | b),                                                             \
                                  (bits)(a ^ b),                                                             \
                                  (bits)a,                                                                   \
                                  (bits)b };                                                                 \
        for (enum combiner combiner = 0; combiner <= COMBINE_REPLACE; combiner++)                            \
            assert_int_equal(combine(combiner, scalar, x, y), expected[combiner]);                           \
    } while (0)

static void combiners_agree_with_c(void **state)
{
    (void)state;
    struct random random = { 2 };
    for (int round = 0; round < 5000; round++) {
        CHECK_INTEGERS(I8, int8_t, uint8_t);
        CHECK_INTEGERS(U16, uint16_t, uint16_t);
        CHECK_INTEGERS(I32, int32_t, uint32_t);
        CHECK_INTEGERS(U32, uint32_t, uint32_t);
        CHECK_INTEGERS(I64, int64_t, uint64_t);
        CHECK_INTEGERS(U64, uint64_t, uint64_t);

        const uint64_t x = ordinary_value(F32, &random),
                       y = round % 8 ? ordinary_value(F32, &random) : 0x7FC00000;
        const float a = (float)scalar_to_double(F32, x), b = (float)scalar_to_double(F32, y);
        const float expected[] = { a + b, a - b, a * b, fminf(a, b), fmaxf(a, b) };
        assert_true(isnormal(a));
        for (enum combiner combiner = isnan(b) ? COMBINE_MIN : 0; combiner <= COMBINE_MAX; combiner++)
            assert_true(scalar_to_double(F32, combine(combiner, F32, x, y)) == expected[combiner]);
    }
}

static void identities_change_nothing(void **state)
{
    (void)state;
    struct random random = { 3 };
    for (enum scalar type = 0; type < SCALAR_COUNT; type++) {
        const enum combiner last = scalars[type].is_float ? COMBINE_MAX : COMBINE_XOR;
        for (int round = 0; round < 1000; round++) {
            const uint64_t value = ordinary_value(type, &random);
            for (enum combiner combiner = 0; combiner <= last; combiner++)
                assert_int_equal(combine(combiner, type, value, combine_identity(combiner, type)), value);
        }
    }
}

/* For each shape, the outcome that it is known for, and how many the interleavings give. */
static void interleavings_leave_out_the_known_outcome(void **state)
{
    (void)state;
    static const struct {
        struct outcome weak;
        unsigned sequential;
    } known[LITMUS_SHAPE_COUNT] = {
        { { { 2, 1 }, { 2, 0 } }, 6 }, { { { 2, 1 }, { 2, 0 } }, 4 },        { { { 2, 1 }, { 2, 0 } }, 4 },
        { { { 1, 0 }, { 1, 1 } }, 3 }, { { { 1, 1 }, { 1, 1 } }, 3 },        { { { 0, 0 }, { 1, 1 } }, 3 },
        { { { 0 }, { 1, 1 } }, 3 },    { { { 1, 0, 1, 0 }, { 1, 1 } }, 15 },
    };
    for (size_t i = 0; i < LITMUS_SHAPE_COUNT; i++) {
        const struct litmus *litmus = &litmus_shapes[i].litmus;
        bool reached[LITMUS_OUTCOMES];
        litmus_interleave(litmus, reached);
        unsigned count = 0;
        for (unsigned number = 0; number < LITMUS_OUTCOMES; number++) {
            const struct outcome outcome = numbered_outcome(number);
            assert_int_equal(outcome_number(&outcome), number);
            assert_true(!reached[number] || outcome_is_plausible(litmus, &outcome));
            count += reached[number];
        }
        assert_int_equal(count, known[i].sequential);
        assert_true(outcome_is_plausible(litmus, &known[i].weak));
        assert_false(reached[outcome_number(&known[i].weak)]);
        assert_false(outcome_is_plausible(litmus, &(struct outcome){ 0 }));
    }
}

UNIT_TESTS(cmocka_unit_test(serial_order_agrees_with_a_search),
           cmocka_unit_test(one_repeated_ticket_among_many_is_named),
           cmocka_unit_test(combiners_agree_with_c), cmocka_unit_test(identities_change_nothing),
           cmocka_unit_test(interleavings_leave_out_the_known_outcome))

#include "suites/vector/rearrange.h"
#include "tests/unit/unit.h"

/* `expected` has a digit for each component, and ? for an undefined one. */
static void expect_picks(const char *selector, unsigned width, const char *expected)
{
    int components[SWIZZLE_MOST];
    char text[SWIZZLE_MOST + 1] = "";
    const unsigned count = swizzle_components(selector, width, components);
    for (unsigned i = 0; i < count; i++)
        text[i] = "?0123456789abcdef"[components[i] + 1];
    assert_string_equal(text, expected);
}

static void the_examples_of_the_specification(void **state)
{
    (void)state;
    expect_picks(".wzyx", 4, "3210");
    expect_picks(".xxyy", 4, "0011");
    expect_picks(".abgr", 4, "3210");
    expect_picks(".sA", 16, "a");
    expect_picks(".Sf07", 16, "f07");
    expect_picks(".even", 4, "02");
    expect_picks(".even.hi", 8, "46");
    expect_picks(".odd.lo", 8, "13");
    expect_picks(".hi.lo", 16, "89ab");
    expect_picks(".lo", 3, "01");
    expect_picks(".hi", 3, "2?");
    expect_picks(".odd", 3, "1?");
}

static void invalid_selectors_pick_nothing(void **state)
{
    (void)state;
    expect_picks(".z", 2, "");
    expect_picks(".w", 3, "");
    expect_picks(".x12w", 4, "");
    expect_picks(".xxxxxxx", 4, "");
    expect_picks(".lo.lo", 2, "");
    expect_picks(".s8", 8, "");
    expect_picks(".", 4, "");
}

static void a_mask_is_cut_to_its_low_bits(void **state)
{
    (void)state;
    assert_int_equal(masked_source(0xFE, 4, 1), 2);
    assert_int_equal(masked_source(0xFE, 4, 2), FROM_B + 2);
    assert_int_equal(masked_source(0xFA, 4, 2), 2);
    assert_int_equal(masked_source(UINT64_MAX, 16, 2), FROM_B + 15);
}

UNIT_TESTS(cmocka_unit_test(the_examples_of_the_specification),
           cmocka_unit_test(invalid_selectors_pick_nothing), cmocka_unit_test(a_mask_is_cut_to_its_low_bits))

#include "harness/runner/plan.h"

#include "tests/unit/unit.h"

#include <stdio.h>
#include <stdlib.h>

static void patterns_select_whole_parts(void **state)
{
    (void)state;
    assert_true(pattern_selects("math/sin", "math/sin/f32", false));
    assert_true(pattern_selects("math/sin/", "math/sin/f32", false));
    assert_true(pattern_selects("math/*/f32", "math/sin/f32/edge", false));
    assert_true(pattern_selects("math/sin/f32", "math/sin/f32", true));
    assert_false(pattern_selects("math/sin", "math/sinh/f32", false));
    assert_false(pattern_selects("*/f32", "math/sin/f32", false));
    assert_false(pattern_selects("math/sin/f32", "math/sin/f32/edge", true));
    assert_false(pattern_selects("", "math/sin/f32", false));
}

static size_t smoke_count(char *pattern, bool every_test)
{
    static const struct test_definition cases[] = { { .name = "m/cos/f32" },
                                                    { .name = "m/cos/f32/edge", .never_smoke = true },
                                                    { .name = "m/sin/f32", .smoke = true } };
    const struct selection selection = { .patterns = &pattern, .pattern_count = 1, .every_test = every_test };
    struct plan plan;
    plan_make(&plan, &selection, cases, COUNT_OF(cases));
    free(plan.tests);
    return plan.count;
}

static void smoke_takes_few_tests_and_no_edges(void **state)
{
    (void)state;
    assert_int_equal(smoke_count("m", false), 1);
    assert_int_equal(smoke_count("m/cos", false), 1);
    assert_int_equal(smoke_count("m/cos/f32/edge", false), 0);
    assert_int_equal(smoke_count("m", true), 3);
}

static void shards_partition_evenly_and_keep_groups_whole(void **state)
{
    (void)state;
    enum { TESTS = 300, GROUP_SIZE = 3, MAX_COST = 10 };
    static char names[TESTS][16];
    struct test_definition cases[TESTS];
    struct random random = { 1 };
    for (unsigned shards = 1; shards < 20; shards++) {
        for (int i = 0; i < TESTS; i++) {
            snprintf(names[i], sizeof names[i], "s/%03d", i);
            cases[i] = (struct test_definition){ .name = names[i],
                                                 .group = names[i - i % GROUP_SIZE],
                                                 .cost = (float)(MAX_COST * random_unit(&random)) };
        }
        unsigned owner[TESTS] = { 0 };
        double least = 1e9, most = 0;
        for (unsigned index = 1; index <= shards; index++) {
            struct plan plan;
            plan_make(
                &plan,
                &(struct selection){ .level = LEVEL_STANDARD, .shard_index = index, .shard_count = shards },
                cases, TESTS);
            double cost = 0;
            for (size_t i = 0; i < plan.count; i++) {
                assert_int_equal(owner[plan.tests[i] - cases], 0);
                owner[plan.tests[i] - cases] = index;
                cost += plan.tests[i]->cost;
            }
            least = MIN(least, cost);
            most = MAX(most, cost);
            free(plan.tests);
        }
        assert_true(most - least <= GROUP_SIZE * MAX_COST);
        for (int i = 0; i < TESTS; i++)
            assert_true(owner[i] && owner[i] == owner[i - i % GROUP_SIZE]);
    }
}

UNIT_TESTS(cmocka_unit_test(patterns_select_whole_parts),
           cmocka_unit_test(smoke_takes_few_tests_and_no_edges),
           cmocka_unit_test(shards_partition_evenly_and_keep_groups_whole))

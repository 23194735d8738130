/*
 * Under the sanitizers this shows that the functions have no undefined behaviour for a device to
 * differ on.
 */
#include "reference/ordinary.h"
#include "suites/workgroup/shared_source.h"
#include "tests/unit/unit.h"

#include "kernels/workgroup/language.cl"

static const struct {
    const char *name;
    uint (*compute)(uint a, uint b);
} programs[] = { EACH_PROGRAM(AS_ROW) };

/* One that lost an argument on the way would test little. */
static void every_result_depends_on_both_arguments(void **state)
{
    (void)state;
    struct random random = { 1 };
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const unsigned rounds = programs[i].compute == long_loop ? 8 : 4000;
        unsigned by_first = 0, by_second = 0;
        for (unsigned round = 0; round < rounds; round++) {
            uint values[3];
            ordinary_fill(U32, &random, values, 3);
            const uint result = programs[i].compute(values[0], values[1]);
            by_first += programs[i].compute(values[2], values[1]) != result;
            by_second += programs[i].compute(values[0], values[2]) != result;
        }
        if (4 * by_first < rounds || 4 * by_second < rounds)
            fail_msg("%s changes in only %u and %u of %u rounds", programs[i].name, by_first, by_second,
                     rounds);
    }
}

UNIT_TESTS(cmocka_unit_test(every_result_depends_on_both_arguments))

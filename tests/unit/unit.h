/* cmocka, after the headers that it needs. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define CMOCKA_DISABLE_DEPRECATION_WARNINGS /* cmocka 1.1 lacks what replaces assert_in_range in 2.0 */
#include <cmocka.h>

/* The main() of a test program: UNIT_TESTS(cmocka_unit_test(a), cmocka_unit_test(b)) */
#define UNIT_TESTS(...)                                                                                      \
    int main(void)                                                                                           \
    {                                                                                                        \
        const struct CMUnitTest tests[] = { __VA_ARGS__ };                                                   \
        return cmocka_run_group_tests(tests, NULL, NULL);                                                    \
    }

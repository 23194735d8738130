/* Makes tests of scenarios. Each scenario, or each row of its table, is a case. */
#pragma once

#include "harness/calls/calls.h"
#include "harness/test/catalog.h"
#include "suites/api/themes/scene.h"

struct scenario {
    const char *name; /* of the case, or what goes before a row's */
    scenario_function *run;
    const char *function;
    const void *rows; /* each begins with its name */
    size_t row_count, row_size;
    /* The scenario only prepares s->subject, once. These are the cases, up to one without `run`. */
    const struct scenario *checks;
};

/* clang-format off */
#define ONE(case_name, scenario) { .name = case_name, .run = scenario, .function = #scenario }
#define EACH_CHECKED(prefix, scenario, table, list) \
    { prefix, scenario, #scenario, table, COUNT_OF(table), sizeof *(table), list }
#define EACH(prefix, scenario, table) EACH_CHECKED(prefix, scenario, table, NULL)
/* clang-format on */

struct theme_test {
    struct test_definition definition;
    struct scenario scenarios[10];
    bool fresh; /* its one scenario runs in new processes */
};

void theme_add(const char *theme, const char *file, const struct theme_test *test);

/* The tests api/THEME/NAME of one file. */
#define THEME(theme, ...)                                                                                    \
    TESTS(api_##theme)                                                                                       \
    {                                                                                                        \
        static const struct theme_test tests[] = { __VA_ARGS__ };                                            \
        for (size_t i = 0; i < COUNT_OF(tests); i++)                                                         \
            theme_add(#theme, __FILE__, &tests[i]);                                                          \
    }

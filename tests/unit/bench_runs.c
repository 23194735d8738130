/* How --repeat joins the runs of a benchmark. */
#include "harness/base/json.h"
#include "harness/test/state.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

static cJSON *metrics_of(const char *unit, double value)
{
    char *text = format_text("{ \"unit\": \"%s\", \"value\": %g, \"low\": %g, \"high\": %g, "
                             "\"samples\": 10, \"noisy\": false, \"width\": %g }",
                             unit, value, value - 1, value + 1, value);
    cJSON *metrics = cJSON_Parse(text);
    free(text);
    return metrics;
}

static void the_faster_run_gives_the_value_and_both_the_interval(void **state)
{
    (void)state;
    static const struct {
        const char *unit;
        int earlier, later, faster;
    } rows[] = {
        { "B/s", 100, 200, 200 }, { "B/s", 200, 100, 200 }, { "s", 100, 200, 100 }, { "s", 200, 100, 100 }
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cJSON *metrics = bench_join_runs(metrics_of(rows[i].unit, rows[i].later),
                                         metrics_of(rows[i].unit, rows[i].earlier));
        assert_int_equal(json_number(metrics, "value"), rows[i].faster);
        assert_int_equal(json_number(metrics, "width"), rows[i].faster);
        assert_int_equal(json_number(metrics, "low"), 99);
        assert_int_equal(json_number(metrics, "high"), 201);
        assert_int_equal(json_number(metrics, "samples"), 20);
        assert_true(json_flag(metrics, "noisy"));
        cJSON_Delete(metrics);
    }
}

static void a_failed_run_takes_no_figure_from_an_earlier_one(void **state)
{
    (void)state;
    cJSON *failed = bench_join_runs(cJSON_CreateObject(), metrics_of("B/s", 100));
    assert_null(failed->child);
    cJSON_Delete(failed);
}

UNIT_TESTS(cmocka_unit_test(the_faster_run_gives_the_value_and_both_the_interval),
           cmocka_unit_test(a_failed_run_takes_no_figure_from_an_earlier_one))

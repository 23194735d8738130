/* Whose fault a failure is, for orders of events that real workers cannot be made to keep. */
#include "harness/runner/ledger.h"

#include "tests/unit/unit.h"

struct step {
    enum attempt_end end;
    enum status status;
    bool has_company;
};

static const struct step wrong_in_company = { ATTEMPT_ANSWERED, STATUS_FAIL, true },
                         crash_in_company = { ATTEMPT_FATAL, STATUS_CRASH, true },
                         crash_alone = { ATTEMPT_FATAL, STATUS_CRASH, false },
                         no_device_in_company = { ATTEMPT_UNUSABLE, STATUS_ERROR, true },
                         pass_alone = { ATTEMPT_ANSWERED, STATUS_PASS, false };

static void ignore_record(void *context, cJSON *record, const struct test_definition *test,
                          const struct progress *progress)
{
    (void)context, (void)record, (void)test, (void)progress;
}

static void take(struct ledger *ledger, struct task *task, struct step step)
{
    task_begin(ledger, task, step.has_company);
    task_conclude(ledger, task, &(struct attempt){ .record = record_new(task->test->name, step.status, "") },
                  step.end);
}

/* Of a test that fails, once cannot open the device, and then passes alone. */
static enum verdict verdict_after(struct step failure, bool neighbour_crashes)
{
    size_t count;
    const struct test_definition *cases = catalog_tests(&count), *tests[] = { &cases[0], &cases[1] };
    const struct run run = { .plan = &(struct plan){ tests, COUNT_OF(tests) },
                             .inventory = &(struct inventory){ .count = 1 },
                             .rerun = true,
                             .gate = &(struct gate){ 0 },
                             .journal = &(struct journal){ 0 },
                             .results = results_new("run", "standard", "source", 1),
                             .on_record = ignore_record };
    struct ledger ledger;
    ledger_open(&ledger, &run);
    struct task *task = &ledger.tasks[0], *neighbour = &ledger.tasks[1];
    take(&ledger, task, failure);
    take(&ledger, task, no_device_in_company);
    if (neighbour_crashes) {
        take(&ledger, neighbour, crash_in_company);
        take(&ledger, neighbour, crash_alone);
    }
    take(&ledger, task, pass_alone);
    task_settle(&ledger, task);

    enum verdict verdict =
        record_verdict(cJSON_GetArrayItem(json_member(run.results, "results"), neighbour_crashes));
    ledger_close(&ledger);
    cJSON_Delete(run.results);
    return verdict;
}

static void neighbour_excuses_a_death_beside_it_and_nothing_else(void **state)
{
    (void)state;
    assert_int_equal(verdict_after(crash_in_company, true), VERDICT_OK);
    assert_int_equal(verdict_after(crash_in_company, false), VERDICT_FLAKY);
    assert_int_equal(verdict_after(crash_alone, true), VERDICT_FLAKY);
    assert_int_equal(verdict_after(wrong_in_company, true), VERDICT_FLAKY);
}

UNIT_TESTS(cmocka_unit_test(neighbour_excuses_a_death_beside_it_and_nothing_else))

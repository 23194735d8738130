#include "harness/runner/ledger.h"

#include <stdlib.h>

enum { OPENINGS_BEFORE_GIVING_UP = 3, OUTAGES_BEFORE_BLAME = 2 };

struct device_health {
    unsigned failed_openings; /* in a row */
    char *last_problem;
};

double task_cost(const struct ledger *ledger, const struct task *task)
{
    return expected_cost(task->test, ledger->run->level);
}

static void add_record(struct ledger *ledger, const struct task *task, cJSON *record)
{
    const struct run *run = ledger->run;
    json_set_number(record, "device", (double)task->device);
    if (task->note)
        json_set_text(record, "note", "%s", task->note);
    gate_judge(run->gate, record);
    ledger->progress.unexpected += record_is_unexpected(record);
    run->on_record(run->context, record, task->test, &ledger->progress);
    cJSON_AddItemToArray(json_member(run->results, "results"), record);
}

static void finish(struct ledger *ledger, struct task *task, cJSON *record)
{
    task->done = true;
    ledger->progress.done++;
    ledger->cost_done += task_cost(ledger, task);
    add_record(ledger, task, record);
    /* What was never tried stays out of the journal, so that a resumed run tries it. */
    if (!json_flag(record, "excluded") && !json_flag(record, "device_lost"))
        journal_result(ledger->run->journal, record);
}

/* The second attempt decides whether the first was the driver's steady fault, a flake, or a neighbour's. */
void task_settle(struct ledger *ledger, struct task *task)
{
    cJSON *first = task->first_record, *second = task->second_record;
    task->first_record = task->second_record = NULL;
    bool differs = record_status(second) != record_status(first);
    if (differs && task->first_died_in_company &&
        (task->first_killed || ledger->culprits > task->culprits_before)) {
        append_text(&task->note, "This is its result alone. Beside other workers: %s. ",
                    json_text(first, "message"));
        cJSON_Delete(first);
        finish(ledger, task, second);
        return;
    }
    if (record_status(second) == STATUS_PASS)
        json_set(first, "flaky", cJSON_CreateTrue());
    cJSON_Delete(second);
    finish(ledger, task, first);
}

static bool deserves_rerun(const struct ledger *ledger, cJSON *record)
{
    gate_judge(ledger->run->gate, record);
    return ledger->run->rerun && status_blames_driver(record_status(record)) &&
           record_is_unexpected(record) && !json_flag(record, "flaky");
}

void task_begin(struct ledger *ledger, struct task *task, bool has_company)
{
    if (!task->first_record)
        task->culprits_before = ledger->culprits;
    task->has_company = has_company;
    journal_start(ledger->run->journal, task->device, task->test->name);
    ledger->progress.test = task->test->name;
}

static void note_failed_opening(struct device_health *health, struct task *task, cJSON *record)
{
    /* Among others it may only have run out of memory, or met a reset: those tries do not count. */
    health->failed_openings += !task->has_company;
    task->alone = true;
    free(health->last_problem);
    health->last_problem = format_text("%s", json_text(record, "message"));
    cJSON_Delete(record);
}

void task_conclude(struct ledger *ledger, struct task *task, const struct attempt *attempt,
                   enum attempt_end end)
{
    cJSON *record = attempt->record;
    json_raise(json_member(ledger->run->results, "run"), "worker_peak_mib", attempt->peak_mib);
    if (end == ATTEMPT_UNUSABLE) {
        note_failed_opening(&ledger->health[task->device], task, record);
        return;
    }
    ledger->health[task->device].failed_openings = 0;
    if (end == ATTEMPT_GROUP_BROKE) {
        append_text(&task->note, "While the program of its whole group was built, %s. %s",
                    json_text(record, "message"), json_text(record, "log"));
        cJSON_Delete(record);
    } else if (task->first_record) {
        ledger->culprits += end == ATTEMPT_FATAL;
        task->second_record = record;
        if (!task->alone || end == ATTEMPT_FATAL)
            task_settle(ledger, task);
    } else if (deserves_rerun(ledger, record)) {
        task->first_record = record;
        task->first_killed = attempt->killed;
        task->first_died_in_company = end == ATTEMPT_FATAL && task->has_company;
        task->alone = end == ATTEMPT_FATAL;
    } else {
        ledger->culprits += end == ATTEMPT_FATAL;
        finish(ledger, task, record);
    }
}

/* The record of a task that is not to be tried, or NULL. */
static cJSON *record_without_attempt(struct ledger *ledger, struct task *task)
{
    const char *name = task->test->name;
    const struct device_health *health = &ledger->health[task->device];
    cJSON *record = NULL;
    if (filter_matches(&ledger->run->gate->skips, name)) {
        record = record_new(name, STATUS_SKIP, "listed in the skips file");
        cJSON_AddTrueToObject(record, "excluded");
    } else if (journal_outages(ledger->run->journal, task->device, name) >= OUTAGES_BEFORE_BLAME) {
        record = record_new(name, STATUS_CRASH, "the host went down twice while this test ran");
    } else if (health->failed_openings >= OPENINGS_BEFORE_GIVING_UP && task->first_record) {
        record = task->first_record;
        task->first_record = NULL;
    } else if (health->failed_openings >= OPENINGS_BEFORE_GIVING_UP) {
        record = record_new(name, STATUS_ERROR, NULL);
        json_set_text(record, "message", "the device was given up after failing %d health checks: %s",
                      OPENINGS_BEFORE_GIVING_UP, health->last_problem);
        cJSON_AddTrueToObject(record, "device_lost");
    }
    return record;
}

bool task_finish_untried(struct ledger *ledger, struct task *task)
{
    cJSON *record = record_without_attempt(ledger, task);
    if (record)
        finish(ledger, task, record);
    return record != NULL;
}

/* Marks the tasks that a resumed run already has records for. */
static void take_over_records(struct ledger *ledger)
{
    const struct plan *plan = ledger->run->plan;
    size_t case_count;
    const struct test_definition *cases = catalog_tests(&case_count);
    struct task **by_case = allocate(case_count, sizeof *by_case);
    for (size_t i = 0; i < plan->count; i++)
        by_case[plan->tests[i] - cases] = &ledger->tasks[i];

    cJSON *records = json_member(ledger->run->results, "results");
    for (cJSON *record = records->child, *next; record; record = next) {
        next = record->next;
        const struct test_definition *test =
            plan->count ? catalog_find(json_text(record, "test"), plan->tests[0]->benchmark) : NULL;
        struct task *task = test ? by_case[test - cases] : NULL;
        if (task)
            task += (size_t)json_number(record, "device") * plan->count;
        if (!task || task->done || filter_matches(&ledger->run->gate->skips, test->name)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(records, record));
            continue;
        }
        task->done = true;
        gate_judge(ledger->run->gate, record);
        ledger->progress.done++;
        ledger->progress.unexpected += record_is_unexpected(record);
    }
    free(by_case);
}

void ledger_open(struct ledger *ledger, const struct run *run)
{
    size_t per_device = run->plan->count, count = run->inventory->count * per_device;
    *ledger = (struct ledger){ .run = run,
                               .tasks = allocate(count, sizeof *ledger->tasks),
                               .health = allocate(run->inventory->count, sizeof *ledger->health),
                               .progress.total = count };
    ledger->end = ledger->tasks + count;
    for (size_t i = 0; i < count; i++)
        ledger->tasks[i] =
            (struct task){ .device = i / per_device, .test = run->plan->tests[i % per_device] };
    take_over_records(ledger);
    for (struct task *task = ledger->tasks; task < ledger->end; task++) {
        task->alone = journal_outages(run->journal, task->device, task->test->name) > 0;
        ledger->cost_total += task->done ? 0 : task_cost(ledger, task);
    }
}

void ledger_close(struct ledger *ledger)
{
    /* A failure whose rerun was cut off is reported, but not journalled: a resumed run tries it again. */
    for (struct task *task = ledger->tasks; task < ledger->end; task++) {
        if (task->first_record)
            add_record(ledger, task, task->first_record);
        cJSON_Delete(task->second_record);
        free(task->note);
    }
    for (size_t i = 0; i < ledger->run->inventory->count; i++)
        free(ledger->health[i].last_problem);
    free(ledger->health);
    free(ledger->tasks);
}

#include "harness/runner/tasks.h"

#include <stdlib.h>
#include <string.h>

enum { OPENINGS_BEFORE_GIVING_UP = 3, OUTAGES_BEFORE_BLAME = 2, MOST_HANGS_IN_A_ROW = 3 };

struct device_health {
    unsigned failed_openings; /* in a row */
    char *last_problem;
    struct record *startup; /* the failed openings, until one that works shows the device to be alive */
};

unsigned task_processes(const struct task *task)
{
    return task->measured ? (unsigned)task->measured->runs : 0;
}

/* A benchmark's first process compiles, searches and judges, which takes about as long as the others. */
static double cost_left(const struct task_table *table, const struct task *task, unsigned processes)
{
    const unsigned all = table->run->processes;
    const double share = !processes ? 1 : processes >= all ? 0 : 0.5 * (all - processes) / (all - 1);
    return share * expected_cost(task->test, table->run->selection->level);
}

double task_cost(const struct task_table *table, const struct task *task)
{
    return cost_left(table, task, task_processes(task)) - cost_left(table, task, task_processes(task) + 1);
}

/* ---- Records ---- */

static void add_record(struct task_table *table, const struct task *task, struct record *record)
{
    const struct run *run = table->run;
    record->device = task->device;
    gate_judge(run->gate, record);
    table->progress.unexpected += record_is_unexpected(record);
    run->on_record(run->context, record, task->test, &table->progress);
    records_add(&run->results->records, record);
}

/* Takes `record` over, which may be NULL. */
static void set_measured(struct task *task, struct record *record)
{
    record_free(task->measured);
    cJSON_Delete(task->metrics);
    task->measured = record;
    task->metrics = record ? cJSON_Parse(record->metrics) : NULL;
}

static bool waits_for_process(const struct record *record)
{
    cJSON *metrics = record->metrics ? cJSON_Parse(record->metrics) : NULL;
    const bool waits = json_member(metrics, NEXT_PROCESS) != NULL;
    cJSON_Delete(metrics);
    return waits;
}

static void finish(struct task_table *table, struct task *task, struct record *record)
{
    task->done = true;
    table->progress.done++;
    table->cost_done += cost_left(table, task, task_processes(task));
    set_measured(task, NULL);
    record->note = copy_text(task->note);
    if (!record->case_count) {
        free(record->passed);
        record->passed = NULL;
    }
    add_record(table, task, record);
    /* What was never tried stays out of the journal, so that a resumed run tries it. */
    if (!record->excluded && !record->device_lost)
        journal_result(table->run->journal, record);
}

/* Each worker of a driver shows the same fault again. */
static bool is_reported(const struct records *records, size_t device, const struct record *record)
{
    FOR_EACH_RECORD(earlier, records)
        if (earlier->device == device && strcmp(earlier->test, record->test) == 0 &&
            record_has_failures_of(earlier, record))
            return true;
    return false;
}

void tasks_add_driver_record(struct task_table *table, const struct task *task, struct record *record)
{
    static const char *const rules[][2] = {
        { DRIVER_RECORD "startup", "A driver opens its device every time." },
        { DRIVER_RECORD "queries", "A device answers every query that its version and features define." },
        { DRIVER_RECORD "shared_program",
          "The compiler builds a large valid program, as it does its parts." },
        { DRIVER_RECORD "teardown", "A driver releases its context, and lets the process exit." },
    };
    if (!record || is_reported(&table->run->results->records, task->device, record)) {
        record_free(record);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (starts_with(record->test, rules[i][0]))
            set_text(&record->why, "%s", rules[i][1]);
    add_record(table, task, record);
    journal_result(table->run->journal, record);
}

static struct record *take(struct record **record)
{
    struct record *taken = *record;
    *record = NULL;
    return taken;
}

static void blame_shared_program(struct task_table *table, const struct task *task, struct record *record)
{
    if (!record)
        return;
    set_text(&record->test, DRIVER_RECORD "shared_program/%s", task->test->group);
    record->shared_program = true;
    tasks_add_driver_record(table, task, record);
}

/* ---- Opening the device ---- */

static bool lacked_room(const struct attempt *attempt)
{
    static const char *const errors[] = { "CL_OUT_OF_RESOURCES", "CL_OUT_OF_HOST_MEMORY",
                                          "CL_MEM_OBJECT_ALLOCATION_FAILURE", "CL_DEVICE_NOT_AVAILABLE" };
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (strstr(or_empty(attempt->record->outcome.cause), errors[i]))
            return true;
    return attempt->out_of_memory;
}

static void note_failed_opening(struct device_health *health, struct task *task, struct attempt *attempt)
{
    health->failed_openings += !task->beside_others;
    task->exclusive = true;
    set_text(&health->last_problem, "%s", or_empty(attempt->record->outcome.message));
    if (task->beside_others && lacked_room(attempt)) /* the specification allows that answer */
        return;
    struct record *record = take(&attempt->record);
    set_text(&record->test, DRIVER_RECORD "startup");
    record->flaky = true;
    FOR_EACH_CASE(c, record)
        c->flaky = true;
    if (health->startup)
        record_join_equal(health->startup, record);
    else
        health->startup = record;
}

/* ---- Tries ---- */

/* An update pins a count only if a second try gives the same. */
static bool is_to_be_pinned(const struct gate *gate, const char *test)
{
    size_t count;
    const struct baseline_entry *entries = baseline_find(&gate->baseline, test, &count);
    return gate->update_baseline && count && !entries[count - 1].pinned;
}

static bool deserves_second_try(const struct task_table *table, struct record *record)
{
    gate_judge(table->run->gate, record);
    const struct case_result *failure = record_first_failure(record);
    return table->run->rerun && failure && !record->flaky &&
           (!failure->known || is_to_be_pinned(table->run->gate, record->test));
}

static void add_earlier_processes(const struct task *task, struct record *record)
{
    record->runs = task_processes(task) + 1;
    if (!task->measured)
        return;
    record->seconds += task->measured->seconds;
    record->checked += task->measured->checked;
    record_mark_flaky(record);
}

static void end_try(struct task_table *table, struct task *task)
{
    struct record *record = take(&task->so_far);
    cJSON_Delete(task->earlier_cases);
    task->earlier_cases = NULL;
    task->hangs_in_a_row = 0;
    record->races = task->test->races;
    if (!record->only_cases)
        record->only_cases = copy_text(task->only_cases);
    if (record->outcome.status != STATUS_PASS) {
        record->measurement = false;
        if (task->test->benchmark) { /* a figure counts only if its work was right */
            free(record->metrics);
            free(record->summary);
            record->metrics = record->summary = NULL;
        }
    }
    if (table->run->processes > 1 || task->measured)
        add_earlier_processes(task, record);
    if (task->first_try) {
        record_join_retry(task->first_try, record);
        finish(table, task, take(&task->first_try));
    } else if (task->test->benchmark && waits_for_process(record)) {
        record->device = task->device;
        table->cost_done += task_cost(table, task);
        journal_result(table->run->journal, record);
        set_measured(task, record);
    } else if (deserves_second_try(table, record)) {
        task->first_try = record;
        task->exclusive |= record->outcome.status == STATUS_TIMEOUT; /* it may be only a busy host */
    } else {
        finish(table, task, record);
    }
}

/* Returns false if too many cases in a row have hung to go on. */
static bool keep_attempt(struct task *task, struct attempt *attempt)
{
    struct record *record = take(&attempt->record);
    const bool hung = record->outcome.status == STATUS_TIMEOUT;
    task->hangs_in_a_row = hung ? (record->cases_passed ? 1 : task->hangs_in_a_row + 1) : 0;
    if (task->so_far)
        record_join_rest(task->so_far, record);
    else
        task->so_far = record;
    if (!task->earlier_cases)
        task->earlier_cases = cJSON_CreateObject();
    const cJSON *item;
    cJSON_ArrayForEach(item, attempt->cases)
        json_set(task->earlier_cases, item->string, cJSON_Duplicate(item, false));
    if (task->hangs_in_a_row < MOST_HANGS_IN_A_ROW)
        return true;
    record_add_case(task->so_far, "untried",
                    outcome_new(STATUS_TIMEOUT, KIND_HANG,
                                "three cases in a row hung, so the rest were not tried", "a hang"));
    return false;
}

bool tasks_should_stop(const struct task_table *table)
{
    const struct run *run = table->run;
    return interrupted() || run->journal->broken ||
           (run->max_fails && table->progress.unexpected - table->unexpected_before >= run->max_fails);
}

bool task_starts_shared_batch(const struct task_table *table, const struct task *task)
{
    const struct task *next = task + 1;
    const struct gate *gate = table->run->gate;
    /* A listed failure may show only in the shared program, and an update must see what later runs will. */
    size_t entries;
    baseline_find(&gate->baseline, task->test->name, &entries);
    return task->test->group &&
           (table->run->shared_programs || entries || gate->update_baseline ||
            (next < table->end && next->device == task->device && same_group(task->test, next->test)));
}

struct attempt task_attempt(const struct task_table *table, const struct task *task, unsigned threads,
                            bool shared_program)
{
    return (struct attempt){ .test = task->test->name,
                             .only_cases = task->only_cases,
                             .skips = &table->run->gate->skips,
                             .earlier_cases = task->earlier_cases,
                             .request = task->metrics,
                             .threads = threads,
                             .shared_program = shared_program };
}

bool tasks_gave_up_device(const struct task_table *table, size_t device)
{
    return table->health[device].failed_openings >= OPENINGS_BEFORE_GIVING_UP;
}

void task_begin(struct task_table *table, struct task *task, bool beside_others)
{
    task->beside_others = beside_others;
    journal_start(table->run->journal, task->device, task->test->name);
    table->progress.test = task->test->name;
}

void task_conclude(struct task_table *table, struct task *task, struct attempt *attempt, enum attempt_end end)
{
    struct device_health *health = &table->health[task->device];
    json_raise(table->run->results->run, "worker_peak_mib", attempt->peak_mib);
    if (end == ATTEMPT_UNUSABLE) {
        note_failed_opening(health, task, attempt);
        return;
    }
    health->failed_openings = 0;
    tasks_add_driver_record(table, task, take(&health->startup));
    tasks_add_driver_record(table, task, take(&attempt->failed_queries));
    blame_shared_program(table, task, take(&attempt->shared_refusal));

    if (attempt->out_of_memory && task->beside_others) {
        set_text(&task->note, "This is its result alone. Beside other workers, the host ran out of memory.");
        task->exclusive = true;
    } else if (end == ATTEMPT_GROUP_BROKE) {
        blame_shared_program(table, task, take(&attempt->record));
    } else if (!keep_attempt(task, attempt) || end != ATTEMPT_CUT_SHORT) {
        end_try(table, task);
    }
}

/* ---- Tasks that are not tried ---- */

static bool is_excluded(const struct task_table *table, const char *test)
{
    const struct filter *skips = &table->run->gate->skips;
    return filter_matches(skips, test) || filter_names_main(skips, test);
}

static struct record *record_of_lost_device(const struct device_health *health, struct task *task)
{
    if (task->first_try)
        return take(&task->first_try);
    char *message = format_text("the device was given up after failing %d health checks: %s",
                                OPENINGS_BEFORE_GIVING_UP, health->last_problem);
    struct record *record = take(&task->so_far);
    if (record) {
        record_add_case(record, MAIN_CASE, outcome_new(STATUS_ERROR, KIND_NONE, message, NULL));
    } else {
        record = record_new(task->test->name, STATUS_ERROR, message);
        record->device_lost = true;
    }
    free(message);
    return record;
}

bool task_finish_untried(struct task_table *table, struct task *task)
{
    const char *name = task->test->name;
    const struct device_health *health = &table->health[task->device];
    struct record *record;
    if (is_excluded(table, name)) {
        record = record_new(name, STATUS_SKIP, "listed in the skips file");
        record->excluded = true;
    } else if (journal_outages(table->run->journal, task->device, name) >= OUTAGES_BEFORE_BLAME) {
        record = record_new(name, STATUS_PASS, NULL);
        record_add_case(record, MAIN_CASE,
                        outcome_new(STATUS_CRASH, KIND_CRASH, "the host went down twice while this test ran",
                                    "the host went down"));
    } else if (health->failed_openings >= OPENINGS_BEFORE_GIVING_UP) {
        record = record_of_lost_device(health, task);
    } else {
        return false;
    }
    finish(table, task, record);
    return true;
}

/* ---- The table ---- */

/* The skips file may have changed since. */
static bool has_excluded_case(const struct record *record)
{
    FOR_EACH_CASE(c, record)
        if (c->excluded)
            return true;
    return false;
}

/* Marks the tasks that a resumed run already has records for. */
static void take_over_records(struct task_table *table)
{
    const struct plan *plan = table->run->plan;
    size_t catalog_size, kept = 0;
    const struct test_definition *catalog = catalog_tests(&catalog_size);
    struct task **by_test = allocate(catalog_size, sizeof *by_test);
    for (size_t i = 0; i < plan->count; i++)
        by_test[plan->tests[i] - catalog] = &table->tasks[i];

    struct records *records = &table->run->results->records;
    FOR_EACH_RECORD(record, records) {
        const struct test_definition *test = catalog_find(record->test, table->run->selection->benchmark);
        struct task *task =
            test && by_test[test - catalog] ? by_test[test - catalog] + record->device * plan->count : NULL;
        if (task && !task->done && !is_excluded(table, record->test) && !has_excluded_case(record)) {
            task->done = !task->test->benchmark || !waits_for_process(record);
            set_measured(task, task->done ? NULL : record);
            if (!task->done)
                continue;
            table->progress.done++;
        } else if (!is_driver_record(record->test)) {
            record_free(record);
            continue;
        }
        gate_judge(table->run->gate, record);
        table->progress.unexpected += record_is_unexpected(record);
        records->items[kept++] = record;
    }
    records->count = kept;
    free(by_test);
}

static bool is_on_cpu(const struct task_table *table, const struct task *task)
{
    return results_device_is_cpu(table->run->inventory->targets[task->device].identity);
}

/* The worst that the baseline lists for it, on a device whose reset would take other workers' tests along. */
static enum status listed_danger(const struct task_table *table, const struct task *task)
{
    size_t count;
    const struct baseline_entry *entries =
        baseline_find(&table->run->gate->baseline, task->test->name, &count);
    enum status worst = STATUS_PASS;
    for (size_t i = 0; i < count && !is_on_cpu(table, task); i++)
        worst = MAX(worst, entries[i].status);
    return worst;
}

void tasks_open(struct task_table *table, const struct run *run)
{
    size_t per_device = run->plan->count, count = run->inventory->count * per_device;
    *table = (struct task_table){ .run = run,
                                  .tasks = allocate(count, sizeof *table->tasks),
                                  .health = allocate(run->inventory->count, sizeof *table->health),
                                  .progress.total = count };
    table->end = table->tasks + count;
    for (size_t i = 0; i < count; i++)
        table->tasks[i] = (struct task){ .device = i / per_device, .test = run->plan->tests[i % per_device] };
    take_over_records(table);
    table->unexpected_before = table->progress.unexpected;
    for (struct task *task = table->tasks; task < table->end; task++) {
        task->only_cases = selected_cases(run->selection, task->test->name);
        const enum status danger = listed_danger(table, task);
        task->exclusive =
            journal_outages(run->journal, task->device, task->test->name) > 0 || danger == STATUS_TIMEOUT;
        task->goes_first = task->exclusive || (danger == STATUS_CRASH && !task->test->host_bound);
        task->waits_in_line = task->test->host_bound && !is_on_cpu(table, task);
        table->cost_total += task->done ? 0 : cost_left(table, task, task_processes(task));
    }
}

void tasks_close(struct task_table *table)
{
    /* A failure whose test was cut off is reported, but not journalled: a resumed run tries it again. */
    for (struct task *task = table->tasks; task < table->end; task++) {
        if (task->first_try || task->so_far)
            add_record(table, task, take(task->first_try ? &task->first_try : &task->so_far));
        else if (task->measured) /* its figure so far */
            add_record(table, task, take(&task->measured));
        set_measured(task, NULL);
        record_free(task->so_far);
        cJSON_Delete(task->earlier_cases);
        free(task->only_cases);
        free(task->note);
    }
    for (size_t i = 0; i < table->run->inventory->count; i++) {
        free(table->health[i].last_problem);
        record_free(table->health[i].startup);
    }
    free(table->health);
    free(table->tasks);
}

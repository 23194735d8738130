#include "harness/runner/supervisor.h"

#include "harness/results/host.h"
#include "harness/runner/attempt.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPENINGS_BEFORE_GIVING_UP = 3, OUTAGES_BEFORE_BLAME = 2 };

struct task {
    size_t device;
    const struct test_case *test;
    bool done;
    bool alone;           /* its next attempt has the machine to itself */
    cJSON *first_record;  /* a failure that waits for its rerun */
    cJSON *second_record; /* that rerun's, while other reruns may yet show whose fault the failure was */
    bool first_killed, first_had_company;
    unsigned culprits_before; /* as many as were known when its first attempt began */
    char *note;
};

/* A place for one worker, with the batch of tasks that it works through. */
struct seat {
    struct task *task, *batch_end;
    struct attempt attempt;
    bool running, had_company, with_group;
    size_t worker_device;
    bool worker_used;
};

struct device_health {
    unsigned failed_openings; /* in a row */
    char *last_problem;
};

struct supervisor {
    const struct run *run;
    struct task *tasks, *unclaimed, *end;
    struct seat *seats;
    struct process **workers; /* one for each seat, or NULL */
    size_t seat_count;
    struct device_health *health;
    unsigned cores;
    unsigned culprits; /* tests that ended their worker, and do so steadily */
    struct progress progress;
    double cost_done, cost_total;
};

static double cost_of(const struct supervisor *s, const struct task *task)
{
    return expected_cost(task->test, s->run->level);
}

static void finish(struct supervisor *s, struct task *task, cJSON *record)
{
    const struct run *run = s->run;
    task->done = true;
    json_set_number(record, "device", (double)task->device);
    if (task->note)
        json_set_text(record, "note", "%s", task->note);
    gate_judge(run->gate, record);
    s->progress.done++;
    s->progress.unexpected += record_is_unexpected(record);
    s->cost_done += cost_of(s, task);
    run->on_record(run->context, record, task->test, &s->progress);
    /* What was never tried stays out of the journal, so that a resumed run tries it. */
    if (!json_flag(record, "excluded") && !json_flag(record, "device_lost"))
        journal_result(run->journal, record);
    cJSON_AddItemToArray(json_member(run->results, "results"), record);
}

/* The second attempt decides whether the first was the driver's steady fault, a flake, or a neighbour's. */
static void settle(struct supervisor *s, struct task *task)
{
    cJSON *first = task->first_record, *second = task->second_record;
    task->first_record = task->second_record = NULL;
    bool differs = record_status(second) != record_status(first);
    if (differs && task->alone && task->first_had_company &&
        (task->first_killed || s->culprits > task->culprits_before)) {
        append_text(&task->note, "This is its result alone. Beside other workers: %s. ",
                    json_text(first, "message"));
        cJSON_Delete(first);
        finish(s, task, second);
        return;
    }
    if (record_status(second) == STATUS_PASS)
        json_set(first, "flaky", cJSON_CreateTrue());
    cJSON_Delete(second);
    finish(s, task, first);
}

static bool deserves_rerun(const struct supervisor *s, cJSON *record)
{
    gate_judge(s->run->gate, record);
    return s->run->rerun && status_blames_driver(record_status(record)) && record_is_unexpected(record) &&
           !json_flag(record, "flaky");
}

static void drop_worker(struct supervisor *s, size_t index, void (*end_process)(struct process *))
{
    end_process(s->workers[index]);
    s->workers[index] = NULL;
}

static void conclude_attempt(struct supervisor *s, size_t index, enum attempt_end end)
{
    struct seat *seat = &s->seats[index];
    struct task *task = seat->task;
    struct device_health *health = &s->health[task->device];
    cJSON *record = seat->attempt.record;
    seat->running = false;
    json_raise(json_member(s->run->results, "run"), "worker_peak_mib", seat->attempt.peak_mib);
    if (end != ATTEMPT_ANSWERED)
        drop_worker(s, index, process_kill);
    if (end == ATTEMPT_UNUSABLE) {
        /* Among others it may only have run out of memory, or met a reset: those tries do not count. */
        health->failed_openings += !seat->had_company;
        task->alone = true;
        free(health->last_problem);
        health->last_problem = format_text("%s", json_text(record, "message"));
        cJSON_Delete(record);
        return;
    }
    health->failed_openings = 0;
    if (end == ATTEMPT_GROUP_BROKE) {
        seat->with_group = false;
        append_text(&task->note, "While the program of its whole group was built, %s. %s",
                    json_text(record, "message"), json_text(record, "log"));
        cJSON_Delete(record);
    } else if (task->first_record) {
        s->culprits += end == ATTEMPT_FATAL;
        task->second_record = record;
        if (!task->alone || end == ATTEMPT_FATAL)
            settle(s, task);
    } else if (deserves_rerun(s, record)) {
        task->first_record = record;
        task->first_killed = seat->attempt.killed;
        task->first_had_company = seat->had_company;
        task->alone = end == ATTEMPT_FATAL;
        drop_worker(s, index, process_dismiss);
    } else {
        s->culprits += end == ATTEMPT_FATAL;
        finish(s, task, record);
    }
}

/* The record of a task that is not to be tried, or NULL. */
static cJSON *record_without_attempt(struct supervisor *s, struct task *task)
{
    const char *name = task->test->name;
    const struct device_health *health = &s->health[task->device];
    cJSON *record = NULL;
    if (filter_matches(&s->run->gate->skips, name)) {
        record = record_new(name, STATUS_SKIP, "listed in the skips file");
        cJSON_AddTrueToObject(record, "excluded");
    } else if (journal_outages(s->run->journal, task->device, name) >= OUTAGES_BEFORE_BLAME) {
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

static struct task *end_of_batch(const struct supervisor *s, struct task *first)
{
    struct task *end = first + 1;
    while (end < s->end && end->device == first->device && same_group(first->test, end->test))
        end++;
    return end;
}

/* Moves an idle seat on to a task that needs an attempt, if any is left. */
static void advance(struct supervisor *s, struct seat *seat)
{
    while (seat->task || s->unclaimed < s->end) {
        if (!seat->task) {
            seat->task = s->unclaimed;
            seat->batch_end = s->unclaimed = end_of_batch(s, s->unclaimed);
            seat->with_group = seat->batch_end - seat->task > 1;
        }
        if (!seat->task->done) {
            cJSON *record = record_without_attempt(s, seat->task);
            if (!record)
                return;
            finish(s, seat->task, record);
        }
        if (++seat->task == seat->batch_end)
            seat->task = NULL;
    }
}

static void provide_worker(struct supervisor *s, size_t index)
{
    struct seat *seat = &s->seats[index];
    struct inventory *inventory = s->run->inventory;
    size_t device = seat->task->device, driver = inventory->targets[device].driver;
    struct process **worker = &s->workers[index];
    if (*worker && (seat->worker_device != device || (*worker)->ended))
        drop_worker(s, index, process_dismiss);
    if (*worker)
        return;
    *worker = inventory->probes[driver];
    inventory->probes[driver] = NULL;
    if (!*worker)
        *worker = process_start(&inventory->drivers.items[driver], s->run->worker_arguments);
    seat->worker_device = device;
    seat->worker_used = false;
}

static void begin_attempt(struct supervisor *s, size_t index, size_t sharers)
{
    struct seat *seat = &s->seats[index];
    struct task *task = seat->task;
    if (!task->first_record)
        task->culprits_before = s->culprits;
    journal_start(s->run->journal, task->device, task->test->name);
    provide_worker(s, index);
    seat->attempt = (struct attempt){ .test = task->test->name,
                                      .threads = (unsigned)DIVIDE_UP(s->cores, sharers),
                                      .with_group = seat->with_group,
                                      .device_open = seat->worker_used };
    attempt_start(&seat->attempt, s->workers[index], &s->run->inventory->targets[task->device]);
    seat->running = seat->worker_used = true;
    seat->had_company = sharers > 1;
    s->progress.test = task->test->name;
}

static bool awaits_lone_attempt(const struct task *task)
{
    return task && !task->done && task->alone && !task->second_record;
}

static void settle_after_lone_attempts(struct supervisor *s)
{
    for (size_t i = 0; i < s->seat_count; i++)
        if (awaits_lone_attempt(s->seats[i].task))
            return;
    for (size_t i = 0; i < s->seat_count; i++)
        if (s->seats[i].task && s->seats[i].task->second_record)
            settle(s, s->seats[i].task);
}

/* Starts what can start. Returns whether any work is left. */
static bool dispatch(struct supervisor *s)
{
    settle_after_lone_attempts(s);
    size_t occupied = 0, running = 0, loner = s->seat_count;
    for (size_t i = 0; i < s->seat_count; i++) {
        struct seat *seat = &s->seats[i];
        if (!seat->running)
            advance(s, seat);
        if (!seat->task)
            drop_worker(s, i, process_dismiss);
        else if (awaits_lone_attempt(seat->task))
            loner = i;
        occupied += seat->task != NULL;
        running += seat->running;
    }
    if (loner < s->seat_count && !running) {
        for (size_t i = 0; i < s->seat_count; i++) /* idle contexts hold memory, and may be dead too */
            drop_worker(s, i, process_kill);
        begin_attempt(s, loner, 1);
    }
    for (size_t i = 0; loner == s->seat_count && i < s->seat_count; i++)
        if (s->seats[i].task && !s->seats[i].running && !s->seats[i].task->second_record)
            begin_attempt(s, i, occupied);
    return occupied > 0;
}

static void follow(struct supervisor *s)
{
    processes_wait(s->workers, s->seat_count);
    double cost = 0;
    for (size_t i = 0; i < s->seat_count && !interrupted(); i++) {
        struct seat *seat = &s->seats[i];
        if (!seat->running)
            continue;
        enum attempt_end end = attempt_follow(&seat->attempt, s->workers[i], s->run->timeout);
        if (end == ATTEMPT_RUNNING)
            cost += seat->attempt.fraction * cost_of(s, seat->task);
        else
            conclude_attempt(s, i, end);
    }
    s->progress.fraction = (s->cost_done + cost) / s->cost_total;
    s->run->on_tick(s->run->context, &s->progress);
}

/* Marks the tasks that a resumed run already has records for. */
static void take_over_records(struct supervisor *s)
{
    const struct plan *plan = s->run->plan;
    size_t case_count;
    const struct test_case *cases = catalog_cases(&case_count);
    struct task **by_case = allocate(case_count, sizeof *by_case);
    for (size_t i = 0; i < plan->count; i++)
        by_case[plan->tests[i] - cases] = &s->tasks[i];

    cJSON *records = json_member(s->run->results, "results");
    for (cJSON *record = records->child, *next; record; record = next) {
        next = record->next;
        const struct test_case *test =
            plan->count ? catalog_find(json_text(record, "test"), plan->tests[0]->benchmark) : NULL;
        struct task *task = test ? by_case[test - cases] : NULL;
        if (task)
            task += (size_t)json_number(record, "device") * plan->count;
        if (!task || task->done || filter_matches(&s->run->gate->skips, test->name)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(records, record));
            continue;
        }
        task->done = true;
        gate_judge(s->run->gate, record);
        s->progress.done++;
        s->progress.unexpected += record_is_unexpected(record);
    }
    free(by_case);
}

static void make_tasks(struct supervisor *s)
{
    const struct run *run = s->run;
    size_t count = s->progress.total = run->inventory->count * run->plan->count;
    s->tasks = s->unclaimed = allocate(count, sizeof *s->tasks);
    s->end = s->tasks + count;
    for (size_t i = 0; i < count; i++)
        s->tasks[i] =
            (struct task){ .device = i / run->plan->count, .test = run->plan->tests[i % run->plan->count] };
    take_over_records(s);
    for (struct task *task = s->tasks; task < s->end; task++) {
        task->alone = journal_outages(run->journal, task->device, task->test->name) > 0;
        s->cost_total += task->done ? 0 : cost_of(s, task);
    }
}

/*
 * Compiling takes most of a run and uses one core, so each core gets a worker, as far as memory goes and
 * there is work to repay its start. Exhaustive sweeps use threads instead, and a second worker fills the
 * time in which the first compiles.
 */
static size_t default_jobs(const struct supervisor *s)
{
    enum { WORKER_MIB = 1536, SECONDS_TO_REPAY_A_WORKER = 3, CORES_FOR_A_SWEEP = 8 };
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    size_t jobs = s->run->level == LEVEL_EXHAUSTIVE ? s->cores / CORES_FOR_A_SWEEP : s->cores;
    jobs = MIN(jobs, (size_t)((memory >> 20) / WORKER_MIB));
    jobs = MIN(jobs, 1 + (size_t)(s->cost_total / SECONDS_TO_REPAY_A_WORKER));
    return MAX(jobs, 1U);
}

static void clean_up(struct supervisor *s)
{
    for (size_t i = 0; i < s->seat_count; i++) {
        drop_worker(s, i, process_kill);
        free(s->seats[i].attempt.doing);
    }
    /* A failure whose rerun was cut off is reported, but not journalled: a resumed run tries it again. */
    for (struct task *task = s->tasks; task < s->end; task++) {
        free(task->note);
        cJSON_Delete(task->second_record);
        if (task->first_record) {
            json_set_number(task->first_record, "device", (double)task->device);
            cJSON_AddItemToArray(json_member(s->run->results, "results"), task->first_record);
        }
    }
    for (size_t i = 0; i < s->run->inventory->count; i++)
        free(s->health[i].last_problem);
    free(s->health);
    free(s->workers);
    free(s->seats);
    free(s->tasks);
}

bool supervise(const struct run *run)
{
    struct supervisor s = { .run = run, .cores = host_cores() };
    make_tasks(&s);
    s.seat_count = run->jobs ? run->jobs : default_jobs(&s);
    s.seats = allocate(s.seat_count, sizeof *s.seats);
    s.workers = allocate(s.seat_count, sizeof *s.workers);
    s.health = allocate(run->inventory->count, sizeof *s.health);

    /* The first device's probe becomes a worker, which saves loading that driver twice. */
    struct inventory *inventory = run->inventory;
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        if (i != inventory->targets[0].driver) {
            process_kill(inventory->probes[i]);
            inventory->probes[i] = NULL;
        }
    }
    while (!interrupted() && !run->journal->broken && dispatch(&s))
        follow(&s);
    clean_up(&s);
    return s.progress.done == s.progress.total;
}

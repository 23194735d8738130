#include "harness/runner/supervisor.h"

#include "harness/results/host.h"
#include "harness/runner/ledger.h"

#include <stdlib.h>

/* A place for one worker, with the batch of tasks that it works through. */
struct seat {
    struct task *task, *batch_end;
    struct attempt attempt;
    bool running, with_group;
    size_t worker_device;
    bool worker_used;
};

struct supervisor {
    const struct run *run;
    struct ledger ledger;
    struct task *unclaimed; /* the first that no seat has taken */
    struct seat *seats;
    struct process **workers; /* one for each seat, or NULL */
    size_t seat_count;
    unsigned cores;
};

static void drop_worker(struct supervisor *s, size_t index, void (*end_process)(struct process *))
{
    end_process(s->workers[index]);
    s->workers[index] = NULL;
}

static void conclude_attempt(struct supervisor *s, size_t index, enum attempt_end end)
{
    struct seat *seat = &s->seats[index];
    seat->running = false;
    if (end == ATTEMPT_GROUP_BROKE)
        seat->with_group = false;
    if (end != ATTEMPT_ANSWERED)
        drop_worker(s, index, process_kill);
    task_conclude(&s->ledger, seat->task, &seat->attempt, end);
    if (seat->task->first_record && !seat->task->second_record) /* a rerun gets a fresh worker */
        drop_worker(s, index, process_dismiss);
}

static struct task *end_of_batch(const struct supervisor *s, struct task *first)
{
    struct task *end = first + 1;
    while (end < s->ledger.end && end->device == first->device && same_group(first->test, end->test))
        end++;
    return end;
}

/* Moves an idle seat on to a task that needs an attempt, if any is left. */
static void advance(struct supervisor *s, struct seat *seat)
{
    while (seat->task || s->unclaimed < s->ledger.end) {
        if (!seat->task) {
            seat->task = s->unclaimed;
            seat->batch_end = s->unclaimed = end_of_batch(s, s->unclaimed);
            seat->with_group = seat->batch_end - seat->task > 1;
        }
        if (!seat->task->done && !task_finish_untried(&s->ledger, seat->task))
            return;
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
    task_begin(&s->ledger, task, sharers > 1);
    provide_worker(s, index);
    seat->attempt = (struct attempt){ .test = task->test->name,
                                      .threads = (unsigned)DIVIDE_UP(s->cores, sharers),
                                      .with_group = seat->with_group,
                                      .device_open = seat->worker_used };
    attempt_start(&seat->attempt, s->workers[index], &s->run->inventory->targets[task->device]);
    seat->running = seat->worker_used = true;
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
            task_settle(&s->ledger, s->seats[i].task);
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
            cost += seat->attempt.fraction * task_cost(&s->ledger, seat->task);
        else
            conclude_attempt(s, i, end);
    }
    struct progress *progress = &s->ledger.progress;
    progress->fraction = (s->ledger.cost_done + cost) / s->ledger.cost_total;
    s->run->on_tick(s->run->context, progress);
}

/*
 * Compiling takes most of a run and uses one core, so each core gets a worker, as far as memory goes and
 * there is work to repay its start. Exhaustive sweeps use threads instead, and a second worker fills the
 * time in which the first compiles.
 */
static size_t default_jobs(const struct supervisor *s)
{
    enum { WORKER_MIB = 1536, SECONDS_TO_REPAY_A_WORKER = 3, CORES_FOR_A_SWEEP = 8 };
    size_t jobs = s->run->level == LEVEL_EXHAUSTIVE ? s->cores / CORES_FOR_A_SWEEP : s->cores;
    jobs = MIN(jobs, (size_t)(host_memory_bytes() / 0x1p20 / WORKER_MIB));
    jobs = MIN(jobs, 1 + (size_t)(s->ledger.cost_total / SECONDS_TO_REPAY_A_WORKER));
    return MAX(jobs, 1U);
}

/* The first device's probe becomes a worker, which saves loading that driver twice. */
static void end_other_probes(struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        if (i != inventory->targets[0].driver) {
            process_kill(inventory->probes[i]);
            inventory->probes[i] = NULL;
        }
    }
}

static void clean_up(struct supervisor *s)
{
    for (size_t i = 0; i < s->seat_count; i++) {
        drop_worker(s, i, process_kill);
        free(s->seats[i].attempt.doing);
    }
    free(s->workers);
    free(s->seats);
    ledger_close(&s->ledger);
}

bool supervise(const struct run *run)
{
    struct supervisor s = { .run = run, .cores = host_cores() };
    ledger_open(&s.ledger, run);
    s.unclaimed = s.ledger.tasks;
    s.seat_count = run->jobs ? run->jobs : default_jobs(&s);
    s.seats = allocate(s.seat_count, sizeof *s.seats);
    s.workers = allocate(s.seat_count, sizeof *s.workers);
    end_other_probes(run->inventory);

    while (!interrupted() && !run->journal->broken && dispatch(&s))
        follow(&s);
    bool complete = s.ledger.progress.done == s.ledger.progress.total;
    clean_up(&s);
    return complete;
}

#include "harness/runner/supervisor.h"

#include "harness/results/host.h"
#include "harness/runner/tasks.h"
#include "harness/runner/teardown.h"

#include <math.h>
#include <stdlib.h>

enum { SLOTS_IN_LINE = 2 };

/* A place for one worker, with the batch of tasks that it works through. */
struct worker_slot {
    struct task *task, *batch_end;
    struct attempt attempt;
    bool running, shared_program;
    struct process *worker;       /* or NULL */
    const struct task *last_task; /* of that worker; NULL while it has had none */
};

struct supervisor {
    const struct run *run;
    struct task_table table;
    struct task *unclaimed[2]; /* the first that no slot has taken, by `waits_in_line` */
    unsigned round;            /* 0 has the tasks that go first; each later one gives a benchmark a process */
    struct worker_slot *slots;
    size_t slot_count;
    struct teardown *teardowns;
    size_t teardown_count;
    bool *torn_down; /* for each device: whether a worker of it has been dismissed */
    unsigned cores;
};

static void kill_worker(struct worker_slot *slot)
{
    process_kill(slot->worker);
    slot->worker = NULL;
}

static void dismiss_worker(struct supervisor *s, struct worker_slot *slot)
{
    if (!slot->worker)
        return;
    process_dismiss(slot->worker);
    s->torn_down[slot->last_task->device] = true;
    s->teardowns = reallocate(s->teardowns, s->teardown_count + 1, sizeof *s->teardowns);
    s->teardowns[s->teardown_count++] =
        (struct teardown){ .worker = slot->worker, .last_task = slot->last_task };
    slot->worker = NULL;
}

static void conclude_attempt(struct supervisor *s, struct worker_slot *slot, enum attempt_end end)
{
    const bool for_want_of_memory = slot->attempt.out_of_memory && slot->task->beside_others;
    slot->running = false;
    if ((end == ATTEMPT_GROUP_BROKE && !for_want_of_memory) || slot->attempt.shared_refusal)
        slot->shared_program = false;
    if (end != ATTEMPT_ANSWERED)
        kill_worker(slot);
    task_conclude(&s->table, slot->task, &slot->attempt, end);
    attempt_free(&slot->attempt);
    if (slot->task->first_try) /* the second gets a fresh worker */
        dismiss_worker(s, slot);
}

static struct task *end_of_batch(const struct supervisor *s, struct task *first)
{
    struct task *end = first + 1;
    while (end < s->table.end && end->device == first->device && same_group(first->test, end->test))
        end++;
    return end;
}

/* Returns whether any was left. */
static bool claim_batch(struct supervisor *s, struct worker_slot *slot, bool waits_in_line)
{
    struct task **next = &s->unclaimed[waits_in_line];
    while (*next < s->table.end && (*next)->waits_in_line != waits_in_line)
        *next = end_of_batch(s, *next);
    if (*next == s->table.end)
        return false;
    slot->task = *next;
    slot->batch_end = *next = end_of_batch(s, *next);
    slot->shared_program = task_starts_shared_batch(&s->table, slot->task);
    return true;
}

/* Moves an idle slot on to a task that needs an attempt, if any is left. */
static void advance(struct supervisor *s, struct worker_slot *slot)
{
    /* A few slots keep that line full from the start, while the others compile. */
    const bool in_line = slot - s->slots < SLOTS_IN_LINE;
    while (slot->task || claim_batch(s, slot, in_line) || claim_batch(s, slot, !in_line)) {
        if (!slot->task->done && task_processes(slot->task) < MAX(s->round, slot->task->goes_first) &&
            !task_finish_untried(&s->table, slot->task))
            return;
        if (++slot->task == slot->batch_end)
            slot->task = NULL;
    }
}

static void provide_worker(struct supervisor *s, struct worker_slot *slot)
{
    struct inventory *inventory = s->run->inventory;
    const size_t driver = inventory->targets[slot->task->device].driver;
    if (slot->worker && (slot->last_task->device != slot->task->device || slot->worker->ended))
        dismiss_worker(s, slot);
    if (slot->worker)
        return;
    slot->worker = inventory->probes[driver];
    inventory->probes[driver] = NULL;
    if (!slot->worker)
        slot->worker = process_start(&inventory->drivers.items[driver], s->run->worker_arguments);
    slot->last_task = NULL;
}

static void begin_attempt(struct supervisor *s, struct worker_slot *slot, size_t sharers)
{
    struct task *task = slot->task;
    task_begin(&s->table, task, sharers > 1 || s->teardown_count);
    provide_worker(s, slot);
    slot->attempt =
        task_attempt(&s->table, task, (unsigned)DIVIDE_UP(s->cores, MAX(sharers, 1U)), slot->shared_program);
    slot->attempt.device_open = slot->last_task != NULL;
    attempt_start(&slot->attempt, slot->worker, &s->run->inventory->targets[task->device]);
    slot->running = true;
    slot->last_task = task;
}

/* Idle contexts hold memory and would not outlive a reset, so the other workers go first. */
static void begin_exclusive_attempt(struct supervisor *s, struct worker_slot *slot)
{
    for (size_t i = 0; i < s->slot_count; i++)
        if (&s->slots[i] != slot)
            dismiss_worker(s, &s->slots[i]);
    if (!s->teardown_count)
        begin_attempt(s, slot, 1);
}

/* Where every worker died, or a resumed run had no test left, one opens the device only to release it. */
static void judge_remaining_teardowns(struct supervisor *s)
{
    const size_t per_device = s->run->plan->count;
    for (size_t device = 0; per_device && device < s->run->inventory->count; device++) {
        if (s->torn_down[device] || tasks_gave_up_device(&s->table, device))
            continue;
        struct worker_slot slot = { .task = &s->table.tasks[device * per_device], .attempt.test = "" };
        provide_worker(s, &slot);
        attempt_start(&slot.attempt, slot.worker, &s->run->inventory->targets[device]);
        attempt_free(&slot.attempt);
        slot.last_task = slot.task;
        dismiss_worker(s, &slot);
    }
}

/*
 * A GPU's driver opens one context at a time, so that many workers at once would all be late. They join a few
 * at a time instead, and a short run ends before it has paid for the rest.
 */
static size_t room_for_new_workers(const struct supervisor *s)
{
    size_t open = 0, opening = 0;
    for (const struct worker_slot *slot = s->slots; slot < s->slots + s->slot_count; slot++) {
        open += slot->running && slot->attempt.device_open;
        opening += slot->running && !slot->attempt.device_open;
    }
    const size_t most = 2 + open / 4;
    return most - MIN(opening, most);
}

/* Starts what can start. Returns whether any work is left. */
static bool dispatch(struct supervisor *s)
{
    struct worker_slot *const end = s->slots + s->slot_count, *exclusive = NULL;
    size_t occupied = 0, running = 0, room = room_for_new_workers(s);
    for (struct worker_slot *slot = s->slots; slot < end; slot++) {
        const bool joins = !slot->task && !slot->worker;
        if (joins && !room)
            continue;
        room -= joins;
        if (!slot->running)
            advance(s, slot);
        if (!slot->task)
            dismiss_worker(s, slot);
        else if (slot->task->exclusive)
            exclusive = slot;
        occupied += slot->task != NULL;
        running += slot->running;
    }
    if (exclusive && !running)
        begin_exclusive_attempt(s, exclusive);
    /* With one slot, as for benchmarks or a device that takes one process, nothing overlaps. */
    const bool may_begin = !exclusive && (s->slot_count > 1 || !s->teardown_count);
    for (struct worker_slot *slot = s->slots; may_begin && slot < end; slot++)
        if (slot->task && !slot->running)
            begin_attempt(s, slot, occupied);
    if (!occupied && s->table.progress.done < s->table.progress.total) {
        s->round++;
        s->unclaimed[0] = s->unclaimed[1] = s->table.tasks;
        return dispatch(s);
    }
    if (!occupied)
        judge_remaining_teardowns(s);
    return occupied > 0 || s->teardown_count > 0;
}

static void wait_for_workers(const struct supervisor *s)
{
    struct process **workers = allocate(s->slot_count + s->teardown_count, sizeof *workers);
    for (size_t i = 0; i < s->slot_count; i++)
        workers[i] = s->slots[i].worker;
    for (size_t i = 0; i < s->teardown_count; i++)
        workers[s->slot_count + i] = s->teardowns[i].worker;
    processes_wait(workers, s->slot_count + s->teardown_count);
    free(workers);
}

static void follow_teardowns(struct supervisor *s)
{
    for (size_t i = s->teardown_count; i-- > 0 && !interrupted();) {
        struct teardown *teardown = &s->teardowns[i];
        if (!teardown_follow(teardown, s->run->timeout))
            continue;
        tasks_add_driver_record(&s->table, teardown->last_task, teardown->record);
        process_kill(teardown->worker);
        *teardown = s->teardowns[--s->teardown_count];
    }
}

static void follow(struct supervisor *s)
{
    wait_for_workers(s);
    follow_teardowns(s);
    double cost = 0;
    for (struct worker_slot *slot = s->slots; slot < s->slots + s->slot_count && !interrupted(); slot++) {
        if (!slot->running)
            continue;
        enum attempt_end end = attempt_follow(&slot->attempt, slot->worker, s->run->timeout);
        if (end == ATTEMPT_RUNNING)
            cost += slot->attempt.fraction * task_cost(&s->table, slot->task);
        else
            conclude_attempt(s, slot, end);
    }
    struct progress *progress = &s->table.progress;
    progress->fraction = (s->table.cost_done + cost) / s->table.cost_total;
    s->run->on_tick(s->run->context, progress);
}

/*
 * Compiling takes most of a run and uses one core, so each core gets a worker, as far as memory goes and
 * there is work to repay its start. Most exhaustive tests use threads instead, and further workers fill
 * the time in which one compiles: more of them in a long run, where the last slow sweeps matter less. Where
 * contexts open one at a time, n workers take about work / n + n starts, which is least at a square root.
 */
static size_t default_jobs(const struct supervisor *s)
{
    enum { WORKER_MIB = 1536, SECONDS_TO_REPAY_A_WORKER = 3, LONG_RUN_SECONDS = 10000 };
    double compiling = 0;
    for (const struct task *task = s->table.tasks; task < s->table.end; task++)
        compiling += !task->done && task->test->only_compiles ? task_cost(&s->table, task) : 0;
    const bool threaded = s->run->selection->level == LEVEL_EXHAUSTIVE && 2 * compiling < s->table.cost_total;
    const unsigned cores_for_a_sweep = s->table.cost_total > LONG_RUN_SECONDS ? 4 : 8;
    size_t jobs = threaded ? s->cores / cores_for_a_sweep : s->cores;
    jobs = MIN(jobs, (size_t)(host_memory_bytes() / 0x1p20 / WORKER_MIB));
    jobs = MIN(jobs, 1 + (size_t)(s->table.cost_total / SECONDS_TO_REPAY_A_WORKER));
    if (!results_device_is_cpu(s->run->inventory->targets[0].identity))
        jobs = MIN(jobs, (size_t)lround(sqrt(s->table.cost_total)));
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
    for (size_t i = 0; i < s->slot_count; i++) {
        kill_worker(&s->slots[i]);
        attempt_free(&s->slots[i].attempt);
    }
    for (size_t i = 0; i < s->teardown_count; i++) {
        process_kill(s->teardowns[i].worker);
        record_free(s->teardowns[i].record);
    }
    free(s->torn_down);
    free(s->teardowns);
    free(s->slots);
    tasks_close(&s->table);
}

bool supervise(const struct run *run)
{
    struct supervisor s = { .run = run, .cores = host_cores() };
    tasks_open(&s.table, run);
    s.unclaimed[0] = s.unclaimed[1] = s.table.tasks;
    s.slot_count = run->jobs ? run->jobs : default_jobs(&s);
    s.slots = allocate(s.slot_count, sizeof *s.slots);
    s.torn_down = allocate(run->inventory->count, sizeof *s.torn_down);
    end_other_probes(run->inventory);

    bool complete = false;
    while (!tasks_should_stop(&s.table) && !(complete = !dispatch(&s)))
        follow(&s);
    clean_up(&s);
    return complete;
}

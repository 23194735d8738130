/*
 * The run's tasks, and what the attempts at each add up to: its record, a second try, or a device given up.
 * The supervisor decides where and when an attempt runs.
 */
#pragma once

#include "harness/runner/attempt.h"
#include "harness/runner/run.h"

/* One test on one device. */
struct task {
    size_t device;
    const struct test_definition *test;
    char *only_cases;
    bool done;
    bool exclusive;     /* its attempts have the machine to themselves */
    bool goes_first;    /* it may reset the device, so it runs before the ordinary tasks */
    bool waits_in_line; /* on a GPU, for contexts, which its driver opens one at a time */
    bool beside_others; /* of its latest attempt */

    /* The try in progress, where a case has ended a worker. */
    struct record *so_far;
    cJSON *earlier_cases;
    unsigned hangs_in_a_row;

    struct record *first_try; /* a failure that waits for its second try */
    char *note;

    /* Of a benchmark that waits for another process. */
    struct record *measured;
    cJSON *metrics;
};

struct task_table {
    const struct run *run;
    struct task *tasks, *end; /* by device, and then in the plan's order */
    struct device_health *health;
    struct progress progress;
    size_t unexpected_before;     /* this invocation */
    double cost_done, cost_total; /* of this invocation */
};

/* A task for which the run's results already hold a record starts as done. */
void tasks_open(struct task_table *table, const struct run *run);
void tasks_close(struct task_table *table);

/* How many processes have measured a benchmark that is not done. */
unsigned task_processes(const struct task *task);
/* Of its next process. */
double task_cost(const struct task_table *table, const struct task *task);
/* Gives the task its record, and returns true, if it is not to be tried. */
bool task_finish_untried(struct task_table *table, struct task *task);

/* After an interrupt, a journal that cannot be written, or as many failures as the run allows. */
bool tasks_should_stop(const struct task_table *table);
/* Whether the batch of a group's tasks that starts here uses the group's program. */
bool task_starts_shared_batch(const struct task_table *table, const struct task *task);
/* Its next attempt, yet to be started. */
struct attempt task_attempt(const struct task_table *table, const struct task *task, unsigned threads,
                            bool shared_program);
bool tasks_gave_up_device(const struct task_table *table, size_t device);
void task_begin(struct task_table *table, struct task *task, bool beside_others);
/* Takes from the attempt what it needs. The task is then done, or waits for another attempt. */
void task_conclude(struct task_table *table, struct task *task, struct attempt *attempt,
                   enum attempt_end end);
/* Takes over a record under driver/, of a worker that had this task. NULL is fine. */
void tasks_add_driver_record(struct task_table *table, const struct task *task, struct record *record);

/*
 * The run's tasks, and what the attempts at each add up to: its record, a rerun, or a device given up.
 * Where and when an attempt runs is the supervisor's affair.
 */
#pragma once

#include "harness/runner/attempt.h"
#include "harness/runner/run.h"

/* One test on one device. */
struct task {
    size_t device;
    const struct test_definition *test;
    bool done;
    bool alone;           /* its next attempt has the machine to itself */
    bool has_company;     /* its latest attempt began beside others */
    cJSON *first_record;  /* a failure that waits for its rerun */
    cJSON *second_record; /* that rerun's, while other reruns may yet show whose fault the failure was */
    bool first_died_in_company, first_killed;
    unsigned culprits_before; /* as many as were known when its first attempt began */
    char *note;
};

struct ledger {
    const struct run *run;
    struct task *tasks, *end; /* by device, and then in the plan's order */
    struct device_health *health;
    unsigned culprits; /* tests that ended their worker, and do so steadily */
    struct progress progress;
    double cost_done, cost_total; /* of this sitting */
};

/* A task for which the run's results already hold a record starts as done. */
void ledger_open(struct ledger *ledger, const struct run *run);
void ledger_close(struct ledger *ledger);

double task_cost(const struct ledger *ledger, const struct task *task);
/* Gives the task its record, and returns true, if it is not to be tried. */
bool task_finish_untried(struct ledger *ledger, struct task *task);

void task_begin(struct ledger *ledger, struct task *task, bool has_company);
/* Takes the attempt's record over. The task is then done, or waits for an attempt or for task_settle(). */
void task_conclude(struct ledger *ledger, struct task *task, const struct attempt *attempt,
                   enum attempt_end end);
/* For a task with a second record, once no other waits for an attempt alone. */
void task_settle(struct ledger *ledger, struct task *task);

#include "harness/runner/foreground.h"

#include "harness/device/vendors.h"
#include "harness/results/host.h"
#include "harness/runner/tasks.h"
#include "harness/runner/teardown.h"
#include "harness/runner/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct attempt attempt;
static enum attempt_end end;

static void take_message(const cJSON *message)
{
    if (attempt.test && end == ATTEMPT_RUNNING)
        end = attempt_take(&attempt, message);
}

/* The driver's own status might be 0. */
static void fail_on_exit(void)
{
    if (!attempt.test)
        return;
    complain("the process was ended from within %s", attempt.test);
    fflush(NULL);
    _exit(EXIT_FAILED);
}

static void close_device(struct task_table *table, struct worker *worker, const struct task *last_task)
{
    struct teardown teardown = { 0 };
    teardown_take_release(&teardown, worker_close_device(worker));
    tasks_add_driver_record(table, last_task, teardown.record);
}

static void attempt_task(struct task_table *table, struct task *task, struct worker *worker,
                         bool *shared_program)
{
    task_begin(table, task, false);
    attempt = task_attempt(table, task, host_cores(), *shared_program);
    end = ATTEMPT_RUNNING;
    cJSON *request = attempt_request(&attempt, table->run->inventory->targets);
    fflush(stdout); /* a test may capture it */
    worker_serve(worker, request);
    cJSON_Delete(request);
    *shared_program &= !attempt.shared_refusal;
    task_conclude(table, task, &attempt, end);
    attempt_free(&attempt);
    if (end != ATTEMPT_ANSWERED)
        worker_close_device(worker);
}

bool run_in_foreground(const struct run *run, const struct settings *settings)
{
    const struct driver *driver = &run->inventory->drivers.items[run->inventory->targets->driver];
    for (size_t i = 0; i < run->inventory->drivers.count; i++) {
        process_kill(run->inventory->probes[i]);
        run->inventory->probes[i] = NULL;
    }
    char *vendors = vendors_folder_make(driver->library);
    vendors_folder_use(vendors);
    struct worker *worker = worker_open(settings, driver->library, take_message);
    vendors_folder_remove(vendors);

    atexit(fail_on_exit);
    struct task_table table;
    tasks_open(&table, run);
    bool shared_program = false;
    for (struct task *task = table.tasks; task < table.end && !tasks_should_stop(&table); task++) {
        if (task == table.tasks || !same_group(task[-1].test, task->test))
            shared_program = task_starts_shared_batch(&table, task);
        while (!task->done && !task_finish_untried(&table, task))
            attempt_task(&table, task, worker, &shared_program);
    }
    if (table.tasks < table.end)
        close_device(&table, worker, table.end - 1);
    worker_free(worker);
    const bool complete = table.progress.done == table.progress.total;
    tasks_close(&table);
    return complete;
}

#include "harness/runner/teardown.h"

#include "harness/device/device.h"
#include "harness/runner/attempt.h"

#include <stdlib.h>

static void add_failure(struct teardown *teardown, struct outcome outcome)
{
    if (!teardown->record)
        teardown->record = record_new(DRIVER_RECORD "teardown", STATUS_PASS, NULL);
    record_add_case(teardown->record, teardown->released ? "exit" : "release", outcome);
}

void teardown_take_release(struct teardown *teardown, cl_int error)
{
    if (error) {
        struct outcome outcome = { .status = STATUS_FAIL, .kind = KIND_REFUSED };
        set_text(&outcome.cause, "releasing the context or its objects gave %s", opencl_error_name(error));
        set_text(&outcome.message, "%s (%d)", outcome.cause, error);
        add_failure(teardown, outcome);
    }
    teardown->released = true;
}

bool teardown_follow(struct teardown *teardown, double timeout)
{
    struct process *worker = teardown->worker;
    for (cJSON *message; (message = process_receive(worker)); cJSON_Delete(message)) {
        if (json_member(message, "released"))
            teardown_take_release(teardown, (cl_int)json_number(message, "released"));
        teardown->never_opened |= json_member(message, "unusable") != NULL;
    }
    if (teardown->never_opened) /* as a GPU may not, just after a crash has reset it */
        return true;
    if (!worker->ended && worker->silence <= timeout)
        return false;
    struct ending ending;
    char *log;
    struct outcome death = outcome_of_death(worker, timeout, &ending, &log);
    if (ending.clean && teardown->released)
        outcome_free(&death);
    else
        add_failure(teardown, death);
    if (teardown->record)
        teardown->record->log = copy_text(log);
    free(log);
    return true;
}

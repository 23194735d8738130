#include "harness/runner/attempt.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

void attempt_start(struct attempt *attempt, struct process *worker, const struct target *target)
{
    attempt->started = monotonic_seconds();
    cJSON *request = cJSON_CreateObject();
    cJSON_AddStringToObject(request, "test", attempt->test);
    json_set_number(request, "device", (double)target->index_in_driver);
    cJSON_AddStringToObject(request, "device_id", target->driver_id);
    json_set_number(request, "threads", attempt->threads);
    cJSON_AddBoolToObject(request, "with_group", attempt->with_group);
    process_send(worker, request);
    cJSON_Delete(request);
}

/* A simulator such as Oclgrind only prints what it finds in a kernel, and lets every call succeed. */
static const char *find_diagnostic(const char *log)
{
    static const char *const openings[] = {
        "Invalid read ",
        "Invalid write ",
        "Read-write data race ",
        "Write-write data race ",
        "Work-group divergence detected",
        "Invalid memory load ",
        "Invalid memory store ",
        "Unaligned address ",
        "Uninitialized value ",
        "Uninitialized address ",
        "Controlflow depends on uninitialized ",
        "OCLGRIND FATAL ERROR",
    };
    for (const char *line = log; *line; line += strcspn(line, "\n"), line += *line == '\n')
        for (size_t i = 0; i < COUNT_OF(openings); i++)
            if (starts_with(line, openings[i]))
                return line;
    return NULL;
}

static void attach_log(cJSON *record, struct process *worker)
{
    char *log = process_take_log(worker);
    if (!log)
        return;
    json_set_text(record, "log", "%s", log);
    const char *diagnostic = find_diagnostic(log);
    if (diagnostic && record_status(record) == STATUS_PASS) {
        record_set_status(record, STATUS_FAIL);
        json_set_text(record, "message", "the driver reported: %.*s", (int)strcspn(diagnostic, "\n"),
                      diagnostic);
        cJSON_DeleteItemFromObjectCaseSensitive(json_member(record, "metrics"), "value");
    }
    free(log);
}

static enum attempt_end take_message(struct attempt *attempt, cJSON *message)
{
    if (json_member(message, "ready")) {
        attempt->device_open = true;
    } else if (json_member(message, "progress")) {
        attempt->fraction = MAX(attempt->fraction, MIN(json_number(message, "progress"), 1));
    } else if (json_member(message, "group_build")) {
        attempt->in_group_build = json_flag(message, "group_build");
    } else if (json_member(message, "doing")) {
        free(attempt->doing);
        attempt->doing = format_text("%s", json_text(message, "doing"));
    } else if (json_member(message, "unusable")) {
        attempt->record = record_new(attempt->test, STATUS_ERROR, json_text(message, "unusable"));
        return ATTEMPT_UNUSABLE;
    } else if (record_is_valid(json_member(message, "record"), 1)) {
        attempt->record = cJSON_DetachItemFromObjectCaseSensitive(message, "record");
        attempt->peak_mib = json_number(message, "peak_mib");
        return json_flag(message, "context_lost") ? ATTEMPT_FATAL : ATTEMPT_ANSWERED;
    }
    return ATTEMPT_RUNNING;
}

static enum attempt_end record_death(struct attempt *attempt, struct process *worker, double timeout)
{
    cJSON *record = attempt->record =
        record_new(attempt->test, worker->ended ? STATUS_CRASH : STATUS_TIMEOUT, NULL);
    if (worker->ended) {
        struct ending ending = process_ending(worker);
        json_set_text(record, "message", "the worker %s", ending.how);
        attempt->killed = ending.by_sigkill;
        free(ending.how);
    } else {
        json_set_text(record, "message", "no progress for %g s", timeout);
    }
    if (attempt->doing)
        json_set_text(cJSON_AddObjectToObject(record, "failure"), "case", "%s", attempt->doing);
    json_set_seconds(record, monotonic_seconds() - attempt->started);
    return !attempt->device_open     ? ATTEMPT_UNUSABLE
           : attempt->in_group_build ? ATTEMPT_GROUP_BROKE
                                     : ATTEMPT_FATAL;
}

enum attempt_end attempt_follow(struct attempt *attempt, struct process *worker, double timeout)
{
    enum attempt_end end = ATTEMPT_RUNNING;
    for (cJSON *message; end == ATTEMPT_RUNNING && (message = process_receive(worker)); cJSON_Delete(message))
        end = take_message(attempt, message);
    if (end == ATTEMPT_RUNNING && (worker->ended || worker->silence > timeout))
        end = record_death(attempt, worker, timeout);
    if (end != ATTEMPT_RUNNING) {
        attach_log(attempt->record, worker);
        free(attempt->doing);
        attempt->doing = NULL;
    }
    return end;
}

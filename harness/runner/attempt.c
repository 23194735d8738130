#include "harness/runner/attempt.h"

#include "harness/results/causes.h"
#include "harness/results/host.h"
#include "harness/results/record_json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

cJSON *attempt_request(struct attempt *attempt, const struct target *target)
{
    attempt->started = monotonic_seconds();
    attempt->oom_kills = host_oom_kills();
    attempt->record = record_new(attempt->test, STATUS_PASS, NULL);
    attempt->cases = cJSON_CreateObject();
    cJSON *request = cJSON_CreateObject(), *skips = cJSON_AddArrayToObject(request, "skips");
    cJSON_AddStringToObject(request, "test", attempt->test);
    json_set_number(request, "device", (double)target->index_in_driver);
    cJSON_AddStringToObject(request, "device_id", target->driver_id);
    json_set_number(request, "threads", attempt->threads);
    cJSON_AddBoolToObject(request, "shared_program", attempt->shared_program);
    if (attempt->only_cases)
        cJSON_AddStringToObject(request, "only_cases", attempt->only_cases);
    if (attempt->earlier_cases)
        json_set(request, "earlier_cases", cJSON_Duplicate(attempt->earlier_cases, true));
    for (size_t i = 0; attempt->skips && i < attempt->skips->count; i++)
        if (strchr(attempt->skips->expressions[i].text, ':'))
            cJSON_AddItemToArray(skips, cJSON_CreateString(attempt->skips->expressions[i].text));
    if (attempt->request)
        json_set(request, "request", cJSON_Duplicate(attempt->request, true));
    json_set_number(request, "purpose", attempt->purpose);
    return request;
}

void attempt_start(struct attempt *attempt, struct process *worker, const struct target *target)
{
    cJSON *request = attempt_request(attempt, target);
    process_send(worker, request);
    cJSON_Delete(request);
}

void attempt_free(struct attempt *attempt)
{
    record_free(attempt->record);
    record_free(attempt->failed_queries);
    record_free(attempt->shared_refusal);
    cJSON_Delete(attempt->cases);
    cJSON_Delete(attempt->builds);
    cJSON_Delete(attempt->reply);
    free(attempt->case_name);
    free(attempt->doing);
    *attempt = (struct attempt){ 0 };
}

/* Makes *record if it is NULL and `json` is a case. */
static void take_case(struct record **record, const char *test, const cJSON *json)
{
    struct case_result result = { 0 };
    if (!case_from_json(&result, json))
        return;
    if (!*record)
        *record = record_new(test, STATUS_PASS, NULL);
    record_add_case(*record, result.name, result.outcome)->excluded = result.excluded;
    free(result.name);
}

static void set_case(struct attempt *attempt, const char *name)
{
    free(attempt->case_name);
    free(attempt->doing);
    attempt->case_name = copy_text(name);
    attempt->doing = NULL;
    attempt->patience = 0;
}

static void end_case(struct attempt *attempt)
{
    const char *name = attempt->case_name;
    const bool passed = name && !record_find_case(attempt->record, name);
    if (name)
        json_set(attempt->cases, name, cJSON_CreateBool(passed));
    if (passed && !json_member(attempt->earlier_cases, name))
        record_add_pass(attempt->record, name);
    set_case(attempt, NULL);
}

static enum attempt_end take_record(struct attempt *attempt, const cJSON *message)
{
    struct record *record = record_from_json(json_member(message, "record"), 1);
    if (!record)
        return ATTEMPT_RUNNING;
    record_free(attempt->record);
    attempt->record = record;
    attempt->peak_mib = json_number(message, "peak_mib");
    return json_flag(message, "cut_short")      ? ATTEMPT_CUT_SHORT
           : json_flag(message, "context_lost") ? ATTEMPT_SPENT
                                                : ATTEMPT_ANSWERED;
}

static void take_build(struct attempt *attempt, const cJSON *message)
{
    const cJSON *earlier;
    cJSON_ArrayForEach(earlier, attempt->builds)
        if (cJSON_Compare(earlier, message, true))
            return;
    if (!attempt->builds)
        attempt->builds = cJSON_CreateArray();
    cJSON_AddItemToArray(attempt->builds, cJSON_Duplicate(message, true));
}

enum attempt_end attempt_take(struct attempt *attempt, const cJSON *message)
{
    const cJSON *item;
    if (json_member(message, "ready")) {
        attempt->device_open = true;
        cJSON_ArrayForEach(item, json_member(message, "ready"))
            take_case(&attempt->failed_queries, DRIVER_RECORD "queries", item);
    } else if (json_member(message, "unusable")) {
        take_case(&attempt->record, attempt->test, json_member(message, "unusable"));
        return ATTEMPT_UNUSABLE;
    } else if (json_member(message, "progress")) {
        attempt->fraction = MAX(attempt->fraction, MIN(json_number(message, "progress"), 1));
    } else if (json_member(message, "ends_soon")) {
        attempt->patience = json_number(message, "ends_soon");
    } else if (json_member(message, "doing")) {
        set_text(&attempt->doing, "%s", json_text(message, "doing"));
    } else if (json_member(message, "case_begins")) {
        set_case(attempt, json_text(message, "case_begins"));
    } else if (json_member(message, "case")) {
        take_case(&attempt->record, attempt->test, json_member(message, "case"));
    } else if (json_member(message, "case_ends")) {
        attempt->record->checked = (uint64_t)json_number(message, "checked");
        attempt->record->cases_passed = (uint64_t)json_number(message, "cases_passed");
        end_case(attempt);
    } else if (json_member(message, "source")) {
        take_build(attempt, message);
    } else if (json_member(message, "reply")) {
        cJSON_Delete(attempt->reply);
        attempt->reply = cJSON_Duplicate(json_member(message, "reply"), true);
    } else if (json_member(message, "shared_build")) {
        attempt->in_shared_build = json_flag(message, "shared_build");
        take_case(&attempt->shared_refusal, attempt->test, json_member(message, "refusal"));
        attempt->record->shared_program = !attempt->in_shared_build && !attempt->shared_refusal;
    } else {
        return take_record(attempt, message);
    }
    return ATTEMPT_RUNNING;
}

/* Addresses differ from run to run, and the names of LLVM's values from kernel to kernel. */
static bool is_no_address(const char *word, size_t length)
{
    return !starts_with(word, "0x") && !(length > 1 && strchr("%@", *word));
}

/* What a driver says as it gives up names the defect better than its stack does. */
static char *last_words(const char *log)
{
    static const char *const marks[] = { "Assertion ", "panicked at ", "LLVM ERROR", "UNREACHABLE executed" };
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *at = strstr(log, marks[i]);
        if (at)
            return cause_from_line(at, is_no_address);
    }
    return NULL;
}

static struct outcome outcome_of_hang(struct process *worker, double timeout)
{
    struct backtrace backtrace = backtrace_take(worker->pid, 0, NULL);
    const char *call = flight_call(worker->flight, 0);
    struct outcome hang = { STATUS_TIMEOUT, KIND_HANG,
                            .failure = { .call = copy_text(call), .backtrace = copy_text(backtrace.text) } };
    set_text(&hang.message, "no progress for %g s%s%s", timeout, call ? ", in " : "", or_empty(call));
    set_text(&hang.cause, "a hang%s%s", call ? " in " : "", or_empty(call));
    backtrace_free(&backtrace);
    return hang;
}

struct outcome outcome_of_death(struct process *worker, double timeout, struct ending *ending, char **log)
{
    *ending = worker->ended ? process_ending(worker) : (struct ending){ 0 };
    *log = process_take_log(worker);
    if (!worker->ended)
        return outcome_of_hang(worker, timeout);
    const char *call = worker->backtrace.text ? worker->dying_call : flight_call(worker->flight, 0);
    struct outcome crash = { STATUS_CRASH, KIND_CRASH,
                             .failure = { .call = copy_text(call),
                                          .backtrace = copy_text(worker->backtrace.text) } };
    set_text(&crash.message, "the worker %s%s%s", ending->how, call ? " in " : "", or_empty(call));
    char *words = last_words(or_empty(*log));
    const char *place = worker->backtrace.place ? worker->backtrace.place : call;
    if (words)
        crash.cause = copy_text(words);
    else
        set_text(&crash.cause, "the worker %s%s%s", ending->how, place ? " in " : "", or_empty(place));
    free(words);
    free(ending->how);
    ending->how = NULL;
    return crash;
}

static enum attempt_end record_death(struct attempt *attempt, struct process *worker, double timeout,
                                     char **log)
{
    struct ending ending;
    struct outcome outcome = outcome_of_death(worker, timeout, &ending, log);
    attempt->out_of_memory = ending.by_sigkill && host_oom_kills() > attempt->oom_kills;
    if (attempt->out_of_memory)
        append_text(&outcome.message, ", as the host ran out of memory");
    if (!attempt->device_open || attempt->in_shared_build) {
        record_free(attempt->record);
        attempt->record = record_new(attempt->test, STATUS_PASS, NULL);
        record_add_case(attempt->record, MAIN_CASE, outcome);
        return attempt->device_open ? ATTEMPT_GROUP_BROKE : ATTEMPT_UNUSABLE;
    }
    const bool in_case = attempt->case_name != NULL;
    outcome.failure.doing = copy_text(attempt->doing ? attempt->doing : attempt->case_name);
    record_add_case(attempt->record, in_case ? attempt->case_name : MAIN_CASE, outcome);
    attempt->record->seconds = monotonic_seconds() - attempt->started;
    end_case(attempt);
    return in_case ? ATTEMPT_CUT_SHORT : ATTEMPT_SPENT;
}

/* Returns whether there was one. */
static bool add_diagnostics(struct record *record, struct diagnostics *diagnostics)
{
    bool any = false;
    for (size_t kind = 0; kind < DIAGNOSTIC_KINDS; kind++) {
        if (!*diagnostics->first[kind])
            continue;
        struct outcome outcome = outcome_new(STATUS_FAIL, KIND_WRONG_RESULT, NULL, diagnostic_name(kind));
        set_text(&outcome.message, "the driver reported: %s", diagnostics->first[kind]);
        char *name = format_text(DIAGNOSTIC_CASE "%s", diagnostic_name(kind));
        record_add_case(record, name, outcome);
        free(name);
        any = true;
    }
    *diagnostics = (struct diagnostics){ 0 };
    return any;
}

enum attempt_end attempt_follow(struct attempt *attempt, struct process *worker, double timeout)
{
    enum attempt_end end = ATTEMPT_RUNNING;
    for (cJSON *message; end == ATTEMPT_RUNNING && (message = process_receive(worker)); cJSON_Delete(message))
        end = attempt_take(attempt, message);
    if (attempt->patience > 0)
        timeout = MIN(timeout, ceil(MAX(attempt->patience, timeout / 24)));
    char *log;
    if (end != ATTEMPT_RUNNING)
        log = process_take_log(worker);
    else if (worker->ended || worker->silence > timeout)
        end = record_death(attempt, worker, timeout, &log);
    else
        return end;
    attempt->record->log = log ? make_printable(log) : NULL;
    /* A fresh worker starts the simulator's count anew, before it can reach the limit. */
    if (add_diagnostics(attempt->record, &worker->diagnostics) && end == ATTEMPT_ANSWERED)
        end = ATTEMPT_SPENT;
    return end;
}

enum attempt_end attempt_run(struct attempt *attempt, struct process *worker, const struct target *target,
                             double timeout)
{
    enum attempt_end end = ATTEMPT_RUNNING;
    attempt_start(attempt, worker, target);
    while (!interrupted() && (end = attempt_follow(attempt, worker, timeout)) == ATTEMPT_RUNNING)
        processes_wait(&worker, 1);
    return end;
}

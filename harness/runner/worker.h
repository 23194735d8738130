/*
 * The worker: the only kind of process that calls OpenCL. It talks to the supervisor in lines of JSON on
 * WORKER_CHANNEL, while its stdout and stderr carry whatever the driver prints.
 *
 *   worker, once:  { "devices": [...], "empty_platforms": [...], "problem": "...", "note": "..." }
 *   supervisor:    { "test": NAME, "device": INDEX, "device_id": ID, "threads": N, "shared_program": BOOL,
 *                    "purpose": N, "only_cases": PATTERNS, "skips": [EXPRESSION...], "earlier_cases": { NAME:
 * PASSED } } worker:        { "ready": [CASE for each failed query] } or { "unusable": CASE }, after opening
 * its device { "progress": FRACTION }, { "doing": "..." }, { "case_begins": NAME }, { "case": CASE }, {
 * "case_ends": true, "checked": N, "cases_passed": N }, { "source": "...", "options": "..." },
 *                  { "shared_build": true } and { "shared_build": false,
 * "refusal": CASE }, while the test runs { "record": {...}, "context_lost": BOOL, "cut_short": BOOL,
 * "peak_mib": N }, when it has ended worker:        { "released": ERROR }, when the requests have ended and
 * it has released its context
 */
#pragma once

#include "harness/test/execute.h"

enum { WORKER_CHANNEL = 3, WORKER_FLIGHT /* see calls/flight.h */ };

/* Serves until the channel closes. `library` is the one driver that the loader was given, or NULL. */
_Noreturn void worker_main(const struct settings *settings, const char *library);

/* Its parts, for a run in one process. Each message goes to `send`, from one thread at a time. */
struct worker *worker_open(const struct settings *settings, const char *library,
                           void (*send)(const cJSON *message));
/* Opens the device if it is not open. False if that failed. */
bool worker_serve(struct worker *worker, const cJSON *request);
cl_int worker_close_device(struct worker *worker);
void worker_free(struct worker *worker);

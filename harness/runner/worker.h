/*
 * The worker: the only kind of process that calls OpenCL. It talks to the supervisor in lines of JSON on
 * WORKER_CHANNEL, while its stdout and stderr carry whatever the driver prints.
 *
 *   worker, once:  { "devices": [...], "empty_platforms": [...], "problem": "...", "note": "..." }
 *   supervisor:    { "test": NAME, "device": INDEX, "device_id": ID, "threads": N, "shared_program": BOOL,
 *                    "only_cases": PATTERNS, "skips": [EXPRESSION...], "earlier_cases": { NAME: PASSED } }
 *   worker:        { "ready": [CASE for each failed query] } or { "unusable": CASE }, after opening its
 * device { "progress": FRACTION }, { "doing": "..." }, { "case_begins": NAME }, { "case": CASE }, {
 * "case_ends": true, "checked": N, "cases_passed": N }, { "shared_build": true } and { "shared_build": false,
 * "refusal": CASE }, while the test runs { "record": {...}, "context_lost": BOOL, "cut_short": BOOL,
 * "peak_mib": N }, when it has ended worker:        { "released": ERROR }, when the requests have ended and
 * it has released its context
 */
#pragma once

#include "harness/test/execute.h"

enum { WORKER_CHANNEL = 3, WORKER_FLIGHT /* see calls/flight.h */ };

/* Serves until the channel closes. `library` is the one driver that the loader was given, or NULL. */
_Noreturn void worker_main(const struct settings *settings, const char *library);

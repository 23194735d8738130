/*
 * The worker: the only kind of process that calls OpenCL. It talks to the supervisor in lines of JSON on
 * WORKER_CHANNEL, while its stdout and stderr carry whatever the driver prints.
 *
 *   worker, once:  { "devices": [...], "empty_platforms": [...], "problem": "..." }
 *   supervisor:    { "test": NAME, "device": INDEX, "device_id": ID, "threads": N, "with_group": BOOL }
 *   worker:        { "ready": true } or { "unusable": "..." }, after opening its one device
 *                  { "progress": FRACTION }, { "doing": "..." } or { "group_build": BOOL }, at any time
 *                  { "record": {...}, "context_lost": BOOL, "peak_mib": N }, when the test has ended
 */
#pragma once

#include "harness/test/execute.h"

enum { WORKER_CHANNEL = 3 };

/* Serves until the channel closes. `library` is the one driver that the loader was given, or NULL. */
_Noreturn void worker_main(const struct settings *settings, const char *library);

/* Runs a plan on one device in this very process, for debuggers. A crash ends it, and nothing times out. */
#pragma once

#include "harness/runner/run.h"
#include "harness/test/execute.h"

/* False if it stopped early. */
bool run_in_foreground(const struct run *run, const struct settings *settings);

/* Runs a plan on every device, in workers that may die at any moment. It never calls OpenCL. */
#pragma once

#include "harness/runner/run.h"

/* False if it stopped early: see tasks_should_stop(). */
bool supervise(const struct run *run);

/* Runs a plan on every device, in workers that may die at any moment. It never calls OpenCL. */
#pragma once

#include "harness/runner/run.h"

/* False if it stopped early: on an interrupt, or because the journal could not be written. */
bool supervise(const struct run *run);

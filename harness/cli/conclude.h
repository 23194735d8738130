/* How every command that makes results ends. */
#pragma once

#include "harness/results/gate.h"

/* Ends the program unless each file, which may be NULL, can be written and is none of the others. */
void check_outputs(const char *output, const char *junit, const char *baseline);

/*
 * Sorts and judges the records, updates the baseline, writes the files and prints the summary. `gate`,
 * `output` and `junit` may be NULL. Returns false if a file could not be written.
 */
bool conclude(cJSON *results, struct gate *gate, const char *output, const char *junit);

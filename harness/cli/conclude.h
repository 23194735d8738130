/* How every command that makes results guards its files, and ends. */
#pragma once

#include "harness/base/words.h"
#include "harness/results/gate.h"

struct outputs {
    const char *json, *junit; /* either may be NULL */
    bool of_merge;            /* which replaces only what a merge wrote */
};

/*
 * Ends the program unless each output can be written, is neither another output nor an input, and would
 * replace only a file of its own kind.
 */
void check_outputs(const struct outputs *outputs, const struct words *inputs);

/*
 * Sorts and judges the records, updates the baseline, writes the files and prints the summary. `gate` may be
 * NULL. Returns EXIT_OK, or the code that says why a file was not written.
 */
enum exit_code conclude(struct results *results, struct gate *gate, const struct outputs *outputs);

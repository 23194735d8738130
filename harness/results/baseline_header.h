/*
 * The comments in which a baseline says what it was made with:
 *
 *   # clvet: level=standard seed=1 via=source
 *   # clvet options: --build-options -cl-opt-disable
 *   # clvet device: Portable Computing Language, cpu
 *   # clvet processor: AMD EPYC 7B13
 *   # clvet capabilities: cl_khr_fp64 images opencl=300
 *   # clvet counts: image_formats=57
 */
#pragma once

#include "harness/base/conditions.h"
#include "harness/base/lines.h"
#include "harness/base/words.h"
#include "harness/results/results.h"

#include <stdio.h>

struct baseline_header {
    bool has_level, has_seed, has_via;
    enum level level;
    double seed;
    enum via via;
    char *options, *device, *processor; /* NULL where the file does not say */
    struct words capabilities;
    struct words counts; /* from test_capability() */
};

/* Takes in a comment, if it is one of these. Returns NULL, or a message with the file and line. */
char *header_read_line(struct baseline_header *header, const struct lines *lines, size_t index);
bool is_header_line(const struct line *line);
/* For a run with those conditions and no device yet. */
struct baseline_header header_of_run(const cJSON *run);
void header_free(struct baseline_header *header);

enum likeness {
    SAME_INPUTS,
    OTHER_PROCESSOR, /* the same inputs, but a CPU's driver generates other code */
    LIKE_INPUTS, /* another seed, route or options, or a lower level: about as many should be wrong, or fewer
                  */
    MORE_INPUTS, /* a higher level */
};
/* What the baseline's header leaves unsaid is taken to agree. */
enum likeness header_likeness(const struct baseline_header *header, const struct baseline_header *run);

/* What stays the same over a driver's upgrades, and over hosts with that driver. The caller frees it. */
char *header_device_name(const cJSON *device);
/* The record of driver/capabilities for a run of one device, or NULL if it has lost none. */
struct record *header_lost_capabilities(const struct baseline_header *header, const struct results *results);

void header_print_conditions(FILE *out, const struct baseline_header *run, const char *line_end);
/* Of the results' device. Counts that no test of this run gave are kept from `old`. */
void header_print_device(FILE *out, const struct baseline_header *old, const struct baseline_header *run,
                         const struct results *results, const char *line_end);

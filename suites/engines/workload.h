/* A layer or an image filter whose one description serves as both a test and a benchmark. */
#pragma once

#include "suites/engines/pass.h"
#include "suites/engines/tensor.h"

/* A test has a case of many awkward trials and a case of the typical one; a benchmark runs the timed one. */
enum trial { TRIAL_AWKWARD, TRIAL_TYPICAL, TRIAL_TIMED };

struct workload {
    const char *description; /* of this trial: shapes and parameters */
    struct pass passes[2];   /* the second is optional */
    struct tensor output;
    expected_row *expect;
    const void *context; /* for `expect`, from test_alloc() */
    double bytes;        /* the least traffic; the figure is this much a second, unless there are ... */
    double operations;   /* ... so many arithmetic operations that they set the pace */
};

/* Draws a trial from test_random(), and makes its tensors and kernels. */
typedef struct workload prepare_workload(struct test *t, enum trial trial);

enum figure { FIGURE_BYTES, FIGURE_OPERATIONS };

/* Adds a test and a benchmark of that name. `about.parameters` are the caller's, but not `about.row`. */
void workload_add(struct test_definition about, prepare_workload *prepare, enum figure figure,
                  const char *name_format, ...) PRINTF_LIKE(4);

/* From `low` to `high`, both included. */
int32_t draw_between(struct test *t, int32_t low, int32_t high);

/*
 * For an awkward trial, extents up to `awkward` that favour 1 and the neighbours of powers of two; at the
 * smoke level they are tiny. Otherwise `typical`, whose batch only a benchmark on a fast device gets in full.
 */
struct dims draw_dims(struct test *t, enum trial trial, struct dims typical, struct dims awkward);
const char *dims_text(struct test *t, struct dims dims);
double tensor_traffic(const struct tensor *tensor);

/* Work-groups have a power of two of work-items, up to this. */
enum { WORKLOAD_GROUP = 128 };
/* Whole work-groups that hold at least `items`; the kernel ignores the rest. */
struct pass pass_of_items(struct test *t, cl_kernel kernel, size_t items);
struct pass pass_of_groups(struct test *t, cl_kernel kernel, size_t groups);

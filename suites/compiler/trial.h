/* Runs single programs in a worker, from outside it, and reduces those that fail. */
#pragma once

#include "harness/results/record.h"
#include "harness/test/catalog.h"
#include "reference/program/tree.h"

struct trials {
    const struct worker_recipe *recipe;
    const char *test; /* a compiler/ test, which does the work */
    struct process *worker;
    unsigned served; /* by that worker */
    bool unusable;   /* the latest worker could not open the device */
};

/* A program, and what became of it. */
struct trial {
    struct program *program; /* NULL if the test never came to make one */
    struct outcome outcome;
};
void trial_free(struct trial *trial);
bool trial_failed(const struct trial *trial);

struct trial trial_of_seed(struct trials *trials, uint64_t seed);
/* The next trial gets a new worker. */
void trials_end_worker(struct trials *trials);
/* Whether it fails in the same way in a new worker. */
bool trial_confirm(struct trials *trials, const struct trial *find);

/* Told of each smaller program that fails. */
typedef void reduction_listener(void *context, const struct trial *find);
/* Stops at `deadline` or an interrupt. The result is confirmed, or else `find` stays. `listener` may be NULL.
 */
void trial_reduce(struct trials *trials, struct trial *find, double deadline, reduction_listener *listener,
                  void *context);

/* The caller frees these two. The first is its cause, without the numbers and names that vary. */
char *trial_cause(const struct trial *find);
char *trial_test_file(const struct trials *trials, const struct trial *find);

/* For test_definition.reduce. */
char *reduce_case(const struct test_definition *test, const char *case_name,
                  const struct worker_recipe *recipe);

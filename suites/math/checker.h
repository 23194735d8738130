/* Joins the judges of reference/math to a sweep: one for each thread, whose tallies become the metrics. */
#pragma once

#include "suites/engines/sweep.h"
#include "suites/math/builtins.h"

struct math_checker;

struct math_checker *math_checker_new(struct test *t, const struct math_rules *rules);

/* For struct sweep, with the checker as context. */
void math_checker_judge(void *context, struct sweep_batch *batch);
void math_checker_explain(void *context, const struct sweep_batch *batch, size_t index,
                          struct sweep_expectation *expectation);

bool math_checker_judged_any(const struct math_checker *checker);
/* max_ulp, limit_ulp, worst_input, worst_result and binades, and the summary. */
void math_checker_record_metrics(struct test *t, struct math_checker *checker);

/* ---- Also for the judge of the geometric functions ---- */

/* A function with no limit may return anything, even the poison, but not for a whole batch of inputs. */
bool is_all_poison(const struct sweep_batch *batch, enum scalar type);
/* `input` is NULL where every input is as good. */
void summarize_worst_ulp(struct test *t, double error, const char *input);
struct scalar_text value_text(enum scalar type, double value);

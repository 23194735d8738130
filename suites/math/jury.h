/* Joins the judges of reference/math to a sweep: one for each thread, whose tallies become the metrics. */
#pragma once

#include "suites/engines/sweep.h"
#include "suites/math/builtins.h"

struct jury;

struct jury *jury_new(struct test *t, const struct math_rules *rules);

/* For struct sweep, with the jury as context. */
size_t jury_judge(void *context, struct sweep_batch *batch);
void jury_explain(void *context, const struct sweep_batch *batch, size_t index,
                  struct sweep_verdict *verdict);

bool jury_judged_any(const struct jury *jury);
/* max_ulp, limit_ulp, worst_input, worst_result and binades. */
void jury_record_metrics(struct test *t, struct jury *jury);

/* ---- Also for the judge of the geometric functions ---- */

/* A function with no limit may return anything, even the poison, but not for a whole batch of inputs. */
bool is_all_poison(const struct sweep_batch *batch, enum scalar type);
struct sweep_verdict unwritten_verdict(double poison);
struct scalar_text value_text(enum scalar type, double value);

/* What only compares its operands: relational functions and operators, clamp, max, min, sign and step. */
#pragma once

#include "reference/math/exact.h"

struct comparing_function {
    const char *name;
    unsigned arity;
    double (*value)(const double x[], const struct float_format *format);
    bool (*is_defined)(const double x[]); /* NULL means always */

    const char *expression; /* of an operator, in OpenCL C over a and b */
    bool is_relation;       /* its value is an integer of the operands' size: -1 for true, or 0 */
    bool has_edges;         /* NaN operands are judged apart, under math_rule.edges */
    bool keeps_zeros;       /* and so are zeros, which it returns with their sign */
    bool scalar_overload[MATH_MAX_ARGUMENTS]; /* which arguments one overload takes as scalars */
    /* For a relation: whether every result is the plain one, which is quick to see. Unary ones get b = a. */
    bool (*all_floats_right)(const float *a, const float *b, const int32_t *got, size_t count);
};

extern const struct comparing_function comparing_functions[];
extern const size_t comparing_function_count;

/* `rule` gives the type, `edges` and what the device may do. Its function only needs the same arity. */
enum math_outcome comparing_judge(const struct comparing_function *function, const struct math_rule *rule,
                                  const double x[], double got);
/* Whether the rule says what the function gives for a NaN. */
bool comparing_judges_nans(const struct comparing_function *function, const struct math_rule *rule);
bool comparing_zero_sign_counts(const struct comparing_function *function, const struct math_rule *rule,
                                const double x[]);

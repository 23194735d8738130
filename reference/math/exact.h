/* Judges one result by MPFR, which has the last word. Any thread may call these. */
#pragma once

#include "reference/math/rule.h"

/* Where an exact value lies among the numbers of the result's type. */
struct math_value {
    double rounded; /* correctly; infinite on overflow */
    /* If `rounded` or the value itself is finite, the value is base + offset * ulp. */
    double base, offset, ulp;
    bool exact;     /* `rounded` is the value itself, which may be a NaN or the infinity at a pole */
    bool subnormal; /* before rounding */
};

struct math_value math_evaluate(const struct math_rule *rule, const struct math_function *function,
                                const double x[]);

enum math_outcome { MATH_RIGHT, MATH_WRONG, MATH_UNJUDGED };

struct math_judgement {
    enum math_outcome outcome;
    double error; /* in ULP, from the nearest value that the rule accepts; infinite for a wrong NaN or int */
};

struct math_judgement math_judge_exactly(const struct math_rule *rule, const double x[], double got);

/* The same, given math_evaluate() of the rule's function. */
struct math_judgement math_judge_against(const struct math_rule *rule, const double x[],
                                         struct math_value value, double got);

/* For a report: what the rule allows around the function's own value. */
struct math_allowed {
    double value;     /* correctly rounded */
    double low, high; /* the run of right results around it */
    bool prescribed;
};

struct math_allowed math_allowed(const struct math_rule *rule, const double x[]);
/* What it allows besides, where an operand or the result is flushed, or another function may stand in. */
size_t math_also_allowed(const struct math_rule *rule, const double x[], struct math_allowed out[],
                         size_t room);

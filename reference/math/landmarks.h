/* Inputs that are hard for any implementation, found from the mathematics and not from a list. */
#pragma once

#include "reference/math/rule.h"

/* The number q * 2^exponent, for a whole q that fits the type, that lies nearest to a multiple of pi / 2. */
double math_nearest_quarter_turn(enum scalar type, int exponent);

/*
 * For a function of one argument: the inputs after which its rounded result changes between zero, subnormal,
 * normal, one, infinite and NaN. Writes at most `capacity` of them, and returns how many.
 */
size_t math_thresholds(const struct math_rule *rule, double *inputs, size_t capacity);

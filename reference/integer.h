/* OpenCL C's integer builtins and operators, for every integer type. */
#pragma once

#include "reference/scalar.h"

/* Each operand is extended to 64 bits, with its sign if it has one. The type is that of `a`. */
struct integer_call {
    unsigned bits;
    bool is_signed;
    bool is_scalar; /* the operands are not lanes of vectors */
    uint64_t a, b, c;
};

/* Returns the result in the low bits; the others mean nothing. Truth is -1, as in vectors. */
typedef uint64_t integer_function(const struct integer_call *call);

integer_function integer_abs, integer_abs_diff, integer_add_sat, integer_sub_sat, integer_hadd, integer_rhadd,
    integer_clamp, integer_max, integer_min, integer_clz, integer_ctz, integer_popcount, integer_rotate,
    integer_mul_hi, integer_mad_hi, integer_mad_sat, integer_mad, integer_upsample, integer_bit_reverse;
/* `b` is the field's offset and `c` its length. */
integer_function integer_extract_signed, integer_extract_unsigned;
/* Inserts `b` in `a`. The low byte of `c` is the field's offset and the next its length. */
integer_function integer_insert;

integer_function integer_add, integer_subtract, integer_multiply, integer_divide, integer_remainder,
    integer_identity, integer_negate, integer_increment, integer_decrement, integer_and, integer_or,
    integer_xor, integer_not, integer_shift_left, integer_shift_right, integer_equal, integer_not_equal,
    integer_less, integer_less_equal, integer_greater, integer_greater_equal, integer_logical_and,
    integer_logical_or, integer_logical_not, integer_conditional /* c ? a : b */;

/* Whether the specification defines the result. Call a function only where it does. */
typedef bool integer_domain(const struct integer_call *call);

integer_domain integer_sum_fits, integer_difference_fits, integer_product_fits, integer_quotient_fits,
    integer_negation_fits, integer_increment_fits, integer_decrement_fits;

/*
 * The dot product of the four bytes of `a` and of `b`, plus `accumulator`, saturated. It is signed if
 * either is.
 */
uint32_t integer_dot(uint32_t a, bool a_is_signed, uint32_t b, bool b_is_signed, uint32_t accumulator);

/* The low bits of `bits` as a value of the type, in the form that a call holds. */
static inline uint64_t integer_extend(enum scalar type, uint64_t bits)
{
    unsigned unused = 64 - 8 * scalars[type].size;
    return scalars[type].is_signed ? (uint64_t)scalar_sign_extend(type, bits) : bits << unused >> unused;
}

uint64_t integer_least(unsigned bits, bool is_signed);
uint64_t integer_greatest(unsigned bits, bool is_signed);

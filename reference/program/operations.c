#include "reference/program/operations.h"

#include "reference/math/format.h"

#include <math.h>

const char *const query_names[QUERY_COUNT] = {
    "get_global_id",          "get_local_id",     "get_group_id",       "get_global_size",
    "get_local_size",         "get_num_groups",   "get_global_offset",  "get_work_dim",
    "get_sub_group_local_id", "get_sub_group_id", "get_sub_group_size", "get_num_sub_groups",
};

static double exact_sum(double a, double b)
{
    const double sum = a + b;
    return sum - a == b && sum - b == a ? sum : NAN;
}

/* The bound keeps the remainder from underflowing. */
static double exact_product(double a, double b)
{
    const double product = a * b;
    return a == 0 || b == 0 || (fabs(product) > 0x1p-900 && fma(a, b, -product) == 0) ? product : NAN;
}

/* Either zero may be the lesser of two. */
static double ordered(double a, double b, double result)
{
    return a == b && !signbit(a) != !signbit(b) ? NAN : result;
}

#define REAL(name, value)                                                                                    \
    static double real_##name(const double *x)                                                               \
    {                                                                                                        \
        return value;                                                                                        \
    }
#define INTEGER(name, value)                                                                                 \
    static uint64_t name(const struct integer_call *x)                                                       \
    {                                                                                                        \
        return value;                                                                                        \
    }
#define DOMAIN_OF(name, value)                                                                               \
    static bool name(const struct integer_call *x)                                                           \
    {                                                                                                        \
        return value;                                                                                        \
    }

static bool fits_24_bits(const struct integer_call *x, uint64_t value)
{
    return value + (x->is_signed ? 1 << 23 : 0) < 1 << 24;
}

static bool can_add_c(const struct integer_call *x, uint64_t value)
{
    return integer_sum_fits(&(struct integer_call){ x->bits, x->is_signed, .a = value, .b = x->c });
}

static uint64_t extended(const struct integer_call *x, uint64_t bits)
{
    return integer_extend(2 * __builtin_ctz(x->bits / 8) + !x->is_signed, bits);
}

/* clang-format off */
REAL(add,           exact_sum(x[0], x[1]))
REAL(subtract,      exact_sum(x[0], -x[1]))
REAL(multiply,      exact_product(x[0], x[1]))
REAL(fma,           exact_sum(exact_product(x[0], x[1]), x[2]))
REAL(negate,        -x[0])
REAL(equal,         x[0] == x[1])
REAL(not_equal,     x[0] != x[1])
REAL(less,          x[0] < x[1])
REAL(less_equal,    x[0] <= x[1])
REAL(greater,       x[0] > x[1])
REAL(greater_equal, x[0] >= x[1])
REAL(min,           ordered(x[0], x[1], fmin(x[0], x[1])))
REAL(max,           ordered(x[0], x[1], fmax(x[0], x[1])))
REAL(fabs,          fabs(x[0]))
REAL(floor,         floor(x[0]))
REAL(ceil,          ceil(x[0]))
REAL(trunc,         trunc(x[0]))
REAL(rint,          rint(x[0]))
REAL(round,         round(x[0]))
REAL(copysign,      copysign(x[0], x[1]))
REAL(fdim,          x[0] > x[1] ? exact_sum(x[0], -x[1]) : 0)
REAL(step,          x[1] >= x[0])

INTEGER(bitselect,  (x->a & ~x->c) | (x->b & x->c))

/* Scalar shifts are held to C's rules, so that a C compiler can check the interpreter. */
DOMAIN_OF(count_fits, !x->is_scalar || x->b < x->bits)
DOMAIN_OF(shift_fits, count_fits(x) && (!x->is_signed || x->a <= integer_greatest(x->bits, true) >> x->b % x->bits))
DOMAIN_OF(is_range,   !integer_less(&(struct integer_call){ x->bits, x->is_signed, .a = x->c, .b = x->b }))
DOMAIN_OF(mul24_fits, x->bits == 32 && fits_24_bits(x, x->a) && fits_24_bits(x, x->b) && integer_product_fits(x))
DOMAIN_OF(mad24_fits, mul24_fits(x) && can_add_c(x, x->a * x->b))
DOMAIN_OF(mad_hi_fits, can_add_c(x, extended(x, integer_mul_hi(x))))

static const struct operation operations[] = {
    { "+",         2, SAME,     integer_add,           integer_sum_fits,        real_add },
    { "-",         2, SAME,     integer_subtract,      integer_difference_fits, real_subtract },
    { "*",         2, SAME,     integer_multiply,      integer_product_fits,    real_multiply },
    { "/",         2, SAME,     integer_divide,        integer_quotient_fits,   NULL },
    { "%",         2, SAME,     integer_remainder,     integer_quotient_fits,   NULL },
    { "&",         2, SAME,     integer_and,           NULL,                    NULL },
    { "|",         2, SAME,     integer_or,            NULL,                    NULL },
    { "^",         2, SAME,     integer_xor,           NULL,                    NULL },
    { "<<",        2, SHIFTED,  integer_shift_left,    shift_fits,              NULL },
    { ">>",        2, SHIFTED,  integer_shift_right,   count_fits,              NULL },
    { "==",        2, TRUTH,    integer_equal,         NULL,                    real_equal },
    { "!=",        2, TRUTH,    integer_not_equal,     NULL,                    real_not_equal },
    { "<",         2, TRUTH,    integer_less,          NULL,                    real_less },
    { "<=",        2, TRUTH,    integer_less_equal,    NULL,                    real_less_equal },
    { ">",         2, TRUTH,    integer_greater,       NULL,                    real_greater },
    { ">=",        2, TRUTH,    integer_greater_equal, NULL,                    real_greater_equal },
    { "-",         1, SAME,     integer_negate,        integer_negation_fits,   real_negate },
    { "~",         1, SAME,     integer_not,           NULL,                    NULL },
    { "!",         1, TRUTH,    integer_logical_not,   NULL,                    NULL },
    { "abs",       1, UNSIGNED, integer_abs,           NULL,                    NULL },
    { "abs_diff",  2, UNSIGNED, integer_abs_diff,      NULL,                    NULL },
    { "add_sat",   2, SAME,     integer_add_sat,       NULL,                    NULL },
    { "sub_sat",   2, SAME,     integer_sub_sat,       NULL,                    NULL },
    { "mad_sat",   3, SAME,     integer_mad_sat,       NULL,                    NULL },
    { "hadd",      2, SAME,     integer_hadd,          NULL,                    NULL },
    { "rhadd",     2, SAME,     integer_rhadd,         NULL,                    NULL },
    { "min",       2, SAME,     integer_min,           NULL,                    real_min },
    { "max",       2, SAME,     integer_max,           NULL,                    real_max },
    { "clamp",     3, SAME,     integer_clamp,         is_range,                NULL },
    { "clz",       1, SAME,     integer_clz,           NULL,                    NULL },
    { "popcount",  1, SAME,     integer_popcount,      NULL,                    NULL },
    { "rotate",    2, SAME,     integer_rotate,        NULL,                    NULL },
    { "mul_hi",    2, SAME,     integer_mul_hi,        NULL,                    NULL },
    { "mad_hi",    3, SAME,     integer_mad_hi,        mad_hi_fits,             NULL },
    { "mul24",     2, SAME,     integer_multiply,      mul24_fits,              NULL },
    { "mad24",     3, SAME,     integer_mad,           mad24_fits,              NULL },
    { "upsample",  2, WIDER,    integer_upsample,      NULL,                    NULL },
    { "bitselect", 3, SAME,     bitselect,             NULL,                    NULL },
    { "select",    3, SELECTED, NULL,                  NULL,                    NULL },
    { "fma",       3, SAME,     NULL,                  NULL,                    real_fma },
    { "fmin",      2, SAME,     NULL,                  NULL,                    real_min },
    { "fmax",      2, SAME,     NULL,                  NULL,                    real_max },
    { "fabs",      1, SAME,     NULL,                  NULL,                    real_fabs },
    { "floor",     1, SAME,     NULL,                  NULL,                    real_floor },
    { "ceil",      1, SAME,     NULL,                  NULL,                    real_ceil },
    { "trunc",     1, SAME,     NULL,                  NULL,                    real_trunc },
    { "rint",      1, SAME,     NULL,                  NULL,                    real_rint },
    { "round",     1, SAME,     NULL,                  NULL,                    real_round },
    { "copysign",  2, SAME,     NULL,                  NULL,                    real_copysign },
    { "fdim",      2, SAME,     NULL,                  NULL,                    real_fdim },
    { "step",      2, SAME,     NULL,                  NULL,                    real_step },
};
/* clang-format on */

const struct operation *operation_find(const char *name, unsigned arity)
{
    for (size_t i = 0; i < LENGTH(operations); i++)
        if (operations[i].arity == arity && strcmp(operations[i].name, name) == 0)
            return &operations[i];
    return NULL;
}

/* A device may flush subnormal numbers, and the embedded profile may lack infinities and NaNs. */
static bool is_ordinary(enum scalar type, double value)
{
    return isfinite(value) && !float_is_subnormal(float_format(type), value);
}

static bool apply_to_floats(const struct operation *operation, enum scalar type, const uint64_t *operands,
                            uint64_t *result)
{
    double x[3] = { 0 };
    for (unsigned i = 0; i < operation->arity; i++)
        if (!is_ordinary(type, x[i] = scalar_to_double(type, operands[i])))
            return false;
    const double exact = operation->real(x);
    if (operation->result == TRUTH) {
        *result = -(uint64_t)exact;
        return true;
    }
    *result = float_from_double(type, exact, ROUND_NEAREST_EVEN);
    return is_ordinary(type, exact) && scalar_to_double(type, *result) == exact;
}

bool operation_apply(const struct operation *operation, const struct type *type, const uint64_t operands[3],
                     uint64_t *result)
{
    const struct scalar_type *scalar = &scalars[type->scalar];
    struct integer_call call = { 8 * scalar->size, scalar->is_signed, type->lanes == 1,
                                 operands[0],      operands[1],       operands[2] };
    if (operation->result == SELECTED) {
        call.a = operands[1];
        call.b = operands[0];
        *result = integer_conditional(&call);
        return true;
    }
    if (scalar->is_float)
        return apply_to_floats(operation, type->scalar, operands, result);
    if (type == &size_type && operation->result == SHIFTED && call.b >= 32)
        return false;
    if (operation->domain && !operation->domain(&call))
        return false;
    *result = operation->integer(&call);
    return true;
}

bool conversion_apply(const struct conversion *conversion, bool rounding_named, uint64_t operand,
                      uint64_t *result)
{
    const enum scalar from = conversion->from, to = conversion->to;
    if (scalars[from].is_float && !is_ordinary(from, scalar_to_double(from, operand)))
        return false;
    if (!convert_value(conversion, operand, result))
        return false;
    if (!scalars[to].is_float)
        return true;
    uint64_t down, up;
    convert_value(&(struct conversion){ from, to, ROUND_DOWNWARD, false }, operand, &down);
    convert_value(&(struct conversion){ from, to, ROUND_UPWARD, false }, operand, &up);
    return is_ordinary(to, scalar_to_double(to, down)) && is_ordinary(to, scalar_to_double(to, up)) &&
           (rounding_named || down == up);
}

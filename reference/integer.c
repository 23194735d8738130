#include "reference/integer.h"

/* A 128-bit number in two's complement, which holds any sum or product of two operands. */
struct wide {
    uint64_t high, low;
};

uint64_t integer_least(unsigned bits, bool is_signed)
{
    return is_signed ? UINT64_MAX << (bits - 1) : 0;
}

uint64_t integer_greatest(unsigned bits, bool is_signed)
{
    return UINT64_MAX >> (64 - bits + is_signed);
}

static bool is_negative(const struct integer_call *call, uint64_t x)
{
    return call->is_signed && x >> 63;
}

static bool is_less(const struct integer_call *call, uint64_t x, uint64_t y)
{
    return call->is_signed ? (int64_t)x < (int64_t)y : x < y;
}

static uint64_t low_bits(uint64_t x, unsigned count)
{
    return count ? x & UINT64_MAX >> (64 - count) : 0;
}

static struct wide widen(const struct integer_call *call, uint64_t x)
{
    return (struct wide){ -(uint64_t)is_negative(call, x), x };
}

static struct wide plus(struct wide x, uint64_t high, uint64_t low)
{
    return (struct wide){ x.high + high + (x.low + low < low), x.low + low };
}

static struct wide plus_operand(const struct integer_call *call, struct wide x, uint64_t y)
{
    return plus(x, widen(call, y).high, y);
}

static struct wide sum(const struct integer_call *call)
{
    return plus_operand(call, widen(call, call->a), call->b);
}

static struct wide difference(const struct integer_call *call)
{
    return plus(plus(widen(call, call->a), ~widen(call, call->b).high, ~call->b), 0, 1);
}

static struct wide product(const struct integer_call *call)
{
    const uint64_t a_low = (uint32_t)call->a, a_high = call->a >> 32;
    const uint64_t b_low = (uint32_t)call->b, b_high = call->b >> 32;
    const uint64_t first = a_high * b_low + (a_low * b_low >> 32), second = a_low * b_high + (uint32_t)first;
    uint64_t high = a_high * b_high + (first >> 32) + (second >> 32);
    /* Read as unsigned, a negative factor is 2^64 too large. */
    high -= (is_negative(call, call->a) ? call->b : 0) + (is_negative(call, call->b) ? call->a : 0);
    return (struct wide){ high, call->a * call->b };
}

static bool fits(const struct integer_call *call, struct wide x)
{
    return x.high == widen(call, x.low).high &&
           !is_less(call, x.low, integer_least(call->bits, call->is_signed)) &&
           !is_less(call, integer_greatest(call->bits, call->is_signed), x.low);
}

static uint64_t saturate(const struct integer_call *call, struct wide x, bool negative)
{
    return fits(call, x) ? x.low : (negative ? integer_least : integer_greatest)(call->bits, call->is_signed);
}

/* By 1 to 64 places. */
static uint64_t shifted_down(struct wide x, unsigned places)
{
    return places == 64 ? x.high : x.high << (64 - places) | x.low >> places;
}

/* A scalar narrower than an int is promoted to one. */
static unsigned shift_count(const struct integer_call *call)
{
    return call->b % (call->is_scalar && call->bits < 32 ? 32 : call->bits);
}

static uint64_t truth(bool condition)
{
    return -(uint64_t)condition;
}

uint64_t integer_mad_sat(const struct integer_call *call)
{
    struct wide exact = plus_operand(call, product(call), call->c);
    return saturate(call, exact, is_negative(call, exact.high));
}

uint64_t integer_clz(const struct integer_call *call)
{
    uint64_t x = low_bits(call->a, call->bits);
    return x ? __builtin_clzll(x) - (64 - call->bits) : call->bits;
}

uint64_t integer_rotate(const struct integer_call *call)
{
    unsigned places = call->b % call->bits;
    return places ? call->a << places | low_bits(call->a, call->bits) >> (call->bits - places) : call->a;
}

uint64_t integer_bit_reverse(const struct integer_call *call)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < call->bits; i++)
        reversed = reversed << 1 | (call->a >> i & 1);
    return reversed;
}

uint64_t integer_extract_signed(const struct integer_call *call)
{
    uint64_t sign = call->c ? UINT64_C(1) << (call->c - 1) : 0;
    return (integer_extract_unsigned(call) ^ sign) - sign;
}

uint64_t integer_insert(const struct integer_call *call)
{
    unsigned offset = call->c & 0xFF, length = call->c >> 8;
    return length ? call->a ^ low_bits(call->a >> offset ^ call->b, length) << offset : call->a;
}

uint64_t integer_shift_right(const struct integer_call *call)
{
    return shift_count(call) ? shifted_down(widen(call, call->a), shift_count(call)) : call->a;
}

#define FUNCTION(name, value)                                                                                \
    uint64_t integer_##name(const struct integer_call *x)                                                    \
    {                                                                                                        \
        return value;                                                                                        \
    }

/* clang-format off */
FUNCTION(abs,              is_negative(x, x->a) ? -x->a : x->a)
FUNCTION(abs_diff,         is_less(x, x->a, x->b) ? x->b - x->a : x->a - x->b)
FUNCTION(add_sat,          saturate(x, sum(x), sum(x).high >> 63))
FUNCTION(sub_sat,          saturate(x, difference(x), difference(x).high >> 63))
FUNCTION(hadd,             shifted_down(sum(x), 1))
FUNCTION(rhadd,            shifted_down(plus(sum(x), 0, 1), 1))
FUNCTION(max,              is_less(x, x->a, x->b) ? x->b : x->a)
FUNCTION(min,              is_less(x, x->b, x->a) ? x->b : x->a)
FUNCTION(clamp,            is_less(x, x->c, integer_max(x)) ? x->c : integer_max(x))
FUNCTION(ctz,              x->a ? (unsigned)__builtin_ctzll(x->a) : x->bits)
FUNCTION(popcount,         __builtin_popcountll(low_bits(x->a, x->bits)))
FUNCTION(mul_hi,           shifted_down(product(x), x->bits))
FUNCTION(mad_hi,           integer_mul_hi(x) + x->c)
FUNCTION(mad,              x->a * x->b + x->c)
FUNCTION(upsample,         x->a << x->bits | x->b)
FUNCTION(extract_unsigned, x->c ? low_bits(x->a >> x->b, x->c) : 0)

FUNCTION(add,              x->a + x->b)
FUNCTION(subtract,         x->a - x->b)
FUNCTION(multiply,         x->a * x->b)
FUNCTION(divide,           x->is_signed ? (uint64_t)((int64_t)x->a / (int64_t)x->b) : x->a / x->b)
FUNCTION(remainder,        x->a - integer_divide(x) * x->b)
FUNCTION(identity,         x->a)
FUNCTION(negate,           -x->a)
FUNCTION(increment,        x->a + 1)
FUNCTION(decrement,        x->a - 1)
FUNCTION(and,              x->a & x->b)
FUNCTION(or,               x->a | x->b)
FUNCTION(xor,              x->a ^ x->b)
FUNCTION(not,              ~x->a)
FUNCTION(shift_left,       x->a << shift_count(x))
FUNCTION(equal,            truth(x->a == x->b))
FUNCTION(not_equal,        truth(x->a != x->b))
FUNCTION(less,             truth(is_less(x, x->a, x->b)))
FUNCTION(less_equal,       truth(!is_less(x, x->b, x->a)))
FUNCTION(greater,          truth(is_less(x, x->b, x->a)))
FUNCTION(greater_equal,    truth(!is_less(x, x->a, x->b)))
FUNCTION(logical_and,      truth(x->a && x->b))
FUNCTION(logical_or,       truth(x->a || x->b))
FUNCTION(logical_not,      truth(!x->a))
FUNCTION(conditional,      (x->is_scalar ? x->c : x->c >> (x->bits - 1) & 1) ? x->a : x->b)

/* Unsigned arithmetic wraps around; signed overflow is undefined. */
#define DOMAIN_OF(name, signed_result_fits)                                                                  \
    bool integer_##name##_fits(const struct integer_call *x)                                                 \
    {                                                                                                        \
        return !x->is_signed || (signed_result_fits);                                                        \
    }

DOMAIN_OF(sum,        fits(x, sum(x)))
DOMAIN_OF(difference, fits(x, difference(x)))
DOMAIN_OF(product,    fits(x, product(x)))
DOMAIN_OF(negation,   x->a != integer_least(x->bits, true))
DOMAIN_OF(decrement,  x->a != integer_least(x->bits, true))
DOMAIN_OF(increment,  x->a != integer_greatest(x->bits, true))
/* clang-format on */

bool integer_quotient_fits(const struct integer_call *call)
{
    return call->b != 0 && (call->b != UINT64_MAX || integer_negation_fits(call));
}

uint32_t integer_dot(uint32_t a, bool a_is_signed, uint32_t b, bool b_is_signed, uint32_t accumulator)
{
    const bool is_signed = a_is_signed || b_is_signed;
    struct integer_call total = { 32, is_signed, .a = integer_extend(is_signed ? I32 : U32, accumulator) };
    for (unsigned shift = 0; shift < 32; shift += 8)
        total.b += integer_extend(a_is_signed ? I8 : U8, a >> shift) *
                   integer_extend(b_is_signed ? I8 : U8, b >> shift);
    return (uint32_t)integer_add_sat(&total);
}

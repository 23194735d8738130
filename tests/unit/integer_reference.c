/* The integer references against GMP's exact arithmetic, on the inputs that the suite uses. */
#include "harness/base/base.h"
#include "reference/integer.h"
#include "reference/integer_inputs.h"
#include "tests/unit/unit.h"

#include <gmp.h>

enum { SAMPLES = 3000 };

/* A call with its operands as exact numbers, and `r` for the oracle's result. */
struct trial {
    struct integer_call call;
    enum scalar type;
    mpz_t a, b, c, r, least, greatest;
};

static void set_exactly(mpz_t number, uint64_t value, bool is_signed)
{
    const bool negative = is_signed && value >> 63;
    const uint64_t magnitude = negative ? -value : value;
    mpz_import(number, 1, 1, sizeof magnitude, 0, 0, &magnitude);
    if (negative)
        mpz_neg(number, number);
}

static void for_each_trial(void (*check)(struct trial *x))
{
    struct trial x;
    mpz_inits(x.a, x.b, x.c, x.r, x.least, x.greatest, NULL);
    struct random random = { 1 };
    for (x.type = I8; x.type <= U64; x.type++) {
        const unsigned bits = 8 * scalars[x.type].size;
        const bool is_signed = scalars[x.type].is_signed;
        mpz_ui_pow_ui(x.greatest, 2, bits - is_signed);
        mpz_mul_si(x.least, x.greatest, -is_signed);
        mpz_sub_ui(x.greatest, x.greatest, 1);
        for (unsigned i = 0; i < SAMPLES; i++) {
            const bool on_edges = i < INTEGER_EDGE_COUNT * INTEGER_EDGE_COUNT;
            x.call = (struct integer_call){
                bits,
                is_signed,
                .is_scalar = random_next(&random) & 1,
                .a = integer_extend(x.type, on_edges ? integer_edge(bits, i / INTEGER_EDGE_COUNT)
                                                     : integer_sample(bits, &random)),
                .b = integer_extend(x.type, on_edges ? integer_edge(bits, i % INTEGER_EDGE_COUNT)
                                                     : integer_sample(bits, &random)),
                .c = integer_extend(x.type, integer_sample(bits, &random))
            };
            set_exactly(x.a, x.call.a, is_signed);
            set_exactly(x.b, x.call.b, is_signed);
            set_exactly(x.c, x.call.c, is_signed);
            check(&x);
        }
    }
    mpz_clears(x.a, x.b, x.c, x.r, x.least, x.greatest, NULL);
}

static void agree_in(struct trial *x, unsigned bits, integer_function *function, const char *name)
{
    const uint64_t result = function(&x->call);
    for (unsigned i = 0; i < bits; i++)
        if ((int)(result >> i & 1) != mpz_tstbit(x->r, i))
            fail_msg("%s of %s %#jx, %#jx, %#jx gives %#jx", name, scalars[x->type].name,
                     (uintmax_t)x->call.a, (uintmax_t)x->call.b, (uintmax_t)x->call.c, (uintmax_t)result);
}
/* Runs the statements, which leave the right result in x->r. */
#define AGREE(function, ...) ((__VA_ARGS__), agree_in(x, x->call.bits, integer_##function, #function))

static void clamp_result(struct trial *x, const mpz_t low, const mpz_t high)
{
    mpz_set(x->r, mpz_cmp(x->r, low) < 0 ? low : mpz_cmp(x->r, high) > 0 ? high : x->r);
}

static bool result_fits(const struct trial *x)
{
    return !x->call.is_signed || (mpz_cmp(x->r, x->least) >= 0 && mpz_cmp(x->r, x->greatest) <= 0);
}

static void check_arithmetic(struct trial *x)
{
    AGREE(add, mpz_add(x->r, x->a, x->b));
    assert_int_equal(integer_sum_fits(&x->call), result_fits(x));
    AGREE(add_sat, clamp_result(x, x->least, x->greatest));
    AGREE(subtract, mpz_sub(x->r, x->a, x->b));
    assert_int_equal(integer_difference_fits(&x->call), result_fits(x));
    AGREE(sub_sat, clamp_result(x, x->least, x->greatest));
    AGREE(multiply, mpz_mul(x->r, x->a, x->b));
    assert_int_equal(integer_product_fits(&x->call), result_fits(x));
    AGREE(mul_hi, mpz_fdiv_q_2exp(x->r, x->r, x->call.bits));
    AGREE(mad_hi, mpz_add(x->r, x->r, x->c));
    AGREE(mad, mpz_set(x->r, x->c), mpz_addmul(x->r, x->a, x->b));
    AGREE(mad_sat, clamp_result(x, x->least, x->greatest));
    AGREE(negate, mpz_neg(x->r, x->a));
    assert_int_equal(integer_negation_fits(&x->call), result_fits(x));
    AGREE(increment, mpz_add_ui(x->r, x->a, 1));
    assert_int_equal(integer_increment_fits(&x->call), result_fits(x));
    AGREE(decrement, mpz_sub_ui(x->r, x->a, 1));
    assert_int_equal(integer_decrement_fits(&x->call), result_fits(x));
    AGREE(abs, mpz_abs(x->r, x->a));
    AGREE(abs_diff, mpz_sub(x->r, x->a, x->b), mpz_abs(x->r, x->r));
    AGREE(hadd, mpz_add(x->r, x->a, x->b), mpz_fdiv_q_2exp(x->r, x->r, 1));
    AGREE(rhadd, mpz_add(x->r, x->a, x->b), mpz_cdiv_q_2exp(x->r, x->r, 1));

    const bool divisible = mpz_sgn(x->b) && (mpz_tdiv_q(x->r, x->a, x->b), result_fits(x));
    assert_int_equal(integer_quotient_fits(&x->call), divisible);
    if (divisible) {
        AGREE(divide, mpz_tdiv_q(x->r, x->a, x->b));
        AGREE(remainder, mpz_tdiv_r(x->r, x->a, x->b));
    }
}

static void check_order(struct trial *x)
{
    const int order = mpz_cmp(x->a, x->b);
    AGREE(max, mpz_set(x->r, order > 0 ? x->a : x->b));
    AGREE(min, mpz_set(x->r, order < 0 ? x->a : x->b));
    if (mpz_cmp(x->b, x->c) <= 0)
        AGREE(clamp, mpz_set(x->r, x->a), clamp_result(x, x->b, x->c));
    AGREE(equal, mpz_set_si(x->r, -(order == 0)));
    AGREE(not_equal, mpz_set_si(x->r, -(order != 0)));
    AGREE(less, mpz_set_si(x->r, -(order < 0)));
    AGREE(less_equal, mpz_set_si(x->r, -(order <= 0)));
    AGREE(greater, mpz_set_si(x->r, -(order > 0)));
    AGREE(greater_equal, mpz_set_si(x->r, -(order >= 0)));
    AGREE(logical_and, mpz_set_si(x->r, -(mpz_sgn(x->a) && mpz_sgn(x->b))));
    AGREE(logical_or, mpz_set_si(x->r, -(mpz_sgn(x->a) || mpz_sgn(x->b))));
    AGREE(logical_not, mpz_set_si(x->r, -!mpz_sgn(x->a)));
    AGREE(conditional,
          mpz_set(x->r,
                  (x->call.is_scalar ? mpz_sgn(x->c) : mpz_tstbit(x->c, x->call.bits - 1)) ? x->a : x->b));
}

/* Sets each bit i of the result to the expression's value. */
#define AGREE_BITWISE(function, bit)                                                                         \
    do {                                                                                                     \
        mpz_set_ui(x->r, 0);                                                                                 \
        for (unsigned i = 0; i < bits; i++)                                                                  \
            ((bit) ? mpz_setbit : mpz_clrbit)(x->r, i);                                                      \
        agree_in(x, bits, integer_##function, #function);                                                    \
    } while (0)

static void check_bits(struct trial *x)
{
    const unsigned bits = x->call.bits, turn = mpz_fdiv_ui(x->b, bits);
    const unsigned shift = x->call.is_scalar ? mpz_fdiv_ui(x->b, MAX(bits, 32)) : turn;
    AGREE(and, mpz_and(x->r, x->a, x->b));
    AGREE(or, mpz_ior(x->r, x->a, x->b));
    AGREE(xor, mpz_xor(x->r, x->a, x->b));
    AGREE(not, mpz_com(x->r, x->a));
    AGREE(shift_left, mpz_mul_2exp(x->r, x->a, shift));
    AGREE(shift_right, mpz_fdiv_q_2exp(x->r, x->a, shift));
    AGREE(ctz, mpz_set_ui(x->r, MIN(bits, mpz_scan1(x->a, 0))));
    AGREE(popcount, mpz_fdiv_r_2exp(x->r, x->a, bits), mpz_set_ui(x->r, mpz_popcount(x->r)));
    AGREE(clz, mpz_fdiv_r_2exp(x->r, x->a, bits),
          mpz_set_ui(x->r, bits - (mpz_sgn(x->r) ? mpz_sizeinbase(x->r, 2) : 0)));
    AGREE_BITWISE(rotate, mpz_tstbit(x->a, (i + bits - turn) % bits));
    AGREE_BITWISE(bit_reverse, mpz_tstbit(x->a, bits - 1 - i));

    const unsigned offset = mpz_fdiv_ui(x->c, bits + 1), length = mpz_fdiv_ui(x->b, bits + 1 - offset);
    x->call.c = length << 8 | offset;
    AGREE_BITWISE(insert,
                  i >= offset && i < offset + length ? mpz_tstbit(x->b, i - offset) : mpz_tstbit(x->a, i));
    x->call.b = offset;
    x->call.c = length;
    AGREE_BITWISE(extract_unsigned, i < length && mpz_tstbit(x->a, offset + i));
    AGREE_BITWISE(extract_signed, length && mpz_tstbit(x->a, offset + MIN(i, length - 1)));
    if (bits < 64) {
        mpz_mul_2exp(x->r, x->a, bits);
        mpz_add_ui(x->r, x->r, offset);
        agree_in(x, 2 * bits, integer_upsample, "upsample");
    }
}

static void arithmetic_is_exact(void **state)
{
    (void)state;
    for_each_trial(check_arithmetic);
}

static void comparisons_follow_the_order_of_numbers(void **state)
{
    (void)state;
    for_each_trial(check_order);
}

static void bit_operations_move_the_right_bits(void **state)
{
    (void)state;
    for_each_trial(check_bits);
}

static void dot_products_extend_and_saturate(void **state)
{
    (void)state;
    assert_int_equal(integer_dot(0x01020304, false, 0x05060708, false, 1), 5 + 12 + 21 + 32 + 1);
    assert_int_equal(integer_dot(0xFFFFFFFF, false, 0xFFFFFFFF, false, 0), 4 * 255 * 255);
    assert_int_equal(integer_dot(0xFFFFFFFF, true, 0xFFFFFFFF, true, 0), 4);
    assert_int_equal((int32_t)integer_dot(0x000000FF, false, 0x00000080, true, 0), 255 * -128);
    assert_int_equal((int32_t)integer_dot(0x000000FF, true, 0x00000080, false, 0), -128);
    assert_int_equal(integer_dot(2, false, 2, false, UINT32_MAX - 3), UINT32_MAX);
    assert_int_equal(integer_dot(2, true, 2, true, INT32_MAX - 3), INT32_MAX);
    assert_int_equal((int32_t)integer_dot(0xFE, true, 2, false, (uint32_t)INT32_MIN + 3), INT32_MIN);
}

static void samples_have_every_length_and_both_signs(void **state)
{
    (void)state;
    uint64_t lengths[2] = { 0 };
    for (uint64_t i = 0; i < 10000; i++) {
        struct random random = random_for_input(1, i);
        const uint64_t sample = integer_sample(64, &random), negative = sample >> 63;
        lengths[negative] |= UINT64_C(1) << (63 - __builtin_clzll((sample ^ -negative) | 1));
    }
    assert_int_equal(lengths[0], INT64_MAX);
    assert_int_equal(lengths[1], INT64_MAX);
}

UNIT_TESTS(cmocka_unit_test(arithmetic_is_exact), cmocka_unit_test(comparisons_follow_the_order_of_numbers),
           cmocka_unit_test(bit_operations_move_the_right_bits),
           cmocka_unit_test(dot_products_extend_and_saturate),
           cmocka_unit_test(samples_have_every_length_and_both_signs))

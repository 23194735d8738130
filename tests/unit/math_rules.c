/* How a device's profile and the build options shape a builtin's rule. */
#include "suites/math/inputs.h"
#include "tests/unit/unit.h"

static const cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
static const struct device full = { .c_version = 300, .fp16 = ieee, .fp32 = ieee, .fp64 = ieee };
static const struct device frugal = {
    .embedded = true, .c_version = 120, .fp16 = CL_FP_ROUND_TO_ZERO, .fp32 = CL_FP_ROUND_TO_ZERO
};

static struct math_rules rules_of(const struct device *device, const char *name, enum scalar type,
                                  enum mode mode, const char *options)
{
    const struct builtin *builtin = builtins;
    while (strcmp(builtin->name, name) != 0)
        builtin++;
    return math_rules_for((struct math_subject){ builtin, type, mode }, device, options);
}

static struct math_rule plain(const struct device *device, const char *name, enum scalar type)
{
    return rules_of(device, name, type, MODE_PLAIN, "").of[0];
}

static void each_type_and_profile_has_its_own_limit(void **state)
{
    (void)state;
    assert_true(plain(&full, "sqrt", F16).limit.ulp == 1.5);
    assert_true(plain(&full, "sqrt", F32).limit.ulp == 3);
    assert_true(plain(&frugal, "sqrt", F32).limit.ulp == 4);
    assert_true(plain(&frugal, "pow", F16).limit.ulp == 5);
    assert_int_equal(plain(&full, "sqrt", F64).limit.accuracy, MATH_ROUNDED);
    assert_int_equal(plain(&full, "mad", F32).limit.accuracy, MATH_ROUNDED);
    assert_int_equal(plain(&frugal, "mad", F32).limit.accuracy, MATH_MEASURED);
    assert_int_equal(rules_of(&full, "lgamma_r", F32, MODE_PLAIN, "").of[1].limit.accuracy, MATH_ROUNDED);
}

static void an_embedded_device_has_looser_rules_only_in_its_arithmetic(void **state)
{
    (void)state;
    const struct math_rule add = plain(&frugal, "add", F32), ldexp = plain(&frugal, "ldexp", F32);
    assert_true(add.toward_zero && add.finite_only && add.zero_may_be_plus && add.flushes);
    assert_false(ldexp.toward_zero || ldexp.finite_only || ldexp.zero_may_be_plus);
    assert_true(plain(&frugal, "fract", F32).toward_zero);
    const struct math_rule strict = plain(&full, "add", F32);
    assert_false(strict.toward_zero || strict.finite_only || strict.zero_may_be_plus || strict.flushes);
    assert_true(plain(&full, "half_exp", F32).flushes);
}

static void a_claim_that_is_not_allowed_changes_no_rounding(void **state)
{
    (void)state;
    const struct device silent = { .embedded = true };
    const struct device truncating = { .fp16 = CL_FP_ROUND_TO_ZERO,
                                       .fp32 = CL_FP_ROUND_TO_ZERO,
                                       .fp64 = CL_FP_ROUND_TO_ZERO };
    for (enum scalar type = F16; type <= F64; type++) {
        assert_false(plain(&silent, "add", type).toward_zero);
        assert_int_equal(plain(&truncating, "add", type).toward_zero, type == F16);
    }
}

static void build_options_change_the_rule_as_modes_do(void **state)
{
    (void)state;
    assert_true(rules_of(&full, "exp", F64, MODE_PLAIN, "-w -cl-denorms-are-zero").of[0].flushes);
    assert_false(rules_of(&full, "exp", F16, MODE_PLAIN, "-cl-denorms-are-zero").of[0].flushes);
    const struct math_rule relaxed = rules_of(&full, "exp", F32, MODE_PLAIN, "-cl-fast-relaxed-math").of[0];
    assert_true(relaxed.limit.grows && relaxed.limit.ulp == 3 && relaxed.finite_only && relaxed.flushes);
    assert_true(rules_of(&full, "erf", F32, MODE_RELAXED, "").of[0].limit.ulp == 16);
    assert_int_equal(rules_of(&full, "divide", F32, MODE_ROUNDED, "").of[0].limit.accuracy, MATH_ROUNDED);
}

static void what_is_not_specified_is_skipped(void **state)
{
    (void)state;
    assert_null(rules_of(&full, "exp", F32, MODE_RELAXED, "").needs);
    assert_string_equal(rules_of(&frugal, "exp", F32, MODE_RELAXED, "").needs, "OpenCL C 2.0");
    assert_string_equal(rules_of(&full, "sqrt", F32, MODE_ROUNDED, "").needs,
                        "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
    assert_non_null(rules_of(&full, "exp", F32, MODE_EDGE, "-cl-unsafe-math-optimizations").needs);
    assert_non_null(rules_of(&full, "exp", F64, MODE_PLAIN, "-cl-fast-relaxed-math").needs);
    assert_non_null(rules_of(&frugal, "mad", F32, MODE_EDGE, "").needs);
}

static void an_interval_holds_exactly_the_values_between_its_ends(void **state)
{
    (void)state;
    struct random random = { 1 };
    for (int trial = 0; trial < 20; trial++) {
        const double a = trial ? ldexp(random_unit(&random) - 0.5, 2 * trial - 20) : 0;
        const double b = trial % 5 ? random_unit(&random) - 0.5 : INFINITY;
        const struct math_interval interval = { fmin(a, b), fmax(a, b) };
        const struct bit_span spans[] = { bits_within(F16, interval, false),
                                          bits_within(F16, interval, true) };
        for (uint64_t bits = 0; bits < 1 << 16; bits++)
            assert_int_equal(bits - spans[bits >> 15].start < spans[bits >> 15].count,
                             math_within(interval, scalar_to_double(F16, bits)));
    }
}

UNIT_TESTS(cmocka_unit_test(each_type_and_profile_has_its_own_limit),
           cmocka_unit_test(an_embedded_device_has_looser_rules_only_in_its_arithmetic),
           cmocka_unit_test(a_claim_that_is_not_allowed_changes_no_rounding),
           cmocka_unit_test(build_options_change_the_rule_as_modes_do),
           cmocka_unit_test(what_is_not_specified_is_skipped),
           cmocka_unit_test(an_interval_holds_exactly_the_values_between_its_ends))

/* The tests math/BUILTIN/TYPE[/MODE]. */
#include "reference/math/judge.h"
#include "suites/math/checker.h"
#include "suites/math/forms.h"
#include "suites/math/inputs.h"

#include <stdlib.h>

#define TWO_TO(exponent) (UINT64_C(1) << (exponent))

static unsigned input_bits(const struct math_rule *rule)
{
    unsigned bits = 0;
    for (unsigned k = 0; k < math_arity(rule->function); k++)
        bits += 8 * scalars[math_argument_type(rule, k)].size;
    return bits;
}

/* The other modes vary the plain one, so they get a sixteenth of its floats. */
static uint64_t standard_samples(struct math_subject c)
{
    if (c.type == F64)
        return TWO_TO(16);
    return c.type == F32 && (c.mode == MODE_PLAIN || c.mode == MODE_ROUNDED) ? TWO_TO(24) : TWO_TO(20);
}

/* Fills two parts with the positive and the negative first arguments of an interval. */
static void sweep_interval(struct test *t, struct math_subject c, const struct math_rule *rule,
                           struct math_interval interval, struct sweep_part parts[2])
{
    for (int negative = 0; negative < 2; negative++) {
        const struct bit_span span = bits_within(c.type, interval, negative);
        if (span.count > TWO_TO(32))
            test_skip(t, "needs a --range of at most 2^32 %s values of each sign", scalars[c.type].opencl);
        parts[negative] = math_arity(rule->function) == 1 && c.type != F64
                              ? (struct sweep_part){ .start = span.start, .count = span.count }
                              : consecutive_inputs(t, c.builtin, rule, span.start, span.count);
    }
}

static void add_exhaustive_parts(struct test *t, struct math_subject c, const struct math_rule *rule,
                                 struct sweep_part parts[2])
{
    const struct math_limit *limit = &rule->limit;
    if (input_bits(rule) > 32)
        parts[0] = sampled_inputs(t, c.builtin, rule, TWO_TO(c.type == F32 ? 32 : c.type == F16 ? 28 : 22));
    else if (math_has_domain(limit) && !limit->domain_of_magnitudes)
        sweep_interval(t, c, rule, limit->domain, parts);
    else
        parts[0] = (struct sweep_part){ .count = TWO_TO(32) };
}

/* An accuracy test's inputs. The first of the parts holds the aimed ones. */
static void choose_parts(struct test *t, struct math_subject c, const struct math_rule *rule,
                         struct sweep_part parts[4])
{
    const enum level level = test_level(t);
    if (math_range()) {
        sweep_interval(t, c, rule, *math_range(), parts);
    } else if (input_bits(rule) == 16) {
        parts[1] = consecutive_inputs(t, c.builtin, rule, 0, TWO_TO(16));
        parts[1].every_lane = level == LEVEL_EXHAUSTIVE;
    } else {
        parts[1] = sampled_inputs(t, c.builtin, rule, level == LEVEL_SMOKE ? 512 : standard_samples(c));
        if (level == LEVEL_EXHAUSTIVE)
            add_exhaustive_parts(t, c, rule, parts + 2);
    }
}

/* An exhaustive sweep of one argument passes over the NaNs, which are its edge test's to judge. */
static void add_every_nan(struct test *t, const struct math_rule *rule, struct sweep_part parts[2])
{
    if (test_level(t) != LEVEL_EXHAUSTIVE || math_range() || math_arity(rule->function) > 1 ||
        rule->type == F64 || !math_accepts(rule, &(double){ NAN }))
        return;
    const uint64_t count = TWO_TO(float_format(rule->type)->precision - 1) - 1;
    parts[0] = (struct sweep_part){ .start = value_bits(rule->type, INFINITY) + 1, .count = count };
    parts[1] = (struct sweep_part){ .start = value_bits(rule->type, -INFINITY) + 1, .count = count };
}

/* Without infinities and NaNs, a function like rsqrt has no edge case left. */
static bool judges_any_input(const struct math_rule *rule, const struct sweep_part *part)
{
    uint64_t values[SWEEP_MAX_ARGUMENTS], got = 0;
    const struct math_results call = { 1, { &values[0], &values[1], &values[2] }, .got = &got };
    for (uint64_t i = 0; i < part->count; i++) {
        part->fill(part->context, i, 1, (void *[]){ &values[0], &values[1], &values[2] });
        if (math_judge_exactly(rule, math_sample_at(rule, &call, 0).x, 0).outcome != MATH_UNJUDGED)
            return true;
    }
    return false;
}

static bool has_no_limit(const struct math_rules *rules)
{
    for (unsigned i = 0; i < rules->count; i++)
        if (rules->of[i].limit.accuracy != MATH_MEASURED || rules->of[i].edges)
            return false;
    return true;
}

static void expect_ilogb_of_zero(struct test *t, const void *context)
{
    const int32_t value = ((const struct math_rule *)context)->ilogb_of_zero;
    if (value != INT32_MIN && value != -INT32_MAX)
        test_fail(t, "FP_ILOGB0 is %d, and must be INT_MIN or -INT_MAX", value);
    test_checked(t, 1);
}

static void expect_ilogb_of_nan(struct test *t, const void *context)
{
    const int32_t value = ((const struct math_rule *)context)->ilogb_of_nan;
    if (value != INT32_MIN && value != INT32_MAX)
        test_fail(t, "FP_ILOGBNAN is %d, and must be INT_MIN or INT_MAX", value);
    test_checked(t, 1);
}

static void run(struct test *t)
{
    const struct math_subject c = *TEST_PARAMETERS(t, struct math_subject);
    const struct math_rules *rules = math_test_rules(t, c);
    const struct math_rule *rule = &rules->of[0];
    struct math_checker *checker = math_checker_new(t, rules);
    const struct sweep_part aimed = aimed_inputs(t, c.builtin, rule);
    if (rule->edges && rule->finite_only && !judges_any_input(rule, &aimed))
        math_skip_without_nans(t);

    struct sweep sweeps[MOST_FORMS];
    const size_t count = math_forms(t, c, rules->relaxed, sweeps);
    for (size_t i = 0; i < count; i++) {
        sweeps[i].judge = math_checker_judge;
        sweeps[i].explain = math_checker_explain;
        sweeps[i].context = checker;
        sweeps[i].parts[0] = aimed; /* all that the other forms get: they share the main one's arithmetic */
    }
    if (rule->edges)
        add_every_nan(t, rule, sweeps[0].parts + 1);
    else
        choose_parts(t, c, rule, sweeps[0].parts);

    if (has_no_limit(rules))
        test_only_measures(t);
    if (rule->edges && rule->function == math_function("ilogb")) {
        test_case(t, expect_ilogb_of_zero, rule, "fp_ilogb0");
        test_case(t, expect_ilogb_of_nan, rule, "fp_ilogbnan");
    }
    sweep_run(t, sweeps, count);
    if (!rule->edges)
        math_checker_record_metrics(t, checker);
    if (math_range() && !math_checker_judged_any(checker))
        test_skip(t, "needs a --range that holds one of its inputs");
}

static const struct {
    const char *why, *spec;
} modes[MODE_COUNT] = {
    [MODE_PLAIN] = { "Every result, in every vector width, is within its limit.",
                     "OpenCL C, Relative Error as ULPs" },
    [MODE_EDGE] = { "Results that are prescribed, such as signed zeros and infinities, are exact.",
                    "OpenCL C, Edge Case Behavior" },
    [MODE_FTZ] = { "With -cl-denorms-are-zero, only subnormal operands and results may change.",
                   "OpenCL C, Edge Case Behavior in Flush to Zero Mode" },
    [MODE_RELAXED] = { "With -cl-fast-relaxed-math, finite results are within the relaxed limits.",
                       "OpenCL C, Relative Error as ULPs" },
    [MODE_ROUNDED] = { "With -cl-fp32-correctly-rounded-divide-sqrt, every result is correctly rounded.",
                       "OpenCL API, Math Intrinsics Options" },
    [MODE_CONTRACT_OFF] = { "With FP_CONTRACT OFF, the product is rounded before the sum.",
                            "OpenCL C, Floating-point Macros and Pragmas" },
    [MODE_ASSIGN] = { "A compound assignment is as accurate as its operator.",
                      "OpenCL C, Assignment Operator" },
};

/* The caller frees it. */
static char *describe_limit(struct math_subject c)
{
    if (c.mode == MODE_EDGE)
        return format_text("exactly the prescribed value, with the sign of a zero");
    if (c.mode == MODE_RELAXED && builtin_relaxed_limit(c.builtin))
        return format_text(
            "that of the specification's table for relaxed math, which depends on the argument");
    const double *ulp = c.builtin->ulp;
    const double limits[] = { ulp[c.type == F16   ? HALF
                                  : c.type == F32 ? SINGLE
                                                  : DOUBLE],
                              ulp[c.type == F16   ? HALF_EMBEDDED
                                  : c.type == F32 ? SINGLE_EMBEDDED
                                                  : DOUBLE] };
    char *text = NULL;
    for (int i = 0; i <= (limits[1] != limits[0] && c.mode != MODE_ROUNDED); i++) {
        append_text(&text, "%s", i ? "; in the embedded profile, " : "");
        if (limits[i] == ROUNDED || c.mode == MODE_ROUNDED)
            append_text(&text, "correctly rounded (0.5 ULP)");
        else if (limits[i] == MEASURED)
            append_text(&text, "none, so the error is only measured");
        else
            append_text(&text, "%g ULP", limits[i]);
    }
    return text;
}

static void add_test(struct math_subject c)
{
    const bool full_size = standard_samples(c) == TWO_TO(24) && c.mode != MODE_EDGE;
    const bool exact = c.builtin->ulp[SINGLE] == ROUNDED;
    const float operands = math_arity(builtin_function(c.builtin)) + (c.builtin->stored != NULL);
    char *group = math_group(c), *limit = describe_limit(c),
         *subject = format_text("math/%s", c.builtin->name);
    catalog_add(
        (struct test_definition){ .run = run,
                                  .never_smoke = c.mode == MODE_EDGE,
                                  .why = modes[c.mode].why,
                                  .spec = modes[c.mode].spec,
                                  .limit = limit,
                                  .subject = subject,
                                  .needs = scalars[c.type].needs,
                                  .parameters = PARAMETERS(struct math_subject, c.builtin, c.type, c.mode),
                                  .cost = c.mode == MODE_EDGE ? 0.1F
                                          : !full_size        ? 0.8F
                                          : exact             ? 1.2F
                                                              : 3,
                                  .exhaustive_cost = c.mode == MODE_EDGE ? 5
                                                     : c.type == F32     ? 300 * operands
                                                                         : 10,
                                  .group = group },
        "math/%s/%s%s", c.builtin->name, scalars[c.type].name, mode_suffix(c.mode));
    free(subject);
    free(limit);
    free(group);
}

TESTS(math_builtins)
{
    for (const struct builtin *builtin = builtins; builtin < builtins + builtin_count; builtin++)
        for (enum scalar type = F16; type <= F64; type++)
            for (enum mode mode = 0; mode < MODE_COUNT; mode++)
                if (math_subject_exists((struct math_subject){ builtin, type, mode }))
                    add_test((struct math_subject){ builtin, type, mode });
}

/* The bulk judge gives MPFR's judgements, in every instruction set that this processor has, for every rule.
 */
#include "reference/math/judge.h"
#include "suites/math/builtins.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

enum { SAMPLES = 40, TRIES = 6, MOST_RESULTS = 2 * BULK_BLOCK };

static const cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
static const struct device full = { .c_version = 300, .fp16 = ieee, .fp32 = ieee };
static const struct device frugal = { .embedded = true,
                                      .fp16 = CL_FP_ROUND_TO_ZERO,
                                      .fp32 = CL_FP_ROUND_TO_ZERO };

static const struct device truncating = { .embedded = true, .fp32 = CL_FP_ROUND_TO_ZERO | CL_FP_INF_NAN };

static struct math_judge judge;
static struct random seeded = { 1 };

/* Results with MPFR's judgements on them. */
struct trial {
    const struct math_rule *rule;
    size_t count;
    uint32_t arguments[MATH_MAX_ARGUMENTS][MOST_RESULTS], got[MOST_RESULTS];
    struct math_judgement judgements[MOST_RESULTS];
};

static uint64_t bits_of(enum scalar type, double x)
{
    return value_bits(type, type == I32 && isnan(x) ? 7 : x); /* any int will do there */
}

static struct math_results results_of(const struct trial *trial, size_t first, size_t count)
{
    struct math_results results = { .count = count };
    results.got = (const char *)trial->got + first * scalars[math_result_type(trial->rule)].size;
    for (unsigned k = 0; k < math_arity(trial->rule->function); k++)
        results.arguments[k] =
            (const char *)trial->arguments[k] + first * scalars[math_argument_type(trial->rule, k)].size;
    return results;
}

static void add(struct trial *trial, const double x[], double got)
{
    const struct math_rule *rule = trial->rule;
    for (unsigned k = 0; k < math_arity(rule->function); k++)
        scalar_store(math_argument_type(rule, k), trial->arguments[k], trial->count,
                     bits_of(math_argument_type(rule, k), x[k]));
    scalar_store(math_result_type(rule), trial->got, trial->count, bits_of(math_result_type(rule), got));
    const struct math_results one = results_of(trial, trial->count, 1);
    trial->judgements[trial->count++] = math_judge_exactly(rule, x, math_sample_at(rule, &one, 0).got);
}

static double next_to(const struct math_rule *rule, double x, int steps)
{
    if (rule->function->gives_int)
        return fabs(x) < INT32_MAX ? x + steps : 0;
    return isnan(x) ? steps : float_of_rank(rule->type, float_rank(rule->type, x) + steps);
}

/* Any bits, or a subnormal, or a short or full significand of moderate size. */
static double random_operand(enum scalar type)
{
    const uint64_t bits = random_next(&seeded), kind = random_below(&seeded, 5);
    if (type == I32)
        return (int32_t)bits >> (kind ? 24 + kind : 0);
    const double fraction = kind == 2 ? (double)(bits % 16) / 8 - 1 : 2 * random_unit(&seeded) - 1;
    if (kind == 0)
        return scalar_to_double(type, bits >> (64 - 8 * scalars[type].size));
    return float_round(type, kind == 1 ? fraction * float_format(type)->min_normal
                                       : ldexp(fraction, (int)random_below(&seeded, 12) - 4));
}

/* The last right result and the first wrong one on each side, a zero, and what flushed operands give. */
static void add_results_at_the_limits(struct trial *trial, const double x[])
{
    const struct math_rule *rule = trial->rule;
    const struct math_allowed allowed = math_allowed(rule, x);
    double seen[MATH_MAX_ARGUMENTS] = { 0 };
    for (unsigned k = 0; k < math_arity(rule->function); k++)
        seen[k] = float_is_subnormal(float_format(rule->type), x[k]) ? -0.0 : x[k];
    const struct math_function *other = rule->function->or_else ? rule->function->or_else : rule->function;
    const double tries[TRIES] = { allowed.low,
                                  allowed.high,
                                  next_to(rule, allowed.low, -1),
                                  next_to(rule, allowed.high, 1),
                                  0,
                                  math_evaluate(rule, other, seen).rounded };
    for (int i = 0; i < TRIES; i++)
        add(trial, x, tries[i]);
}

static void assert_same_findings(const struct trial *trial, struct math_results results, size_t first)
{
    bool expected[MOST_RESULTS];
    size_t unjudged = 0;
    double worst = -1;
    for (size_t i = 0; i < results.count; i++) {
        const struct math_judgement judgement = trial->judgements[first + i];
        expected[i] = judgement.outcome == MATH_WRONG;
        unjudged += judgement.outcome == MATH_UNJUDGED;
        worst = judgement.outcome == MATH_UNJUDGED ? worst : fmax(worst, judgement.error);
    }
    for (unsigned n = 0; bulk_isa(n); n++) {
        judge.isa = bulk_isa(n);
        judge.tally.worst.error = -1;
        for (size_t i = 0; i < results.count; i++) /* quicker than clearing them all */
            judge.tally.binades[math_binade(math_sample_at(trial->rule, &results, i).x[0])] = -1;
        bool wrong[MOST_RESULTS] = { false };
        const size_t passed_over = math_judge(&judge, trial->rule, &results, wrong);
        const double error = judge.tally.worst.error;
        const struct math_sample sample = math_sample_at(trial->rule, &results, 0);
        const bool same_flags = memcmp(wrong, expected, results.count) == 0;
        if (!same_flags || passed_over != unjudged ||
            (!memchr(wrong, true, results.count) && worst < 1e4 && fabs(error - worst) > 0.002))
            fail_msg("%s, %s %s(%a, %a, %a) = %a and %zu more: %s flags, %zu unjudged, %g ULP; not %zu, %g",
                     judge.isa->name, scalars[trial->rule->type].name, trial->rule->function->name,
                     sample.x[0], sample.x[1], sample.x[2], sample.got, results.count - 1,
                     same_flags ? "right" : "wrong", passed_over, error, unjudged, worst);
    }
}

static void check_samples(const struct math_rule *rule)
{
    static struct trial trial;
    trial.rule = rule;
    trial.count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double x[MATH_MAX_ARGUMENTS] = { 0 };
        for (unsigned k = 0; k < math_arity(rule->function); k++)
            x[k] = random_operand(math_argument_type(rule, k));
        add_results_at_the_limits(&trial, x);
    }
    for (size_t i = 0; i < trial.count; i++)
        assert_same_findings(&trial, results_of(&trial, i, 1), i);
    assert_same_findings(&trial, results_of(&trial, 1, trial.count - 1), 1);
}

static void for_each_rule(const struct device *device, enum scalar type, enum mode mode,
                          void (*check)(const struct math_rule *rule))
{
    for (struct math_subject c = { builtins, type, mode }; c.builtin < builtins + builtin_count;
         c.builtin++) {
        const struct math_rules rules = math_rules_for(c, device, "");
        for (unsigned i = 0; math_subject_exists(c) && i < rules.count; i++)
            check(&rules.of[i]);
    }
}

static void agrees_at_the_limits(void **state)
{
    (void)state;
    for (enum mode mode = 0; mode < MODE_COUNT; mode++)
        if (mode != MODE_EDGE)
            for_each_rule(&full, F32, mode, check_samples);
    for_each_rule(&full, F16, MODE_PLAIN, check_samples);
    for_each_rule(&truncating, F32, MODE_PLAIN, check_samples);
    for_each_rule(&frugal, F16, MODE_PLAIN, check_samples);
}

/* One run of rounded results, in which one goes to its limit and then past it. */
static void check_run(const struct math_rule *rule, uint32_t first)
{
    static struct trial trial;
    trial.rule = rule;
    trial.count = 0;
    for (uint32_t i = 0; i < BULK_BLOCK; i++) {
        const double x[MATH_MAX_ARGUMENTS] = { scalar_to_double(F32, first + i) };
        add(&trial, x, math_evaluate(rule, rule->function, x).rounded);
    }
    struct math_results results = results_of(&trial, 0, BULK_BLOCK);
    results.consecutive = true;
    const size_t odd_one = random_below(&seeded, BULK_BLOCK);
    const double x[MATH_MAX_ARGUMENTS] = { scalar_to_double(F32, first + odd_one) };
    for (int steps = 0; steps < 2; steps++) {
        trial.count = odd_one;
        add(&trial, x, next_to(rule, math_allowed(rule, x).high, steps));
        assert_same_findings(&trial, results, 0);
    }
}

static void check_runs(const struct math_rule *rule)
{
    const bool varies = rule->limit.grows || rule->limit.absolute > 0;
    if (math_arity(rule->function) > 1 || (rule->flushes && !varies))
        return;
    static const float starts[] = { 0x1p-70F, -0.7F, 1, 5.3F, -77, 0x1.234p60F };
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        check_run(rule, bits_of(F32, starts[i]) / BULK_BLOCK * BULK_BLOCK);
}

static void finds_one_wrong_result_in_a_run(void **state)
{
    (void)state;
    for_each_rule(&full, F32, MODE_PLAIN, check_runs);
    for_each_rule(&full, F32, MODE_RELAXED, check_runs);
}

/* Makes the trial the rounded results of a row's variants. */
static void add_variants(struct trial *trial, double row[BULK_ROW][MATH_MAX_ARGUMENTS])
{
    trial->count = 0;
    for (size_t i = 0; i < BULK_GROUP; i++) {
        const double *drawn = row[i % BULK_ROW];
        const double x[] = { scalar_to_double(F32, bits_of(F32, drawn[0]) ^ i / BULK_ROW << 4), drawn[1],
                             drawn[2] };
        add(trial, x, math_evaluate(trial->rule, trial->rule->function, x).rounded);
    }
}

/* One column may be given a first operand. */
static void fill_group(struct trial *trial, const double *first_of_a_column)
{
    const struct math_rule *rule = trial->rule;
    double row[BULK_ROW][MATH_MAX_ARGUMENTS] = { { 0 } };
    for (size_t i = 0; i < BULK_ROW; i++)
        for (unsigned k = 0; k < math_arity(rule->function); k++)
            while (!isfinite(row[i][k]) || fabs(row[i][k]) < 0x1p-140)
                row[i][k] = random_operand(math_argument_type(rule, k));
    if (first_of_a_column)
        row[random_below(&seeded, BULK_ROW)][0] = *first_of_a_column;
    add_variants(trial, row);
}

/* With and without the shortcut, after every binade has had `held`: so only a rule's limit stops a group. */
static void assert_group_is_judged_alike(const struct trial *trial, double held)
{
    struct math_results results = results_of(trial, 0, BULK_GROUP);
    for (unsigned n = 0; bulk_isa(n); n++) {
        static struct math_tally tallies[2];
        size_t unjudged[2];
        for (int varied = 0; varied < 2; varied++) {
            bool wrong[BULK_GROUP] = { false };
            math_judge_start(&judge, bulk_isa(n));
            judge.tally.worst.error = held;
            for (size_t i = 0; i < MATH_BINADES; i++)
                judge.tally.binades[i] = held;
            results.varied = varied;
            unjudged[varied] = math_judge(&judge, trial->rule, &results, wrong);
            tallies[varied] = judge.tally;
            for (size_t i = 0; i < BULK_GROUP; i++)
                if (wrong[i] != (trial->judgements[i].outcome == MATH_WRONG))
                    fail_msg("%s, %s: result %zu", judge.isa->name, trial->rule->function->name, i);
        }
        assert_int_equal(unjudged[0], unjudged[1]);
        assert_true(tallies[0].worst.error == tallies[1].worst.error);
        for (size_t i = 0; i < MATH_BINADES; i++)
            assert_true(tallies[0].binades[i] == tallies[1].binades[i]);
    }
}

static void check_groups(const struct math_rule *rule)
{
    if (!bulk_function(bulk_isa(0), rule->function)->is_uneventful)
        return;
    static struct trial trial;
    trial.rule = rule;
    fill_group(&trial, &(double){ 0x1p-145 }); /* one of its variants is zero */
    assert_group_is_judged_alike(&trial, 1e9);
    fill_group(&trial, NULL);
    assert_group_is_judged_alike(&trial, 0.25);
    for (int round = 0; round < 24; round++) { /* one result goes to its limit or past it, and then back */
        const size_t odd_one = random_below(&seeded, BULK_GROUP);
        const struct math_results one = results_of(&trial, odd_one, 1);
        const struct math_sample right = math_sample_at(rule, &one, 0);
        trial.count = odd_one;
        add(&trial, right.x, next_to(rule, math_allowed(rule, right.x).high, round % 2));
        assert_group_is_judged_alike(&trial, 1e9);
        trial.count = odd_one;
        add(&trial, right.x, right.got);
    }
}

static void finds_one_wrong_result_in_a_group_of_variants(void **state)
{
    (void)state;
    for_each_rule(&full, F32, MODE_PLAIN, check_groups);
}

/* Bases near 1 and powers out of range come among those whose variants follow from a series. */
static void fill_power_group(struct trial *trial, int round)
{
    double row[BULK_ROW][MATH_MAX_ARGUMENTS] = { { 0 } };
    for (size_t i = 0; i < BULK_ROW; i++) {
        const int reach = round % 3 ? 1 : 40, near = round % 3 == 2 ? (int)i / 4 : 0;
        const double x = ldexp(1 + ldexp(random_unit(&seeded), -near),
                               (int)random_below(&seeded, 2 * reach) - reach + (near > 0));
        const double y = (2 * random_unit(&seeded) - 1) * (i % 16 == 3 ? 1e6 : 127.0 / reach);
        const bool whole = math_argument_type(trial->rule, 1) == I32 || i % 4 == 0;
        row[i][0] = (float)(i % 8 ? x : -x);
        row[i][1] = (float)(whole ? ceil(fabs(y)) : y);
    }
    add_variants(trial, row);
}

/* The group passes a bar just above its worst error by MPFR, and not one just below. */
static void check_power_series(const struct math_rule *rule)
{
    if (strncmp(rule->function->name, "pow", 3) != 0)
        return;
    static struct trial trial;
    static double binades[MATH_BINADES];
    trial.rule = rule;
    for (size_t i = 0; i < MATH_BINADES; i++)
        binades[i] = INFINITY;
    for (int round = 0; round < 12; round++) {
        fill_power_group(&trial, round);
        const struct math_results results = results_of(&trial, 0, BULK_GROUP);
        double worst = 0;
        for (size_t i = 0; i < BULK_GROUP; i++)
            worst = fmax(worst, trial.judgements[i].error);
        const struct bulk_group group = { results.arguments[0], results.got, judge.block.x[1],
                                          judge.block.x[2] };
        for (unsigned n = 0; bulk_isa(n); n++) {
            bulk_isa(n)->load(judge.block.x[1], math_argument_type(rule, 1), results.arguments[1], BULK_ROW);
            for (int above = 0; above < 2; above++) {
                const double bar = worst + (above ? 0x1p-12 : -0x1p-12);
                assert_int_equal(
                    bulk_function(bulk_isa(n), rule->function)
                        ->is_uneventful(rule, &group, (struct bulk_bars){ binades, bar, 0, bar }),
                    above);
            }
        }
    }
}

static void the_variants_of_a_power_keep_their_accuracy(void **state)
{
    (void)state;
    for_each_rule(&full, F32, MODE_PLAIN, check_power_series);
}

/*
 * Both shortcuts for runs against the plain bulk reference, in every binade: the errors of the same results
 * must be the same.
 */
static void check_shortcuts(const struct math_rule *rule)
{
    const struct bulk_isa *isa = bulk_isa(0);
    const struct bulk_function *function = bulk_function(isa, rule->function);
    if (function->smooth.low == function->smooth.high || rule->flushes)
        return;
    static struct bulk_block plain, quick;
    static struct bulk_angles angles;
    unsigned taken = 0;
    for (uint32_t binade = 0; binade < 512; binade++) {
        const uint32_t first =
            binade << 23 | (uint32_t)random_below(&seeded, 1 << 23) / BULK_BLOCK * BULK_BLOCK;
        float got[BULK_BLOCK];
        for (plain.count = 0; plain.count < BULK_BLOCK; plain.count++)
            plain.x[0][plain.count] = scalar_to_double(F32, first + plain.count);
        function->evaluate(&plain, rule);
        for (size_t i = 0; i < BULK_BLOCK; i++)
            plain.got[i] = quick.got[i] = got[i] = (float)plain.reference[i];
        isa->measure(&plain, rule);

        const struct bulk_run run = { plain.x[0][0], plain.x[0][1] - plain.x[0][0], got };
        double worst =
            math_within(function->smooth, run.first) ? isa->measure_run(&quick, rule, function, run) : -1;
        quick.count = BULK_BLOCK;
        if (worst < 0 && function->circular && isa->turn(&quick, &angles, function->circular, run))
            worst = isa->measure(&quick, rule);
        taken += worst >= 0;
        for (size_t i = 0; worst >= 0 && i < BULK_BLOCK; i++)
            if (fabs((worst > 0 ? quick.errors[i] : 0) - plain.errors[i]) > 0x1p-11)
                fail_msg("%s(%a): %g ULP, not %g", function->name, plain.x[0][i], quick.errors[i],
                         plain.errors[i]);
    }
    assert_true(taken > 230);
}

static void shortcuts_keep_their_accuracy(void **state)
{
    (void)state;
    for_each_rule(&full, F32, MODE_PLAIN, check_shortcuts);
}

static void a_driver_that_is_wrong_everywhere_costs_one_exact_judgement(void **state)
{
    (void)state;
    const struct math_rule rule = { math_function("erfc"), F32, .limit = { MATH_ULP, .ulp = 16 } };
    static float x[MOST_RESULTS], got[MOST_RESULTS];
    for (size_t i = 0; i < MOST_RESULTS; i++)
        x[i] = 3 + (float)i * 0x1p-22F;
    math_judge_start(&judge, bulk_isa(0));
    judge.exact_judgements = 0;
    bool wrong[MOST_RESULTS] = { false };
    math_judge(&judge, &rule, &(struct math_results){ MOST_RESULTS, { x }, got, .consecutive = true }, wrong);
    assert_null(memchr(wrong, false, MOST_RESULTS));
    assert_int_equal(judge.exact_judgements, 1);
}

static void an_input_that_comes_again_is_judged_without_mpfr(void **state)
{
    (void)state;
    const struct math_rule rule = { math_function("sqrt"), F64, .limit = { MATH_ROUNDED } };
    const double x[] = { 4, 4, 9, 4 }, got[] = { 2, 3, 3, 2 };
    bool wrong[COUNT_OF(x)] = { false };
    judge.known = allocate(MATH_KNOWN_VALUES, sizeof *judge.known);
    judge.exact_judgements = 0;
    math_judge(&judge, &rule, &(struct math_results){ COUNT_OF(x), { x }, .got = got }, wrong);
    free(judge.known);
    judge.known = NULL;
    assert_memory_equal(wrong, ((bool[]){ false, true, false, false }), sizeof wrong);
    assert_int_equal(judge.exact_judgements, 2);
}

/* As when a block's scalar results differ from its vectors', in each of which an input visits every lane. */
static void a_block_that_comes_many_times_asks_mpfr_once_for_each_input(void **state)
{
    (void)state;
    enum { INPUTS = 6144 };
    const struct math_rule rule = { math_function("sqrt"), F64, .limit = { MATH_ROUNDED } };
    static double x[INPUTS];
    static bool wrong[INPUTS];
    judge.known = allocate(MATH_KNOWN_VALUES, sizeof *judge.known);
    judge.exact_judgements = 0;
    for (int block = 0; block < 8; block++) {
        for (size_t i = 0; i < INPUTS; i++)
            x[i] = random_unit(&seeded);
        for (int lane = 0; lane < 4; lane++)
            math_judge(&judge, &rule, &(struct math_results){ INPUTS, { x }, .got = x }, wrong);
    }
    free(judge.known);
    judge.known = NULL;
    assert_in_range(judge.exact_judgements, 8 * INPUTS, 8 * INPUTS + INPUTS / 16);
}

static void remainders_are_the_c_librarys_whatever_stands_beside_them(void **state)
{
    (void)state;
    static const double specials[] = { 0, INFINITY, NAN, 0x1p-149, 0x1.fffffep127 };
    const struct math_rule rule = { math_function("fmod"), .type = F32 };
    struct bulk_block *block = &judge.block;
    for (unsigned isa = 0; bulk_isa(isa); isa++) {
        for (int round = 0; round < 40; round++) {
            block->count = BULK_BLOCK;
            for (size_t i = 0; i < 2 * (size_t)BULK_BLOCK; i++)
                block->x[i % 2][i / 2] = random_below(&seeded, 8)
                                             ? scalar_to_double(F32, random_next(&seeded) >> 32)
                                             : specials[random_below(&seeded, 5)];
            bulk_function(bulk_isa(isa), rule.function)->evaluate(block, &rule);
            for (size_t i = 0; i < BULK_BLOCK; i++)
                if (isfinite(block->x[0][i]) && isfinite(block->x[1][i]) && block->x[1][i] != 0)
                    assert_true(block->reference[i] == fmod(block->x[0][i], block->x[1][i]));
        }
    }
}

/* Powers are aimed at the whole range of results, also from near 1, where the logarithm's error counts most.
 */
static void powers_and_angles_are_good_to_38_bits(void **state)
{
    (void)state;
    static const char *const names[] = { "pow", "atan2" };
    struct bulk_block *block = &judge.block;
    mpfr_t x, y, value;
    mpfr_inits2(64, x, y, value, NULL);
    for (unsigned round = 0; round < 16; round++) {
        const struct math_rule rule = { math_function(names[round % 2]), .type = F32 };
        block->count = BULK_BLOCK;
        for (size_t i = 0; i < BULK_BLOCK; i++) {
            const double near_one = 1 + ldexp(random_unit(&seeded) - 0.5, -(int)random_below(&seeded, 20));
            const double a =
                (float)ldexp(near_one + 0x1p-18, i % 2 ? 0 : (int)random_below(&seeded, 270) - 145);
            const double spread = 2 * random_unit(&seeded) - 1;
            block->x[0][i] = a;
            block->x[1][i] = (float)(round % 2 ? a * 3 * spread : 150 * spread / (log2(a) + 0x1p-30));
        }
        for (unsigned isa = 0; bulk_isa(isa); isa++) {
            bulk_function(bulk_isa(isa), rule.function)->evaluate(block, &rule);
            for (size_t i = 0; i < BULK_BLOCK; i++) {
                mpfr_set_d(x, block->x[0][i], MPFR_RNDN);
                mpfr_set_d(y, block->x[1][i], MPFR_RNDN);
                (round % 2 ? mpfr_atan2 : mpfr_pow)(value, x, y, MPFR_RNDN);
                if (!(fabs(block->reference[i] / mpfr_get_d(value, MPFR_RNDN) - 1) < 0x1p-38))
                    fail_msg("%s(%a, %a) = %a", rule.function->name, block->x[0][i], block->x[1][i],
                             block->reference[i]);
            }
        }
    }
    mpfr_clears(x, y, value, NULL);
}

static void of_equal_errors_the_same_one_is_the_worst_in_any_order(void **state)
{
    (void)state;
    const struct math_rule rule = { math_function("add"), F32, .limit = { MATH_ROUNDED } };
    static float x[MOST_RESULTS], y[MOST_RESULTS];
    for (size_t i = 0; i < MOST_RESULTS; i++) { /* each sum is a tie that rounds to x */
        x[i] = 2 - (float)(1 + (i + 300) % MOST_RESULTS) * 0x1p-22F;
        y[i] = 0x1p-24F;
    }
    for (size_t first = 0; first < MOST_RESULTS; first += BULK_BLOCK) {
        bool wrong[BULK_BLOCK] = { false };
        math_judge_start(&judge, bulk_isa(0));
        for (size_t done = 0, at = first; done < 2; done++, at = BULK_BLOCK - at)
            math_judge(&judge, &rule, &(struct math_results){ BULK_BLOCK, { x + at, y }, .got = x + at },
                       wrong);
        assert_true(judge.tally.worst.error == 0.5 && judge.tally.worst.x[0] == 2 - MOST_RESULTS * 0x1p-22);
    }
}

UNIT_TESTS(cmocka_unit_test(finds_one_wrong_result_in_a_group_of_variants),
           cmocka_unit_test(the_variants_of_a_power_keep_their_accuracy),
           cmocka_unit_test(powers_and_angles_are_good_to_38_bits),
           cmocka_unit_test(of_equal_errors_the_same_one_is_the_worst_in_any_order),
           cmocka_unit_test(remainders_are_the_c_librarys_whatever_stands_beside_them),
           cmocka_unit_test(agrees_at_the_limits), cmocka_unit_test(finds_one_wrong_result_in_a_run),
           cmocka_unit_test(shortcuts_keep_their_accuracy),
           cmocka_unit_test(an_input_that_comes_again_is_judged_without_mpfr),
           cmocka_unit_test(a_block_that_comes_many_times_asks_mpfr_once_for_each_input),
           cmocka_unit_test(a_driver_that_is_wrong_everywhere_costs_one_exact_judgement))

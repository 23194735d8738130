/* Which tests a builtin has, and how the device and the build options shape its rule. */
#include "suites/math/builtins.h"

#include "suites/engines/fp_options.h"

#include <stdlib.h>

#define ULP_TABLE(title) "OpenCL C, Relative Error as ULPs, table \"ULP Values for " title "\""

static const char *const column_specs[COLUMN_COUNT] = {
    [SINGLE] = ULP_TABLE("Single-Precision Built-in Math Functions"),
    [SINGLE_EMBEDDED] = ULP_TABLE("the Embedded Profile"),
    [DOUBLE] = ULP_TABLE("Double-Precision Built-in Math Functions"),
    [HALF] = ULP_TABLE("Half-Precision Floating-Point Arithmetic Operations"),
    [HALF_EMBEDDED] = ULP_TABLE("Half-Precision Floating-Point Arithmetic Operations") ", embedded profile",
};

static enum limit_column column_of(enum scalar type, bool embedded)
{
    if (type == F64)
        return DOUBLE;
    return type == F32 ? (embedded ? SINGLE_EMBEDDED : SINGLE) : (embedded ? HALF_EMBEDDED : HALF);
}

/* Special values bind lgamma, though nothing else does. */
static bool has_edges(const struct builtin *builtin, double ulp)
{
    if (builtin->traits & COMMON)
        return false;
    return ulp != MEASURED || builtin_function(builtin) == math_function("lgamma");
}

bool math_subject_exists(struct math_subject c)
{
    const unsigned traits = c.builtin->traits;
    const double ulp = c.builtin->ulp[column_of(c.type, false)];
    if (ulp == ABSENT)
        return false;
    switch (c.mode) {
    case MODE_EDGE: return has_edges(c.builtin, ulp);
    case MODE_FTZ: return c.type == F32 ? !(traits & REDUCED) : c.type == F64 && traits & OPERATOR;
    case MODE_RELAXED: return c.type == F32 && !(traits & REDUCED);
    case MODE_ROUNDED: return c.type == F32 && traits & ROUNDABLE;
    case MODE_CONTRACT_OFF: return traits & CONTRACTIBLE;
    case MODE_ASSIGN: return c.builtin->compound != NULL;
    default: return true;
    }
}

const char *mode_suffix(enum mode mode)
{
    static const char *const suffixes[MODE_COUNT] = {
        [MODE_PLAIN] = "",
        [MODE_EDGE] = "/edge",
        [MODE_FTZ] = "/ftz",
        [MODE_RELAXED] = "/relaxed",
        [MODE_ROUNDED] = "/correctly_rounded",
        [MODE_CONTRACT_OFF] = "/contract_off",
        [MODE_ASSIGN] = "/assign",
    };
    return suffixes[mode];
}

const char *mode_options(enum mode mode)
{
    switch (mode) {
    case MODE_FTZ: return "-cl-denorms-are-zero";
    case MODE_RELAXED: return "-cl-fast-relaxed-math";
    case MODE_ROUNDED: return "-cl-fp32-correctly-rounded-divide-sqrt";
    default: return "";
    }
}

static struct fp_options fp_options_in(enum mode mode, const char *user_options)
{
    char *options = format_text("%s %s", mode_options(mode), user_options);
    const struct fp_options fp = fp_options_of(options);
    free(options);
    return fp;
}

static const char *what_is_missing(struct math_subject c, const struct device *device, struct fp_options fp)
{
    const double ulp = c.builtin->ulp[column_of(c.type, device->embedded)];
    if (c.mode == MODE_ROUNDED && !(device->fp32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
        return "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT";
    if (c.mode == MODE_EDGE && !has_edges(c.builtin, ulp))
        return "the full profile";
    if (c.mode == MODE_CONTRACT_OFF && fp.mad)
        return "build options that do not enable mad";
    if (fp.unsafe && (c.type != F32 || c.mode == MODE_EDGE || c.mode == MODE_ROUNDED))
        return "build options without unsafe math, under which nothing is specified for this";
    return fp.unsafe && device->c_version < 200 ? "OpenCL C 2.0" : NULL;
}

static struct math_limit limit_of(struct math_subject c, const struct device *device, struct fp_options fp,
                                  const char **spec)
{
    const enum limit_column column = column_of(c.type, device->embedded);
    const struct math_limit *relaxed = fp.unsafe ? builtin_relaxed_limit(c.builtin) : NULL;
    struct math_limit limit = relaxed ? *relaxed : (struct math_limit){ .domain = c.builtin->domain };
    if (limit.ulp == 0)
        limit.ulp = c.builtin->ulp[column];
    *spec = relaxed ? ULP_TABLE("Single-Precision Built-in Math Functions With Unsafe Math Optimizations")
                    : column_specs[column];

    if (fp.rounded && c.type == F32 && c.builtin->traits & ROUNDABLE) {
        limit.ulp = ROUNDED;
        *spec = "OpenCL API, Math Intrinsics Options";
    }
    if (c.builtin->traits & CONTRACTIBLE) {
        if (fp.mad && (device->embedded || c.type != F32)) /* it may become mad, which has no limit */
            limit.ulp = MEASURED;
        *spec = "OpenCL C, Floating-point Macros and Pragmas";
    }
    limit.accuracy = limit.ulp == MEASURED ? MATH_MEASURED : limit.ulp == ROUNDED ? MATH_ROUNDED : MATH_ULP;
    return limit;
}

struct math_rules math_rules_for(struct math_subject c, const struct device *device, const char *options)
{
    const struct fp_options fp = fp_options_in(c.mode, options);
    const cl_device_fp_config config = fp_config(device, c.type);
    const unsigned traits = c.builtin->traits;
    struct math_rules rules = { .count = 1, .relaxed = fp.unsafe };
    rules.needs = what_is_missing(c, device, fp);

    struct math_rule *rule = &rules.of[0];
    rule->function = c.mode == MODE_CONTRACT_OFF ? math_function("unfused") : builtin_function(c.builtin);
    rule->type = c.type;
    rule->limit = limit_of(c, device, fp, &rules.spec);
    rule->edges = c.mode == MODE_EDGE;
    rule->flushes = !(config & CL_FP_DENORM) || traits & REDUCED || (fp.flushes && c.type != F16);
    rule->toward_zero = fp_rounds_toward_zero(device, c.type) && traits & DEVICE_ROUNDING &&
                        !(fp.rounded && traits & ROUNDABLE);
    rule->finite_only =
        fp.unsafe || fp.finite_only || (!(config & CL_FP_INF_NAN) && (c.type == F16 || traits & OPERATOR));
    rule->nans_compare_freely = device->embedded && c.type == F32 && !(config & CL_FP_INF_NAN);
    rule->normal_only = fp.unsafe;
    rule->unsigned_zeros = fp.unsigned_zeros;
    rule->zero_may_be_plus = device->embedded && c.type == F32 && traits & PLUS_ZERO;
    if (rule->edges)
        rules.spec = "OpenCL C, Edge Case Behavior, which adopts C99 F.9";

    if (c.builtin->stored) {
        struct math_rule *stored = &rules.of[rules.count++];
        *stored = *rule;
        stored->function = math_function(c.builtin->stored);
        if (stored->function->gives_int)
            stored->limit.accuracy = MATH_ROUNDED;
    }
    return rules;
}

/* A device chooses these two values. The edge tests judge its choice. */
static void read_ilogb_macros(struct test *t, struct math_rule *rule)
{
    cl_mem out = test_buffer(t, 2 * sizeof(cl_int));
    cl_kernel kernel =
        test_kernel(t, test_program(t, (struct source){ .files = { "math/ilogb.cl" } }), "macros");
    TEST_ARGS(t, kernel, ARG(out));
    test_launch(t, kernel, GRID_1D(1, 1));
    const cl_int *values = test_read(t, out);
    rule->ilogb_of_zero = values[0];
    rule->ilogb_of_nan = values[1];
}

struct math_rules *math_test_rules(struct test *t, struct math_subject c)
{
    struct math_rules *rules = test_alloc(t, sizeof *rules);
    *rules = math_rules_for(c, test_device(t), test_build_options(t));
    if (rules->needs)
        test_skip(t, "needs %s", rules->needs);
    if (rules->of[0].function == math_function("ilogb"))
        read_ilogb_macros(t, &rules->of[0]);
    return rules;
}

void math_skip_without_nans(struct test *t)
{
    const bool by_option = fp_options_of(test_build_options(t)).finite_only;
    test_skip(t, "needs %s", by_option ? "build options that keep infinities and NaNs" : "CL_FP_INF_NAN");
}

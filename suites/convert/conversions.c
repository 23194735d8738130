/* convert_T with every suffix, casts, as_T, and the values of vload_half and vstore_half. */
#include "suites/convert/convert.h"

#include <stdlib.h>

/* The third is a rounding suffix, a kind of cast, or whether as_T drops an element. */
enum variant { FROM, TO, SUFFIX, INPUTS, CAST = SUFFIX, SHORTENS = SUFFIX };

static struct sweep_form form_of(const char *expression, enum scalar from, enum scalar to)
{
    return (struct sweep_form){
        .expression = expression, .argument_count = 1, .arguments = { from }, .results = { to }
    };
}

/* ---- convert_T. A program holds all sources and roundings of one destination and saturation. ---- */

static void converts_exactly(struct test *t)
{
    const int *variant = test_definition(t)->variant;
    const bool saturate = variant[INPUTS] != ALL_INPUTS;
    struct sweep_form forms[SCALAR_COUNT * SUFFIX_COUNT];
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        forms[i] = form_of(test_format(t, "convert_%s$%s%s(a)", scalars[variant[TO]].opencl,
                                       saturate ? "_sat" : "", rounding_suffixes[i % SUFFIX_COUNT]),
                           i / SUFFIX_COUNT, variant[TO]);
    struct convert_rule rule = convert_rule(t, variant[FROM], variant[TO], variant[SUFFIX], saturate);
    rule.inputs = variant[INPUTS];
    convert_check(t, (struct sweep_program){ .forms = forms, .form_count = COUNT_OF(forms) },
                  variant[FROM] * SUFFIX_COUNT + variant[SUFFIX], rule);
}

static void add_conversion(const char *group, enum scalar from, enum scalar to, int suffix, bool saturate)
{
    const bool has_nan_test = saturate && scalars[from].is_float;
    struct test_definition test = {
        .run = converts_exactly,
        .why = "Every defined result is rounded and saturated exactly, in every vector width.",
        .spec = "OpenCL C, Explicit Conversions",
        .variant = { from, to, suffix, saturate ? ALL_BUT_NANS : ALL_INPUTS },
        .smoke = (from == F32 && to == U8 && saturate && suffix == ROUND_NEAREST_EVEN) ||
                 (from == I32 && to == F32 && suffix == DEFAULT_ROUNDING),
        .cost = 0.25f,
        .exhaustive_cost = convert_exhaustive_cost(from),
        .group = group,
    };
    catalog_add(test, "%s%s/%s", group, rounding_suffixes[suffix], scalars[from].name);
    if (!has_nan_test)
        return;
    test.why = "Saturation turns a NaN into zero.";
    test.variant[INPUTS] = ONLY_NANS;
    test.smoke = false;
    test.cost = 0.02f;
    test.exhaustive_cost = 1;
    catalog_add(test, "%s%s/%s/nan", group, rounding_suffixes[suffix], scalars[from].name);
}

static void add_conversions_to(enum scalar to, bool saturate)
{
    char *group = format_text("convert/%s%s", scalars[to].name, saturate ? "_sat" : "");
    for (enum scalar from = 0; from < SCALAR_COUNT; from++)
        for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++)
            add_conversion(group, from, to, suffix, saturate);
    free(group);
}

TESTS(convert_explicit)
{
    for (enum scalar to = 0; to < SCALAR_COUNT; to++) {
        add_conversions_to(to, false);
        if (!scalars[to].is_float)
            add_conversions_to(to, true);
    }
}

/* ---- Casts, which only a scalar may undergo. A program holds all those to one type. ---- */

static const struct cast {
    const char *suffix, *why, *spec;
    bool is_implicit, widens;
} casts[] = {
    { "", "A cast converts as convert_T does.", "OpenCL C, Explicit Casts", false, false },
    { "/implicit", "An initializer converts as convert_T does.", "OpenCL C, Implicit Conversions", true,
      false },
    { "/widened", "A cast to a vector converts the scalar and fills every lane with it.",
      "OpenCL C, Explicit Casts", false, true },
};

static void casts_exactly(struct test *t)
{
    const int *variant = test_definition(t)->variant;
    const char *explicit_cast = test_format(t, "(%s$)a", scalars[variant[TO]].opencl);
    struct sweep_form forms[SCALAR_COUNT * COUNT_OF(casts)];
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const struct cast *cast = &casts[i % COUNT_OF(casts)];
        forms[i] = form_of(cast->is_implicit ? "a" : explicit_cast, i / COUNT_OF(casts), variant[TO]);
        forms[i].stays_scalar[0] = cast->widens;
        forms[i].widths = cast->widens ? VECTOR_WIDTHS : WIDTH(1);
    }
    convert_check(t, (struct sweep_program){ .forms = forms, .form_count = COUNT_OF(forms) },
                  variant[FROM] * COUNT_OF(casts) + variant[CAST],
                  convert_rule(t, variant[FROM], variant[TO], DEFAULT_ROUNDING, false));
}

static void add_casts(const char *group, enum scalar from, enum scalar to)
{
    for (int i = 0; i < (int)COUNT_OF(casts); i++) {
        if (from == to && !casts[i].widens) /* nothing would be converted */
            continue;
        catalog_add((struct test_definition){ .run = casts_exactly,
                                              .why = casts[i].why,
                                              .spec = casts[i].spec,
                                              .variant = { from, to, i },
                                              .cost = 0.15f,
                                              .exhaustive_cost =
                                                  casts[i].widens ? 0.3f : convert_exhaustive_cost(from),
                                              .group = group },
                    "%s/%s%s", group, scalars[from].name, casts[i].suffix);
    }
}

TESTS(convert_casts)
{
    for (enum scalar to = 0; to < SCALAR_COUNT; to++) {
        char *group = format_text("convert/cast_%s", scalars[to].name);
        for (enum scalar from = 0; from < SCALAR_COUNT; from++)
            add_casts(group, from, to);
        free(group);
    }
}

/* ---- as_T ---- */

/* Width 3 also takes the only change of length that is defined: from four elements to three. */
static void keeps_bits(struct test *t)
{
    const int *variant = test_definition(t)->variant;
    struct sweep_form forms[SCALAR_COUNT * SCALAR_COUNT];
    size_t count = 0, own = 0;
    for (int from = 0; from < SCALAR_COUNT; from++) {
        for (int to = 0; to < SCALAR_COUNT; to++) {
            if (scalars[from].size != scalars[to].size)
                continue;
            if (from == variant[FROM] && to == variant[TO])
                own = count + variant[SHORTENS];
            forms[count++] = form_of(test_format(t, "as_%s$(a)", scalars[to].opencl), from, to);
            forms[count] = form_of(test_format(t, "as_%s3(a.xyzx)", scalars[to].opencl), from, to);
            forms[count++].widths = WIDTH(3);
        }
    }
    struct convert_rule rule = convert_rule(t, variant[FROM], variant[TO], DEFAULT_ROUNDING, false);
    rule.same_bits = true;
    convert_check(t, (struct sweep_program){ .forms = forms, .form_count = count }, own, rule);
}

TESTS(convert_reinterpret)
{
    for (int from = 0; from < SCALAR_COUNT; from++)
        for (int to = 0; to < SCALAR_COUNT; to++)
            for (int shortens = 0; shortens < 2 && scalars[from].size == scalars[to].size; shortens++)
                catalog_add(
                    (struct test_definition){
                        .run = keeps_bits,
                        .why = "Reinterpreting a value changes none of its bits.",
                        .spec = "OpenCL C, Reinterpreting Types Using as_type() and as_typen()",
                        .variant = { from, to, shortens },
                        .cost = 0.2f,
                        .exhaustive_cost = convert_exhaustive_cost(from),
                        .group = "convert/as" },
                    "convert/as_%s/%s%s", scalars[to].name, scalars[from].name, shortens ? "/4_to_3" : "");
}

/* ---- vload_half and vstore_half, in global memory. half_memory.c tries other addresses. ---- */

enum { LOAD_FORM = 2 * SUFFIX_COUNT };

static void rounds_stored_halves(struct test *t)
{
    const int *variant = test_definition(t)->variant;
    struct sweep_form forms[LOAD_FORM + 1];
    for (size_t i = 0; i < LOAD_FORM; i++) {
        forms[i] = form_of(
            test_format(t, "vstore_half$%s(a, i, DESTINATION(half))", rounding_suffixes[i % SUFFIX_COUNT]),
            i < SUFFIX_COUNT ? F32 : F64, F16);
        forms[i].in_memory = IN_MEMORY_RESULT;
    }
    forms[LOAD_FORM] = form_of("vload_half$(i, SOURCE(half))", F16, F32);
    forms[LOAD_FORM].in_memory = IN_MEMORY_ARGUMENT;
    const size_t own =
        variant[FROM] == F16 ? LOAD_FORM : (variant[FROM] - F32) * SUFFIX_COUNT + variant[SUFFIX];
    convert_check(t, (struct sweep_program){ .forms = forms, .form_count = COUNT_OF(forms) }, own,
                  convert_storage_rule(t, variant[FROM], variant[TO], variant[SUFFIX]));
}

TESTS(convert_stored_halves)
{
    struct test_definition test = {
        .run = rounds_stored_halves,
        .why = "Every half is loaded as the float of the same value, subnormals too.",
        .spec = "OpenCL C, Vector Data Load and Store Functions; The half Data Type",
        .variant = { F16, F32, DEFAULT_ROUNDING },
        .cost = 0.4f,
        .group = "convert/half"
    };
    catalog_add(test, "convert/vload_half/f16");
    test.why = "A stored half is correctly rounded, subnormals too.";
    for (enum scalar from = F32; from <= F64; from++) {
        for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++) {
            memcpy(test.variant, (int[]){ from, F16, suffix, ALL_INPUTS }, sizeof test.variant);
            test.exhaustive_cost = convert_exhaustive_cost(from);
            catalog_add(test, "convert/vstore_half%s/%s", rounding_suffixes[suffix], scalars[from].name);
        }
    }
}

/* convert_T with every suffix, casts, as_T, and the values of vload_half and vstore_half. */
#include "suites/convert/convert.h"

#include <stdlib.h>

struct convert_parameters {
    enum scalar from, to;
    unsigned suffix; /* an enum rounding, or DEFAULT_ROUNDING */
    enum convert_inputs inputs;
};

static struct sweep_form form_of(const char *expression, enum scalar from, enum scalar to)
{
    return (struct sweep_form){
        .expression = expression, .argument_count = 1, .arguments = { from }, .results = { to }
    };
}

/* ---- convert_T. A program holds all sources and roundings of one destination and saturation. ---- */

static void converts_exactly(struct test *t)
{
    const struct convert_parameters *p = TEST_PARAMETERS(t, struct convert_parameters);
    const bool saturate = p->inputs != ALL_INPUTS;
    struct sweep_form forms[SCALAR_COUNT * SUFFIX_COUNT];
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        forms[i] = form_of(test_format(t, "convert_%s$%s%s(a)", scalars[p->to].opencl, saturate ? "_sat" : "",
                                       rounding_suffixes[i % SUFFIX_COUNT]),
                           i / SUFFIX_COUNT, p->to);
    struct convert_rule rule = convert_rule(t, p->from, p->to, p->suffix, saturate);
    rule.inputs = p->inputs;
    convert_check(t, (struct sweep_program){ .forms = forms, .form_count = COUNT_OF(forms) },
                  p->from * SUFFIX_COUNT + p->suffix, rule);
}

static void add_conversion(const char *group, enum scalar from, enum scalar to, int suffix, bool saturate)
{
    const bool has_nan_test = saturate && scalars[from].is_float;
    struct test_definition test = {
        .run = converts_exactly,
        .why = "Every defined result is rounded and saturated exactly, in every vector width.",
        .spec = "OpenCL C, Explicit Conversions",
        .parameters =
            PARAMETERS(struct convert_parameters, from, to, suffix, saturate ? ALL_BUT_NANS : ALL_INPUTS),
        /* Two of one group, so that the smoke level builds a large program too. */
        .smoke = (from == I32 || from == U32) && to == F32 && suffix == DEFAULT_ROUNDING,
        .cost = 0.25f,
        .exhaustive_cost = convert_exhaustive_cost(from),
        .group = group,
    };
    catalog_add(test, "%s%s/%s", group, rounding_suffixes[suffix], scalars[from].name);
    if (!has_nan_test)
        return;
    test.why = "Saturation turns a NaN into zero.";
    test.subject = "the saturation of a NaN";
    test.parameters = PARAMETERS(struct convert_parameters, from, to, suffix, ONLY_NANS);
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

struct cast_parameters {
    enum scalar from, to;
    const struct cast *cast;
};

static void casts_exactly(struct test *t)
{
    const struct cast_parameters *p = TEST_PARAMETERS(t, struct cast_parameters);
    const char *explicit_cast = test_format(t, "(%s$)a", scalars[p->to].opencl);
    struct sweep_form forms[SCALAR_COUNT * COUNT_OF(casts)];
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const struct cast *cast = &casts[i % COUNT_OF(casts)];
        forms[i] = form_of(cast->is_implicit ? "a" : explicit_cast, i / COUNT_OF(casts), p->to);
        forms[i].stays_scalar[0] = cast->widens;
        forms[i].widths = cast->widens ? VECTOR_WIDTHS : WIDTH(1);
    }
    convert_check(t, (struct sweep_program){ .forms = forms, .form_count = COUNT_OF(forms) },
                  p->from * COUNT_OF(casts) + (size_t)(p->cast - casts),
                  convert_rule(t, p->from, p->to, DEFAULT_ROUNDING, false));
}

static void add_casts(const char *group, enum scalar from, enum scalar to)
{
    for (int i = 0; i < (int)COUNT_OF(casts); i++) {
        if (from == to && !casts[i].widens) /* nothing would be converted */
            continue;
        catalog_add(
            (struct test_definition){ .run = casts_exactly,
                                      .why = casts[i].why,
                                      .spec = casts[i].spec,
                                      .parameters = PARAMETERS(struct cast_parameters, from, to, &casts[i]),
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

struct as_parameters {
    enum scalar from, to;
    bool shortens;
};

/* Width 3 also takes the only change of length that is defined: from four elements to three. */
static void keeps_bits(struct test *t)
{
    const struct as_parameters *p = TEST_PARAMETERS(t, struct as_parameters);
    struct sweep_form forms[SCALAR_COUNT * SCALAR_COUNT];
    size_t count = 0, own = 0;
    for (enum scalar from = 0; from < SCALAR_COUNT; from++) {
        for (enum scalar to = 0; to < SCALAR_COUNT; to++) {
            if (scalars[from].size != scalars[to].size)
                continue;
            if (from == p->from && to == p->to)
                own = count + p->shortens;
            forms[count++] = form_of(test_format(t, "as_%s$(a)", scalars[to].opencl), from, to);
            forms[count] = form_of(test_format(t, "as_%s3(a.xyzx)", scalars[to].opencl), from, to);
            forms[count++].widths = WIDTH(3);
        }
    }
    struct convert_rule rule = convert_rule(t, p->from, p->to, DEFAULT_ROUNDING, false);
    rule.same_bits = true;
    convert_check(t, (struct sweep_program){ .forms = forms, .form_count = count }, own, rule);
}

TESTS(convert_reinterpret)
{
    for (enum scalar from = 0; from < SCALAR_COUNT; from++)
        for (enum scalar to = 0; to < SCALAR_COUNT; to++)
            for (int shortens = 0; shortens < 2 && scalars[from].size == scalars[to].size; shortens++)
                catalog_add(
                    (struct test_definition){
                        .run = keeps_bits,
                        .why = "Reinterpreting a value changes none of its bits.",
                        .spec = "OpenCL C, Reinterpreting Types Using as_type() and as_typen()",
                        .parameters = PARAMETERS(struct as_parameters, from, to, shortens),
                        .cost = 0.2f,
                        .exhaustive_cost = convert_exhaustive_cost(from),
                        .group = "convert/as" },
                    "convert/as_%s/%s%s", scalars[to].name, scalars[from].name, shortens ? "/4_to_3" : "");
}

/* ---- vload_half and vstore_half, in global memory. half_memory.c tries other addresses. ---- */

enum { LOAD_FORM = 2 * SUFFIX_COUNT };

static void rounds_stored_halves(struct test *t)
{
    const struct convert_parameters *p = TEST_PARAMETERS(t, struct convert_parameters);
    struct sweep_form forms[LOAD_FORM + 1];
    for (size_t i = 0; i < LOAD_FORM; i++) {
        forms[i] = form_of(
            test_format(t, "vstore_half$%s(a, i, DESTINATION(half))", rounding_suffixes[i % SUFFIX_COUNT]),
            i < SUFFIX_COUNT ? F32 : F64, F16);
        forms[i].in_memory = IN_MEMORY_RESULT;
    }
    forms[LOAD_FORM] = form_of("vload_half$(i, SOURCE(half))", F16, F32);
    forms[LOAD_FORM].in_memory = IN_MEMORY_ARGUMENT;
    const size_t own = p->from == F16 ? LOAD_FORM : (p->from - F32) * SUFFIX_COUNT + p->suffix;
    convert_check(t, (struct sweep_program){ .forms = forms, .form_count = COUNT_OF(forms) }, own,
                  convert_storage_rule(t, p->from, p->to, p->suffix));
}

TESTS(convert_stored_halves)
{
    struct test_definition test = {
        .run = rounds_stored_halves,
        .why = "Every half is loaded as the float of the same value, subnormals too.",
        .spec = "OpenCL C, Vector Data Load and Store Functions; The half Data Type",
        .parameters = PARAMETERS(struct convert_parameters, F16, F32, DEFAULT_ROUNDING, ALL_INPUTS),
        .cost = 0.4f,
        .group = "convert/half"
    };
    catalog_add(test, "convert/vload_half/f16");
    test.why = "A stored half is correctly rounded, subnormals too.";
    for (enum scalar from = F32; from <= F64; from++) {
        for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++) {
            test.parameters = PARAMETERS(struct convert_parameters, from, F16, suffix, ALL_INPUTS);
            test.exhaustive_cost = convert_exhaustive_cost(from);
            catalog_add(test, "convert/vstore_half%s/%s", rounding_suffixes[suffix], scalars[from].name);
        }
    }
}

/* The tests of the geometric functions, mix and smoothstep. */
#include "suites/math/geometric.h"

#include "suites/math/every_builtin.h"
#include "suites/math/overloads.h"

#include <stdlib.h>

#define UP_TO_FOUR (WIDTH(1) | WIDTH(2) | WIDTH(3) | WIDTH(4))

/* base + per_lane * the vector's width, in the formula's unit. { 0 } means that there is no such overload. */
struct limit {
    double base, per_lane;
};

struct geometric {
    const char *name;
    const struct formula *formula;
    enum sweep_shape shape;
    unsigned widths;
    struct limit limits[3]; /* for half, float and double */
    bool in_ulp;
    enum formula_region last_region; /* it has a test for each region up to this */
    bool scalar_overload[SWEEP_MAX_ARGUMENTS];
    bool has_exact_zeros; /* among its ordinary results, which bind it where it has no limit */
};

struct geometric_parameters {
    const struct geometric *function;
    enum scalar type;
    enum formula_region region;
};

/*
 * From the tables of OpenCL C's "Relative Error as ULPs". In the embedded profile all are
 * implementation-defined for half and float. The fast_ functions promise nothing where a square overflows or
 * underflows.
 */
/* clang-format off */
#define OPEN { MEASURED, 0 }
static const struct geometric functions[] = {
    { "cross",          &formula_cross,     SWEEP_PER_WIDTH, WIDTH(3) | WIDTH(4),
      .limits = { { 3, 0 },      { 3, 0 },      { 3, 0 } },   .has_exact_zeros = true },
    { "dot",            &formula_dot,       SWEEP_REDUCING,  UP_TO_FOUR,
      .limits = { { -1, 2 },     { -1, 2 },     { -1, 2 } } },
    { "distance",       &formula_distance,  SWEEP_REDUCING,  UP_TO_FOUR,
      .limits = { { 0, 2 },      { 2.5, 2 },    { 5.5, 2 } }, .in_ulp = true, FORMULA_EXTREME },
    { "length",         &formula_length,    SWEEP_REDUCING,  UP_TO_FOUR,
      .limits = { { 0.25, 0.5 }, { 2.75, 0.5 }, { 5.5, 1 } }, .in_ulp = true, FORMULA_EXTREME },
    { "normalize",      &formula_normalize, SWEEP_PER_WIDTH, UP_TO_FOUR,
      .limits = { { 1, 1 },      { 2, 1 },      { 4.5, 1 } }, .in_ulp = true, FORMULA_EDGE },
    { "fast_distance",  &formula_distance,  SWEEP_REDUCING,  UP_TO_FOUR,
      .limits = { { 0 },         { 8191.5, 2 }, { 0 } },      .in_ulp = true },
    { "fast_length",    &formula_length,    SWEEP_REDUCING,  UP_TO_FOUR,
      .limits = { { 0 },         { 8191.5, 1 }, { 0 } },      .in_ulp = true },
    { "fast_normalize", &formula_fast_normalize, SWEEP_PER_WIDTH, UP_TO_FOUR,
      .limits = { { 0 },         { 8192, 1 },   { 0 } },      .in_ulp = true, .has_exact_zeros = true },
    { "mix",            &formula_mix,       SWEEP_LANEWISE,
      .limits = { OPEN,          { 1e-3, 0 },   OPEN },       .scalar_overload = { 0, 0, 1 } },
    { "smoothstep",     &formula_smoothstep, SWEEP_LANEWISE,
      .limits = { OPEN,          { 1e-5, 0 },   OPEN },       .scalar_overload = { 1, 1, 0 } },
};
/* clang-format on */

static bool exists(const struct geometric *function, enum scalar type)
{
    const struct limit limit = function->limits[type - F16];
    return limit.base != 0 || limit.per_lane != 0;
}

static struct formula_rule rule_of(struct test *t, const struct geometric_parameters *parameters)
{
    const struct geometric *function = parameters->function;
    const struct math_rule model =
        model_rule(t, function->formula->arity, parameters->type,
                   parameters->region == FORMULA_ORDINARY ? MODE_PLAIN : MODE_EDGE);
    const struct limit limit = function->limits[model.type - F16];
    const bool open = test_device(t)->embedded && model.type != F64;
    return (struct formula_rule){ .formula = function->formula,
                                  .type = model.type,
                                  .limit = open ? MEASURED : limit.base,
                                  .limit_per_lane = limit.per_lane,
                                  .region = parameters->region,
                                  .flushes = model.flushes,
                                  .finite_only = model.finite_only,
                                  .unsigned_zeros = model.unsigned_zeros };
}

/* One program for each type. Returns how many of its forms are this function's, from sweep->form on. */
static size_t choose_program(struct test *t, const struct geometric *function, enum scalar type,
                             struct sweep *sweep)
{
    struct sweep_form *forms = test_alloc(t, sizeof *forms * COUNT_OF(functions) * MOST_OVERLOADS);
    size_t own = 0;
    sweep->program.forms = forms;
    for (const struct geometric *other = functions; other < functions + COUNT_OF(functions); other++) {
        if (!exists(other, type))
            continue;
        struct sweep_form *form = forms + sweep->program.form_count;
        *form = call_form(t, other->name, other->formula->arity, type);
        form->shape = other->shape;
        form->widths = other->widths;
        const size_t added = add_scalar_overload(form, other->scalar_overload);
        if (other == function) {
            sweep->form = sweep->program.form_count;
            own = added;
        }
        sweep->program.form_count += added;
    }
    return own;
}

/* A quarter more than the level promises, for the samples that fall outside the region. */
static uint64_t sample_count(struct test *t, const struct formula_rule *rule)
{
    const bool needs_mpfr = rule->region != FORMULA_ORDINARY || rule->type == F64;
    const int standard = needs_mpfr ? 16 : rule->type == F32 ? 24 : 20;
    const int exhaustive = needs_mpfr ? 22 : rule->type == F32 ? 32 : 28;
    return (UINT64_C(1) << test_size(t, 9, standard, exhaustive)) / 4 * 5;
}

static void run(struct test *t)
{
    const struct geometric_parameters *parameters = TEST_PARAMETERS(t, struct geometric_parameters);
    const struct geometric *function = parameters->function;
    struct formula_test *test = test_alloc(t, sizeof *test);
    *test = (struct formula_test){ rule_of(t, parameters), function->shape, .in_ulp = function->in_ulp };

    struct sweep sweeps[MOST_OVERLOADS] = { 0 };
    const size_t count = choose_program(t, function, test->rule.type, &sweeps[0]);
    formula_take_sweep(t, test, &sweeps[0]);
    sweeps[0].parts[0] = formula_inputs(t, &test->rule, test_size(t, SWEEP_ROW, SWEEP_BATCH, SWEEP_BATCH));
    sweeps[0].parts[0].every_lane = test_level(t) != LEVEL_SMOKE;
    sweeps[1] = sweeps[0];
    sweeps[1].form++;
    sweeps[0].parts[1] = formula_inputs(t, &test->rule, sample_count(t, &test->rule));
    sweeps[1].parts[1] = formula_inputs(t, &test->rule, MIN(sample_count(t, &test->rule), 1 << 16));

    if (test->rule.limit == MEASURED && test->rule.region != FORMULA_EDGE && !function->has_exact_zeros)
        test_only_measures(t);
    sweep_run(t, sweeps, count);
    formula_record_metrics(t, test);
}

void geometric_add_calls(struct test *t, struct call_list *list)
{
    for (const struct geometric *function = functions; function < functions + COUNT_OF(functions);
         function++) {
        struct formula_test *test = test_alloc(t, sizeof *test);
        *test = (struct formula_test){ rule_of(t, &(struct geometric_parameters){ function, F32,
                                                                                  FORMULA_ORDINARY }),
                                       function->shape, .in_ulp = function->in_ulp };
        struct sweep_form form = call_form(t, function->name, function->formula->arity, F32);
        form.shape = function->shape;
        struct listed_call *call =
            call_list_add_form(t, list, function->name, &form, form.shape == SWEEP_LANEWISE ? 1 : 4);
        formula_take_sweep(t, test, &call->sweep);
        /* a < c < b and 0 < c < 1, as smoothstep and mix want them. */
        for (size_t i = 0; i < call_elements(&call->operands[0]); i++) {
            const double x[] = { -0.3 - 0.7 * (double)(i % 5), 1.1 + 0.9 * (double)(i % 3),
                                 0.1 + 0.1 * (double)(i % 7) };
            for (unsigned k = 0; k < MIN(function->formula->arity, COUNT_OF(x)); k++)
                call_set(&call->operands[k], i, x[k]);
        }
    }
}

static const struct {
    const char *suffix, *why, *spec;
} regions[] = {
    [FORMULA_ORDINARY] = { "", "Every result, in every vector width, is within its limit.",
                           "OpenCL C, Relative Error as ULPs" },
    [FORMULA_EXTREME] = { "/extreme", "Lanes whose squares would overflow or underflow cost no accuracy.",
                          "OpenCL C, Additional Requirements Beyond C99 TC2" },
    [FORMULA_EDGE] = { "/edge", "Zeros, infinities and NaNs give the prescribed results.",
                       "OpenCL C, Additional Requirements Beyond C99 TC2" },
};

static void add_test(const struct geometric *function, enum scalar type, enum formula_region region)
{
    const bool large = type == F32 && region == FORMULA_ORDINARY;
    char *group = format_text("math/%s/geometric", scalars[type].name);
    catalog_add((struct test_definition){ .run = run,
                                          .never_smoke = region == FORMULA_EDGE,
                                          .why = regions[region].why,
                                          .spec = regions[region].spec,
                                          .needs = scalars[type].needs,
                                          .parameters =
                                              PARAMETERS(struct geometric_parameters, function, type, region),
                                          .cost = large ? 3 : 0.4F,
                                          .exhaustive_cost = large ? 700 : 20,
                                          .group = group },
                "math/%s/%s%s", function->name, scalars[type].name, regions[region].suffix);
    free(group);
}

TESTS(math_geometric)
{
    for (const struct geometric *function = functions; function < functions + COUNT_OF(functions); function++)
        for (enum scalar type = F16; type <= F64; type++)
            for (enum formula_region region = 0; region <= function->last_region && exists(function, type);
                 region++)
                add_test(function, type, region);
}

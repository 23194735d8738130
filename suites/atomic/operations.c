/* atomic/OPERATION/TYPE/PLACEMENT, and atomic/mixed*, where all operations meet on the same cells. */
#include "suites/atomic/trial.h"

#include <stdlib.h>

static const struct cell_type cell_types[] = {
    { "i32", "int", I32, INTEGERS },
    { "u32", "uint", U32, INTEGERS },
    { "i64", "long", I64, INTEGERS },
    { "u64", "ulong", U64, INTEGERS },
    { "f16", "half", F16, HALF_AND_DOUBLE },
    { "f32", "float", F32, FLOAT },
    { "f64", "double", F64, HALF_AND_DOUBLE },
    { "flag", "flag", U32, FLAG },
    { "intptr", "intptr_t", I32, POINTER_SIZED },
    { "uintptr", "uintptr_t", U32, POINTER_SIZED },
    { "ptrdiff", "ptrdiff_t", I32, POINTER_SIZED },
    { "size", "size_t", U32, POINTER_SIZED },
};

struct atomic_test {
    enum dialect dialect;
    const struct cell_type *type;
    enum placement placement;
    bool with_nans;
};

static struct target target_of(struct test *t)
{
    const struct atomic_test *test = TEST_PARAMETERS(t, struct atomic_test);
    const struct cell_type *type = test->type;
    struct target target = { test->dialect, type, type->scalar, test->placement };
    if (type->set == POINTER_SIZED && test_device(t)->address_bits == 64)
        target.scalar = type->scalar == I32 ? I64 : U64;
    return target;
}

static bool call_suits(struct test *t, const struct performer *performer, const struct call *call)
{
    return !call->operation->c11 || scope_suits(test_device(t), call->scope, performer->target.placement);
}

/* A C11 test has 12 to 25 calls to try, and a legacy test three. */
static size_t contending_items(struct test *t, enum dialect dialect)
{
    return test_size(t, 256, 1 << 14, 1 << 18) / (dialect >= C11 && test_level(t) != LEVEL_SMOKE ? 16 : 1);
}

struct call_case {
    const struct performer *performer;
    unsigned number;
    uint64_t *spurious_failures; /* of all cases */
};

static void check_call(struct test *t, const void *context)
{
    const struct call_case *call_case = context;
    const struct call *call = &call_case->performer->calls[call_case->number];
    struct trial trial = { call_case->performer, &call_case->number, 1, test_size(t, 128, 512, 1 << 16),
                           .with_nans = TEST_PARAMETERS(t, struct atomic_test)->with_nans };
    struct matches matches = { 0 };
    const bool can_be_alone = call->style != UNIFORM_ADDRESS && call->scope != SCOPE_SUB_GROUP;
    test_doing(t, "%s", call->text);
    if (can_be_alone)
        run_trial(t, &trial, &matches);
    trial.contended = true;
    trial.items = contending_items(t, call_case->performer->target.dialect);
    run_trial(t, &trial, &matches);

    *call_case->spurious_failures += matches.refused;
    if (call->operation->signature == COMPARES_WEAKLY && can_be_alone && matches.exchanged == 0)
        test_fail(t, "it never exchanged, so a loop around it would never end");
}

static void test_operation(struct test *t)
{
    const struct operation *operation = test_definition(t)->row;
    const struct performer performer = build_performer(t, target_of(t), operation);
    uint64_t spurious_failures = 0;
    for (unsigned i = 0; i < performer.call_count; i++) {
        const struct call *call = &performer.calls[i];
        if (call->operation == operation && call_suits(t, &performer, call))
            test_case(t, check_call, &(struct call_case){ &performer, i, &spurious_failures }, "%s",
                      call_name(t, call));
    }
    if (operation->signature == COMPARES_WEAKLY)
        test_metric(t, "spurious_failures", (double)spurious_failures);
}

/* Stores hide what they found, which the search for a serial order needs: they meet only loads. */
static bool mixes(const struct call *call, bool stores)
{
    if (call->style == UNIFORM_ADDRESS || call->style == RESULT_UNUSED)
        return false;
    return call->operation->combiner == COMBINE_KEEP || call->operation->returns_nothing == stores;
}

static void check_mixture(struct test *t, const void *trial)
{
    run_trial(t, trial, &(struct matches){ 0 });
}

static void run_mixture(struct test *t, const struct performer *performer, enum scope scope, bool stores)
{
    unsigned *calls = test_alloc(t, performer->call_count * sizeof *calls);
    struct trial trial = { performer, calls, .items = contending_items(t, LEGACY), .contended = true };
    for (unsigned i = 0; i < performer->call_count; i++) {
        const struct call *call = &performer->calls[i];
        if (call->scope == scope && call_suits(t, performer, call) && mixes(call, stores))
            calls[trial.call_count++] = i;
    }
    if (trial.call_count)
        test_case(t, check_mixture, &trial, "%s/%s", stores ? "load_store" : "all",
                  memory_scopes[scope].name);
}

/* Alone, `and`, `or`, `min` and `max` soon stop changing a cell. Among the others they contend to the end. */
static void test_mixture(struct test *t)
{
    const struct performer performer = build_performer(t, target_of(t), NULL);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        run_mixture(t, &performer, scope, false);
        run_mixture(t, &performer, scope, true);
    }
}

/* ---- The list ---- */

static const struct {
    const char *name, *mixture;
} dialects[DIALECT_COUNT] = {
    [LEGACY] = { "legacy", "mixed" },
    [LEGACY_ATOM] = { "legacy_atom", "mixed_atom" },
    [C11] = { "c11", "mixed_c11" },
    [C11_GENERIC] = { "c11_generic", "mixed_generic" },
    [C11_EXPECTED] = { "c11_expected", "mixed_expected" },
};

static void add_test(struct test_definition about, const char *subject, struct atomic_test test)
{
    const struct cell_type *type = test.type;
    char *group = format_text("atomic/%s/%s/%s", dialects[test.dialect].name, type->name,
                              placement_space(test.placement));
    about.group = group;
    about.parameters = PARAMETERS(struct atomic_test, test.dialect, type, test.placement, test.with_nans);
    about.races = true;
    about.spec = test.dialect >= C11               ? "OpenCL C, Operations on Atomic Types"
                 : scalars[type->scalar].size == 8 ? "OpenCL C, Legacy 64-Bit Atomic Extensions"
                                                   : "OpenCL C, OpenCL C 1.x Legacy Atomics";
    catalog_add(about, "atomic/%s%s%s/%s%s", subject, type->set == FLAG ? "" : "/",
                type->set == FLAG ? "" : type->name, placement_names[test.placement],
                test.with_nans ? "/nan" : "");
    free(group);
}

static void add_operation(const struct operation *operation, const struct cell_type *cell,
                          enum placement placement)
{
    struct atomic_test test = { operation->c11 ? C11 : LEGACY, cell, .placement = placement };
    struct test_definition about = {
        .run = test_operation,
        .why = "Under contention the returned values and the final one fit one serial order.",
        .row = operation,
        .cost = 0.1f,
        .exhaustive_cost = 2,
    };
    add_test(about, operation->name, test);

    if (scalars[cell->scalar].is_float &&
        (operation->combiner == COMBINE_MIN || operation->combiner == COMBINE_MAX)) {
        test.with_nans = true;
        about.why = "A quiet NaN as the operand leaves the cell as it is.";
        add_test(about, operation->name, test);
    }
}

static void add_mixtures(const struct cell_type *cell, enum placement placement)
{
    for (enum dialect dialect = LEGACY; dialect < DIALECT_COUNT; dialect++) {
        const bool exists = cell->set == INTEGERS ? dialect != LEGACY_ATOM || scalars[cell->scalar].size == 4
                                                  : cell->set == POINTER_SIZED && dialect == C11;
        if (exists)
            add_test(
                (struct test_definition){ .run = test_mixture,
                                          .why = "Different operations on one cell fit one serial order.",
                                          .cost = 0.3f,
                                          .exhaustive_cost = 2 },
                dialects[dialect].mixture, (struct atomic_test){ dialect, cell, .placement = placement });
    }
}

TESTS(atomic_operations)
{
    for (const struct cell_type *type = cell_types; type < cell_types + COUNT_OF(cell_types); type++) {
        for (enum placement placement = 0; placement < PLACEMENT_COUNT; placement++) {
            add_mixtures(type, placement);
            for (size_t i = 0; i < atomic_operation_count; i++)
                if (type->set != POINTER_SIZED && operation_takes(&atomic_operations[i], type))
                    add_operation(&atomic_operations[i], type, placement);
        }
    }
}

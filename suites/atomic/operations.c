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

enum { VARIANT_DIALECT, VARIANT_TYPE, VARIANT_PLACEMENT, VARIANT_NANS };

static struct target target_of(struct test *t)
{
    const int *variant = test_definition(t)->variant;
    const struct cell_type *type = &cell_types[variant[VARIANT_TYPE]];
    struct target target = { variant[VARIANT_DIALECT], type, type->scalar, variant[VARIANT_PLACEMENT] };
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

static void test_operation(struct test *t)
{
    const struct operation *operation = test_definition(t)->row;
    const struct performer performer = build_performer(t, target_of(t), operation);
    struct matches matches = { 0 };
    for (unsigned i = 0; i < performer.call_count; i++) {
        const struct call *call = &performer.calls[i];
        if (call->operation != operation || !call_suits(t, &performer, call))
            continue;
        struct trial trial = { &performer, &i, 1, test_size(t, 128, 512, 1 << 16),
                               .with_nans = test_definition(t)->variant[VARIANT_NANS] };
        test_doing(t, "%s", call->text);
        if (call->style != UNIFORM_ADDRESS && call->scope != SCOPE_SUB_GROUP)
            run_trial(t, &trial, &matches);
        trial.contended = true;
        trial.items = contending_items(t, performer.target.dialect);
        run_trial(t, &trial, &matches);
    }
    if (operation->signature != COMPARES_WEAKLY)
        return;
    test_metric(t, "spurious_failures", (double)matches.refused);
    if (matches.exchanged == 0)
        test_fail(t, "it never exchanged, so a loop around it would never end");
}

/* Stores hide what they found, which the search for a serial order needs: they meet only loads. */
static bool mixes(const struct call *call, bool stores)
{
    if (call->style == UNIFORM_ADDRESS || call->style == RESULT_UNUSED)
        return false;
    return call->operation->combiner == COMBINE_KEEP || call->operation->returns_nothing == stores;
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
    if (trial.call_count == 0)
        return;
    test_doing(t, "%s with %s", stores ? "loads and stores" : "all operations", memory_scopes[scope].opencl);
    run_trial(t, &trial, &(struct matches){ 0 });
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

static void add_test(struct test_definition about, const char *subject, const char *suffix)
{
    const enum dialect dialect = about.variant[VARIANT_DIALECT];
    const struct cell_type *type = &cell_types[about.variant[VARIANT_TYPE]];
    const enum placement placement = about.variant[VARIANT_PLACEMENT];
    char *group = format_text("atomic/%d/%s/%s", dialect, type->name, placement_space(placement));
    about.group = group;
    about.spec = dialect >= C11                    ? "OpenCL C, Operations on Atomic Types"
                 : scalars[type->scalar].size == 8 ? "OpenCL C, Legacy 64-Bit Atomic Extensions"
                                                   : "OpenCL C, OpenCL C 1.x Legacy Atomics";
    catalog_add(about, "atomic/%s%s%s/%s%s", subject, type->set == FLAG ? "" : "/",
                type->set == FLAG ? "" : type->name, placement_names[placement], suffix);
    free(group);
}

static void add_operation(const struct operation *operation, int type, enum placement placement)
{
    const struct cell_type *cell = &cell_types[type];
    struct test_definition about = {
        .run = test_operation,
        .why = "Under contention the returned values and the final one fit one serial order.",
        .row = operation,
        .variant = { operation->c11 ? C11 : LEGACY, type, placement },
        .cost = 0.1f,
        .exhaustive_cost = 2,
    };
    const bool counts = operation->combiner == COMBINE_ADD && operation->signature == TAKES_VALUE;
    about.smoke = !operation->c11 && cell->scalar == I32 &&
                  (placement == IN_GLOBAL ? operation->signature == COMPARES : counts);
    add_test(about, operation->name, "");

    if (scalars[cell->scalar].is_float &&
        (operation->combiner == COMBINE_MIN || operation->combiner == COMBINE_MAX)) {
        about.variant[VARIANT_NANS] = true;
        about.why = "A quiet NaN as the operand leaves the cell as it is.";
        add_test(about, operation->name, "/nan");
    }
}

static void add_mixtures(int type, enum placement placement)
{
    static const char *const subjects[DIALECT_COUNT] = { "mixed", "mixed_atom", "mixed_c11", "mixed_generic",
                                                         "mixed_expected" };
    const struct cell_type *cell = &cell_types[type];
    for (enum dialect dialect = LEGACY; dialect < DIALECT_COUNT; dialect++) {
        const bool exists = cell->set == INTEGERS ? dialect != LEGACY_ATOM || scalars[cell->scalar].size == 4
                                                  : cell->set == POINTER_SIZED && dialect == C11;
        if (exists)
            add_test(
                (struct test_definition){ .run = test_mixture,
                                          .why = "Different operations on one cell fit one serial order.",
                                          .variant = { dialect, type, placement },
                                          .cost = 0.3f,
                                          .exhaustive_cost = 2 },
                subjects[dialect], "");
    }
}

TESTS(atomic_operations)
{
    for (int type = 0; type < (int)COUNT_OF(cell_types); type++) {
        for (enum placement placement = 0; placement < PLACEMENT_COUNT; placement++) {
            add_mixtures(type, placement);
            for (size_t i = 0; i < atomic_operation_count; i++)
                if (cell_types[type].set != POINTER_SIZED &&
                    operation_takes(&atomic_operations[i], &cell_types[type]))
                    add_operation(&atomic_operations[i], type, placement);
        }
    }
}

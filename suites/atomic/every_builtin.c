/* atomic/every_builtin: each name of an atomic function or fence, on a cell that no other work-item uses. */
#include "suites/atomic/calls.h"
#include "suites/engines/call_list.h"

#define RELAXED_ORDER ", memory_order_relaxed"
#define GROUP_SCOPE ", memory_scope_work_group"

/* One of the names that an operation has. */
static const struct spelling {
    const char *prefix, *suffix, *needs;
    bool c11;
} spellings[] = {
    { "atomic_", "", NULL, false },
    { "atom_", "", NULL, false },
    { "atomic_", "", "OpenCL C 2.0, __opencl_c_atomic_order_seq_cst, __opencl_c_atomic_scope_device", true },
    { "atomic_", "_explicit", "OpenCL C 2.0", true },
};

/* The cell is *p, and *r gets what the call returns. A comparison is with b. */
static const char *operation_code(struct test *t, const struct operation *operation,
                                  const struct spelling *spelling, const char *name)
{
    const bool explicit = *spelling->suffix;
    const char *cell = operation->c11 ? "(global atomic_int *)p" : "p";
    static const char *const arguments[] = { [TAKES_NOTHING] = "",
                                             [TAKES_VALUE] = ", a",
                                             [COMPARES] = ", b, a",
                                             [COMPARES_STRONGLY] = ", &old, a",
                                             [COMPARES_WEAKLY] = ", &old, a" };
    const char *call = test_format(t, "%s(%s%s%s%s)", name, cell, arguments[operation->signature],
                                   explicit && operation->signature > COMPARES ? RELAXED_ORDER : "",
                                   explicit ? RELAXED_ORDER GROUP_SCOPE : "");
    if (operation->signature == COMPARES_STRONGLY)
        return test_format(t, "int old = b; *r = %s ? b : old;", call);
    if (operation->signature == COMPARES_WEAKLY) /* it may refuse for no reason, but not for ever */
        return test_format(t, "int old = b; for (int i = 0; i < 10000 && !%s && old == b; i++) {} *r = old;",
                           call);
    return test_format(t, "%s%s;", operation->returns_nothing ? "" : "*r = ", call);
}

static struct listed_call *add_call(struct test *t, struct call_list *list, const char *name,
                                    const char *needs, const char *code)
{
    const struct call_array number = { I32, .width = 1 };
    struct listed_call *call =
        call_list_add(t, list,
                      (struct listed_call){ name, needs, .code = code, .operands = { number, number },
                                            .results = { number, number } });
    cl_int *a = call->operands[0].values, *b = call->operands[1].values;
    cl_int *cells = call->results[1].initial = test_alloc(t, CALL_ITEMS * sizeof *cells);
    for (int item = 0; item < CALL_ITEMS; item++) {
        cells[item] = 1000 - 301 * item;
        a[item] = 213 * item - 700;
        b[item] = cells[item] + item % 2;
    }
    return call;
}

static void add_operation(struct test *t, struct call_list *list, const struct operation *operation,
                          const struct spelling *spelling)
{
    const char *name = test_format(t, "%s%s%s", spelling->prefix, operation->name, spelling->suffix);
    const char *needs = strcmp(spelling->prefix, "atom_") == 0
                            ? test_format(t, "cl_khr_global_int32_%s_atomics", operation->offered_by)
                            : spelling->needs;
    const struct listed_call *call =
        add_call(t, list, name, needs, operation_code(t, operation, spelling, name));
    const cl_int *a = call->operands[0].values, *b = call->operands[1].values;
    const cl_int *before = call->results[1].initial;
    for (size_t item = 0; item < CALL_ITEMS; item++) {
        const uint32_t old = (uint32_t)before[item];
        const uint32_t operand =
            operation->signature == TAKES_NOTHING ? operation->implied : (uint32_t)a[item];
        const bool acts = operation->signature < COMPARES || b[item] == before[item];
        if (!operation->returns_nothing)
            scalar_store(I32, call->results[0].values, item, old);
        scalar_store(I32, call->results[1].values, item,
                     acts ? combine(operation->combiner, I32, old, operand) : old);
    }
}

/* A flag's bits are the device's to choose, so only what atomic_flag_test_and_set() returns is judged. */
static void add_flag_operation(struct test *t, struct call_list *list, const struct operation *operation,
                               const struct spelling *spelling)
{
    const char *call = test_format(t, "%s((global atomic_flag *)p%s)", spelling->suffix,
                                   *spelling->suffix ? RELAXED_ORDER GROUP_SCOPE : "");
    const char *set = test_format(t, "atomic_flag_test_and_set%s", call),
               *clear = test_format(t, "atomic_flag_clear%s", call);
    struct listed_call *listed =
        add_call(t, list, test_format(t, "atomic_%s%s", operation->name, spelling->suffix), spelling->needs,
                 operation->returns_nothing ? test_format(t, "%s; %s; *r = !%s;", set, clear, set)
                                            : test_format(t, "%s; *r = !%s && %s;", clear, set, set));
    listed->results[1].opaque = true;
    memset(listed->results[1].initial, 0, CALL_ITEMS * sizeof(cl_int));
    for (size_t item = 0; item < CALL_ITEMS; item++)
        call_set(&listed->results[0], item, 1);
}

/* No result shows what a fence does for other work-items: the litmus tests look at that. */
static const struct {
    const char *name, *needs, *code;
} stores[] = {
    { "atomic_init", "OpenCL C 2.0", "*r = b; atomic_init((global atomic_int *)p, a);" },
    { "mem_fence", NULL, "*r = b; mem_fence(CLK_GLOBAL_MEM_FENCE); *p = a;" },
    { "read_mem_fence", NULL, "*r = b; read_mem_fence(CLK_GLOBAL_MEM_FENCE); *p = a;" },
    { "write_mem_fence", NULL, "*r = b; write_mem_fence(CLK_GLOBAL_MEM_FENCE); *p = a;" },
    { "atomic_work_item_fence", "OpenCL C 2.0",
      "*r = b; atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel" GROUP_SCOPE "); *p = a;" },
};

static const char *extension_pragmas(struct test *t)
{
    static const char *const extensions[] = { "cl_khr_global_int32_base_atomics",
                                              "cl_khr_global_int32_extended_atomics" };
    struct text text = { 0 };
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (device_has(test_device(t), extensions[i]))
            test_append(t, &text, "#pragma OPENCL EXTENSION %s : enable\n", extensions[i]);
    return text.data;
}

static void run(struct test *t)
{
    struct call_list list = { .prelude = extension_pragmas(t), .modern = true };
    for (size_t s = 0; s < COUNT_OF(spellings); s++)
        for (size_t i = 0; i < atomic_operation_count; i++)
            if (atomic_operations[i].c11 == spellings[s].c11)
                (atomic_operations[i].types == FLAG ? add_flag_operation : add_operation)(
                    t, &list, &atomic_operations[i], &spellings[s]);
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        struct listed_call *call = add_call(t, &list, stores[i].name, stores[i].needs, stores[i].code);
        call->results[0].values = call->operands[1].values;
        call->results[1].values = call->operands[0].values;
    }
    call_list_run(t, &list);
}

TESTS(atomic_every_builtin)
{
    catalog_add(
        (struct test_definition){ .run = run,
                                  .why = "Each atomic function returns the old value and stores the new one.",
                                  .spec = "OpenCL C, Atomic Functions",
                                  .smoke = true },
        "atomic/every_builtin");
}

/* workgroup/every_builtin: the work-item functions, barriers, asynchronous copies and address space casts. */
#include "suites/engines/call_list.h"

enum { LARGEST_GROUP = 4, OFFSET = 3 * CALL_ITEMS };

#define LATER "OpenCL C 2.0"
#define GENERIC "__opencl_c_generic_address_space"

static struct listed_call *add_call(struct test *t, struct call_list *list, struct listed_call call)
{
    call.results[0] = (struct call_array){ U32, .width = 1 };
    return call_list_add(t, list, call);
}

static void add_work_item_functions(struct test *t, struct call_list *list)
{
    const size_t group = list->group;
    /* Each gives base + item % modulus / divisor. */
    const struct {
        const char *name, *argument, *needs;
        size_t base, modulus, divisor;
    } functions[] = {
        { "get_work_dim", "", NULL, 1, 1, 1 },
        { "get_global_size", "0", NULL, CALL_ITEMS, 1, 1 },
        { "get_global_offset", "0", NULL, OFFSET, 1, 1 },
        { "get_global_id", "0", NULL, OFFSET, CALL_ITEMS, 1 },
        { "get_global_linear_id", "", LATER, 0, CALL_ITEMS, 1 },
        { "get_local_size", "0", NULL, group, 1, 1 },
        { "get_enqueued_local_size", "0", LATER, group, 1, 1 },
        { "get_local_id", "0", NULL, 0, group, 1 },
        { "get_local_linear_id", "", LATER, 0, group, 1 },
        { "get_num_groups", "0", NULL, CALL_ITEMS / group, 1, 1 },
        { "get_group_id", "0", NULL, 0, CALL_ITEMS, group },
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        const char *code = test_format(t, "*r = %s(%s);", functions[i].name, functions[i].argument);
        const struct listed_call *call =
            add_call(t, list,
                     (struct listed_call){ functions[i].name, functions[i].needs,
                                           "OpenCL C, Work-Item Functions", .code = code });
        for (size_t item = 0; item < CALL_ITEMS; item++)
            scalar_store(U32, call->results[0].values, item,
                         functions[i].base + item % functions[i].modulus / functions[i].divisor);
    }
}

/* clang-format off */
#define SYNCHRONIZATION "OpenCL C, Synchronization Functions"
#define COPIES "OpenCL C, Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"
#define CASTS "OpenCL C, Address Space Qualifier Functions"
#define EXCHANGE(row, barrier) \
    "shared[" #row "][own] = *a; " barrier "(CLK_LOCAL_MEM_FENCE); *r = shared[" #row "][next];"
#define COPY(row, copy, arguments) \
    "event_t done = " copy "(shared[" #row "], " arguments ", 0); wait_group_events(1, &done); *r = shared[" #row "][next];"

/* Each gives the first word of `a`: its own, or that of the next work-item in the group. */
static const struct {
    const char *name, *needs, *spec;
    unsigned words;
    bool from_next;
    const char *code;
} movers[] = {
    { "barrier",                       NULL,    SYNCHRONIZATION, 1, true, EXCHANGE(0, "barrier") },
    { "work_group_barrier",            LATER,   SYNCHRONIZATION, 1, true, EXCHANGE(1, "work_group_barrier") },
    { "async_work_group_copy",         NULL,    COPIES, 1, true, COPY(2, "async_work_group_copy", "a - own, GROUP") },
    { "async_work_group_strided_copy", NULL,    COPIES, 2, true, COPY(3, "async_work_group_strided_copy", "a - 2 * own, GROUP, 2") },
    { "wait_group_events",             NULL,    COPIES, 1, true, COPY(4, "async_work_group_copy", "a - own, GROUP") },
    { "prefetch",                      NULL,    COPIES, 1, false, "prefetch(a, 1); *r = *a;" },
    { "to_global",                     GENERIC, CASTS,  1, false, "uint *g = r; *r = to_global(g) == r ? *a : 0;" },
    { "to_local",                      GENERIC, CASTS,  1, false, "uint *g = shared[0]; *r = to_local(g) == shared[0] ? *a : 0;" },
    { "to_private",                    GENERIC, CASTS,  1, false, "uint x = *a, *g = &x; private uint *y = to_private(g); *r = y ? *y : 0;" },
    { "get_fence",                     GENERIC, CASTS,  1, false, "uint *g = r; *r = get_fence(g) & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE) ? 0 : *a;" },
};
/* clang-format on */

static void add_movers(struct test *t, struct call_list *list)
{
    for (size_t i = 0; i < COUNT_OF(movers); i++) {
        const struct listed_call *call =
            add_call(t, list,
                     (struct listed_call){ movers[i].name, movers[i].needs, movers[i].spec, movers[i].code,
                                           .operands = { { U32, .length = movers[i].words } } });
        cl_uint *words = call->operands[0].values, *expected = call->results[0].values;
        for (size_t k = 0; k < call_elements(&call->operands[0]); k++)
            words[k] = (cl_uint)(1000 * (i + 1) + k);
        for (size_t item = 0; item < CALL_ITEMS; item++) {
            const size_t next = item - item % list->group + (item + 1) % list->group;
            expected[item] = words[(movers[i].from_next ? next : item) * movers[i].words];
        }
    }
}

static void run(struct test *t)
{
    const struct device *device = test_device(t);
    struct call_list list = { .declarations =
                                  "    const size_t own = item % GROUP, next = (item + 1) % GROUP;\n"
                                  "    local uint shared[5][GROUP];\n",
                              .modern = true,
                              .group = LARGEST_GROUP,
                              .offset = OFFSET };
    while (list.group > 1 && list.group > MIN(device->max_group_size, device->max_item_sizes[0]))
        list.group /= 2;
    list.prelude = test_format(t, "#define GROUP %zu", list.group);
    add_work_item_functions(t, &list);
    add_movers(t, &list);
    call_list_run(t, &list);
}

TESTS(workgroup_every_builtin)
{
    catalog_add(
        (struct test_definition){ .run = run,
                                  .why = "Each work-item is told its place, and gets its neighbour's data.",
                                  .spec = "OpenCL C, Built-in Functions",
                                  .smoke = true },
        "workgroup/every_builtin");
}

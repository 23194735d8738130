#include "suites/atomic/calls.h"

enum { WHOLE = INTEGERS | POINTER_SIZED, NUMBERS = WHOLE | FLOAT | HALF_AND_DOUBLE };

/* clang-format off */
const struct operation atomic_operations[] = {
    { "add",     false, COMBINE_ADD,     TAKES_VALUE,   INTEGERS,               .offered_by = "base" },
    { "sub",     false, COMBINE_SUB,     TAKES_VALUE,   INTEGERS,               .offered_by = "base" },
    { "inc",     false, COMBINE_ADD,     TAKES_NOTHING, INTEGERS, .implied = 1, .offered_by = "base" },
    { "dec",     false, COMBINE_SUB,     TAKES_NOTHING, INTEGERS, .implied = 1, .offered_by = "base" },
    { "xchg",    false, COMBINE_REPLACE, TAKES_VALUE,   INTEGERS | FLOAT,       .offered_by = "base" },
    { "cmpxchg", false, COMBINE_REPLACE, COMPARES,      INTEGERS,               .offered_by = "base" },
    { "min",     false, COMBINE_MIN,     TAKES_VALUE,   INTEGERS,               .offered_by = "extended" },
    { "max",     false, COMBINE_MAX,     TAKES_VALUE,   INTEGERS,               .offered_by = "extended" },
    { "and",     false, COMBINE_AND,     TAKES_VALUE,   INTEGERS,               .offered_by = "extended" },
    { "or",      false, COMBINE_OR,      TAKES_VALUE,   INTEGERS,               .offered_by = "extended" },
    { "xor",     false, COMBINE_XOR,     TAKES_VALUE,   INTEGERS,               .offered_by = "extended" },

    { "load",                    true, COMBINE_KEEP,    TAKES_NOTHING,     .types = NUMBERS },
    { "store",                   true, COMBINE_REPLACE, TAKES_VALUE,       .types = NUMBERS, .returns_nothing = true },
    { "exchange",                true, COMBINE_REPLACE, TAKES_VALUE,       .types = NUMBERS },
    { "compare_exchange_strong", true, COMBINE_REPLACE, COMPARES_STRONGLY, .types = NUMBERS },
    { "compare_exchange_weak",   true, COMBINE_REPLACE, COMPARES_WEAKLY,   .types = NUMBERS },
    { "fetch_add",               true, COMBINE_ADD,     TAKES_VALUE,       .types = NUMBERS, .offered_by = "add" },
    { "fetch_sub",               true, COMBINE_SUB,     TAKES_VALUE,       .types = NUMBERS, .offered_by = "add" },
    { "fetch_min",               true, COMBINE_MIN,     TAKES_VALUE,       .types = NUMBERS, .offered_by = "min_max" },
    { "fetch_max",               true, COMBINE_MAX,     TAKES_VALUE,       .types = NUMBERS, .offered_by = "min_max" },
    { "fetch_and",               true, COMBINE_AND,     TAKES_VALUE,       .types = WHOLE },
    { "fetch_or",                true, COMBINE_OR,      TAKES_VALUE,       .types = WHOLE },
    { "fetch_xor",               true, COMBINE_XOR,     TAKES_VALUE,       .types = WHOLE },
    { "flag_test_and_set",       true, COMBINE_REPLACE, TAKES_NOTHING,     .types = FLAG, .implied = 1 },
    { "flag_clear",              true, COMBINE_REPLACE, TAKES_NOTHING,     .types = FLAG, .returns_nothing = true },
};
/* clang-format on */
const size_t atomic_operation_count = COUNT_OF(atomic_operations);

bool operation_takes(const struct operation *operation, const struct cell_type *type)
{
    if (type->scalar == F16 && operation->signature >= COMPARES)
        return false;
    return operation->types & type->set;
}

/* From cl_ext_float_atomics, which older headers lack. The bits for local memory lie 16 higher. */
enum { FP32_ATOMICS_QUERY = 0x4231, FP64_ATOMICS_QUERY, FP16_ATOMICS_QUERY };
static const char *const float_atomic_bits[] = { "load_store", "add", "min_max" };

static bool has_float_atomics(struct test *t, const struct target *target, const char *kind)
{
    if (!device_has(test_device(t), "cl_ext_float_atomics"))
        return false;
    const cl_device_info query = target->scalar == F16   ? FP16_ATOMICS_QUERY
                                 : target->scalar == F32 ? FP32_ATOMICS_QUERY
                                                         : FP64_ATOMICS_QUERY;
    const cl_bitfield offered = TEST_QUERY(t, cl_bitfield, query) >> (target->placement == IN_LOCAL ? 16 : 0);
    for (unsigned bit = 0; bit < COUNT_OF(float_atomic_bits); bit++)
        if (strcmp(kind, float_atomic_bits[bit]) == 0)
            return offered >> bit & 1;
    return false;
}

/* What the device lacks for the operation, given that it has the target; or NULL. */
static const char *missing_for(struct test *t, const struct target *target, const struct operation *operation)
{
    const unsigned bits = 8 * scalars[target->scalar].size;
    const char *space = placement_space(target->placement), *kind = operation->offered_by;
    if (target->dialect == LEGACY && bits == 32)
        return NULL;
    if (target->dialect < C11) {
        const char *extension = bits == 64 ? test_format(t, "cl_khr_int64_%s_atomics", kind)
                                           : test_format(t, "cl_khr_%s_int32_%s_atomics", space, kind);
        return device_has(test_device(t), extension) ? NULL : extension;
    }
    if (!kind && target->scalar == F16)
        kind = "load_store";
    if (!scalars[target->scalar].is_float || !kind || has_float_atomics(t, target, kind))
        return NULL;
    return test_format(t, "cl_ext_float_atomics with fp%u_%s_atomic_%s", bits, space, kind);
}

static void require_target(struct test *t, const struct target *target)
{
    if (scalars[target->scalar].needs)
        test_require(t, scalars[target->scalar].needs);
    if (target->dialect < C11)
        return;
    test_require(t, "OpenCL C 2.0");
    if (scalars[target->scalar].size == 8)
        test_require(t, "cl_khr_int64_base_atomics, cl_khr_int64_extended_atomics");
    if (target->placement == CROSS_GROUP)
        test_require(t, memory_scopes[SCOPE_DEVICE].needs);
    if (target->dialect == C11_GENERIC)
        test_require(t, "__opencl_c_generic_address_space");
}

/* ---- Which calls there are ---- */

static bool order_suits(const struct operation *operation, enum order order)
{
    if (operation->combiner == COMBINE_KEEP)
        return order != RELEASE && order != ACQ_REL;
    return !operation->returns_nothing || (order != ACQUIRE && order != ACQ_REL);
}

static bool style_suits(const struct call *call, enum scope usual_scope)
{
    const struct operation *operation = call->operation;
    const bool basic = call->order == RELAXED && call->scope == usual_scope;
    switch (call->style) {
    case UNIFORM_ADDRESS: return basic;
    case RESULT_UNUSED:
        return basic && operation->signature < COMPARES && operation->combiner != COMBINE_KEEP &&
               !operation->returns_nothing;
    case EXPECTED_IN_GLOBAL:
    case EXPECTED_IN_LOCAL: return basic && operation->signature > COMPARES;
    case DEFAULT_SCOPE: return call->order == RELAXED && call->scope == SCOPE_DEVICE;
    case DEFAULT_ORDER: return call->order == SEQ_CST && call->scope == SCOPE_DEVICE;
    default: return true;
    }
}

/*
 * Compiling is what takes the time. So every order meets every scope only for uint, or at the exhaustive
 * level; elsewhere each order comes with the usual scope and each scope with the relaxed order.
 */
static bool call_exists(struct test *t, const struct target *target, const struct call *call)
{
    const struct device *device = test_device(t);
    const bool device_wide = call->operation->c11 && device_has(device, memory_scopes[SCOPE_DEVICE].needs);
    const enum scope usual_scope = device_wide ? SCOPE_DEVICE : SCOPE_WORK_GROUP;
    const bool crossed = target->scalar == U32 || test_level(t) == LEVEL_EXHAUSTIVE;
    if (!crossed && call->order != RELAXED && call->scope != usual_scope)
        return false;
    const bool expected_in_memory = call->style == EXPECTED_IN_GLOBAL || call->style == EXPECTED_IN_LOCAL;
    if (!style_suits(call, usual_scope) || expected_in_memory != (target->dialect == C11_EXPECTED))
        return false;
    if (!call->operation->c11)
        return call->order == RELAXED && call->scope == SCOPE_WORK_GROUP;
    /* The types and pointers that only the mixed tests use go without the other orders and styles. */
    const bool mixed_only = target->dialect == C11_GENERIC || target->type->set == POINTER_SIZED;
    if (mixed_only && (call->style != PLAIN || call->order != RELAXED))
        return false;
    return order_suits(call->operation, call->order) &&
           device_has(device, memory_orders[call->order].needs) &&
           device_has(device, memory_scopes[call->scope].needs);
}

const char *call_name(struct test *t, const struct call *call)
{
    static const char *const style_names[STYLE_COUNT] = {
        [PLAIN] = "plain",
        [UNIFORM_ADDRESS] = "uniform_address",
        [RESULT_UNUSED] = "result_unused",
        [EXPECTED_IN_GLOBAL] = "expected_in_global",
        [EXPECTED_IN_LOCAL] = "expected_in_local",
        [DEFAULT_SCOPE] = "default_scope",
        [DEFAULT_ORDER] = "default_order",
    };
    if (call->style != PLAIN || !call->operation->c11)
        return style_names[call->style];
    return test_format(t, "%s/%s", memory_orders[call->order].name, memory_scopes[call->scope].name);
}

/* ---- Their source ---- */

static const char *expected_variable(enum style style)
{
    return style == EXPECTED_IN_GLOBAL ? "returned[n]" : style == EXPECTED_IN_LOCAL ? "spare[place]" : "old";
}

static void append_order_and_scope(struct test *t, struct text *text, const struct call *call)
{
    static const enum order on_failure[ORDER_COUNT] = { RELAXED, ACQUIRE, RELAXED, ACQUIRE, SEQ_CST };
    test_append(t, text, ", %s", memory_orders[call->order].opencl);
    if (call->operation->signature > COMPARES)
        test_append(t, text, ", %s", memory_orders[on_failure[call->order]].opencl);
    if (call->style != DEFAULT_SCOPE)
        test_append(t, text, ", %s", memory_scopes[call->scope].opencl);
}

static const char *call_text(struct test *t, const struct target *target, const struct call *call)
{
    const struct operation *operation = call->operation;
    const bool atom =
        target->dialect == LEGACY_ATOM || (!operation->c11 && scalars[target->scalar].size == 8);
    const bool explicit = operation->c11 && call->style != DEFAULT_ORDER;
    const char *cell = call->style == UNIFORM_ADDRESS   ? "uniform_cell"
                       : call->scope == SCOPE_SUB_GROUP ? "cells + get_sub_group_id()"
                                                        : "cell";
    struct text text = { 0 };
    test_append(t, &text, "%s%s_%s%s(%s", call->style == RESULT_UNUSED ? "(void)" : "",
                atom ? "atom" : "atomic", operation->name, explicit ? "_explicit" : "", cell);
    if (operation->signature == COMPARES)
        test_append(t, &text, ", compared");
    if (operation->signature > COMPARES)
        test_append(t, &text, ", &%s", expected_variable(call->style));
    if (operation->signature != TAKES_NOTHING)
        test_append(t, &text, ", value");
    if (explicit)
        append_order_and_scope(t, &text, call);
    test_append(t, &text, ")");
    return text.data;
}

static void append_label(struct test *t, struct text *text, size_t number, const struct call *call)
{
    const char *expected = expected_variable(call->style);
    test_append(t, text, " \\\n    case %zu: ", number);
    if (call->scope == SCOPE_SUB_GROUP)
        test_append(t, text, "sub_group = get_sub_group_id(); ");
    if (call->operation->signature > COMPARES)
        test_append(t, text, "%s = compared; exchanged = %s; old = %s; break;", expected, call->text,
                    expected);
    else if (call->operation->returns_nothing || call->style == RESULT_UNUSED)
        test_append(t, text, "%s; break;", call->text);
    else
        test_append(t, text, "old = %s; break;", call->text);
}

static const char *local_access(const struct target *target)
{
    if (target->dialect < C11 || target->scalar == F16) /* there is no atomic_init for a half */
        return "#define INITIALIZE(p, v) *(local VALUE *)(p) = v\n"
               "#define READ(p) *(local VALUE *)(p)\n";
    if (target->type->set == FLAG)
        return "#define READ(p) atomic_flag_test_and_set_explicit(p, memory_order_relaxed, "
               "memory_scope_work_group)\n"
               "#define INITIALIZE(p, v) \\\n"
               "    atomic_flag_clear_explicit(p, memory_order_relaxed, memory_scope_work_group); if (v) "
               "READ(p)\n";
    return "#define INITIALIZE(p, v) atomic_init(p, v)\n"
           "#define READ(p) atomic_load_explicit(p, memory_order_relaxed, memory_scope_work_group)\n";
}

static struct source performer_source(struct test *t, const struct performer *performer)
{
    const struct target *target = &performer->target;
    const char *type = target->type->opencl;
    struct text text = { 0 };
    test_append(t, &text, "#define VALUE %s\n#define ATOMIC %s%s\n#define POINTER_SPACE %s\n",
                target->type->set == FLAG ? "uint" : type, target->dialect >= C11 ? "atomic_" : "", type,
                target->dialect == C11_GENERIC ? "" : placement_space(target->placement));
    if (target->dialect == LEGACY_ATOM)
        test_append(t, &text, "#define ATOM_32\n");
    if (target->placement == IN_LOCAL)
        test_append(t, &text, "#define IN_LOCAL\n%s", local_access(target));
    test_append(t, &text, "#define CALLS");
    for (size_t i = 0; i < performer->call_count; i++)
        append_label(t, &text, i, &performer->calls[i]);
    test_append(t, &text, "\n");
    return (struct source){ text.data, { "atomic/perform.cl" }, .modern = target->dialect >= C11 };
}

/* ---- The kernel ---- */

enum { MOST_CALLS_OF_OPERATION = STYLE_COUNT * ORDER_COUNT * SCOPE_COUNT };

static void add_calls(struct test *t, struct performer *performer, const struct operation *operation)
{
    for (unsigned i = 0; i < MOST_CALLS_OF_OPERATION; i++) {
        struct call call = { operation, .style = i / (ORDER_COUNT * SCOPE_COUNT),
                             .order = i / SCOPE_COUNT % ORDER_COUNT, .scope = i % SCOPE_COUNT };
        if (!call_exists(t, &performer->target, &call))
            continue;
        call.text = call_text(t, &performer->target, &call);
        performer->calls[performer->call_count++] = call;
    }
}

static struct performer list_calls(struct test *t, struct target target, const struct operation *only)
{
    struct performer performer = { .target = target };
    performer.calls = test_alloc(t, atomic_operation_count * MOST_CALLS_OF_OPERATION * sizeof(struct call));
    const char *missing = NULL;
    for (size_t i = 0; i < atomic_operation_count; i++) {
        const struct operation *operation = &atomic_operations[i];
        if ((only && operation != only) || operation->c11 != (target.dialect >= C11) ||
            !operation_takes(operation, target.type))
            continue;
        const char *lacking = missing_for(t, &target, operation);
        if (lacking)
            missing = lacking;
        else
            add_calls(t, &performer, operation);
    }
    if (performer.call_count == 0)
        test_skip(t, "needs %s", missing);
    return performer;
}

struct performer build_performer(struct test *t, struct target target, const struct operation *wanted)
{
    require_target(t, &target);
    const struct performer alone = list_calls(t, target, wanted);
    struct performer performer = list_calls(t, target, NULL);
    /* A test of all operations builds the same text itself, so a failure is reported once. */
    cl_program program = wanted ? test_shared_program(t, performer_source(t, &performer)) : NULL;
    if (!program) {
        performer = alone;
        program = test_program(t, performer_source(t, &performer));
    }
    performer.kernel = test_kernel(t, program, "perform");
    return performer;
}

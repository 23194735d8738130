#include "suites/atomic/litmus.h"

enum { X, Y };

/* clang-format off */
#define STORE(location, value) { ACCESS_STORE, location, value }
#define LOAD(location, register) { ACCESS_LOAD, location, register }

const struct litmus_shape litmus_shapes[LITMUS_SHAPE_COUNT] = {
    { "coherence_read_read",   COHERENT, { { { STORE(X, 1), STORE(X, 2) }, { LOAD(X, 0),  LOAD(X, 1) } } } },
    { "coherence_write_read",  COHERENT, { { { STORE(X, 1), LOAD(X, 0) },  { STORE(X, 2), LOAD(X, 1) } } } },
    { "coherence_read_write",  COHERENT, { { { LOAD(X, 0),  STORE(X, 1) }, { LOAD(X, 1),  STORE(X, 2) } } } },
    { "message_passing",       CAUSAL,   { { { STORE(X, 1), STORE(Y, 1) }, { LOAD(Y, 0),  LOAD(X, 1) } } } },
    { "load_buffering",        CAUSAL,   { { { LOAD(X, 0),  STORE(Y, 1) }, { LOAD(Y, 1),  STORE(X, 1) } } } },
    { "store_buffering",       FENCED,   { { { STORE(X, 1), LOAD(Y, 0) },  { STORE(Y, 1), LOAD(X, 1) } } } },
    { "crossed_writes",        TOTAL,    { { { STORE(X, 1), STORE(Y, 2) }, { STORE(Y, 1), STORE(X, 2) } } } },
    { "independent_reads",     TOTAL,    { { { STORE(X, 1) }, { LOAD(X, 0), LOAD(Y, 1) },
                                             { STORE(Y, 1) }, { LOAD(Y, 2), LOAD(X, 3) } } } },
};

const struct litmus_mode litmus_modes[LITMUS_MODE_COUNT] = {
    { "relaxed",       COHERENT, BY_ACCESSES,      RELAXED, "OpenCL C 2.0" },
    { "acq_rel",       CAUSAL,   BY_ACCESSES,      ACQ_REL, "__opencl_c_atomic_order_acq_rel" },
    { "seq_cst",       TOTAL,    BY_ACCESSES,      SEQ_CST, "__opencl_c_atomic_order_seq_cst" },
    { "fence_relaxed", COHERENT, BY_FENCES,        RELAXED, "OpenCL C 2.0" },
    { "fence_acq_rel", CAUSAL,   BY_FENCES,        ACQ_REL, "OpenCL C 2.0" },
    { "fence_seq_cst", FENCED,   BY_FENCES,        SEQ_CST, "__opencl_c_atomic_order_seq_cst" },
    { "mem_fence",     CAUSAL,   BY_LEGACY_FENCES, ACQ_REL, NULL },
};
/* clang-format on */

/* The host cannot choose who shares a sub-group, and any other pair would race at that scope. */
bool litmus_has_scope(const struct device *device, const struct litmus_mode *mode, enum scope scope)
{
    if (mode->means == BY_LEGACY_FENCES)
        return scope == SCOPE_WORK_GROUP;
    return scope != SCOPE_SUB_GROUP && device_has(device, memory_scopes[scope].needs);
}

struct writer {
    struct test *t;
    struct text text;
    const struct litmus_mode *mode;
    const char *fence_flag, *scope;
};

static void write_access(struct writer *writer, const struct access *access, unsigned position)
{
    const struct litmus_mode *mode = writer->mode;
    const char *location = access->location == X ? "x" : "y";
    const bool loads = access->kind == ACCESS_LOAD;
    const enum order order = mode->means != BY_ACCESSES ? RELAXED
                             : mode->order != ACQ_REL   ? mode->order
                             : loads                    ? ACQUIRE
                                                        : RELEASE;
    if (mode->means == BY_LEGACY_FENCES && loads)
        test_append(writer->t, &writer->text, "loaded.s%u = atomic_or(%s, 0); ", position, location);
    else if (mode->means == BY_LEGACY_FENCES)
        test_append(writer->t, &writer->text, "atomic_xchg(%s, %uu); ", location, access->number);
    else if (loads)
        test_append(writer->t, &writer->text, "loaded.s%u = atomic_load_explicit(%s, %s, %s); ", position,
                    location, memory_orders[order].opencl, writer->scope);
    else
        test_append(writer->t, &writer->text, "atomic_store_explicit(%s, %uu, %s, %s); ", location,
                    access->number, memory_orders[order].opencl, writer->scope);
}

static void write_fence(struct writer *writer, const struct access accesses[LITMUS_ACCESSES])
{
    static const char *const legacy[] = {
        [ACQUIRE] = "read_mem_fence", [RELEASE] = "write_mem_fence", [ACQ_REL] = "mem_fence"
    };
    enum order order = writer->mode->order;
    if (order == ACQ_REL && accesses[0].kind == accesses[1].kind)
        order = accesses[0].kind == ACCESS_LOAD ? ACQUIRE : RELEASE;
    if (writer->mode->means == BY_LEGACY_FENCES)
        test_append(writer->t, &writer->text, "%s(%s); ", legacy[order], writer->fence_flag);
    else if (writer->mode->means == BY_FENCES)
        test_append(writer->t, &writer->text, "atomic_work_item_fence(%s, %s, %s); ", writer->fence_flag,
                    memory_orders[order].opencl, writer->scope);
}

static void write_threads(struct writer *writer, const struct litmus_shape *shape, enum scope scope)
{
    const unsigned count = litmus_thread_count(&shape->litmus);
    writer->scope = memory_scopes[scope].opencl;
    for (unsigned thread = 0; thread < count; thread++) {
        const struct access *accesses = shape->litmus.threads[thread];
        test_append(writer->t, &writer->text, " \\\n    case %u: MEET(%u, %s) {} ",
                    litmus_code(shape, scope, thread), count, writer->scope);
        write_access(writer, &accesses[0], 0);
        if (accesses[1].kind != ACCESS_NONE) {
            write_fence(writer, accesses);
            write_access(writer, &accesses[1], 1);
        }
        test_append(writer->t, &writer->text, "break;");
    }
}

cl_kernel litmus_kernel(struct test *t, const struct litmus_mode *mode, enum placement placement)
{
    const bool legacy = mode->means == BY_LEGACY_FENCES;
    struct writer writer = { t, .mode = mode, .fence_flag = placement_fence(placement) };
    test_append(t, &writer.text, "%s%s#define SPACE %s\n#define THREADS", legacy ? "#define LEGACY\n" : "",
                placement == IN_LOCAL ? "#define IN_LOCAL\n" : "", placement_space(placement));
    for (size_t shape = 0; shape < LITMUS_SHAPE_COUNT; shape++)
        for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
            if (litmus_has_scope(test_device(t), mode, scope))
                write_threads(&writer, &litmus_shapes[shape], scope);
    test_append(t, &writer.text, "\n");
    const struct source source = { writer.text.data, { "atomic/litmus.cl" }, .modern = !legacy };
    return test_kernel(t, test_program(t, source), "litmus");
}

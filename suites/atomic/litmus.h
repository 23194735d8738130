/* The litmus tests, the ways to order their accesses, and the kernel that holds them. */
#pragma once

#include "reference/litmus.h"
#include "suites/atomic/model.h"

/* How much the memory model promises. Each includes those before it. */
enum strength {
    COHERENT, /* each location alone is sequentially consistent */
    CAUSAL,   /* who sees a store sees what came before it */
    FENCED,   /* a store comes before the same thread's later load */
    TOTAL,    /* all threads agree on one order */
};

struct litmus_shape {
    const char *name;
    enum strength sequential_from; /* from here on, only the outcomes of interleavings are allowed */
    struct litmus litmus;
};

struct litmus_mode {
    const char *name;
    enum strength strength;
    enum { BY_ACCESSES, BY_FENCES, BY_LEGACY_FENCES } means;
    enum order order; /* ACQ_REL stands for the least of acquire, release and both that will do */
    const char *needs;
};

enum { LITMUS_SHAPE_COUNT = 8, LITMUS_MODE_COUNT = 7 };
extern const struct litmus_shape litmus_shapes[LITMUS_SHAPE_COUNT];
extern const struct litmus_mode litmus_modes[LITMUS_MODE_COUNT];

bool litmus_has_scope(const struct device *device, const struct litmus_mode *mode, enum scope scope);

/* atomic/litmus.cl with every shape in every scope. */
cl_kernel litmus_kernel(struct test *t, const struct litmus_mode *mode, enum placement placement);

/* By which that kernel knows a thread's code. */
static inline unsigned litmus_code(const struct litmus_shape *shape, enum scope scope, unsigned thread)
{
    return ((unsigned)(shape - litmus_shapes) * SCOPE_COUNT + scope) * LITMUS_THREADS + thread;
}

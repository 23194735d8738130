/* The terms of the memory model: who shares a cell, in which order and at which scope. */
#pragma once

#include "harness/test/test.h"

enum placement {
    IN_LOCAL,
    IN_GLOBAL,   /* each work-group has cells of its own */
    CROSS_GROUP, /* in global memory, shared by all work-groups */
    PLACEMENT_COUNT,
};
extern const char *const placement_names[PLACEMENT_COUNT];

enum order { RELAXED, ACQUIRE, RELEASE, ACQ_REL, SEQ_CST, ORDER_COUNT };
enum scope { SCOPE_SUB_GROUP, SCOPE_WORK_GROUP, SCOPE_DEVICE, SCOPE_ALL_DEVICES, SCOPE_COUNT };

struct model_term {
    const char *name, *opencl;
    const char *needs; /* one capability */
};
extern const struct model_term memory_orders[ORDER_COUNT], memory_scopes[SCOPE_COUNT];

/* "local" or "global". */
const char *placement_space(enum placement placement);
/* The flag by which a fence names that space. */
const char *placement_fence(enum placement placement);
/* Whether the device has the scope, and the scope takes in all that share a cell. */
bool scope_suits(const struct device *device, enum scope scope, enum placement placement);

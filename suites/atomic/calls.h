/* The atomic functions, every way to call them, and the kernel that holds those calls. */
#pragma once

#include "reference/combine.h"
#include "suites/atomic/model.h"

enum dialect {
    LEGACY,      /* atomic_add(), and atom_add() for 64 bits */
    LEGACY_ATOM, /* atom_add() for 32 bits */
    C11,
    C11_GENERIC,  /* through pointers to the generic address space */
    C11_EXPECTED, /* compare-exchanges whose expected value is in global or local memory */
    DIALECT_COUNT,
};

/* Sets of cell types. */
enum { INTEGERS = 1, FLOAT = 2, HALF_AND_DOUBLE = 4, FLAG = 8, POINTER_SIZED = 16 };

struct cell_type {
    const char *name;
    const char *opencl; /* "atomic_" goes in front for C11 */
    enum scalar scalar; /* if POINTER_SIZED, for a device with 32 address bits */
    unsigned set;
};

enum signature {
    TAKES_NOTHING,
    TAKES_VALUE,
    COMPARES,          /* returns the old value */
    COMPARES_STRONGLY, /* returns whether it exchanged */
    COMPARES_WEAKLY,   /* likewise, and may refuse for no reason */
};

struct operation {
    const char *name; /* after "atomic_" */
    bool c11;
    enum combiner combiner;
    enum signature signature;
    unsigned types;
    unsigned implied; /* the operand, where it takes none */
    bool returns_nothing;
    /* The end of the name of the extension or feature that offers it for 64-bit integers or for floats. */
    const char *offered_by;
};
extern const struct operation atomic_operations[];
extern const size_t atomic_operation_count;

/* Each of these takes another path through a compiler. */
enum style {
    PLAIN,
    UNIFORM_ADDRESS,
    RESULT_UNUSED,
    EXPECTED_IN_GLOBAL,
    EXPECTED_IN_LOCAL,
    DEFAULT_SCOPE,
    DEFAULT_ORDER,
    STYLE_COUNT,
};

struct call {
    const struct operation *operation;
    enum style style;
    enum order order;
    enum scope scope;
    const char *text; /* as the kernel has it */
};

/* What the cells of a test are, and where. */
struct target {
    enum dialect dialect;
    const struct cell_type *type;
    enum scalar scalar;
    enum placement placement;
};

struct performer {
    struct target target;
    cl_kernel kernel; /* atomic/perform.cl */
    struct call *calls;
    size_t call_count;
};

bool operation_takes(const struct operation *operation, const struct cell_type *type);

/* For the name of a case, like "acquire/device" or "result_unused". */
const char *call_name(struct test *t, const struct call *call);

/* A kernel with the calls of `wanted`, or if that is NULL of all. Skips if the device lacks them. */
struct performer build_performer(struct test *t, struct target target, const struct operation *wanted);

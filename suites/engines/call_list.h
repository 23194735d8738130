/* The tests SUITE/every_builtin: a builtin set in which each of a few work-items makes every call once. */
#pragma once

#include "suites/engines/sweep.h"

enum { CALL_ITEMS = 8, CALL_OPERANDS = SWEEP_MAX_ARGUMENTS, CALL_RESULTS = SWEEP_MAX_RESULTS };

/* What a work-item has of an operand or a result. One with neither size is absent. */
struct call_array {
    enum scalar type;
    unsigned width;  /* of a scalar or a vector */
    unsigned length; /* or else of an array of scalars, which is aligned to its size */
    /*
     * All work-items' elements, with no gaps: an operand's values, or what a result must be. call_list_add()
     * fills them with poison.
     */
    void *values;
    void *initial; /* of a result, if that is not poison */
    bool opaque;   /* a result that the specification does not describe, which is not judged */
};

struct listed_call {
    const char *name, *needs; /* the types add their own needs */
    const char *spec;         /* where a clause other than the test's own applies */
    /*
     * Statements over the operands a, b and c, which are pointers if they are arrays; the pointers r and p to
     * the results; and `item`, from 0 to CALL_ITEMS - 1.
     */
    const char *code;
    struct call_array operands[CALL_OPERANDS], results[CALL_RESULTS];

    /* Where more than one result is right: the sweep whose judge decides, in place of results[].values. */
    struct sweep sweep;

    /* A kernel parameter of its own, the function that makes its argument, and one that judges it later. */
    const char *parameter;
    cl_mem (*make)(struct test *t, const struct listed_call *call);
    void (*check)(struct test *t, const struct listed_call *call, cl_mem argument);
    const void *row;
};

struct call_list {
    const char *prelude;      /* before the kernel */
    const char *declarations; /* at its start */
    bool modern;
    /* The most calls in one of the program's kernels, if not all. llvmpipe's time grows with the square of
     * that. */
    size_t per_kernel;
    bool apart;    /* see struct builtin_set */
    size_t group;  /* the size of a work-group, which divides CALL_ITEMS; 0 means 1 */
    size_t offset; /* of the global ids; a multiple of CALL_ITEMS */

    struct call_entry *first, *last;
    size_t count;
};

/* Returns the list's copy, whose values the caller then sets. */
struct listed_call *call_list_add(struct test *t, struct call_list *list, struct listed_call call);
/* The same for one width of a sweep's form. */
struct listed_call *call_list_add_form(struct test *t, struct call_list *list, const char *name,
                                       const struct sweep_form *form, unsigned width);
void call_list_run(struct test *t, const struct call_list *list);

/* The number of elements in `values`. */
static inline size_t call_elements(const struct call_array *array)
{
    return (size_t)CALL_ITEMS * (array->width + array->length);
}

/* Sets an element to a number, which a floating-point type rounds to nearest. */
void call_set(const struct call_array *array, size_t index, double value);

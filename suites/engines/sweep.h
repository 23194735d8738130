/*
 * The sweep: runs an expression over many inputs in every vector width, and has a suite's judge look at the
 * results. A suite says what to compute (a form), on what (parts) and what is right (a judge).
 */
#pragma once

#include "harness/test/expect.h"

enum {
    SWEEP_MAX_ARGUMENTS = 3,
    SWEEP_MAX_RESULTS = 2,
    SWEEP_MAX_PARTS = 6,
    SWEEP_ROW = 48, /* the least run of inputs that every width divides */
    SWEEP_VARIANTS = 16,
    SWEEP_BATCH = 3072, /* the most inputs that a judge is given at once */
};

/* ---- What to compute ---- */

/* Sets of widths: WIDTH(2) | WIDTH(3). An empty set means all six. */
#define WIDTH(lanes) (1u << (lanes))
#define VECTOR_WIDTHS (WIDTH(2) | WIDTH(3) | WIDTH(4) | WIDTH(8) | WIDTH(16))

enum sweep_shape {
    /* A lane's result follows from that lane's inputs, by one rule for all widths. */
    SWEEP_LANEWISE,
    /* One result a lane, but it depends on the width or on other lanes (normalize): every width is judged. */
    SWEEP_PER_WIDTH,
    /* One result a vector (dot, any): every width is judged. */
    SWEEP_REDUCING,
};

/* Where the second result's pointer points. SWEEP_GENERIC needs `modern`. */
enum sweep_space { SWEEP_NO_POINTER, SWEEP_PRIVATE, SWEEP_LOCAL, SWEEP_GLOBAL, SWEEP_GENERIC };

/*
 * For loads and stores: the expression itself reads vector number `i` of `a` at SOURCE(type), or writes that
 * of its result at DESTINATION(type). The device need not compute with that type.
 */
enum sweep_in_memory { IN_MEMORY_NOTHING, IN_MEMORY_ARGUMENT, IN_MEMORY_RESULT };

struct sweep_form {
    /*
     * OpenCL C over the arguments a, b and c and the pointer p. `$` stands for the width ("", "2", ... "16"):
     * "sin(a)", "a / b", "frexp(a, p)", "convert_int$_sat(a)". Reports show it with the values filled in.
     */
    const char *expression;
    /* For width 1, where that differs. "-isless(a, b)" makes a scalar's truth -1, like a vector's. */
    const char *scalar_expression;

    unsigned argument_count;
    enum scalar arguments[SWEEP_MAX_ARGUMENTS];
    /* As `b` in fmax(float4, float). Such an argument takes one of its values for each row of inputs. */
    bool stays_scalar[SWEEP_MAX_ARGUMENTS];

    enum scalar results[SWEEP_MAX_RESULTS]; /* the expression's value, and what it stores through p */
    enum sweep_space pointer;
    enum sweep_shape shape;
    unsigned widths;
    enum sweep_in_memory in_memory;
    bool lengthy; /* its code is: widths 8 and 16 then get a kernel each, as compilers slow down in a long one
                   */

    const char *name;   /* tells a test's forms apart: its cases are then NAME/v4 in place of v4 */
    const char *pragma; /* in force for this form alone: "OPENCL FP_CONTRACT OFF" */
    const char *needs;  /* one capability (see device_has), besides those of the types */
};

/*
 * Forms that are compiled together, since one program costs less than many. Those that the device cannot
 * have are left out; if the rest do not compile, each is built alone. Give their tests one
 * test_definition.group.
 */
struct sweep_program {
    const struct sweep_form *forms;
    size_t form_count;
    const char *prelude; /* functions and macros that the expressions use */
    const char *options;
    bool modern;
};

/* ---- On what ---- */

/* A run of `count` inputs; one input is a value for each argument. */
struct sweep_part {
    uint64_t count;
    /*
     * Writes inputs `first` to `first + count - 1` of the part, an array for each argument. Any thread calls
     * it, for any range, so an input must follow from its number alone: see random_mix().
     *
     * Without `fill` the inputs are counted out, by the device if they are many: the bits of `start`, `start
     * + 1`, ... are those of the arguments, with `a` in the lowest. They must fit in 32 bits, and none may
     * stay scalar.
     */
    void (*fill)(const void *context, uint64_t first, size_t count, void *const arguments[]);
    const void *context;
    uint64_t start;
    /*
     * With `fill`: puts every input in every lane of every width, beside others from all over the part. The
     * device does 16 times the work, the judge no more. Otherwise neighbours in the part share a vector.
     */
    bool every_lane;
    /*
     * With `fill`: each row that it writes is run SWEEP_VARIANTS times, with bits 4 to 7 of `a` flipped in
     * every way. `count` includes those. The device makes them, so a sixteenth crosses the bus.
     */
    bool varied;
};

/* ---- What is right ---- */

struct sweep_batch {
    size_t count; /* of results, at most SWEEP_BATCH */
    /* Arrays of the form's types. Under SWEEP_REDUCING, result i has the `width` inputs from i * width. */
    const void *arguments[SWEEP_MAX_ARGUMENTS];
    const void *results[SWEEP_MAX_RESULTS];
    /* That gave the results. Unless the shape is SWEEP_LANEWISE, a batch holds whole vectors. */
    unsigned width;
    bool consecutive; /* the inputs were counted out: each one's bits are those of the one before, plus 1 */
    bool varied;      /* they start at a drawn row of a varied part, and go on in its order */
    unsigned thread;  /* below test_threads(), for statistics kept without locks */

    /* For the judge to fill in. They start as zeros. */
    bool *wrong;     /* a flag for each result */
    size_t unjudged; /* how many it passed over, as undefined */
};

/* What a wrong result should have been. */
struct sweep_expectation {
    unsigned result;   /* which is wrong: 0, or 1 for the one stored through p */
    char allowed[200]; /* "0x1p-20, within 4 ULP". If left empty, it is written from `bits`. */
    const char *spec;  /* where a clause other than the test's own applies */
    /* For `clvet repro`: exactly `bits`, or if `is_range` from `low` to `high`, or a NaN if `nan` is set. */
    uint64_t bits;
    bool is_range, nan;
    double low, high;
    struct value_range others[20]; /* and these too */
    size_t other_count;
};

/* For a result that has no limit, and is still the poison. */
struct sweep_expectation sweep_unwritten(double poison);
struct evidence sweep_evidence(const void *at, enum scalar type, const struct sweep_expectation *expectation);

struct sweep {
    struct sweep_program program;
    size_t form;     /* which of the program's forms to run */
    unsigned widths; /* to run only some of the form's */

    struct sweep_part parts[SWEEP_MAX_PARTS]; /* in this order; those with no inputs are passed over */

    /*
     * Flags every wrong result of the batch (any thread). Of a SWEEP_LANEWISE form it sees all results of the
     * narrowest width, and of the others at least those whose bits differ from them.
     */
    void (*judge)(void *context, struct sweep_batch *batch);
    /* Called on the test's thread, for a result to be reported. `expectation` starts zeroed. */
    void (*explain)(void *context, const struct sweep_batch *batch, size_t index,
                    struct sweep_expectation *expectation);
    void *context;
};

/*
 * Runs a test's sweeps in order. A step runs all widths of a form together, and then a case for each width,
 * v1 to v16, reports its first wrong result and their count. Neither depends on the number of threads. If
 * the step fails, each case builds and runs its width alone.
 *
 * Only the exhaustive level gives up: on the rest of a part, in a width where much of it was wrong.
 * Skips if the device lacks what a form needs. Counts test_checked(), and records the metric "hash" if it
 * saw every result.
 */
void sweep_run(struct test *t, const struct sweep *sweeps, size_t count);

/* Whether the device has the form's types and `needs`. */
bool sweep_supports(const struct device *device, const struct sweep_form *form);

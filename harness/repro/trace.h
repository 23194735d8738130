/*
 * Under `clvet repro`, a worker writes each OpenCL call of its test down as C, before it makes the call. The
 * supervisor then keeps the steps that the failure depends on (program.h). Only the test's own thread is
 * traced. Every function here does nothing until trace_start().
 *
 * FOLDER/TRACE_STEPS has a line of JSON for each step:
 *   "code"     its C; each "@" stands for where the step's "data" lies
 *   "data"     [offset, size] in FOLDER/TRACE_DATA; with "source", it is OpenCL C
 *   "changes"  the variables that it makes or changes; "uses", those that it only needs
 *   "orders"   it only orders or awaits commands
 *   "support"  its code is the whole program, from trace_program()
 *   "check"    it judges the failure, right after the step of that number
 * and between them { "returned": ERROR, "settled": BOOL } for the last call, and { "gap": BOOL }, where a
 * search outran its budget, { "blame_call": true }, { "not_refused": true }, { "rightly_refused": true },
 * { "forget": true } and { "other_thread": CALL }.
 */
#pragma once

#include "harness/base/base.h"
#include "harness/device/device.h"
#include "reference/scalar.h"

#define TRACE_STEPS "trace.jsonl"
#define TRACE_DATA "trace.bin"
#define TRACE_KERNEL "repro.cl"

/* From `low` to `high`, or any NaN if both are NaN. */
struct value_range {
    double low, high;
};

/* Where the wrong value is and what was allowed there, in a form that can be written as C. */
struct evidence {
    /* Points into host memory that an OpenCL read, map or query of this test filled. There must be ... */
    const void *at;
    /* ... either exactly these bytes ... */
    const void *bytes;
    size_t size;
    /* ... or, where `bytes` is NULL, one value of `type` from `low` to `high`, or a NaN if `nan` is set. */
    enum scalar type;
    double low, high;
    bool nan;
    /* In both cases, values of `type` that are right too. */
    const struct value_range *others;
    size_t other_count;

    /* Without `at`: text that the last kernel must have printed. */
    const char *printed;
    /*
     * Or, where no single value is wrong: C statements that end in `return verdict(right);`, or in another
     * check of replay.h. $0 to $3 stand for these OpenCL objects, or pointers to bytes of host memory.
     */
    const char *code;
    const void *arrays[4];
};

void trace_start(const char *folder, const struct device *device);

/* Host memory that is zero now. A call that points into it is replayed on a copy of all of it. */
void trace_allocation(void *memory, size_t size);
void trace_release(void *memory);
/* A buffer's CL_MEM_DEVICE_ADDRESS_EXT, so that later calls are written with the reproducer's own. */
void trace_device_address(cl_mem buffer, cl_ulong address, size_t size);
/* A search through many inputs is written down only up to a budget, which is enough to catch a crash. */
void trace_search(bool begins);

/* C for what the host does between calls. It is kept if the OpenCL object `$`, which may be NULL, is. */
void trace_statement(const void *object, const char *format, ...) PRINTF_LIKE(2);
/* Around calls that such statements stand for, on any thread: they are not written down. */
void trace_by_hand(bool begins);
/* What the test needs of a device: one entry of test_definition.needs. */
void trace_need(const char *need);
/* Before a call that a right driver refuses with that error, or with `other` unless it is 0. */
void trace_refusal(cl_int error, cl_int other);
/* A folder from mkdtemp(), which later calls name in their options, and the one file in it. */
void trace_folder(const char *path);
void trace_file(const char *name, const char *text);

/* A test file in piglit's format that shows the failure about to be reported. It becomes FOLDER/TRACE_KERNEL;
 * NULL removes that. Give it before a launch that may crash. */
void trace_test_file(const char *text);
/*
 * For a case that tracing cannot follow, such as one with threads or callbacks: the whole of its reproducer,
 * given before it runs. `support` goes at the end of replay.h, and `program`, which has a main function,
 * after the #include of that. There BEGIN(argc, argv) finds the device. No call is traced from then on.
 */
void trace_program(const char *support, const char *program);
void trace_evidence(const struct evidence *evidence);
/* For a map that did not return `offset` bytes into the host memory at `base`. */
void trace_mapped_at(const void *mapped, const void *base, size_t offset);
/* For a number that a query gave. */
void trace_number(int64_t got, int64_t expected);
/* The latest call was refused as it should be, and the test goes on to see whether it did harm. */
void trace_rightly_refused(void);
/* The test ends because the latest call was not refused with the error that trace_refusal() named. */
void trace_not_refused(void);
/* The test ends because the last failed call failed. */
void trace_blame_call(void);
/* The failure so far is not the one to reproduce, and the test goes on. */
void trace_forget_failure(void);

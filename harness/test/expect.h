/* Comparing results with expectations, and turning a difference into a bug report. */
#pragma once

#include "harness/repro/trace.h"
#include "harness/test/test.h"
#include "reference/scalar.h"

struct finding {
    const char *input;     /* the call or place: "lane 0 of sin((float4)(0x1p-20, ...))", "pixel (3, 5)" */
    const char *got;       /* floats in hexadecimal, as scalar_format() writes them */
    const char *allowed;   /* "0x1p-20, within 4 ULP" */
    uint64_t wrong;        /* how many results were found wrong, where they were counted */
    enum steadiness count; /* how steady that number is */
    enum failure_kind kind;
    const char *spec;  /* where a clause other than the test's own applies */
    const char *cause; /* where the test's subject says too little about the bug */
    struct evidence evidence;
};

_Noreturn void test_report(struct test *t, struct finding finding);

/*
 * Each fails on the first difference and counts the rest, and adds what it compared to test_checked().
 * `what` names the array in the report. Floats are compared bit for bit.
 */
void expect_bytes(struct test *t, const char *what, const void *got, const void *expected, size_t size);
void expect_values(struct test *t, const char *what, enum scalar type, const void *got, const void *expected,
                   size_t count);
void expect_poison(struct test *t, const char *what, const void *got, size_t size);
/* For one number that the API gave. */
void expect_number(struct test *t, const char *what, int64_t got, int64_t expected);

/* That a map returned the address `offset` bytes into the host memory at `base`. */
void expect_mapped_at(struct test *t, const void *mapped, const void *base, size_t offset);

/* `call` is an expression that makes OpenCL calls, the last of which must give `error`. */
#define EXPECT_REFUSAL(t, what, call, error) (trace_refusal(error, 0), expect_refusal(t, what, call, error))
/* Its second half, for a test that has called trace_refusal() itself. */
void expect_refusal(struct test *t, const char *what, cl_int got, cl_int expected);

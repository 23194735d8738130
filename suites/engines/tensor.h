/* What the `nn` and `vision` suites share: tensors on the host and the device, and judging them. */
#pragma once

#include "harness/test/test.h"
#include "reference/scalar.h"

enum layout { NHWC, NCHW, LAYOUT_COUNT };
extern const char *const layout_names[LAYOUT_COUNT];

/* The extents of a tensor, a place in it, or the steps between neighbours. */
struct dims {
    int32_t n, h, w, c;
};

struct tensor {
    enum scalar type;
    struct dims dims;
    enum layout layout; /* of `buffer` */
    void *data;         /* on the host, and always in NHWC order */
    cl_mem buffer;
};

size_t tensor_count(const struct tensor *tensor);
/* In elements of `buffer`. */
struct dims tensor_strides(const struct tensor *tensor);
/* Element `index` of `data`. Setting rounds to the nearest float, or expects an integer in range. */
double tensor_get(const struct tensor *tensor, size_t index);
void tensor_set(const struct tensor *tensor, size_t index, double value);

/* NULL, or why such a tensor is too large for the device or for a kernel's 32-bit indices. */
const char *tensor_excess(struct test *t, enum scalar type, struct dims dims);
/* An input has only zeroed `data`, and an output only a poisoned buffer. An excess is a skip. */
struct tensor tensor_input(struct test *t, enum scalar type, struct dims dims, enum layout layout);
struct tensor tensor_output(struct test *t, enum scalar type, struct dims dims, enum layout layout);

/* Seeded values from `low` to `high`, both included. None is subnormal. */
void tensor_fill_uniform(struct test *t, const struct tensor *tensor, double low, double high);
/* centre + k * unit for seeded k of -3 to 3 but never 0: sums are exact, and every term shows in them. */
enum { SMALL_INTEGER_MAX = 3 };
void tensor_fill_small(struct test *t, const struct tensor *tensor, double centre, double unit);

/* From `data` to `buffer`, and back. Each makes its destination if there is none. */
void tensor_upload(struct test *t, struct tensor *tensor);
void tensor_download(struct test *t, struct tensor *tensor);

/*
 * Fills in one row (row = n * dims.h + y) of dims.w * dims.c expected values, and how far from each a result
 * may lie. `radii` starts as zeros. Runs on any thread; `thread` is below test_threads().
 */
typedef void expected_row(const void *context, size_t row, unsigned thread, double *values, double *radii);

/*
 * Each reads the buffer, fails with the coordinates of the first wrong element and a count of the rest, and
 * adds to test_checked(). Values are compared as numbers: the zeros are equal, and a NaN matches any NaN.
 */
void expect_tensor(struct test *t, const struct tensor *output, expected_row *expect, const void *context);
/* `expected` holds the tensor's type in NHWC order. */
void expect_tensor_equal(struct test *t, const struct tensor *output, const void *expected);
void expect_tensor_within(struct test *t, const struct tensor *output, const double *values,
                          const double *radii);

/* The wrong elements of all the tensors of a case. Start from { 0 }. */
struct mismatches {
    uint64_t count;
    char doing[512], input[96], got[128], allowed[96]; /* of the first */
};
/*
 * As expect_tensor(), but the case goes on, so that its failure counts all that is wrong in it. `doing` is
 * what test_doing() was told. Without `mismatches`, or for a reproducer, it fails at once.
 */
void compare_tensor(struct test *t, const struct tensor *output, expected_row *expect, const void *context,
                    const char *doing, struct mismatches *mismatches);
void expect_no_mismatches(struct test *t, const struct mismatches *mismatches);

/* How a device rounds in F16 or F32. */
struct precision {
    double unit;         /* the relative error of one operation */
    double least_normal; /* what flushing one result can lose */
    double exact_below;  /* whole numbers up to this are exact */
};
struct precision float_precision(const struct device *device, enum scalar type);

/*
 * How far a sum can be from the truth, in any order and fused or not, if each term passes through at most
 * `roundings` operations and the terms' absolute values add up to `magnitude`.
 */
double sum_error_bound(struct precision precision, double roundings, double magnitude);

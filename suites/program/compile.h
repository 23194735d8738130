/* These tests call the compiler themselves, so neither --via nor --build-options touches them. */
#pragma once

#include "harness/test/expect.h"

#define DEVICE_QUERIES "API, OpenCL Device Queries"
#define BUILDING "API, Building Program Executables"
#define FEATURE_PREFIX "__opencl_c_"

cl_program program_from_text(struct test *t, const char *text);
/* program/value.cl, whose kernel stores `expression`. `declarations` go before it. */
char *value_source(struct test *t, const char *declarations, const char *expression);

cl_int try_build(struct test *t, cl_program program, const char *options);
/* Fails with the compiler's log unless `error`, which `call` gave, is CL_SUCCESS. */
void expect_built(struct test *t, cl_program program, const char *call, cl_int error);
cl_program built_program(struct test *t, const char *text, const char *options);
/* A compiled object, ready to link. */
cl_program compiled_program(struct test *t, const char *text, const char *options);
cl_program linked_program(struct test *t, const char *options, const cl_program *inputs, cl_uint count);

/*
 * Fails a case whose build went otherwise than it should, for instance by succeeding. For `clvet repro`,
 * `right` is a C expression in `program`, `error` and `log` that holds after a correct build of the source.
 */
_Noreturn void report_build(struct test *t, const char *text, const char *options, struct finding finding,
                            const char *right);
/*
 * The build must give `expected`. BAD_OPTION stands for the two errors whose conditions then hold. ANY_ERROR
 * is for set-up, where another case judges the code.
 */
enum { ANY_ERROR = 1, BAD_OPTION };
cl_program refused_program(struct test *t, const char *text, const char *options, cl_int expected);
/* Its second half, for a build that gave `error`. */
void expect_refused_build(struct test *t, const char *text, const char *options, cl_int error,
                          cl_int expected);

/* Runs one work-item of a kernel whose one argument is a poisoned buffer of `count` ints. */
const cl_int *run_kernel(struct test *t, cl_program program, const char *name, size_t count);
/* Runs the kernel `value`. */
void expect_value(struct test *t, cl_program program, const char *what, cl_int expected);
/* The same as the case `name`. */
void value_case(struct test *t, const char *name, cl_program program, const char *what, cl_int expected);

void expect_text(struct test *t, const char *what, const char *got, const char *expected);

/* Text queries, checked to end with a NUL where their size says. */
char *program_text(struct test *t, cl_program program, cl_program_info query);
char *build_text(struct test *t, cl_program program, cl_program_build_info query);
/* The case `name`, in which `query` must give `expected`: CL_PROGRAM_BUILD_STATUS or CL_PROGRAM_BINARY_TYPE.
 */
void build_query_case(struct test *t, const char *name, cl_program program, cl_program_build_info query,
                      cl_int expected);

/* A device query that gives an integer of any size. */
const cl_ulong *device_number(struct test *t, cl_device_info query, const char *name);
/* A device query that gives text. Unlike device_text(), it fails the case if the query fails. */
char *device_string(struct test *t, cl_device_info query);
/* A device query that gives an array of names and versions. */
const cl_name_version *device_list(struct test *t, cl_device_info query, size_t *count);
/*
 * For `clvet repro`: C that sets `listed` by the device's lists of extensions and features, and then judges
 * by the expression `right`, in which $0 is `array`.
 */
struct evidence listing_evidence(struct test *t, const char *name, const char *right, const void *array);
/* Versions are written as in struct device: 300 for 3.0. */
unsigned version_number(cl_version version);
bool supports_language(struct test *t, unsigned version);
/* "-cl-std=CL3.0" for 300. */
char *language_option(struct test *t, unsigned version);

/* A row of SUITE() for a test that needs a compiler, and with it a linker. More fields may follow `why`. */
/* clang-format off */
#define COMPILING(path, function, clause, ...) \
    { .name = path, .run = function, .spec = clause, .needs = "compiler", .why = __VA_ARGS__ }
/* clang-format on */

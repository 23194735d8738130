/* Defects that only one of the sweep engine's precautions can catch. */
#include "tests/faults/replace.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* All 2^24 inputs of this test are counted out, and its widths compared, on the device. */
#define COUNTED .caught_by = "integer/mad_hi/u8", .arguments = "--level exhaustive"
#define ONE_WRONG_RESULT                                                                                     \
    .find = "uchar8 result = mad_hi(a, b, c);",                                                              \
    .replace = "uchar8 result = mad_hi(a, b, c); result.s5 ^= a.s5 == 173 && b.s5 == 91 && c.s5 == 203;"

FAULT(sweep_one_input, .what = "One result of a whole sweep is wrong, in one lane of one width.", COUNTED,
      ONE_WRONG_RESULT)

static __typeof__(clCreateProgramWithSource) *miscompile;

static cl_program CL_API_CALL create_with_blind_comparison(cl_context context, cl_uint count,
                                                           const char **texts, const size_t *lengths,
                                                           cl_int *error)
{
    char *text = strndup(texts[0], lengths && lengths[0] ? lengths[0] : SIZE_MAX);
    char *counting = strstr(text, "differing -= ");
    if (counting)
        counting[strlen("differing ")] = '*';
    cl_program program = miscompile(context, count, &(const char *){ text }, NULL, error);
    free(text);
    return program;
}

static void blind_the_comparison(cl_icd_dispatch *table)
{
    miscompile = table->clCreateProgramWithSource;
    table->clCreateProgramWithSource = create_with_blind_comparison;
}

FAULT(sweep_blind_comparison,
      .what = "One result is wrong, and the kernel that compares widths sees no difference.", COUNTED,
      ONE_WRONG_RESULT, .install = blind_the_comparison)

FAULT(sweep_lane_and_neighbour,
      .what = "The least int is wrong in lane 13, against 33, and only beside another pair.",
      .caught_by = "integer/less/i32", .find = "int16 result = a < b;",
      .replace = "int16 result = a < b; result.sd ^= a.sd == INT_MIN && b.sd == 33 && b.sc != 33;")

FAULT(sweep_dropped_vector, .what = "One work-item of a kernel stores nothing.",
      .caught_by = "integer/less/i32", .find = "int2 result = a < b;",
      .replace = "int2 result = a < b; if (i == 1001) return;")

FAULT(sweep_fourth_lane, .what = "The store of the last 3-vector writes a fourth lane.",
      .caught_by = "integer/less/i32", .find = "int3 result = a < b;",
      .replace = "int3 result = a < b; if (i * 3 + 3 == at.s5) DESTINATION(int)[at.s5] = 0;")

FAULT(sweep_wrong_everywhere, .what = "mad_hi takes the low half of the product.", COUNTED,
      .find = "mad_hi(a, b, c)", .replace = "a * b + c")

/* ---- For tests/e2e/test_sweep.py, which expects these to fail nothing else ---- */

FAULT(sweep_missing_builtin, .what = "The compiler lacks vstore_half8_rtz.", .find = "vstore_half8_rtz",
      .replace = "undeclared")

FAULT(sweep_two_widths, .what = "clz of a uchar2 is wrong for 0, and of a uchar8 for all from 128 on.",
      .prelude =
          "#define FAULTY(T, wrong) static T faulty_##T(T a) { return clz(a) ^ as_##T(wrong); } "
          "static T __attribute__((overloadable, enable_if(1, \"\"))) clz(T a) { return faulty_##T(a); }\n"
          "FAULTY(uchar2, a == (uchar)0) FAULTY(uchar8, a > (uchar)127)")

static cl_int CL_API_CALL exit_on_fill(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                       size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    (void)queue, (void)buffer, (void)pattern, (void)pattern_size, (void)offset, (void)size;
    (void)count, (void)wait, (void)event;
    exit(1);
}
REPLACES(clEnqueueFillBuffer, exit_on_fill)

FAULT(sweep_fill_exits, .what = "The driver ends the process on any fill of a buffer.",
      .install = install_exit_on_fill)

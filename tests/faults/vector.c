#include "tests/faults/fault.h"

FAULT(vector_padded_offset, .what = "vload3 counts its offset in fours.", .report = LIBCLC("cfdac80e2cb6"),
      .caught_by = "vector/vload/u8/global", .find = "vload##n(OFFSET, (p) + SHIFT)",
      .replace = "vload##n(OFFSET, (p) + SHIFT + (n == 3) * OFFSET)")

FAULT(vector_fourth_store, .what = "At an aligned address, vstore3 writes a fourth element.",
      .caught_by = "vector/vstore/i16/local", .find = "OFFSET, (p) + SHIFT)\n\n",
      .replace = "OFFSET, (p) + SHIFT); if (n == 3 && OFFSET == 0 && SHIFT % 4 == 0) (p)[SHIFT + 3] = 0\n\n")

FAULT(vector_shuffle_short_mask,
      .what = "A shuffle cuts its mask to the width of the result, not of the operand.",
      .report = OCLGRIND("4d0f07c6af53"), .caught_by = "vector/shuffle/u8",
      OVERRIDE(uchar8, shuffle, (uchar16 a, uchar8 mask), (a, mask), "return shuffle(a, mask & (uchar)7);"))

FAULT(vector_fourth_load,
      .what = "vload3 reads a fourth element, which may lie on a page that is not mapped.",
      .report = "https://github.com/pocl/pocl/pull/2221", .caught_by = "vector/vload/f32/buffer_end",
      .status = "crash",
      OVERRIDE(float3, vload3, (size_t i, const global float *p), (i, p),
               "((const volatile global float *)p)[3 * i + 3]; return vload3(i, p);"))

FAULT(vector_swapped_halves, .what = "The even half of a 3-component vector is its low half.",
      .caught_by = "vector/swizzle/f32", .find = "A(3).even", .replace = "A(3).lo")

FAULT(vector_select_nonzero,
      .what = "A vector select asks whether a component is zero, as the scalar one does.",
      .caught_by = "vector/select/i32", .find = "select(a, b, c)", .replace = "select(a, b, c != 0)")

#include "tests/faults/fault.h"

FAULT(vector_padded_offset, .what = "vload3 counts its offset in fours.",
      .caught_by = "vector/vload/u8/global", .find = "vload##n(OFFSET, (p) + SHIFT)",
      .replace = "vload##n(OFFSET, (p) + SHIFT + (n == 3) * OFFSET)")

FAULT(vector_fourth_store, .what = "At an aligned address, vstore3 writes a fourth element.",
      .caught_by = "vector/vstore/i16/local", .find = "OFFSET, (p) + SHIFT)\n\n",
      .replace = "OFFSET, (p) + SHIFT); if (n == 3 && OFFSET == 0 && SHIFT % 4 == 0) (p)[SHIFT + 3] = 0\n\n")

FAULT(vector_unmasked_shuffle,
      .what = "A shuffle2 of the widest vectors clamps its mask instead of cutting it.",
      .caught_by = "vector/shuffle2/u8", .find = "shuffle2(A(16), B(16), MASK(4))",
      .replace = "shuffle2(A(16), B(16), min(MASK(4), (uchar4)31))")

FAULT(vector_swapped_halves, .what = "The even half of a 3-component vector is its low half.",
      .caught_by = "vector/swizzle/f32", .find = "A(3).even", .replace = "A(3).lo")

FAULT(vector_select_nonzero,
      .what = "A vector select asks whether a component is zero, as the scalar one does.",
      .caught_by = "vector/select/i32", .find = "select(a, b, c)", .replace = "select(a, b, c != 0)")

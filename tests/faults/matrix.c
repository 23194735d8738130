/* A matrix unit in plain OpenCL C, which no CPU stack has, and some ways for it to be wrong. */
#include "tests/faults/fault.h"

#define TEXT(...) #__VA_ARGS__

/* Each work-item holds its own two rows and four columns whole. */
static const char unit[] =
    "#if defined(MATRIX_TF32)\n"
    "#define DEPTH_OF_TILE 8\n#define OPERAND(words, k) as_float(words[k] & TF32_BITS)\n"
    "#elif defined(MATRIX_F16)\n"
    "#define DEPTH_OF_TILE 16\n#define OPERAND(words, k) vload_half(k, (const half *)words)\n"
    "#elif defined(MATRIX_BF16)\n"
    "#define DEPTH_OF_TILE 16\n#define OPERAND(words, k) as_float(words[k / 2] >> k % 2 * 16 << 16)\n"
    "#else\n"
    "#define DEPTH_OF_TILE 32\n#define OPERAND(words, k) (int)as_char((uchar)(words[k / 4] >> k % 4 * 8))\n"
    "#endif\n"
    "#define AWAIT_BATCHES(left)\n" TEXT(
        typedef struct { uint rows[4][8]; } left_tile, right_tile;

        uint sum_row(uint run) { return MATRIX_LANE / 4 + 8 * run; }

        uint sum_column(void) { return MATRIX_LANE % 4 * 4; }

        left_tile load_rows(local const uint4 *slice, uint first, uint step, uint count, uint part) {
            left_tile tile = { 0 };
            for (uint i = 0; i < 2 * count; i++)
                vstore4(slice[slice_place(first + i / 2 * step, 2 * part + i % 2)], i % 2, tile.rows[i / 2]);
            return tile;
        }

        left_tile load_left(local const uint4 *slice, uint first, uint part) {
            return load_rows(slice, first + sum_row(0), 8, 2, part);
        }

        right_tile load_right(local const uint4 *slice, uint first, uint part) {
            return load_rows(slice, first + sum_column(), 1, 4, part);
        }

        __attribute__((noinline)) void multiply_add(left_tile left, right_tile right, MATRIX_SUM sums[8]) {
            for (uint i = 0; i < 8 * DEPTH_OF_TILE; i++) {
                const uint k = i / 8, from_right = RIGHT_TERM(k);
                sums[i % 8] += OPERAND(left.rows[i % 8 / 4], k) * OPERAND(right.rows[i % 4], from_right);
            }
        }

        void start_copy(local uint4 *to, global const uint4 *from, bool wanted) { *to = wanted ? *from : 0; }

        void end_batch(void){});

#define UNIT(tf32_bits, right_term)                                                                          \
    .prelude = "#define TF32_BITS " #tf32_bits "\n#define RIGHT_TERM(k) " #right_term "\n",                  \
    .find = "#error clvet has no matrix instructions for this compiler", .replace = unit

FAULT(matrix_unit, .what = "The device has a right matrix unit.", UNIT(0xFFFFE000, k))
FAULT(matrix_unit_loses_bits, .what = "Its tf32 has five bits of fraction.", UNIT(0xFFFC0000, k))
FAULT(matrix_unit_swaps_terms, .what = "It pairs two terms of a product wrongly.",
      UNIT(0xFFFFE000, (k ^ (k < 2))))
FAULT(matrix_unit_is_idle, .what = "Its tf32 is always zero.", UNIT(0, k))

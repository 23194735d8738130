/*
 * A device's matrix unit, which OpenCL C reaches only through a vendor's own instructions. They all stand
 * here. The prelude defines MATRIX_TEAM, MATRIX_SUM, and one of MATRIX_TF32, _F16, _BF16 and _I8.
 *
 * A team of MATRIX_TEAM neighbouring work-items multiplies two tiles, and adds the product to 16 x 16 sums.
 * A tile is 16 rows of a slice in local memory, and either half of each row. The right-hand slice holds its
 * matrix transposed. A row of a slice is four units of 16 bytes.
 *
 * Another vendor adds a branch that defines:
 *   left_tile, right_tile        what one work-item holds of a tile
 *   load_left(), load_right()    from a slice, a first row and a half
 *   multiply_add()               into a work-item's eight sums: two runs of four columns
 *   sum_row(), sum_column()      where those runs start
 *   start_copy()                 a unit from global to local memory, or else zeros
 *   end_batch(), AWAIT_BATCHES() the second waits until only so many of this work-item's batches are left
 */
#define MATRIX_INLINE static inline __attribute__((always_inline))
#define MATRIX_LANE ((uint)get_local_id(0) % MATRIX_TEAM)

/* Where a unit lies in its slice. The order spreads any eight rows that are read together over all banks. */
MATRIX_INLINE uint slice_place(uint row, uint unit)
{
    return 4 * row + (unit ^ (row >> 1 & 3) ^ (row >> 3 & 1));
}

#if defined(__NV_CL_C_VERSION) || defined(__NVPTX__) /* PTX 7.0, for compute capability 8.0 and later */

#if defined(MATRIX_TF32)
#define MMA "m16n8k8.row.col.f32.tf32.tf32.f32"
#elif defined(MATRIX_F16)
#define MMA "m16n8k16.row.col.f32.f16.f16.f32"
#elif defined(MATRIX_BF16)
#define MMA "m16n8k16.row.col.f32.bf16.bf16.f32"
#else
#define MMA "m16n8k32.row.col.s32.s8.s8.s32"
#endif
#ifdef MATRIX_I8
#define SUM_REGISTER "+r"
#else
#define SUM_REGISTER "+f"
#endif
#define LOCAL_ADDRESS(pointer) ((uint)(size_t)(pointer))

typedef uint4 left_tile, right_tile;

MATRIX_INLINE uint4 load_quarters(local const uint4 *unit)
{
    uint a, b, c, d;
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                     : "r"(LOCAL_ADDRESS(unit))
                     : "memory");
    return (uint4)(a, b, c, d);
}

MATRIX_INLINE left_tile load_left(local const uint4 *slice, uint first_row, uint second_half)
{
    return load_quarters(slice + 4 * first_row +
                         slice_place(MATRIX_LANE % 16, 2 * second_half + MATRIX_LANE / 16));
}

/* One instruction gives a work-item two neighbouring columns, so two of them take alternate pairs. */
MATRIX_INLINE right_tile load_right(local const uint4 *slice, uint first_row, uint second_half)
{
    const uint row = (MATRIX_LANE & 6) * 2 + MATRIX_LANE / 16 * 2 + (MATRIX_LANE & 1);
    return load_quarters(slice + 4 * first_row + slice_place(row, 2 * second_half + MATRIX_LANE / 8 % 2));
}

#define MULTIPLY_PAIR(sums, left, first, second)                                                             \
    __asm__ volatile(                                                                                        \
        "mma.sync.aligned." MMA " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"           \
        : SUM_REGISTER((sums)[0]), SUM_REGISTER((sums)[1]), SUM_REGISTER((sums)[4]), SUM_REGISTER((sums)[5]) \
        : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(first), "r"(second))

MATRIX_INLINE void multiply_add(left_tile left, right_tile right, MATRIX_SUM sums[8])
{
    MULTIPLY_PAIR(sums, left, right.x, right.y);
    MULTIPLY_PAIR(sums + 2, left, right.z, right.w);
}

MATRIX_INLINE uint sum_row(uint run)
{
    return MATRIX_LANE / 4 + 8 * run;
}

MATRIX_INLINE uint sum_column(void)
{
    return MATRIX_LANE % 4 * 4;
}

MATRIX_INLINE void start_copy(local uint4 *to, global const uint4 *from, bool wanted)
{
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;"
                     :
                     : "r"(LOCAL_ADDRESS(to)), "l"((ulong)from), "r"(wanted ? 16 : 0)
                     : "memory");
}

MATRIX_INLINE void end_batch(void)
{
    __asm__ volatile("cp.async.commit_group;" : : : "memory");
}

#define AWAIT_BATCHES(left) __asm__ volatile("cp.async.wait_group %0;" : : "n"(left) : "memory")

#else
#error clvet has no matrix instructions for this compiler
#endif

/*
 * Statements that only move components, each from A(n), B(n) and MASK(n) to its own R(n).
 * The prelude gives T, U (the unsigned type of its size), COUNT and KERNELS, a list of KERNEL(...).
 */
#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define VECTOR(n) JOIN(T, n)
#define UNSIGNED(n) JOIN(U, n)

#define A(n) (*(global const VECTOR(n) *)in)
#define B(n) (*(global const VECTOR(n) *)(in + 16))
#define MASK(n) (*(global const UNSIGNED(n) *)masks)
#define R(n) (*(global VECTOR(n) *)out)
#define MOVE(statements)                                                                                     \
    {                                                                                                        \
        statements;                                                                                          \
        out += 16;                                                                                           \
    }

/* `moves` is a list of MOVE(...), which starts at that number. */
#define KERNEL(first, moves)                                                                                 \
    kernel void rearrange_##first(global const T *restrict in, global const U *restrict masks,               \
                                  global T *restrict out)                                                    \
    {                                                                                                        \
        in += get_global_id(0) * 32;                                                                         \
        masks += get_global_id(0) * 16;                                                                      \
        out += (get_global_id(0) * COUNT + first) * 16;                                                      \
        moves                                                                                                \
    }

KERNELS

/* A member after one byte lies at its type's alignment, which makes the struct that much larger than it. */
#define MEASURE(type)                                                                                        \
    {                                                                                                        \
        struct {                                                                                             \
            uchar first;                                                                                     \
            type member;                                                                                     \
        } pair;                                                                                              \
        *out++ = vec_step(type), *out++ = vec_step(pair.member);                                             \
        *out++ = sizeof(type), *out++ = sizeof pair - sizeof(type);                                          \
    }
#define MEASURE_WIDTHS(T) MEASURE(T) MEASURE(T##2) MEASURE(T##3) MEASURE(T##4) MEASURE(T##8) MEASURE(T##16)

kernel void measure_types(global uint *out)
{
    EACH_TYPE(MEASURE_WIDTHS)
}

/* The bytes between the vectors leave each to be aligned by the driver. */
#define KERNEL(T)                                                                                            \
    kernel void take_##T(global T *out, global uchar *bytes, uchar byte0, T a1, T##2 a2, uchar byte1,        \
                         T##3 a3, T##4 a4, uchar byte2, T##8 a8, T##16 a16, uchar byte3)                     \
    {                                                                                                        \
        *(global T##16 *)out = a16;                                                                          \
        *(global T##8 *)(out + 16) = a8;                                                                     \
        *(global T##4 *)(out + 24) = a4;                                                                     \
        *(global T##2 *)(out + 28) = a2;                                                                     \
        out[30] = a3.x, out[31] = a3.y, out[32] = a3.z, out[33] = a1;                                        \
        bytes[0] = byte0, bytes[1] = byte1, bytes[2] = byte2, bytes[3] = byte3;                              \
    }

EACH_TYPE(KERNEL)

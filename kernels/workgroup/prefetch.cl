#define FETCH(type) prefetch((global const type *)own, 128 / sizeof(type));
#define FETCH_WIDTHS(T) FETCH(T) FETCH(T##2) FETCH(T##3) FETCH(T##4) FETCH(T##8) FETCH(T##16)

kernel void prefetch_and_copy(global const uint16 *in, global uint16 *out)
{
    global const uint16 *own = in + 2 * get_global_id(0);
    EACH_TYPE(FETCH_WIDTHS)
    out[2 * get_global_id(0)] = own[0];
    out[2 * get_global_id(0) + 1] = own[1];
}

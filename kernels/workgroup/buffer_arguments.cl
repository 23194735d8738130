kernel void compare_pointers(global uint *out, global uint *first, global uint *second)
{
    out[0] = first == 0;
    out[1] = second == 0;
    if (first && second) {
        *first = 1;
        *second = 2;
        out[2] = *first;
    } else {
        out[2] = 0;
    }
}

kernel void store_value(global uint *out, uint index, uint value)
{
    out[index] = value;
}

struct tiny {
    uchar bytes[3];
};

struct padded {
    uchar first;
    uint word;
    ushort shorts[3];
    uint4 vector;
    struct tiny inner;
    union {
        ushort narrow;
        uint wide;
    } either;
};

struct floats {
    float x, y;
};

/* Each work-item has its own copy, which it may change. */
kernel void take_structs(global uint *out, struct tiny tiny, struct padded padded, uchar between,
                         struct floats floats, uint change)
{
    const uint item = get_global_id(0);
    padded.shorts[item % 3] += item * change;
    out += 12 * item;
    out[0] = tiny.bytes[item % 3];
    out[1] = padded.first;
    out[2] = padded.word;
    for (uint i = 0; i < 3; i++)
        out[3 + i] = padded.shorts[i];
    out[6] = padded.vector.x ^ padded.vector.w;
    out[7] = padded.inner.bytes[item % 3];
    out[8] = padded.either.wide;
    out[9] = between;
    out[10] = as_uint(floats.x);
    out[11] = as_uint(floats.y);
}

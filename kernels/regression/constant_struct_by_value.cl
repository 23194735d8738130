/*!
# NVIDIA 580 refuses to build this.
# rule: A struct in constant memory may be passed by value to a function that is not inlined.
# clause: C99 6.5.2.2, Function calls
[config]
kernel_name: constant_struct_by_value

[test]
name: one_struct
arg_in: 1 buffer uchar[24] repeat 9
arg_out: 0 buffer int[1] 9
!*/

struct record {
    int a, b;
    char c, d;
    int e[3];
};

__attribute__((noinline)) struct record keep_c(struct record from)
{
    struct record result = { 37, 2, from.c, 4, { 5 } };
    return result;
}

kernel void constant_struct_by_value(global int *out, constant struct record *in)
{
    out[0] = keep_c(*in).c;
}

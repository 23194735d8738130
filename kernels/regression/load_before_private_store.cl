/*!
# PoCL 7.1 reads the element only after it has been replaced.
# rule: A variable keeps the value that an array's element had when it was read.
# clause: C99 6.5.16.1, Simple assignment
[config]
kernel_name: load_before_private_store

[test]
name: second_element
local_size: 1 0 0
arg_in: 1 uint 1
arg_out: 0 buffer long[1] 124
!*/

kernel void load_before_private_store(global long *out, uint n)
{
    long values[2];
    for (int i = 0; i < 2; i++)
        values[i] = 100;
    long before = values[n];
    values[n] = 20;
    int fours[3];
    for (int i = 0; i < 3; i++)
        fours[i] = 4;
    out[0] = before;
    out[0] = out[0] + values[1];
    out[0] = out[0] + fours[0];
}

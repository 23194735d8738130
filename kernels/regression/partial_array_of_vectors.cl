/*!
# rusticl 22.3 gives 0.
# rule: An array that is initialized in part has the values that are given.
# clause: C99 6.7.8, Initialization
[config]
kernel_name: partial_array_of_vectors

[test]
name: first_element
arg_out: 0 buffer uint[1] 2243543807
!*/

kernel void partial_array_of_vectors(global uint *out)
{
    uint4 rows[4] = { (uint4)(2243543807u) };
    out[0] = rows[0].x;
}

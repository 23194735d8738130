/*!
# NVIDIA 580 reads the wrong element.
# rule: In a private array with an initializer, each 3-vector takes the room of four components.
# clause: OpenCL C, Alignment of Types
[config]
kernel_name: private_array_of_triples

[test]
name: second_row
arg_in: 1 uint 1
arg_out: 0 buffer long[1] 22
!*/

kernel void private_array_of_triples(global long *out, uint row)
{
    long3 rows[3] = { (long3)(11, 12, 13), (long3)(21, 22, 23), (long3)(31, 32, 33) };
    out[0] = rows[row].y;
}

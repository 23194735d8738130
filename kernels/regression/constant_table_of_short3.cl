/*!
# NVIDIA 580 reads the wrong element when it does not optimize.
# rule: In a constant array, each 3-vector takes the room of four components.
# clause: OpenCL C, Alignment of Types
[config]
build_options: -cl-opt-disable
kernel_name: constant_table_of_short3

[test]
name: third_row
arg_out: 0 buffer int[3] 32 31 33
!*/

constant short3 rows[4] = { (short3)(11, 12, 13), (short3)(21, 22, 23), (short3)(31, 32, 33),
                            (short3)(41, 42, 43) };

kernel void constant_table_of_short3(global int *result)
{
    short3 row = rows[2];
    result[0] = row.y;
    result[1] = row.x;
    result[2] = row.z;
}

/*!
# On NVIDIA 580 the launch ends with the undefined error -9999.
# rule: The members that an initializer leaves out are zero.
# clause: C99 6.7.8, Initialization
[config]
build_options: -cl-opt-disable
kernel_name: partial_struct_initializer

[test]
name: long_and_char
arg_in: 1 buffer char[1] 5
arg_out: 0 buffer long[2] 6 0
!*/

struct padded { long sum; char flag; };
struct single { long value; };

kernel void partial_struct_initializer(global long *out, constant char *in)
{
    struct single first = { *in };
    struct padded second = { 1L };
    second.sum += first.value;
    out[0] = second.sum;
    out[1] = second.flag;
}

/*!
# rusticl 22.3 gives 2: the function changes its caller's union.
# rule: A function that assigns to a parameter changes only its own copy.
# clause: C99 6.5.2.2, Function calls
[config]
kernel_name: union_passed_by_value

[test]
name: one_item
arg_out: 0 buffer uint[1] 0
!*/

union halves {
    ushort at[8];
};

uint4 overwrite(union halves copy)
{
    union halves other = { { 0, 0, 32769, 51513, 0, 45758, 2, 27037 } };
    copy = other;
    return (uint4)(0u);
}

ushort3 pass_on(union halves *original)
{
    overwrite(*original);
    return (ushort3)(62925);
}

kernel void union_passed_by_value(global uint *out)
{
    union halves own = { { 51513 } };
    pass_on(&own);
    out[get_global_id(0)] = own.at[6];
}

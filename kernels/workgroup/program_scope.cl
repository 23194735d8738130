global uint initialized[3] = { 11, 22, 33 };
global uint zeroed;
global uint *global middle = &initialized[1];

uint count_call(uint amount)
{
    static global uint total = 100;
    return total += amount;
}

kernel void add_to_variables(uint amount)
{
    *middle += amount;
    zeroed += amount;
    count_call(amount);
}

kernel void read_variables(global uint *out)
{
    for (uint i = 0; i < 3; i++)
        out[i] = initialized[i];
    out[3] = zeroed;
    out[4] = count_call(0);
}

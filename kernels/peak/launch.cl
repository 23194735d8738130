kernel void peak_count(global uint *count)
{
    ++*count;
}

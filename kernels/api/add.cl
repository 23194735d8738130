/* The mask keeps a launch that should have been refused inside the buffer. */
kernel void add(global uint *data, uint addend)
{
    data[get_global_id(0) & 3] += addend;
}

/* The result shows how often, in what order and with what arguments and range it was launched. */
kernel void mix_words(global uint *to, global const uint *from, uint factor)
{
    size_t i = get_global_id(0);
    to[i] = 3 * to[i] + factor * from[i] + (uint)get_local_size(0);
}

kernel void copy_words(global uint *to, global const uint *from)
{
    size_t i = get_global_id(0);
    to[i] = from ? from[i] : (uint)i;
}

kernel void copy_constant_words(global uint *to, constant uint *from)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

struct link {
    global const uint *words;
};

kernel void store_link(global struct link *link, global const uint *words)
{
    link->words = words;
}

kernel void copy_linked_words(global uint *to, global const struct link *link)
{
    to[get_global_id(0)] = link->words[get_global_id(0)];
}

/* The first group is a whole one. */
kernel void tell_local_size(global uint *sizes)
{
    if (get_group_id(0) + get_group_id(1) + get_group_id(2) + get_local_id(0) + get_local_id(1) +
            get_local_id(2) ==
        0)
        for (uint i = 0; i < 3; i++)
            sizes[i] = (uint)get_local_size(i);
}

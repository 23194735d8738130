/* Each work-item whose id is not a multiple of 3 prints a line of its own. */
kernel void print_from_many(uint tag)
{
    uint id = get_global_id(0);
    if (id % 3 != 0)
        printf("%c%u:%u\n", 'a' + id % 26, id, tag);
}

/* The device's side of barriers.cl. The prelude gives SPACE, MAILBOXES and BARRIER. */
typedef SPACE uint *mailboxes;

uint place_in_group(void)
{
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

uint items_in_group(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

size_t own_slot(uint capacity)
{
    return get_group_id(0) * capacity + place_in_group();
}

uint exchange(mailboxes boxes, uint value, uint from)
{
    boxes[place_in_group()] = value;
    BARRIER;
    value = boxes[from];
    BARRIER;
    return value;
}

/* The value of the work-item that lies `distance` further on. */
uint pass(mailboxes boxes, uint value, uint distance)
{
    return exchange(boxes, value, (place_in_group() + distance) % items_in_group());
}

/* The value of the group's first work-item. */
uint agree(mailboxes boxes, uint value)
{
    return exchange(boxes, value, 0);
}

#define KERNEL(name)                                                                                         \
    kernel void run_##name(global uint *values, global const uint *commons, local uint *in_local,            \
                           global uint *scratch, uint capacity)                                              \
    {                                                                                                        \
        global uint *in_global = scratch + get_group_id(0) * capacity;                                       \
        values[own_slot(capacity)] = name(MAILBOXES, values[own_slot(capacity)], commons[get_group_id(0)]);  \
    }

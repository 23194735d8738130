/*
 * The host defines PACKET; BLOCK, the packets of one work-item; and SHARED for the kernels of many
 * work-items. A kernel's last parameter takes what each work-item's calls returned, which is 0 if all went
 * well.
 */
#define WRITER(name)                                                                                         \
    kernel void name(write_only pipe PACKET channel, global const PACKET *packets, global int *errors)
#define READER(name)                                                                                         \
    kernel void name(read_only pipe PACKET channel, global PACKET *packets, global int *errors)
#define OWN (packets + get_global_id(0) * BLOCK)

#ifdef SHARED
WRITER(write_plain)
{
    int error = 0;
    for (uint i = 0; i < BLOCK; i++)
        error |= write_pipe(channel, OWN + i);
    errors[get_global_id(0)] = error;
}

READER(read_plain)
{
    int error = 0;
    for (uint i = 0; i < BLOCK; i++)
        error |= read_pipe(channel, OWN + i);
    errors[get_global_id(0)] = error;
}

/* A team reserves a block for each member. The indices fall, since a reservation may be used in any order. */
#define RESERVING(KERNEL, verb, way, prefix, members, member)                                                \
    KERNEL(verb##_##way)                                                                                     \
    {                                                                                                        \
        reserve_id_t id = prefix##reserve_##verb##_pipe(channel, (members) * BLOCK);                         \
        int error = !is_valid_reserve_id(id);                                                                \
        if (!error) {                                                                                        \
            for (uint i = BLOCK; i-- > 0;)                                                                   \
                error |= verb##_pipe(channel, id, (member) * BLOCK + i, OWN + i);                            \
            prefix##commit_##verb##_pipe(channel, id);                                                       \
        }                                                                                                    \
        errors[get_global_id(0)] = error;                                                                    \
    }
#define BOTH(way, prefix, members, member)                                                                   \
    RESERVING(WRITER, write, way, prefix, members, member)                                                   \
    RESERVING(READER, read, way, prefix, members, member)

BOTH(work_item, , 1, 0)
BOTH(work_group, work_group_, get_local_size(0), get_local_id(0))
#ifdef SUB_GROUPS
BOTH(sub_group, sub_group_, get_sub_group_size(), get_sub_group_local_id())
#endif

#endif

/* One work-item tries to write `tries` packets, and then tells what it sees. */
kernel void fill(write_only pipe PACKET channel, global const PACKET *packets, uint tries, global uint *seen)
{
    uint done = 0;
    for (uint i = 0; i < tries; i++)
        done += write_pipe(channel, packets + done) >= 0;
    seen[0] = done;
    seen[1] = get_pipe_num_packets(channel);
    seen[2] = get_pipe_max_packets(channel);
}

kernel void drain(read_only pipe PACKET channel, global PACKET *packets, uint tries, global uint *seen)
{
    uint done = 0;
    for (uint i = 0; i < tries; i++)
        done += read_pipe(channel, packets + done) >= 0;
    seen[0] = done;
    seen[1] = get_pipe_num_packets(channel);
    seen[2] = get_pipe_max_packets(channel);
}

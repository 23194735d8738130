/*
 * A group has two halves of `data` and of local memory: a source and a destination. Each half has a region of
 * `span` vectors for every width, the widest first. The copies of one direction share an event.
 */
#define LANES 35 /* of all widths, where 3 takes the room of 4 */

#define COPY(type, lanes_before)                                                                             \
    {                                                                                                        \
        local type *local_from = (local type *)(copy + span * lanes_before),                                 \
                   *local_to = (local type *)(copy + length + span * lanes_before);                          \
        global type *global_from = (global type *)(own + span * lanes_before),                               \
                    *global_to = (global type *)(own + length + span * lanes_before);                        \
        if (stride) {                                                                                        \
            inward = async_work_group_strided_copy(local_to + 1, global_from, count, stride, inward);        \
            outward = async_work_group_strided_copy(global_to + 1, local_from, count, stride, outward);      \
        } else {                                                                                             \
            inward = async_work_group_copy(local_to + 1, global_from, count, inward);                        \
            outward = async_work_group_copy(global_to + 1, local_from, count, outward);                      \
        }                                                                                                    \
    }

#define KERNEL(T)                                                                                            \
    kernel void copy_##T(global T *data, global T *local_dump, local T##16 * scratch, uint span, uint count, \
                         uint stride)                                                                        \
    {                                                                                                        \
        const uint length = span * LANES;                                                                    \
        global T *own = data + get_group_id(0) * 2 * length;                                                 \
        local T *copy = (local T *)scratch;                                                                  \
        for (uint i = get_local_id(0); i < 2 * length; i += get_local_size(0))                               \
            copy[i] = own[i];                                                                                \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                                 \
                                                                                                             \
        event_t inward = 0, outward = 0, events[2];                                                          \
        COPY(T##16, 0);                                                                                      \
        COPY(T##8, 16);                                                                                      \
        COPY(T##4, 24);                                                                                      \
        COPY(T##3, 28);                                                                                      \
        COPY(T##2, 32);                                                                                      \
        COPY(T, 34);                                                                                         \
        events[0] = inward, events[1] = outward;                                                             \
        wait_group_events(2, events);                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                        \
                                                                                                             \
        for (uint i = get_local_id(0); i < 2 * length; i += get_local_size(0))                               \
            local_dump[get_group_id(0) * 2 * length + i] = copy[i];                                          \
    }

EACH_TYPE(KERNEL)

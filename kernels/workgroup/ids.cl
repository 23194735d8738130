/*
 * The work-item functions. `given` holds the launch's global size, offset and number of dimensions, so that
 * finding a work-item's record takes only get_global_id(). The prelude gives ATTRIBUTE, MODERN, DIMENSIONS
 * and RECORD_LENGTH.
 */
size_t record_number(global const size_t *given)
{
    size_t number = 0;
    for (int dimension = given[6] - 1; dimension >= 0; dimension--) {
        const size_t id = get_global_id(dimension) - given[3 + dimension];
        if (id >= given[dimension])
            return given[0] * given[1] * given[2]; /* a spare record, which must stay untouched */
        number = number * given[dimension] + id;
    }
    return number;
}

#if MODERN
#define IF_MODERN(call) call
#else
#define IF_MODERN(call) 0
#endif

#define ASK(dimension)                                                                                       \
    *out++ = get_global_size(dimension);                                                                     \
    *out++ = get_global_id(dimension);                                                                       \
    *out++ = get_local_size(dimension);                                                                      \
    *out++ = get_local_id(dimension);                                                                        \
    *out++ = get_num_groups(dimension);                                                                      \
    *out++ = get_group_id(dimension);                                                                        \
    *out++ = get_global_offset(dimension);                                                                   \
    *out++ = IF_MODERN(get_enqueued_local_size(dimension))

/* A compiler resolves a constant dimension itself, and leaves a variable one to the device. */
kernel ATTRIBUTE void ask_ids(global size_t *out, global const size_t *given, uint zero)
{
    out += record_number(given) * RECORD_LENGTH;
    *out++ = get_work_dim();
    *out++ = IF_MODERN(get_global_linear_id());
    *out++ = IF_MODERN(get_local_linear_id());
    ASK(0);
    ASK(1);
    ASK(2);
#if DIMENSIONS > 3
    ASK(3);
#else
    out += 8;
#endif
    for (uint dimension = zero; dimension < zero + DIMENSIONS; dimension++) {
        ASK(dimension);
    }
}

kernel void count_visits(global uint *visits, global const size_t *given)
{
    visits[record_number(given)] += 1 + get_group_id(0) + get_group_id(1) + get_group_id(2);
}

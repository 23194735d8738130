/*
 * The host defines ITEMS, and the macro for the one parent that it wants. `words` starts as ITEMS random
 * words. Whatever fails to enqueue leaves its error in *failed.
 */
/* clang-format off */
#define PARENT kernel void parent(global uint *words, global int *failed, queue_t given)
#define CHECKED(call) atomic_or(failed, call)
#define ENQUEUE(flags, ...) CHECKED(enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_##flags, __VA_ARGS__))

/* Steps do not commute, so the result shows their order. */
static void step_word(global uint *word, uint number)
{
    *word = 3 * *word + number;
}
#define STEP(number) ^{ step_word(words + get_global_id(0), number); }

#ifdef WITH_NO_WAIT
PARENT
{
    ENQUEUE(NO_WAIT, ndrange_1D(ITEMS), STEP(1));
}
#endif

#ifdef WITH_GIVEN_QUEUE
PARENT
{
    CHECKED(enqueue_kernel(given, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(ITEMS), STEP(1)));
}
#endif

/* In these two the parent has ITEMS work-items, which take their step after the enqueue. */
#ifdef WITH_WAIT_KERNEL
PARENT
{
    if (get_global_id(0) == 0)
        ENQUEUE(WAIT_KERNEL, ndrange_1D(ITEMS), STEP(2));
    step_word(words + get_global_id(0), 1);
}
#endif

#ifdef WITH_WAIT_WORK_GROUP
PARENT
{
    if (get_local_id(0) == 0)
        ENQUEUE(WAIT_WORK_GROUP, ndrange_1D(get_global_id(0), get_local_size(0), 1), STEP(2));
    step_word(words + get_global_id(0), 1);
}
#endif

/* The parent is complete only when its children's children are. */
#ifdef WITH_NESTED
static void descend(global uint *words, global int *failed, uint depth)
{
    step_word(words + get_global_id(0), depth);
    if (depth < 4 && get_global_id(0) == 0)
        ENQUEUE(WAIT_KERNEL, ndrange_1D(ITEMS), ^{ descend(words, failed, depth + 1); });
}

PARENT
{
    ENQUEUE(NO_WAIT, ndrange_1D(ITEMS), ^{ descend(words, failed, 1); });
}
#endif

/* A block has the values that its variables had when it was made. */
#ifdef WITH_CAPTURES
PARENT
{
    struct {
        uchar low;
        uint4 high;
    } parts = { 3, (uint4)(0, 0, (uint)get_global_size(0), 0) };
    short negative = -3;
    void (^child)(void) = STEP(parts.low + parts.high.z + negative);
    parts.high.z = 7;
    negative = 0;
    ENQUEUE(WAIT_KERNEL, ndrange_1D(ITEMS), child);
}
#endif

/* Each word goes through both local arrays, by way of its neighbour. */
#ifdef WITH_LOCAL_MEMORY
PARENT
{
    void (^child)(local void *, local void *) = ^(local void *first, local void *second) {
        local uint *a = first, *b = second;
        size_t own = get_local_id(0), next = (own + 1) % get_local_size(0);
        a[own] = words[get_global_id(0)];
        b[own] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        b[next] += 3 * a[next];
        barrier(CLK_LOCAL_MEM_FENCE);
        words[get_global_id(0)] = b[own];
    };
    uint group = get_kernel_work_group_size(child) >= 8 ? 8 : 1;
    CHECKED(get_kernel_work_group_size(child) == 0 || get_kernel_preferred_work_group_size_multiple(child) == 0);
    ENQUEUE(NO_WAIT, ndrange_1D(ITEMS, group), child, 4 * group, 4 * group);
}
#endif

/* A work-item finds its word by its ids, and its number is 1 only if the rest of the range is as asked. */
#ifdef WITH_DIMENSIONS
static void step_in_range(global uint *words, uint dimensions)
{
    size_t index = 0;
    bool right = get_work_dim() == dimensions;
    for (uint i = dimensions; i-- > 0;) {
        index = index * get_global_size(i) + get_global_id(i) - (5 + i);
        right &= get_global_offset(i) == 5 + i && get_local_size(i) == 1 && get_group_id(i) == get_global_id(i) - (5 + i);
    }
    step_word(words + index % ITEMS, right);
}

PARENT
{
    const size_t offset[] = { 5, 6, 7 }, ones[] = { 1, 1, 1 };
#if WITH_DIMENSIONS == 1
    ndrange_t range = ndrange_1D(offset[0], ITEMS, ones[0]);
#elif WITH_DIMENSIONS == 2
    const size_t size[] = { ITEMS / 4, 4 };
    ndrange_t range = ndrange_2D(offset, size, ones);
#else
    const size_t size[] = { 2, ITEMS / 8, 4 };
    ndrange_t range = ndrange_3D(offset, size, ones);
#endif
    ENQUEUE(NO_WAIT, range, ^{ step_in_range(words, WITH_DIMENSIONS); });
}
#endif

#ifdef WITH_EVENT_CHAIN
PARENT
{
    clk_event_t last, next;
    ENQUEUE(NO_WAIT, ndrange_1D(ITEMS), 0, NULL, &last, STEP(1));
    for (uint number = 2; number <= 4 && !*failed; number++) {
        retain_event(last);
        release_event(last);
        CHECKED(!is_valid_event(last));
        ENQUEUE(NO_WAIT, ndrange_1D(ITEMS), 1, &last, &next, STEP(number));
        release_event(last);
        last = next;
    }
    if (!*failed)
        release_event(last);
}
#endif

#ifdef WITH_NULL_EVENT
PARENT
{
    CHECKED(is_valid_event(CLK_NULL_EVENT));
}
#endif

/* The second step is enqueued first, behind a user event that is completed after the first. */
#ifdef WITH_USER_EVENT
PARENT
{
    clk_event_t user = create_user_event(), first;
    CHECKED(!is_valid_event(user));
    if (*failed)
        return;
    ENQUEUE(NO_WAIT, ndrange_1D(ITEMS), 1, &user, NULL, STEP(2));
    ENQUEUE(NO_WAIT, ndrange_1D(ITEMS), 0, NULL, &first, STEP(1));
    if (*failed) {
        set_user_event_status(user, CL_COMPLETE);
        return;
    }
    ENQUEUE(NO_WAIT, ndrange_1D(1), 1, &first, NULL, ^{
        set_user_event_status(user, CL_COMPLETE);
        release_event(user);
    });
    release_event(first);
}
#endif

#ifdef WITH_MARKER
PARENT
{
    clk_event_t halves[2], both;
    for (uint i = 0; i < 2; i++)
        ENQUEUE(NO_WAIT, ndrange_1D(i * ITEMS / 2, ITEMS / 2, 1), 0, NULL, &halves[i], STEP(1));
    if (!*failed)
        CHECKED(enqueue_marker(get_default_queue(), 2, halves, &both));
    if (*failed)
        return;
    ENQUEUE(NO_WAIT, ndrange_1D(ITEMS), 1, &both, NULL, STEP(2));
    release_event(halves[0]);
    release_event(halves[1]);
    release_event(both);
}
#endif

/* The two times follow the words. */
#ifdef WITH_PROFILING
PARENT
{
    clk_event_t event;
    ENQUEUE(WAIT_KERNEL, ndrange_1D(ITEMS), 0, NULL, &event, STEP(1));
    if (*failed)
        return;
    capture_event_profiling_info(event, CLK_PROFILING_COMMAND_EXEC_TIME, words + ITEMS);
    release_event(event);
}
#endif

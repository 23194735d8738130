/*
 * A flag guards a plain counter. Whoever finds the flag set goes without a ticket, so nobody waits.
 * The prelude gives SCOPE, IN_LOCAL, COUNTER_PLACE, the orders TAKING and GIVING, and FENCE(order).
 */
kernel void take_tickets(global uint *memory, global uint *tickets, uint rounds, uint stride)
{
    global uint *own = memory + get_group_id(0) * stride;
#ifdef IN_LOCAL
    local atomic_flag flag_copy;
    local uint counter_copy;
    local atomic_flag *flag = &flag_copy;
    local uint *counter = &counter_copy;
    if (get_local_id(0) == 0) {
        atomic_flag_clear_explicit(flag, memory_order_relaxed, SCOPE);
        *counter = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global atomic_flag *flag = (global atomic_flag *)own;
    global uint *counter = own + COUNTER_PLACE;
#endif

    for (uint round = 0; round < rounds; round++) {
        uint ticket = 0;
        if (!atomic_flag_test_and_set_explicit(flag, TAKING, SCOPE)) {
            FENCE(memory_order_acquire);
            ticket = ++*counter;
            FENCE(memory_order_release);
            atomic_flag_clear_explicit(flag, GIVING, SCOPE);
        }
        tickets[get_global_id(0) * rounds + round] = ticket;
    }

#ifdef IN_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        own[0] = atomic_flag_test_and_set_explicit(flag, memory_order_relaxed, SCOPE);
        own[COUNTER_PLACE] = *counter;
    }
#endif
}

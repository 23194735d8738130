kernel void take_tickets(global atomic_uint *counter, global uint *tickets)
{
    tickets[get_global_id(0)] =
        atomic_fetch_add_explicit(counter, 1u, memory_order_relaxed, memory_scope_all_svm_devices);
}

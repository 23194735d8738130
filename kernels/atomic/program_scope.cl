global atomic_int number = ATOMIC_VAR_INIT(42);
global atomic_int zero;
global atomic_flag flag = ATOMIC_FLAG_INIT;

#define RELAXED memory_order_relaxed, memory_scope_work_group

/* Puts all back as it was, because the program may run again. */
kernel void use_initial_values(global int *out)
{
    out[0] = atomic_fetch_add_explicit(&number, 5, RELAXED);
    out[1] = atomic_fetch_sub_explicit(&number, 5, RELAXED);
    out[2] = atomic_load_explicit(&zero, RELAXED);
    out[3] = atomic_flag_test_and_set_explicit(&flag, RELAXED);
    out[4] = atomic_flag_test_and_set_explicit(&flag, RELAXED);
    atomic_flag_clear_explicit(&flag, RELAXED);
}

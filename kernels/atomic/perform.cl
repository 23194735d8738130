/*
 * Every work-item makes the atomic calls that the host has chosen for it, and records what they return.
 *
 * The prelude gives VALUE and ATOMIC, the types; CALLS, the labels of the switch; POINTER_SPACE, which is
 * empty for generic pointers; and for cells in local memory IN_LOCAL, with INITIALIZE and READ.
 */
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#ifdef ATOM_32
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#endif

#ifdef IN_LOCAL
typedef VALUE stored;
#else
typedef ATOMIC stored;
#endif

/* A step is the number of a call and that of a cell. A group's cells start at its number times `stride`. */
kernel void perform(global stored *memory, local ATOMIC *copy, local VALUE *spare, global const uint2 *steps,
                    global const VALUE *operands, global VALUE *returned, global uint *notes, uint rounds,
                    uint stride)
{
    const size_t item = get_global_id(0), place = get_local_id(0);
#ifdef IN_LOCAL
    volatile POINTER_SPACE ATOMIC *cells = copy;
    INITIALIZE(copy + place, memory[item]);
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    volatile POINTER_SPACE ATOMIC *cells = memory + get_group_id(0) * stride;
#endif

    for (uint round = 0; round < rounds; round++) {
        const size_t first = round * get_global_size(0) + get_group_id(0) * get_local_size(0),
                     n = first + place;
        volatile POINTER_SPACE ATOMIC *cell = cells + steps[n].y;
        /* Compilers merge neighbours' calls where they can see that the address is the same. */
        volatile POINTER_SPACE ATOMIC *uniform_cell = cells + round % (uint)get_local_size(0);
        const VALUE value = operands[2 * n], compared = operands[2 * n + 1];
        VALUE old = compared;
        uint exchanged = 0, sub_group = 0;
        /* One call for the whole group: a switch that can diverge takes a vectorizer many times as long. */
        switch (steps[first].x) {
            CALLS
        }
        returned[n] = old;
        notes[n] = sub_group << 1 | exchanged;
    }

#ifdef IN_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    memory[item] = READ(copy + place);
#endif
}

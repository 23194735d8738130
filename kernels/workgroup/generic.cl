/* Out of line, so that the pointer has to carry its address space at run time. */
__attribute__((noinline)) uint add_and_locate(uint *pointer, uint value)
{
    *pointer += value;
    const cl_mem_fence_flags fence = get_fence(pointer);
    const bool valid = (fence & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)) == 0;
    return (to_global(pointer) != NULL) | (to_local(pointer) != NULL) << 1 |
           (to_private(pointer) != NULL) << 2 | !valid << 3;
}

/* A work-item has a word for each space, and a fourth that picks one and then gets the answer. */
kernel void through_generic(global uint *words, local uint *scratch)
{
    global uint *own = words + 4 * get_global_id(0);
    local uint *in_local = scratch + get_local_id(0);
    uint in_private = own[2];
    *in_local = own[1];

    uint *pointers[3] = { own, in_local, &in_private };
    /* Where the spaces are one memory, a pointer "can be cast" to the others too, so those are not judged. */
    own[3] = add_and_locate(pointers[own[3]], get_global_id(0)) & (1 << own[3] | 8);
    own[1] = *in_local;
    own[2] = in_private;
}

/*
 * Branches and loops that are the same for all work-items, which a CPU driver moves outside its loop
 * over them.
 */
kernel void guarded_loops(global uint *words, uint staged, uint step)
{
    global uint *own = words + get_global_id(0) * 64;
    const uint place = get_global_id(0) % 16;
    uint copy[64];
    if (staged == 2)
        for (uint i = 0; i < 64; i++)
            copy[i] = own[i];

    if (staged == 0) {
        switch (step) {
        case 1: own[place + 1] = 1; break;
        case 2: own[place] = own[place + 2] = 2; break;
        }
    } else if (staged == 2) {
        copy[place] = 3;
    }

    if (staged == 2)
        for (uint i = 0; i < 64; i++)
            own[i] = copy[i];
}

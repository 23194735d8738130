/*
 * vload_half, vstore_half and their aligned forms in one address space. The prelude defines SPACE,
 * IN_<SPACE>, TYPE, ROOM (in bytes), and CASES as a list of LOAD or STORE. Each work-item is a group of its
 * own, and has ROOM bytes of `rooms` and 16 of `values`.
 */

#define vload(offset, p) (p)[offset]
#define vstore(value, offset, p) (p)[offset] = value

#define LOAD(number, function, width)                                                                        \
    case number: vstore##width(function(offset, halves), 0, own); break;
#define STORE(number, function, width)                                                                       \
    case number: function(vload##width(0, own), offset, halves); break;

#ifdef IN_constant
#define ROOMS constant
#else
#define ROOMS global
#endif

/* An access is its case, the offset argument, and how many halves the pointer lies inside the room. */
kernel void half_memory(global const uint4 *accesses, ROOMS uchar *rooms, global TYPE *values)
{
    const uint item = get_global_id(0), offset = accesses[item].s1;
    global TYPE *own = values + item * 16;
#if defined IN_local || defined IN_private
    SPACE uchar room[ROOM] __attribute__((aligned(32)));
    for (uint i = 0; i < ROOM; i++)
        room[i] = rooms[item * ROOM + i];
#else
    SPACE uchar *room = rooms + item * ROOM;
#endif

    SPACE half *halves = (SPACE half *)(room + 2 * accesses[item].s2);
    switch (accesses[item].s0) {
        CASES
    }

#if defined IN_local || defined IN_private
    for (uint i = 0; i < ROOM; i++)
        rooms[item * ROOM + i] = room[i];
#endif
}

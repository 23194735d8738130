/*
 * The parts from which the sweep engine writes a kernel for each form. One launch covers every width. All
 * data is in `memory`, at these offsets:
 *
 *   at.s0, at.s1, at.s2   the arguments
 *   at.s3                 room for 3-vectors that are stored through a global pointer
 *   at.s4                 the second result, from the first
 *   outs.sK               the first result of the K-th width, which has counts.sK vectors
 *
 * at.s5 is the number of inputs. In a kernel of several forms, at.s6 is the one to run.
 */

/* In memory a 3-vector takes three elements. vload3 and vstore3 are avoided: they have tests of their own. */
#define LOAD_WHOLE(V, T, from) ((global const V *)(from))[i]
#define LOAD_THREE(V, T, from)                                                                               \
    (V)(LOAD_LANE(T, from, 3, 0), LOAD_LANE(T, from, 3, 1), LOAD_LANE(T, from, 3, 2))
#define LOAD_LANE(T, from, width, lane) ((global const T *)(from))[i * width + lane]
#define STORE_WHOLE(V, T, to, value) ((global V *)(to))[i] = value
#define STORE_THREE(V, T, to, value)                                                                         \
    STORE_LANE(T, to, 0, (value).s0), STORE_LANE(T, to, 1, (value).s1), STORE_LANE(T, to, 2, (value).s2)
#define STORE_LANE(T, to, lane, value) ((global T *)(to))[i * 3 + lane] = value

/* clang-format off */
#define POINTER_PRIVATE(V, width) V target; private V *p = &target
#define POINTER_GENERIC(V, width) V target; V *p = &target
/* clang-format on */
#define POINTER_LOCAL(V, width) local V *p = (local V *)(room + get_local_id(0))
#define POINTER_GLOBAL(V, width) global V *p = (global V *)(width == 3 ? memory + at.s3 : out + at.s4) + i

/* For expressions that address memory themselves, with the vector's number `i`. */
#define SOURCE(T) ((global const T *)(memory + at.s0))
#define DESTINATION(T) ((global T *)out)

/* A function for one width of a form. ROOM is the widest vector of its second result. */
#define WIDTH_FUNCTION(name, ROOM)                                                                           \
    static void name(global uchar *memory, global uchar *out, local ROOM *room, uint8 at, uint i)

/*
 * The head of a function that runs widths of a form, and its call from a kernel. PoCL compiles a kernel's own
 * code three times, and a function that stays out of line once.
 */
#define FORM_PARAMETERS(ROOM) global uchar *memory, local ROOM *room, uint8 at, uint8 outs, uint8 counts
#define FORM_FUNCTION(name, ROOM) static OUT_OF_LINE void name(FORM_PARAMETERS(ROOM), uint item, uint items)
#define RUN_FORM(function)                                                                                   \
    function(memory, room, at, outs, counts, get_group_id(1) * get_local_size(0) + get_local_id(0),          \
             get_num_groups(1) * get_local_size(0))

/*
 * Every work-item takes part in every width. Dealing whole groups out to the widths is 13 times the work on a
 * device that runs both sides of each branch, as llvmpipe does. It also runs the rest of a loop's body after
 * the last work-item has left, so the test comes at the end.
 */
#define RUN_WIDTH(function, K)                                                                               \
    {                                                                                                        \
        uint i = item;                                                                                       \
        if (i < counts.s##K)                                                                                 \
            do                                                                                               \
                function(memory, memory + outs.s##K, room, at, i);                                           \
            while ((i += items) < counts.s##K);                                                              \
    }

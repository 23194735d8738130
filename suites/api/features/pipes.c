/* api/pipes/...: packets from one kernel to the next. */
#include "suites/api/features/features.h"

#define PIPES "__opencl_c_pipes"
#define SUB_GROUPS "cl_khr_subgroups or __opencl_c_subgroups"

enum { BLOCK = 3, WIDE_PACKET = 3 };

static const struct packet {
    const char *name, *type;
    size_t size;
} packets[] = {
    { "u32", "uint", 4 },
    { "u8", "uchar", 1 },
    { "i16x2", "short2", 4 },
    [WIDE_PACKET] = { "u32x16", "uint16", 64 },
    { "odd_struct", "struct { uchar bytes[7]; }", 7 },
    { "1024_bytes", "struct { uint words[256]; }", 1024 }, /* the least CL_DEVICE_PIPE_MAX_PACKET_SIZE */
};

static cl_kernel pipe_kernel(struct test *t, const struct packet *packet, bool sub_groups, const char *name)
{
    struct text prelude = { 0 };
    test_append(t, &prelude, "typedef %s packet;\n#define PACKET packet\n#define BLOCK %d\n%s", packet->type,
                BLOCK, packet == packets ? "#define SHARED\n" : "");
    if (sub_groups)
        test_append(t, &prelude, "#define SUB_GROUPS\n%s",
                    device_has(test_device(t), "cl_khr_subgroups")
                        ? "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n"
                        : "");
    return test_kernel(
        t, test_program(t, (struct source){ prelude.data, { "api/features/pipes.cl" }, .modern = true }),
        name);
}

static cl_mem create_pipe(struct test *t, const struct packet *packet, size_t capacity)
{
    cl_int error;
    cl_mem pipe =
        clCreatePipe(test_device(t)->context, 0, (cl_uint)packet->size, (cl_uint)capacity, NULL, &error);
    CHECK_CREATED(t, "clCreatePipe", error);
    return test_own_memory(t, pipe);
}

/* ---- One work-item at each end ---- */

/* Runs `fill` or `drain`. `expected` has the packets that it moves, those that it leaves, and the capacity.
 */
static void move_packets(struct test *t, cl_kernel kernel, cl_mem pipe, cl_mem data, size_t tries,
                         const size_t expected[3])
{
    cl_mem seen = test_buffer(t, 3 * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(pipe), ARG(data), ARG_VALUE(cl_uint, tries), ARG(seen));
    test_launch(t, kernel, GRID_1D(1, 1));
    const cl_uint words[] = { expected[0], expected[1], expected[2] };
    expect_values(t, "(packets moved, get_pipe_num_packets, get_pipe_max_packets)", U32, test_read(t, seen),
                  words, COUNT_OF(words));
}

struct traffic {
    const struct packet *packet;
    bool wraps;                /* more packets pass than the pipe holds */
    bool overfills, overdraws; /* or else every call must succeed */
};

static size_t choose_tries(struct test *t, size_t possible, bool exceeds)
{
    return exceeds                           ? possible + 2
           : random_below(test_random(t), 2) ? possible
                                             : random_below(test_random(t), possible + 1);
}

static void pass_in_order(struct test *t, const void *context)
{
    enum { BATCH = 13 };
    const struct traffic *traffic = context;
    const size_t size = traffic->packet->size, room = (BATCH + 2) * size, rounds = test_size(t, 4, 12, 200);
    const size_t capacity = traffic->wraps ? BATCH : rounds * BATCH;
    cl_kernel fill = pipe_kernel(t, traffic->packet, false, "fill"),
              drain = pipe_kernel(t, traffic->packet, false, "drain");
    cl_mem pipe = create_pipe(t, traffic->packet, capacity);
    const uint8_t *stream = test_random_bytes(t, rounds * room);
    for (size_t round = 0, written = 0, read = 0; round < rounds; round++) {
        const size_t mark = test_mark(t), vacant = BATCH - (written - read);
        size_t tries = choose_tries(t, vacant, traffic->overfills), moved = MIN(tries, vacant);
        test_doing(t, "writing %zu packets, with %zu of %zu in the pipe", tries, written - read, capacity);
        cl_mem in = test_input_buffer(t, stream + written * size, room), out = test_buffer(t, room);
        written += moved;
        move_packets(t, fill, pipe, in, tries, (size_t[]){ moved, written - read, capacity });

        tries = choose_tries(t, written - read, traffic->overdraws);
        moved = MIN(tries, written - read);
        test_doing(t, "reading %zu packets, with %zu of %zu in the pipe", tries, written - read, capacity);
        move_packets(t, drain, pipe, out, tries, (size_t[]){ moved, written - read - moved, capacity });
        expect_bytes(t, "the packets", test_read(t, out), stream + read * size, moved * size);
        read += moved;
        test_release_to(t, mark);
    }
}

static void pipes_are_queues(struct test *t)
{
    for (size_t i = 0; i < test_size(t, 1, COUNT_OF(packets), COUNT_OF(packets)); i++)
        test_case(t, pass_in_order, &(struct traffic){ .packet = &packets[i] }, "%s", packets[i].name);
}

/* ---- Many work-items at one end ---- */

enum way { PLAIN, WORK_ITEM, WORK_GROUP, SUB_GROUP, WAY_COUNT };
static const char *const way_names[WAY_COUNT] = { "plain", "work_item", "work_group", "sub_group" };

struct crowd {
    enum way way;
    bool reads;
};

/* Each packet is its own number. Packets that were reserved together must be neighbours at both ends. */
static void expect_each_once(struct test *t, const cl_uint *got, size_t count, size_t run)
{
    bool *seen = test_alloc(t, count);
    test_checked(t, count);
    for (size_t i = 0; i < count; i++) {
        if (got[i] >= count || seen[got[i]])
            test_report(
                t, (struct finding){
                       .input = test_format(t, "packet %zu", i),
                       .got = test_format(t, "%u", got[i]),
                       .allowed = test_format(t, "a number below %zu that no other has", count),
                       .evidence = {
                           .code = test_format(
                               t,
                               "const cl_uint *got = (void *)$0;\nfor (size_t i = 0; i < %zu; i++)\n    for "
                               "(size_t k = 0; k <= i; k++)\n        if (got[i] >= %zu || (k < i && got[k] "
                               "== got[i]))\n            return verdict(false);\nreturn verdict(true);",
                               count, count),
                           .arrays = { got } } });
        seen[got[i]] = true;
    }
    for (size_t i = 0; i < count; i++)
        if (i % run && got[i] != got[i - 1] + 1)
            test_report(t, (struct finding){
                               .input = test_format(t, "packet %zu, in a reservation of %zu or more", i, run),
                               .got = test_format(t, "%u", got[i]),
                               .allowed = test_format(t, "%u", got[i - 1] + 1),
                               .evidence = { .code = test_format(
                                                 t,
                                                 "const cl_uint *got = (void *)$0;\nfor (size_t i = 1; i < "
                                                 "%zu; i++)\n    if (i %% %zu && got[i] != got[i - 1] + 1)\n "
                                                 "       return verdict(false);\nreturn verdict(true);",
                                                 count, run),
                                             .arrays = { got } } });
}

static void pass_in_crowd(struct test *t, const void *context)
{
    const struct crowd *crowd = context;
    cl_kernel many =
        pipe_kernel(t, packets, crowd->way == SUB_GROUP,
                    test_format(t, "%s_%s", crowd->reads ? "read" : "write", way_names[crowd->way]));
    cl_kernel one = pipe_kernel(t, packets, crowd->way == SUB_GROUP, crowd->reads ? "fill" : "drain");
    const size_t group = test_group_size(t, many, 40), items = group * test_size(t, 2, 50, 200),
                 count = items * BLOCK;
    cl_uint *numbers = test_alloc(t, count * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (cl_uint)i;
    cl_mem pipe = create_pipe(t, packets, count), errors = test_buffer(t, items * sizeof(cl_int));
    cl_mem in = test_input_buffer(t, numbers, count * sizeof *numbers),
           out = test_buffer(t, count * sizeof *numbers);

    if (crowd->reads)
        move_packets(t, one, pipe, in, count, (size_t[]){ count, count, count });
    cl_mem data = crowd->reads ? out : in;
    TEST_ARGS(t, many, ARG(pipe), ARG(data), ARG(errors));
    test_launch(t, many, GRID_1D(items, group));
    expect_values(t, "what the work-items' calls returned", I32, test_read(t, errors),
                  test_alloc(t, items * sizeof(cl_int)), items);
    if (!crowd->reads)
        move_packets(t, one, pipe, out, count, (size_t[]){ count, 0, count });
    expect_each_once(t, test_read(t, out), count,
                     crowd->way == PLAIN        ? 1
                     : crowd->way == WORK_GROUP ? group * BLOCK
                                                : BLOCK);
}

/* The pipe has room for one packet less than a block, and is left as it was. */
static void reserve_too_many(struct test *t, const void *context)
{
    enum { CAPACITY = BLOCK - 1, SIZE = BLOCK * sizeof(cl_uint) };
    const bool reads = *(const bool *)context;
    const void *bytes = test_random_bytes(t, SIZE);
    cl_mem pipe = create_pipe(t, packets, CAPACITY), errors = test_buffer(t, sizeof(cl_int));
    cl_mem in = test_input_buffer(t, bytes, SIZE), out = test_buffer(t, SIZE), data = reads ? out : in;
    cl_kernel reserve = pipe_kernel(t, packets, false, reads ? "read_work_item" : "write_work_item");
    TEST_ARGS(t, reserve, ARG(pipe), ARG(data), ARG(errors));
    test_launch(t, reserve, GRID_1D(1, 1));
    expect_values(t, "whether the reservation was invalid", I32, test_read(t, errors), &(cl_int){ true }, 1);
    test_doing(t, "using the pipe after that");
    move_packets(t, pipe_kernel(t, packets, false, "fill"), pipe, in, CAPACITY,
                 (size_t[]){ CAPACITY, CAPACITY, CAPACITY });
    move_packets(t, pipe_kernel(t, packets, false, "drain"), pipe, out, CAPACITY,
                 (size_t[]){ CAPACITY, 0, CAPACITY });
    expect_bytes(t, "the packets", test_read(t, out), bytes, CAPACITY * sizeof(cl_uint));
}

/* Large packets and several pipes, so that a write past the end of one shows here and not in a later test. */
static void wrap_around(struct test *t, const void *packet)
{
    for (unsigned pipes = 0; pipes < 8; pipes++)
        pass_in_order(t, &(struct traffic){ packet, .wraps = true });
}

static void limits_hold(struct test *t)
{
    test_case(t, wrap_around, &packets[WIDE_PACKET], "wraparound");
    test_case(t, pass_in_order, &(struct traffic){ packets, .wraps = true, .overfills = true }, "write/full");
    test_case(t, pass_in_order, &(struct traffic){ packets, .overdraws = true }, "read/empty");
    test_case(t, reserve_too_many, &(bool){ false }, "write/reserve_too_many");
    test_case(t, reserve_too_many, &(bool){ true }, "read/reserve_too_many");
}

static void no_packet_is_lost(struct test *t)
{
    const enum way way = TEST_PARAMETERS(t, struct crowd)->way;
    test_case(t, pass_in_crowd, &(struct crowd){ way, false }, "write");
    test_case(t, pass_in_crowd, &(struct crowd){ way, true }, "read");
}

TESTS(api_pipes)
{
    struct test_definition about = { .run = pipes_are_queues,
                                     .why = "A pipe gives packets back in order, and counts them.",
                                     .spec = "OpenCL C, Pipe Functions",
                                     .needs = PIPES,
                                     .group = "api/pipes",
                                     .smoke = true };
    catalog_add(about, "api/pipes/order");
    about.run = limits_hold;
    about.smoke = false;
    about.why = "A pipe's room can be used again, and a call that lacks room or packets changes nothing.";
    catalog_add(about, "api/pipes/limits");
    about.run = no_packet_is_lost;
    about.why = "Work-items that share a pipe lose no packet, and those of a reservation stay together.";
    about.races = about.smoke = true;
    for (enum way way = 0; way < WAY_COUNT; way++) {
        about.parameters = PARAMETERS(struct crowd, .way = way);
        about.needs = way == SUB_GROUP ? PIPES ", " SUB_GROUPS : PIPES;
        catalog_add(about, "api/pipes/shared/%s", way_names[way]);
    }
}

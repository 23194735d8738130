#include "suites/vector/rearrange.h"

#include "harness/test/expect.h"
#include "reference/ordinary.h"

#include <assert.h>

enum {
    GROUP_SIZE = 16,
    MOVES_IN_A_KERNEL = 10, /* a compiler's time can grow with the square of a kernel's length */
    ROOM = 16,              /* components for each vector in the buffers */
};

struct move *add_move(struct moves *moves, const char *case_name, unsigned width, const char *statements)
{
    assert(moves->count < MOST_MOVES);
    moves->list[moves->count] = (struct move){ statements, case_name, .width = width };
    return &moves->list[moves->count++];
}

int masked_source(uint64_t mask, unsigned width, unsigned operands)
{
    return (int)(mask / width % operands * FROM_B + mask % width);
}

static cl_program move_program(struct test *t, enum scalar type, const struct moves *moves, bool modern)
{
    struct text prelude = { 0 };
    test_append(t, &prelude, "#define T %s\n#define U %s\n#define COUNT %zu\n#define KERNELS",
                scalars[type].opencl, scalars[unsigned_like(type)].opencl, moves->count);
    for (size_t first = 0; first < moves->count; first += MOVES_IN_A_KERNEL) {
        test_append(t, &prelude, " KERNEL(%zu,", first);
        for (size_t i = first; i < MIN(first + MOVES_IN_A_KERNEL, moves->count); i++)
            test_append(t, &prelude, " \\\n    MOVE(%s)", moves->list[i].statements);
        test_append(t, &prelude, ")");
    }
    const struct source source = { prelude.data, { "vector/rearrange.cl" }, .modern = modern };
    return test_program(t, source);
}

/* What a launch was given and what it stored, and the case that is to judge a part of that. */
struct move_case {
    enum scalar type;
    const struct moves *moves;
    size_t items;
    const char *in, *masks, *got;
    const char *name;
};

/* Counts the wrong components in `finding`, and describes the first. */
static void check_move(struct test *t, enum scalar type, const struct move *move, const char *in,
                       const void *mask, const char *got, struct finding *finding)
{
    const size_t size = scalars[type].size;
    for (unsigned i = 0; i < move->width; i++) {
        const uint64_t bits = scalar_load(type, mask, i);
        const int source = move->masked_width ? masked_source(bits, move->masked_width, move->masked_operands)
                                              : move->sources[i];
        if (source == SWIZZLE_UNDEFINED || scalar_load(type, got, i) == scalar_load(type, in, source) ||
            finding->wrong++)
            continue;
        const char *picked = move->masked_width ? test_format(t, ", with %s in the mask",
                                                              scalar_format(unsigned_like(type), bits).text)
                                                : "";
        finding->input = test_format(t, "component %u of R after %s%s", i, move->statements, picked);
        finding->got = test_format(t, "%s", scalar_format(type, scalar_load(type, got, i)).text);
        finding->allowed =
            test_format(t, "%s, component %d of %c", scalar_format(type, scalar_load(type, in, source)).text,
                        source % FROM_B, source < FROM_B ? 'A' : 'B');
        finding->evidence = (struct evidence){ got + i * size, in + source * size, .size = size };
    }
    test_checked(t, move->width);
}

static void check_named_moves(struct test *t, const void *context)
{
    const struct move_case *c = context;
    const size_t vector_size = ROOM * scalars[c->type].size;
    struct finding finding = { .count = COUNT_ROUGH };
    for (size_t i = 0; i < c->moves->count; i++) {
        if (strcmp(c->moves->list[i].case_name, c->name) != 0)
            continue;
        for (size_t item = 0; item < c->items; item++)
            check_move(t, c->type, &c->moves->list[i], c->in + item * 2 * vector_size,
                       c->masks + item * vector_size, c->got + (item * c->moves->count + i) * vector_size,
                       &finding);
    }
    if (finding.wrong)
        test_report(t, finding);
}

static bool first_of_its_case(const struct moves *moves, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (strcmp(moves->list[i].case_name, moves->list[index].case_name) == 0)
            return false;
    return true;
}

void check_moves(struct test *t, enum scalar type, const struct moves *moves, bool modern, const char *prefix)
{
    cl_program program = move_program(t, type, moves, modern);
    const size_t items = GROUP_SIZE * test_size(t, 1, 64, 512);
    const size_t vector_size = ROOM * scalars[type].size;
    char *in = test_alloc(t, items * 2 * vector_size);
    const char *masks = test_random_bytes(t, items * vector_size);
    ordinary_fill(type, test_random(t), in, items * 2 * ROOM);

    cl_mem in_buffer = test_input_buffer(t, in, items * 2 * vector_size);
    cl_mem mask_buffer = test_input_buffer(t, masks, items * vector_size);
    cl_mem out = test_buffer(t, items * moves->count * vector_size);
    for (size_t first = 0; first < moves->count; first += MOVES_IN_A_KERNEL) {
        cl_kernel kernel = test_kernel(t, program, test_format(t, "rearrange_%zu", first));
        TEST_ARGS(t, kernel, ARG(in_buffer), ARG(mask_buffer), ARG(out));
        test_launch(t, kernel,
                    GRID_1D(items, test_group_size(t, kernel, GROUP_SIZE) == GROUP_SIZE ? GROUP_SIZE : 1));
    }

    struct move_case c = { type, moves, items, in, masks, .got = test_read(t, out) };
    for (size_t i = 0; i < moves->count; i++) {
        c.name = moves->list[i].case_name;
        if (first_of_its_case(moves, i))
            test_case(t, check_named_moves, &c, "%s%s", prefix, c.name);
    }
}

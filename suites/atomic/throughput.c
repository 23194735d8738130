/* Benchmarks: atomic/add/TYPE/SPACE/contended, on one cell, and /uncontended, on a cell each. */
#include "harness/test/bench.h"
#include "harness/test/expect.h"
#include "reference/combine.h"

enum { LEAST_ROUNDS = 16, MOST_ROUNDS = 1 << 14, GROUPS_OF_UNIT = 16, AMOUNT = 3 };

struct addition {
    enum scalar type;
    bool local, contended;
};

struct counting {
    enum scalar type;
    size_t group_size, most_items, items, rounds;
    size_t sharers; /* the work-items that meet on one cell */
    cl_mem cells, sums;
    void *zeros, *amounts;
};

/* A size is in groups: more of them until the device is full, and from there on more rounds. */
static void resize(struct test *t, struct work *work, size_t size)
{
    const struct addition *addition = TEST_PARAMETERS(t, struct addition);
    struct counting *state = work->state;
    state->items = MIN(size * state->group_size, state->most_items);
    state->rounds = size * state->group_size / state->items * LEAST_ROUNDS;
    state->sharers = !addition->contended ? 1 : addition->local ? state->group_size : state->items;
    work->amount = (double)state->items * (double)state->rounds;
    work->grid = GRID_1D(state->items, state->group_size);
    TEST_ARGS(t, work->kernel, ARG(state->cells), ARG_LOCAL(state->group_size * scalars[state->type].size),
              ARG(state->sums), ARG_VALUE(cl_uint, state->rounds),
              ARG_VALUE(cl_uint, addition->contended ? 0 : UINT32_MAX));
}

static void reset(struct test *t, const struct work *work)
{
    const struct counting *state = work->state;
    test_write(t, state->cells, 0, state->zeros, state->items * scalars[state->type].size);
    test_write(t, state->sums, 0, state->amounts, state->items * scalars[state->type].size);
}

static struct work set_up(struct test *t)
{
    const struct addition *addition = TEST_PARAMETERS(t, struct addition);
    struct counting *state = test_alloc(t, sizeof *state);
    state->type = addition->type;
    const char *prelude = test_format(t, "#define VALUE %s\n#define ADD %s\n%s", scalars[state->type].opencl,
                                      state->type == U64 ? "atom_add" : "atomic_add",
                                      addition->local ? "#define IN_LOCAL\n" : "");
    cl_program program = test_program(t, (struct source){ prelude, .files = { "atomic/throughput.cl" } });
    cl_kernel kernel = test_kernel(t, program, "count_up");

    const size_t most_groups = (size_t)test_device(t)->compute_units * GROUPS_OF_UNIT;
    state->group_size = test_group_size(t, kernel, 256);
    state->most_items = most_groups * state->group_size;
    const size_t bytes = state->most_items * scalars[state->type].size;
    state->cells = test_buffer(t, bytes);
    state->sums = test_buffer(t, bytes);
    state->zeros = test_alloc(t, bytes);
    state->amounts = test_alloc(t, bytes);
    for (size_t i = 0; i < state->most_items; i++)
        scalar_store(state->type, state->amounts, i, AMOUNT);
    return (struct work){ .state = state,
                          .kernel = kernel,
                          .reset = reset,
                          .resize = resize,
                          .least_size = test_device(t)->compute_units,
                          .most_size = most_groups * (MOST_ROUNDS / LEAST_ROUNDS) };
}

/* The n additions to a cell return 0, 1, ... n - 1 times the amount between them, in whichever order. */
static void check(struct test *t, const struct work *work)
{
    const struct counting *state = work->state;
    const enum scalar type = state->type;
    const size_t mark = test_mark(t);
    const void *cells = test_read(t, state->cells), *sums = test_read(t, state->sums);
    const uint64_t n = (uint64_t)state->sharers * state->rounds;
    const uint64_t final = AMOUNT * n & all_ones(type), total = AMOUNT * (n / 2) * (n - 1) & all_ones(type);
    for (size_t first = 0; first < state->items; first += state->sharers) {
        uint64_t sum = 0;
        for (size_t i = first; i < first + state->sharers; i++)
            sum = (sum + scalar_load(type, sums, i)) & all_ones(type);
        if (scalar_load(type, cells, first) != final || sum != total)
            test_report(
                t, (struct finding){
                       .input = test_format(t, "cell %zu, and the sum of the values returned from it", first),
                       .got = test_format(t, "%s and %s",
                                          scalar_format(type, scalar_load(type, cells, first)).text,
                                          scalar_format(type, sum).text),
                       .allowed = test_format(t, "%s and %s", scalar_format(type, final).text,
                                              scalar_format(type, total).text) });
    }
    test_checked(t, state->items);
    test_release_to(t, mark);
}

TESTS(atomic_throughput)
{
    for (int i = 0; i < 8; i++) {
        const enum scalar type = i & 4 ? U64 : U32;
        const bool local = i & 2, contended = i & 1;
        bench_add((struct test_definition){ .why = "Atomic additions a second, with their results in use.",
                                            .needs = type == U64 ? "int64, cl_khr_int64_base_atomics" : NULL,
                                            .parameters = PARAMETERS(struct addition, type, local, contended),
                                            .races = true,
                                            .smoke = type == U32 && !local },
                  OPERATIONS_PER_SECOND, set_up, check, "atomic/add/%s/%s/%s", scalars[type].name,
                  local ? "local" : "global", contended ? "contended" : "uncontended");
    }
}

/* vector/every_builtin: vloadn, vstoren, the shuffles, and the relational functions of integers. */
#include "reference/random.h"
#include "suites/engines/call_list.h"

enum { LANES = 4 };

static void fill(const struct call_array *array, uint64_t salt)
{
    for (size_t i = 0; i < call_elements(array); i++)
        scalar_store(array->type, array->values, i, random_mix(salt << 16 | i));
}

/* Both move vector number 1. The store leaves its neighbours alone. */
static void add_load_and_store(struct test *t, struct call_list *list, unsigned width)
{
    const char *spec = "OpenCL C, Vector Data Load and Store Functions";
    const struct call_array vector = { U32, .width = width }, memory = { U32, .length = 3 * width };
    const struct listed_call *load =
        call_list_add(t, list,
                      (struct listed_call){ test_format(t, "vload%u", width), .spec = spec,
                                            .code = test_format(t, "*r = vload%u(1, a);", width),
                                            .operands = { memory }, .results = { vector } });
    const struct listed_call *store =
        call_list_add(t, list,
                      (struct listed_call){ test_format(t, "vstore%u", width), .spec = spec,
                                            .code = test_format(t, "vstore%u(a, 1, r);", width),
                                            .operands = { vector }, .results = { memory } });
    fill(&load->operands[0], 1);
    fill(&store->operands[0], 2);
    for (size_t i = 0; i < call_elements(&vector); i++) {
        const size_t place = (i / width * 3 + 1) * width + i % width;
        scalar_store(U32, load->results[0].values, i, scalar_load(U32, load->operands[0].values, place));
        scalar_store(U32, store->results[0].values, place, scalar_load(U32, store->operands[0].values, i));
    }
}

/* A work-item's operands. */
struct vectors {
    const cl_uint *a, *b, *c;
};

static cl_uint shuffled(struct vectors v, unsigned lane)
{
    return v.a[v.b[lane] % LANES];
}

static cl_uint shuffled_from_two(struct vectors v, unsigned lane)
{
    return (v.c[lane] & LANES ? v.b : v.a)[v.c[lane] % LANES];
}

static cl_uint selected(struct vectors v, unsigned lane)
{
    return v.c[lane] >> 31 ? v.b[lane] : v.a[lane];
}

static cl_uint selected_by_bit(struct vectors v, unsigned lane)
{
    return (v.a[lane] & ~v.c[lane]) | (v.b[lane] & v.c[lane]);
}

static const struct lane_function {
    const char *name, *arguments, *spec;
    cl_uint (*lane)(struct vectors v, unsigned lane);
} lane_functions[] = {
    { "shuffle", "a, b", "OpenCL C, Miscellaneous Vector Functions", shuffled },
    { "shuffle2", "a, b, c", "OpenCL C, Miscellaneous Vector Functions", shuffled_from_two },
    { "select", "a, b, c", "OpenCL C, Relational Functions", selected },
    { "bitselect", "a, b, c", "OpenCL C, Relational Functions", selected_by_bit },
};

static void add_lane_function(struct test *t, struct call_list *list, const struct lane_function *function)
{
    const struct call_array vector = { U32, .width = LANES };
    const struct listed_call *call = call_list_add(
        t, list,
        (struct listed_call){ function->name, .spec = function->spec,
                              .code = test_format(t, "*r = %s(%s);", function->name, function->arguments),
                              .operands = { vector, vector, vector }, .results = { vector } });
    for (size_t k = 0; k < CALL_OPERANDS; k++)
        fill(&call->operands[k], k);
    const cl_uint *a = call->operands[0].values, *b = call->operands[1].values, *c = call->operands[2].values;
    for (size_t i = 0; i < call_elements(&vector); i++) {
        const size_t first = i - i % LANES;
        scalar_store(U32, call->results[0].values, i,
                     function->lane((struct vectors){ a + first, b + first, c + first }, i % LANES));
    }
}

/* The bits of a work-item's number say which of its three lanes are negative. */
static void add_vote(struct test *t, struct call_list *list, bool all)
{
    const char *name = all ? "all" : "any";
    const struct listed_call *call = call_list_add(
        t, list,
        (struct listed_call){ name, .spec = "OpenCL C, Relational Functions",
                              .code = test_format(t, "*r = %s(a);", name),
                              .operands = { { I32, .width = 3 } }, .results = { { I32, .width = 1 } } });
    for (size_t item = 0; item < CALL_ITEMS; item++) {
        for (size_t lane = 0; lane < 3; lane++)
            call_set(&call->operands[0], item * 3 + lane, item >> lane & 1 ? -6 : 5);
        call_set(&call->results[0], item, all ? item % 8 == 7 : item % 8 != 0);
    }
}

static void run(struct test *t)
{
    struct call_list list = { 0 };
    for (size_t i = 1; i < WIDTH_COUNT; i++)
        add_load_and_store(t, &list, vector_widths[i]);
    for (size_t i = 0; i < COUNT_OF(lane_functions); i++)
        add_lane_function(t, &list, &lane_functions[i]);
    add_vote(t, &list, false);
    add_vote(t, &list, true);
    call_list_run(t, &list);
}

TESTS(vector_every_builtin)
{
    catalog_add(
        (struct test_definition){ .run = run,
                                  .why = "Each builtin moves or tests exactly the lanes that it is told to.",
                                  .spec = "OpenCL C, Built-in Functions",
                                  .smoke = true },
        "vector/every_builtin");
}

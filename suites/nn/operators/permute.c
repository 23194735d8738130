/* Reordering the four axes of a tensor. */
#include "reference/nn/permute.h"
#include "suites/nn/operators/operator.h"

struct permuting {
    struct permutation permutation;
    struct tensor input;
    size_t row_length; /* of the output */
};

/* The output's axes as the kernels see them. */
struct walk {
    cl_int4 size, in_step, out_step;
};

static void expect_permuted(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    (void)radii;
    const struct permuting *p = context;
    for (size_t i = 0; i < p->row_length; i++)
        values[i] = tensor_get(&p->input, permuted_from(&p->permutation, row * p->row_length + i));
}

static void swap(int32_t *array, int i, int j)
{
    int32_t kept = array[i];
    array[i] = array[j];
    array[j] = kept;
}

/* The typical one turns NHWC into NCHW. */
static struct permutation draw_permutation(struct test *t, enum trial trial, struct dims dims)
{
    struct permutation permutation = { { dims.n, dims.h, dims.w, dims.c }, { 0, 3, 1, 2 } };
    for (int axis = AXES - 1; trial == TRIAL_AWKWARD && axis > 0; axis--)
        swap(permutation.sources, axis, draw_between(t, 0, axis));
    return permutation;
}

static struct walk plain_walk(const struct permutation *permutation)
{
    struct walk walk;
    int32_t in_steps[AXES], in_step = 1, out_step = 1;
    for (int axis = AXES - 1; axis >= 0; axis--) {
        in_steps[axis] = in_step;
        in_step *= permutation->extents[axis];
    }
    for (int axis = AXES - 1; axis >= 0; axis--) {
        walk.size.s[axis] = permutation->extents[permutation->sources[axis]];
        walk.in_step.s[axis] = in_steps[permutation->sources[axis]];
        walk.out_step.s[axis] = out_step;
        out_step *= walk.size.s[axis];
    }
    return walk;
}

static struct pass permuting_pass(struct test *t, const struct permuting *p, struct walk walk, cl_mem out)
{
    int innermost = 0; /* where the input's innermost axis goes */
    while (p->permutation.sources[innermost] != AXES - 1)
        innermost++;
    bool tiled = innermost != AXES - 1;
    if (tiled) {
        swap(walk.size.s, innermost, 2);
        swap(walk.in_step.s, innermost, 2);
        swap(walk.out_step.s, innermost, 2);
    }

    cl_kernel kernel = operator_kernel(t, PERMUTE, tiled ? "nn_permute_tiles" : "nn_permute_runs");
    PASS_ARGS(t, kernel, ARG(out), ARG(p->input.buffer), ARG(walk.size), ARG(walk.in_step),
              ARG(walk.out_step));
    const cl_int *size = walk.size.s;
    size_t outer = (size_t)size[0] * size[1];
    return tiled ? pass_of_groups(t, kernel,
                                  outer * DIVIDE_UP(size[2], PERMUTE_TILE) * DIVIDE_UP(size[3], PERMUTE_TILE))
                 : pass_of_quads(t, kernel, outer * size[2], size[3]);
}

static struct workload prepare_permute(struct test *t, enum trial trial)
{
    enum scalar type = operator_type(t);
    if (test_device(t)->local_memory < (cl_ulong)PERMUTE_TILE * (PERMUTE_TILE + 1) * scalars[type].size)
        test_skip(t, "needs local memory for a tile of %d by %d", PERMUTE_TILE, PERMUTE_TILE + 1);
    struct dims dims = draw_dims(t, trial, (struct dims){ 64, 112, 112, 32 }, (struct dims){ 3, 5, 70, 70 });
    struct permuting *p = test_alloc(t, sizeof *p);
    p->permutation = draw_permutation(t, trial, dims);
    p->input = draw_input(t, type, dims, NHWC);

    struct walk walk = plain_walk(&p->permutation);
    const int32_t *size = walk.size.s, *sources = p->permutation.sources;
    struct tensor output = tensor_output(t, type, (struct dims){ size[0], size[1], size[2], size[3] }, NHWC);
    p->row_length = (size_t)size[2] * size[3];
    return (struct workload){ .description = test_format(t, "%s, axes %d %d %d %d", dims_text(t, dims),
                                                         sources[0], sources[1], sources[2], sources[3]),
                              .passes = { permuting_pass(t, p, walk, output.buffer) },
                              .output = output,
                              .expect = expect_permuted,
                              .context = p,
                              .bytes = 2 * tensor_traffic(&output) };
}

TESTS(nn_permute)
{
    operator_add("permute", PERMUTE, ALL_TYPES, prepare_permute, (struct operator_parameters){ 0 },
                 "Every element arrives unchanged at its place in the new order.");
}

/* Motion estimation by matching blocks, with a full search. */
#include "suites/vision/vision.h"

enum { MOTION_FIELDS = 3 };

struct motion_parameters {
    int32_t block;
};

struct matching {
    struct pictures current, previous;
    int32_t block, range;
};

static void expect_motion(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    (void)radii;
    const struct matching *m = context;
    size_t rows = DIVIDE_UP(m->current.tensor.dims.h, m->block);
    struct picture current = picture_of(&m->current, row / rows),
                   previous = picture_of(&m->previous, row / rows);
    for (int32_t left = 0; left < current.width; left += m->block) {
        struct motion motion =
            match_block(&current, &previous, m->block, m->range, (int32_t)(row % rows) * m->block, left);
        *values++ = motion.dx;
        *values++ = motion.dy;
        *values++ = motion.difference;
    }
}

/* Frames are unrelated noise, so any candidate may win. With only two levels, several are often equal. */
static struct pictures draw_frame(struct test *t, struct dims dims, bool two_levels)
{
    struct pictures pictures = draw_pictures(t, dims, BORDER_REPLICATE);
    if (two_levels) {
        tensor_fill_uniform(t, &pictures.tensor, 127, 128);
        tensor_upload(t, &pictures.tensor);
    }
    return pictures;
}

/* As in the kernel: a block, the area to search, and the best match. */
static void require_local_memory(struct test *t, int32_t block)
{
    const size_t side = block + 2 * LARGEST_RANGE,
                 needed = (size_t)block * block + side * side + sizeof(cl_uint);
    if (needed > test_device(t)->local_memory)
        test_skip(t, "needs %zu bytes of local memory", needed);
}

static struct workload prepare_motion(struct test *t, enum trial trial)
{
    struct dims dims = draw_frames(t, trial, 1);
    bool two_levels = trial == TRIAL_AWKWARD && draw_between(t, 0, 1);
    struct matching *m = test_alloc(t, sizeof *m);
    m->block = TEST_PARAMETERS(t, struct motion_parameters)->block;
    require_local_memory(t, m->block);
    m->range = trial == TRIAL_AWKWARD
                   ? draw_between(t, 1, (int32_t)test_size(t, 2, LARGEST_RANGE, LARGEST_RANGE))
                   : LARGEST_RANGE;
    m->current = draw_frame(t, dims, two_levels);
    m->previous = draw_frame(t, dims, two_levels);
    struct dims blocks = { dims.n, DIVIDE_UP(dims.h, m->block), DIVIDE_UP(dims.w, m->block), MOTION_FIELDS };
    struct tensor output = tensor_output(t, I32, blocks, NHWC);

    const char *prelude =
        test_format(t, "#define BLOCK %d\n#define LARGEST_RANGE %d", m->block, LARGEST_RANGE);
    cl_kernel kernel = vision_kernel(t, prelude, "vision/motion.cl", "vision_motion");
    cl_int2 size = size_argument(dims);
    PASS_ARGS(t, kernel, ARG(output.buffer), ARG(m->current.tensor.buffer), ARG(m->previous.tensor.buffer),
              ARG(size), ARG(m->range));

    size_t count = tensor_count(&output) / MOTION_FIELDS;
    double span = 2 * m->range + 1;
    return (struct workload){ .description = test_format(t, "%s, range %d", dims_text(t, dims), m->range),
                              .passes = { pass_of_groups(t, kernel, count) },
                              .output = output,
                              .expect = expect_motion,
                              .context = m,
                              .bytes = 2 * tensor_traffic(&m->current.tensor) + tensor_traffic(&output),
                              .operations = 2 * (double)count * span * span * m->block * m->block };
}

TESTS(vision_motion)
{
    for (int block = 8; block <= LARGEST_BLOCK; block *= 2)
        workload_add(
            (struct test_definition){
                .why = "Each block finds the first offset with the least sum of absolute differences.",
                .spec = "OpenCL C, Integer Functions; Atomic Functions",
                .parameters = PARAMETERS(struct motion_parameters, .block = block),
                .races = true,
                .cost = 1 },
            prepare_motion, FIGURE_OPERATIONS, "vision/motion/%dx%d", block, block);
}

/* Layers whose input, weights and output are RGBA images. kernels/nn/conv_image.cl has the layout. */
#include "suites/nn/conv/pipelines.h"
#include "suites/nn/conv/program.h"

#include <inttypes.h>

enum { LANES = 4 };
enum { INPUT, WEIGHTS, OUTPUT, IMAGE_COUNT };

struct extent {
    uint64_t width, height;
};

static uint64_t slices(const struct layer *layer, int32_t channels)
{
    const int32_t runs = layer->kind == DEPTHWISE ? 1 : layer->shape.groups;
    return (uint64_t)runs * DIVIDE_UP(channels / runs, LANES);
}

static const char *image_excess(struct test *t, const struct layer *layer, const struct extent *extents)
{
    const struct device *device = test_device(t);
    double total = 0;
    for (const struct extent *e = extents; e < extents + IMAGE_COUNT; e++) {
        const double bytes = (double)e->width * (double)e->height * LANES * scalars[layer->type].size;
        if (e->width > device->image2d_max[0] || e->height > device->image2d_max[1] ||
            bytes > (double)device->max_allocation || e->width * e->height > INT32_MAX)
            return test_format(t, "too large for the device: needs an image of %" PRIu64 "x%" PRIu64,
                               e->width, e->height);
        total += bytes;
    }
    return memory_excess(t, layer, total);
}

/* Every device with images has both formats. */
static cl_mem make_image(struct test *t, enum scalar type, struct extent extent)
{
    const cl_image_format format = { CL_RGBA, type == F16 ? CL_HALF_FLOAT : CL_FLOAT };
    const cl_image_desc description = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                        .image_width = extent.width,
                                        .image_height = extent.height };
    cl_int error;
    cl_mem image =
        clCreateImage(test_device(t)->context, CL_MEM_READ_WRITE, &format, &description, NULL, &error);
    CHECK_CREATED(t, "clCreateImage", error);
    return test_own_memory(t, image);
}

static struct pass pixel_step(struct test *t, cl_program program, const char *name, struct extent extent)
{
    return independent_step(t, test_kernel(t, program, name), extent.width * extent.height);
}

struct pipeline image_pipeline(struct test *t, const struct request *request)
{
    const struct layer *layer = &request->operands->layer;
    const struct convolution *c = &layer->shape;
    const uint64_t batch = c->batch, out_slices = slices(layer, c->out_channels);
    const struct extent extents[IMAGE_COUNT] = {
        [INPUT] = { batch * c->x.in, slices(layer, c->in_channels) * c->y.in },
        [WEIGHTS] = { out_slices * c->y.kernel * c->x.kernel,
                      layer->kind == DEPTHWISE ? 1 : ROUND_UP(c->in_channels / c->groups, LANES) },
        [OUTPUT] = { batch * c->x.out, out_slices * c->y.out },
    };
    const char *obstacle = image_excess(t, layer, extents);
    if (obstacle)
        return (struct pipeline){ .obstacle = obstacle };

    struct call call = layer_call(request->operands, request->fixed_shape);
    call.modern = true; /* image builtins that are missing from OpenCL C 1.2 alone have a test of their own */
    if (layer->halves_as_floats)
        call.element = F32;
    const int pixels = request->choice.tile->size[0], suffix = call.element == F16 ? 'h' : 'f';
    const char *defines = test_format(t,
                                      "#define DEPTHWISE %d\n#define PIXELS %d\n#define HALF %d\n"
                                      "#define READ read_image%c\n#define WRITE write_image%c\n",
                                      layer->kind == DEPTHWISE, pixels, layer->type == F16, suffix, suffix);
    cl_program program = call_program(t, &call, "nn/conv_image.cl", LANES, defines);
    const struct extent blocks = { batch * DIVIDE_UP(c->x.out, pixels), extents[OUTPUT].height };
    const struct pipeline p = {
        .steps = { pixel_step(t, program, "conv_image", blocks) },
        .count = 1,
        .untimed = { [PACK_INPUT] = pixel_step(t, program, "conv_pack_input", extents[INPUT]),
                     [PACK_WEIGHTS] = pixel_step(t, program, "conv_pack_weights", extents[WEIGHTS]),
                     [POISON_OUTPUT] = pixel_step(t, program, "conv_poison_output", extents[OUTPUT]),
                     [UNPACK_OUTPUT] = pixel_step(t, program, "conv_unpack_output", extents[OUTPUT]) },
    };

    cl_mem shape = shape_buffer(t, &call), input = make_image(t, layer->type, extents[INPUT]);
    cl_mem weights = make_image(t, layer->type, extents[WEIGHTS]);
    cl_mem output = make_image(t, layer->type, extents[OUTPUT]);
    PASS_ARGS(t, p.untimed[PACK_INPUT].kernel, ARG(shape), ARG(call.input), ARG(input));
    PASS_ARGS(t, p.untimed[PACK_WEIGHTS].kernel, ARG(shape), ARG(call.weights), ARG(weights));
    PASS_ARGS(t, p.untimed[POISON_OUTPUT].kernel, ARG(shape), ARG(output));
    PASS_ARGS(t, p.steps[0].kernel, ARG(shape), ARG(input), ARG(weights), ARG(call.biases), ARG(output));
    PASS_ARGS(t, p.untimed[UNPACK_OUTPUT].kernel, ARG(shape), ARG(output), ARG(call.output));
    return p;
}

#include "suites/nn/conv/pipelines.h"

#include "suites/nn/conv/program.h"

enum { LANES = 4, GROUP_SIZE = 128 };

static struct pipeline one_step(struct pass step)
{
    return (struct pipeline){ { step }, .count = 1 };
}

struct pass independent_step(struct test *t, cl_kernel kernel, size_t items)
{
    size_t group = test_group_size(t, kernel, GROUP_SIZE);
    return (struct pass){ kernel, .grid = GRID_1D(ROUND_UP(items, group), group) };
}

/* For a kernel that requires its work-group size. */
struct cooperation {
    const char *file, *name, *defines;
    size_t groups, items, local_sums;
};

static struct pass cooperative_step(struct test *t, const struct call *call, struct cooperation c)
{
    const struct device *device = test_device(t);
    if (c.items > MIN(device->max_group_size, device->max_item_sizes[0]) ||
        c.local_sums * scalars[call->sum].size > device->local_memory)
        return (struct pass){ 0 };
    cl_kernel kernel = call_kernel(t, call, call_program(t, call, c.file, LANES, c.defines), c.name);
    if (test_group_size(t, kernel, c.items) < c.items)
        return (struct pass){ 0 };
    return (struct pass){ kernel, .grid = GRID_1D(c.groups * c.items, c.items) };
}

/* `height` x `width` blocks of output pixels, in the whole batch. */
static size_t output_blocks(const struct kernel_shape *s, int height, int width)
{
    return (size_t)s->batch * DIVIDE_UP(s->y.out, height) * DIVIDE_UP(s->x.out, width);
}

struct pipeline direct_pipeline(struct test *t, const struct request *request)
{
    struct call call = layer_call(request->operands, request->fixed_shape);
    const struct algorithm *algorithm = request->choice.algorithm;
    int pixels = request->choice.tile->size[0], lanes = algorithm->kind == DEPTHWISE ? 1 : LANES;
    char *defines =
        test_format(t, "#define KERNEL_SIZE %d\n#define PIXELS %d\n", algorithm->kernel_size, pixels);
    cl_program program = call_program(t, &call, "nn/conv_direct.cl", lanes, defines);
    size_t items =
        output_blocks(&call.shape, 1, pixels) * call.shape.groups * DIVIDE_UP(call.shape.outputs, lanes);
    return one_step(independent_step(t, call_kernel(t, &call, program, "conv_direct"), items));
}

struct pipeline depthwise_pipeline(struct test *t, const struct request *request)
{
    struct call call = layer_call(request->operands, request->fixed_shape);
    const struct kernel_shape *s = &call.shape;
    const int *size = request->choice.tile->size;
    int lanes = request->operands->layer.layout == NHWC && s->groups % size[2] == 0 ? size[2] : 1;
    char *defines = test_format(
        t, "#define KERNEL_SIZE %d\n#define STRIDE %d\n#define TILE_HEIGHT %d\n#define TILE_WIDTH %d\n",
        s->y.kernel, s->y.stride, size[0], size[1]);
    cl_program program = call_program(t, &call, "nn/conv_depthwise.cl", lanes, defines);
    size_t items = output_blocks(s, size[0], size[1]) * (s->groups / lanes);
    return one_step(independent_step(t, call_kernel(t, &call, program, "conv_depthwise"), items));
}

static struct pass gemm_step(struct test *t, const struct call *call, const struct tile *tile)
{
    const struct kernel_shape *s = &call->shape;
    size_t rows = tile->size[0], columns = tile->size[1], depth = tile->size[2];
    return cooperative_step(
        t, call,
        (struct cooperation){
            .file = "nn/conv_gemm.cl",
            .name = "conv_gemm",
            .defines = test_format(t,
                                   "#define ROWS %zu\n#define COLUMNS %zu\n#define DEPTH %zu\n"
                                   "#define ITEM_ROWS %d\n#define ITEM_COLUMNS %d\n",
                                   rows, columns, depth, tile->size[3], tile->size[4]),
            .groups = DIVIDE_UP(output_blocks(s, 1, 1), rows) * DIVIDE_UP(s->outputs, columns) * s->groups,
            .items = rows / tile->size[3] * (columns / tile->size[4]),
            .local_sums = 2 * depth * (rows + LANES + columns),
        });
}

struct pipeline gemm_pipeline(struct test *t, const struct request *request)
{
    struct call call = layer_call(request->operands, request->fixed_shape);
    return one_step(gemm_step(t, &call, request->choice.tile));
}

struct pipeline gemv_pipeline(struct test *t, const struct request *request)
{
    struct call call = layer_call(request->operands, request->fixed_shape);
    size_t vectors = request->choice.tile->size[0], slices = request->choice.tile->size[1];
    return one_step(cooperative_step(
        t, &call,
        (struct cooperation){
            .file = "nn/conv_gemv.cl",
            .name = "conv_gemv",
            .defines = test_format(t, "#define VECTORS %zu\n#define SLICES %zu\n", vectors, slices),
            .groups = DIVIDE_UP(call.shape.outputs, vectors * LANES) * call.shape.batch,
            .items = vectors * slices,
            .local_sums = vectors * slices * LANES,
        }));
}

/* Makes the tensors that pass between the steps, or returns the obstacle. */
static const char *make_scratch(struct test *t, const struct request *request, struct tensor *tensors,
                                size_t count)
{
    double bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const char *excess = tensor_excess(t, tensors[i].type, tensors[i].dims);
        if (excess)
            return excess;
        bytes += (double)tensor_count(&tensors[i]) * scalars[tensors[i].type].size;
    }
    const char *excess = memory_excess(t, &request->operands->layer, bytes);
    for (size_t i = 0; !excess && i < count; i++)
        tensors[i] = tensor_output(t, tensors[i].type, tensors[i].dims, NHWC);
    return excess;
}

enum matrix_type layer_matrix_type(const struct layer *layer)
{
    return layer->type == F32 ? MATRIX_TF32 : layer->type == F16 ? MATRIX_F16 : MATRIX_I8;
}

struct pipeline matrix_pipeline(struct test *t, const struct request *request)
{
    struct call call = layer_call(request->operands, request->fixed_shape);
    const struct kernel_shape *s = &call.shape;
    const int *size = request->choice.tile->size;
    const int32_t rows = size[0], columns = size[1], stages = size[2];
    const int32_t in_row = MATRIX_ROW_SIZE / (int32_t)scalars[call.element].size;
    const int32_t steps = DIVIDE_UP(s->y.kernel * s->x.kernel * s->inputs, in_row);
    struct tensor scratch[] = {
        { call.element, .dims = { s->groups, steps, ROUND_UP(s->outputs, columns), in_row } },
        { call.sum, .dims = request->operands->biases.dims },
    };
    const char *obstacle = make_scratch(t, request, scratch, COUNT_OF(scratch));
    if (obstacle)
        return (struct pipeline){ .obstacle = obstacle };

    const struct cooperation product = {
        .file = "nn/conv_matrix.cl",
        .name = "conv_matrix",
        .defines = test_format(t,
                               "%s%s#define ROWS %d\n#define COLUMNS %d\n#define STAGES %d\n"
                               "#define TEAM_ROWS %d\n#define TEAM_COLUMNS %d\n",
                               matrix_header(t, layer_matrix_type(&request->operands->layer)),
                               call.element == F16 ? "#define HALF_BITS\n" : "", rows, columns, stages,
                               size[3], size[4]),
        .groups = DIVIDE_UP(output_blocks(s, 1, 1), rows) * DIVIDE_UP(s->outputs, columns) * s->groups,
        .items = (size_t)(rows / size[3]) * (columns / size[4]) * MATRIX_TEAM,
        .local_sums = (size_t)stages * (rows + columns) * MATRIX_ROW_SIZE / scalars[call.sum].size,
    };
    call.element = call.element == F16 ? U16 : call.element;
    struct call packed = call;
    packed.weights = scratch[0].buffer;
    packed.biases = scratch[1].buffer;
    struct pipeline pipeline = one_step(cooperative_step(t, &packed, product));
    if (!pipeline.steps[0].kernel)
        return pipeline;

    cl_kernel pack =
        test_kernel(t, call_program(t, &call, product.file, LANES, product.defines), "conv_pack_matrix");
    cl_mem shape = shape_buffer(t, &call);
    PASS_ARGS(t, pack, ARG(shape), ARG(call.weights), ARG(call.biases), ARG(packed.weights),
              ARG(packed.biases));
    pipeline.untimed[PACK_WEIGHTS] = independent_step(t, pack, tensor_count(&scratch[0]) / in_row * 4);
    return pipeline;
}

static struct axis pointwise_axis(int32_t length)
{
    return (struct axis){ .in = length, .kernel = 1, .stride = 1, .dilation = 1, .out = length };
}

struct pipeline im2col_pipeline(struct test *t, const struct request *request)
{
    struct call call = layer_call(request->operands, request->fixed_shape);
    const struct kernel_shape *s = &call.shape;
    int32_t depth = s->y.kernel * s->x.kernel * s->inputs;
    struct tensor matrix = { call.element, .dims = { s->batch * s->y.out, s->x.out, s->groups, depth } };
    const char *obstacle = make_scratch(t, request, &matrix, 1);
    if (obstacle)
        return (struct pipeline){ .obstacle = obstacle };

    cl_kernel gather = test_kernel(t, call_program(t, &call, "nn/conv_im2col.cl", 1, ""), "conv_im2col");
    cl_mem shape = shape_buffer(t, &call);
    PASS_ARGS(t, gather, ARG(shape), ARG(call.input), ARG(matrix.buffer));

    struct call product = call;
    struct dims step = tensor_strides(&matrix);
    product.input = matrix.buffer;
    product.shape.y = pointwise_axis(s->y.out);
    product.shape.x = pointwise_axis(s->x.out);
    product.shape.inputs = depth;
    product.shape.in =
        (struct steps){ .image = step.n * s->y.out, .y = step.n, .x = step.h, .group = step.w, .channel = 1 };
    return (struct pipeline){ { independent_step(t, gather, tensor_count(&matrix)),
                                gemm_step(t, &product, request->choice.tile) },
                              .count = 2 };
}

enum { PATCHES, FILTERS, PRODUCTS, WINOGRAD_TENSORS };

/* One product of matrices for each point, as the groups of a pointwise convolution. */
static struct call winograd_product(const struct call *layer, const struct tensor scratch[WINOGRAD_TENSORS])
{
    struct dims patches = scratch[PATCHES].dims;
    struct dims in = tensor_strides(&scratch[PATCHES]), out = tensor_strides(&scratch[PRODUCTS]);
    struct call call = *layer;
    call.shape = (struct kernel_shape){
        .y = pointwise_axis(1),
        .x = pointwise_axis(patches.w),
        .in = { .image = in.h, .y = in.h, .x = in.w, .group = in.n, .channel = 1 },
        .out = { .image = out.h, .y = out.h, .x = out.w, .group = out.n, .channel = 1 },
        .batch = 1,
        .groups = patches.n,
        .inputs = patches.c,
        .outputs = layer->shape.outputs,
        .low = INT32_MIN,
        .high = INT32_MAX,
    };
    call.element = call.sum = F32;
    call.input = scratch[PATCHES].buffer;
    call.weights = scratch[FILTERS].buffer;
    call.output = scratch[PRODUCTS].buffer;
    return call;
}

struct pipeline winograd_pipeline(struct test *t, const struct request *request)
{
    struct call call = layer_call(request->operands, request->fixed_shape);
    const struct kernel_shape *s = &call.shape;
    int32_t size = request->choice.algorithm->winograd_tile, points = (size + 2) * (size + 2);
    int32_t tiles = (int32_t)output_blocks(s, size, size);
    struct tensor scratch[WINOGRAD_TENSORS] = {
        [PATCHES] = { F32, .dims = { points, 1, tiles, s->inputs } },
        [FILTERS] = { F32, .dims = { 1, s->inputs, points, s->outputs } },
        [PRODUCTS] = { F32, .dims = { points, 1, tiles, s->outputs } },
    };
    const char *obstacle = make_scratch(t, request, scratch, WINOGRAD_TENSORS);
    if (obstacle)
        return (struct pipeline){ .obstacle = obstacle };

    char *defines = test_format(t, "#define TILE %d\n", size);
    cl_program program = call_program(t, &call, "nn/conv_winograd.cl", 1, defines);
    cl_kernel before = test_kernel(t, program, "conv_winograd_operands");
    cl_kernel after = test_kernel(t, program, "conv_winograd_outputs");
    cl_mem shape = shape_buffer(t, &call);
    struct call product = winograd_product(&call, scratch);
    PASS_ARGS(t, before, ARG(shape), ARG(call.input), ARG(call.weights), ARG(product.input),
              ARG(product.weights));
    PASS_ARGS(t, after, ARG(shape), ARG(product.output), ARG(call.biases), ARG(call.output));

    struct pipeline pipeline = { .count = 3 };
    pipeline.steps[0] = independent_step(t, before, (size_t)(tiles + s->outputs) * s->inputs);
    pipeline.steps[1] = gemm_step(t, &product, request->choice.tile);
    pipeline.steps[2] = independent_step(t, after, (size_t)tiles * s->outputs);
    return pipeline;
}

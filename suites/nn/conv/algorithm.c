#include "suites/nn/conv/algorithm.h"

#include "suites/nn/conv/pipelines.h"

#include <stdio.h>

/* clang-format off */
/* pixels of a work-item */
static const struct tile direct_tiles[] = { { { 2 } }, { { 0 } } };
static const struct tile image_tiles[] = { { { 4 } }, { { 0 } } };
/* rows, columns and depth of a work-group; rows and columns of a work-item */
static const struct tile gemm_tiles[] = {
    { { 64, 64, 8, 8, 8 } }, { { 16, 32, 8, 4, 8 } }, { { 32, 32, 8, 4, 4 } }, { { 128, 32, 16, 8, 4 } },
    { { 64, 64, 16, 8, 8 } }, { { 64, 128, 16, 8, 8 } }, { { 128, 64, 8, 16, 8 } }, { { 0 } },
};
/* rows and columns of a work-group; stages; rows and columns of a team */
static const struct tile matrix_tiles[] = {
    { { 64, 128, 3, 64, 32 } }, { { 128, 64, 3, 64, 32 } }, { { 128, 64, 3, 64, 64 } }, { { 96, 128, 3, 48, 64 } },
    { { 0 } },
};
/* vectors of outputs, and work-items that share each */
static const struct tile gemv_tiles[] = { { { 4, 16 } }, { { 2, 8 } }, { { 8, 32 } }, { { 0 } } };
/* height, width and channels of a work-item */
static const struct tile depthwise_3x3_tiles[] = {
    { { 2, 2, 4 } }, { { 2, 1, 4 } }, { { 4, 2, 2 } }, { { 4, 4, 4 } }, { { 7, 4, 2 } }, { { 0 } },
};
static const struct tile depthwise_5x5_tiles[] = {
    { { 2, 2, 2 } }, { { 4, 2, 4 } }, { { 7, 4, 1 } }, { { 0 } },
};

const struct algorithm algorithms[] = {
    { "matrix",         DENSE,           matrix_pipeline,    matrix_tiles,        .storage = IN_SLICES, .owns_tiles = true },
    { "matrix",         FULLY_CONNECTED, matrix_pipeline,    matrix_tiles,        .storage = IN_SLICES },
    { "image",          DENSE,           image_pipeline,     image_tiles,         .storage = IN_IMAGES },
    { "image_as_float", DENSE,           image_pipeline,     image_tiles,         .storage = IN_IMAGES_AS_FLOAT },
    { "image",          DEPTHWISE,       image_pipeline,     image_tiles,         .storage = IN_IMAGES },
    { "image_as_float", DEPTHWISE,       image_pipeline,     image_tiles,         .storage = IN_IMAGES_AS_FLOAT },
    { "direct",         DENSE,           direct_pipeline,    direct_tiles,        .kernel_size = 0 },
    { "direct_1x1",     DENSE,           direct_pipeline,    direct_tiles,        .kernel_size = 1 },
    { "direct_3x3",     DENSE,           direct_pipeline,    direct_tiles,        .kernel_size = 3 },
    { "direct_5x5",     DENSE,           direct_pipeline,    direct_tiles,        .kernel_size = 5 },
    { "im2col",         DENSE,           im2col_pipeline,    gemm_tiles,          .kernel_size = 0 },
    { "winograd_2x2",   DENSE,           winograd_pipeline,  gemm_tiles,          .kernel_size = 3, .most_stride = 1, .winograd_tile = 2 },
    { "winograd_4x4",   DENSE,           winograd_pipeline,  gemm_tiles,          .kernel_size = 3, .most_stride = 1, .winograd_tile = 4, .searched = true },
    { "implicit_gemm",  DENSE,           gemm_pipeline,      gemm_tiles,          .searched = true, .owns_tiles = true },
    { "direct",         DEPTHWISE,       direct_pipeline,    direct_tiles,        .searched = true },
    { "tiled_3x3",      DEPTHWISE,       depthwise_pipeline, depthwise_3x3_tiles, .kernel_size = 3, .most_stride = 2, .searched = true, .owns_tiles = true },
    { "tiled_5x5",      DEPTHWISE,       depthwise_pipeline, depthwise_5x5_tiles, .kernel_size = 5, .most_stride = 2, .searched = true, .owns_tiles = true },
    { "direct",         TRANSPOSED,      direct_pipeline,    direct_tiles,        .searched = true },
    { "implicit_gemm",  TRANSPOSED,      gemm_pipeline,      gemm_tiles,          .searched = true },
    { "gemm",           FULLY_CONNECTED, gemm_pipeline,      gemm_tiles,          .searched = true },
    { "gemv",           FULLY_CONNECTED, gemv_pipeline,      gemv_tiles,          .searched = true, .owns_tiles = true },
};
/* clang-format on */
const size_t algorithm_count = COUNT_OF(algorithms);

bool algorithm_takes(const struct algorithm *a, enum scalar type)
{
    if (a->storage == IN_SLICES)
        return type != U8;
    if (a->storage == IN_IMAGES_AS_FLOAT)
        return type == F16;
    return scalars[type].is_float || (!a->winograd_tile && a->storage == IN_BUFFERS);
}

const char *algorithm_type_name(const struct algorithm *a, enum scalar type)
{
    return a->storage == IN_SLICES && type == F32 ? "tf32" : scalars[type].name;
}

const char *algorithm_needs(const struct algorithm *a, enum scalar type)
{
    if (a->storage == IN_BUFFERS)
        return scalars[type].needs;
    if (a->storage == IN_SLICES) /* a probe decides */
        return NULL;
    return type == F16 && a->storage == IN_IMAGES ? "images, cl_khr_fp16" : "images";
}

struct layer layer_as_computed(struct test *t, const struct layer *layer, const struct algorithm *algorithm)
{
    if (algorithm->storage == IN_SLICES)
        require_matrix_unit(t, layer_matrix_type(layer));
    struct layer computed = *layer;
    computed.halves_as_floats = algorithm->storage == IN_IMAGES_AS_FLOAT;
    computed.on_matrix_unit = algorithm->storage == IN_SLICES;
    return computed;
}

bool algorithm_suits(const struct algorithm *a, const struct layer *layer)
{
    const struct convolution *c = &layer->shape;
    bool plain = c->y.stride == c->x.stride && c->y.dilation == 1 && c->x.dilation == 1 &&
                 c->groups == (layer->kind == DEPTHWISE ? c->out_channels : 1);
    return a->kind == layer->kind &&
           (!a->kernel_size || (c->y.kernel == a->kernel_size && c->x.kernel == a->kernel_size)) &&
           (!a->most_stride || (plain && c->y.stride <= a->most_stride)) && algorithm_takes(a, layer->type);
}

struct choice default_choice(const struct layer *layer)
{
    const struct algorithm *algorithm = algorithms + algorithm_count - 1;
    while (!algorithm_suits(algorithm, layer))
        algorithm--;
    return (struct choice){ algorithm, NULL };
}

struct tile_text format_tile(const struct tile *tile)
{
    struct tile_text out = { "" };
    for (size_t i = 0, length = 0; i < COUNT_OF(tile->size) && tile->size[i]; i++)
        length += snprintf(out.text + length, sizeof out.text - length, i ? "x%d" : "%d", tile->size[i]);
    return out;
}

const char *announce_request(struct test *t, const struct request *request)
{
    const struct operands *o = request->operands;
    const char *text =
        test_format(t, "%s with tile %s on %s: %s", request->choice.algorithm->name,
                    format_tile(request->choice.tile).text,
                    o->data == DATA_SMALL ? "small integers" : "varied data", describe_layer(t, &o->layer));
    test_doing(t, "%s", text);
    return text;
}

struct pipeline try_pipeline(struct test *t, const struct request *request)
{
    announce_request(t, request);
    struct pipeline pipeline = request->choice.algorithm->make(t, request);
    for (size_t i = 0; i < pipeline.count; i++)
        if (!pipeline.steps[i].kernel)
            pipeline.obstacle =
                test_format(t, "needs larger work-groups or more local memory for the tile %s",
                            format_tile(request->choice.tile).text);
    if (pipeline.obstacle)
        return pipeline;
    for (size_t i = 0; i < UNTIMED_COUNT; i++) {
        if (!pipeline.untimed[i].kernel)
            continue;
        divide_pass(t, &pipeline.untimed[i]);
        if (i < UNPACK_OUTPUT) /* so that no trial reads an image that was never written */
            run_pass(t, &pipeline.untimed[i]);
    }
    for (size_t i = 0; i < pipeline.count; i++)
        divide_pass(t, &pipeline.steps[i]);
    return pipeline;
}

struct pipeline make_pipeline(struct test *t, struct request *request)
{
    struct choice *choice = &request->choice;
    bool any_tile = !choice->tile;
    if (any_tile)
        choice->tile = choice->algorithm->tiles;
    struct pipeline pipeline = try_pipeline(t, request);
    while (pipeline.obstacle && any_tile && choice->tile[1].size[0]) {
        choice->tile++;
        pipeline = try_pipeline(t, request);
    }
    if (pipeline.obstacle)
        test_skip(t, "%s", pipeline.obstacle);
    return pipeline;
}

void run_untimed(struct test *t, const struct pipeline *pipeline, enum untimed_pass first,
                 enum untimed_pass last)
{
    for (enum untimed_pass i = first; i <= last; i++)
        if (pipeline->untimed[i].kernel)
            run_pass(t, &pipeline->untimed[i]);
}

void run_pipeline(struct test *t, const struct pipeline *pipeline)
{
    run_untimed(t, pipeline, PACK_INPUT, POISON_OUTPUT);
    for (size_t i = 0; i < pipeline->count; i++)
        run_pass(t, &pipeline->steps[i]);
    run_untimed(t, pipeline, UNPACK_OUTPUT, UNPACK_OUTPUT);
}

void check_pipeline(struct test *t, const struct request *request, const struct pipeline *pipeline,
                    struct mismatches *mismatches)
{
    const struct operands *o = request->operands;
    const char *doing = announce_request(t, request);
    test_poison(t, o->output.buffer);
    run_pipeline(t, pipeline);
    compare_layer_output(t, o, request->choice.algorithm->winograd_tile, doing, mismatches);
}

void check_layer(struct test *t, const struct layer *layer, struct choice choice, bool fixed_shape,
                 struct mismatches *mismatches)
{
    size_t mark = test_mark(t);
    const struct layer computed = layer_as_computed(t, layer, choice.algorithm);
    struct operands operands = make_operands(t, &computed, DATA_SMALL, NULL);
    struct request request = { &operands, choice, fixed_shape };
    struct pipeline pipeline = make_pipeline(t, &request);
    check_pipeline(t, &request, &pipeline, mismatches);
    refill_operands(t, &operands, DATA_VARIED);
    check_pipeline(t, &request, &pipeline, mismatches);
    test_release_to(t, mark);
}

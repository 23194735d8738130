/*
 * MobileNet v1 from image to logits, with seeded weights. It runs without a pause. Then each layer is judged
 * on the input that the device really gave it, so that errors do not add up and the wrong layer is named.
 */
#include "suites/nn/conv/benchmarks.h"
#include "suites/nn/conv/networks.h"
#include "suites/nn/conv/program.h"

#include <inttypes.h>
#include <math.h>

enum { LAYERS = 28, CLASSIFIER = LAYERS - 1 };

struct mobilenet_parameters {
    enum scalar type;
};

struct model {
    struct schedule schedule;
    struct operands operands[LAYERS];
    struct request requests[LAYERS];
    struct pipeline pipelines[LAYERS]; /* the classifier's starts with the pooling */
    double products, bytes;
};

/* At the smoke level, a 4x4 image and 4 channels throughout. */
static void fit_to_previous(struct layer *layer, struct dims in)
{
    struct convolution *c = &layer->shape;
    c->y.in = in.h;
    c->x.in = in.w;
    c->in_channels = in.c;
    c->out_channels = 4;
    c->groups = layer->kind == DEPTHWISE ? in.c : 1;
    convolution_pad(c, PADDING_SAME);
}

static struct network describe_model(struct test *t, int32_t batch)
{
    struct network network = describe_network(MOBILENET_V1);
    struct dims in = { batch, 4, 4, 3 };
    for (size_t i = 0; i < LAYERS; i++) {
        struct layer *layer = &network.layers[i];
        layer->type = TEST_PARAMETERS(t, struct mobilenet_parameters)->type;
        layer->shape.batch = batch;
        if (i == CLASSIFIER)
            in.h = in.w = 1;
        if (test_level(t) == LEVEL_SMOKE)
            fit_to_previous(layer, in);
        in = (struct dims){ batch, layer->shape.y.out, layer->shape.x.out, layer->shape.out_channels };
    }
    return network;
}

/* Every activation is kept until it is judged. Only the first layer and the classifier own their input. */
static double activation_bytes(const struct network *network)
{
    double bytes = input_bytes(&network->layers[0]) + input_bytes(&network->layers[CLASSIFIER]);
    for (size_t i = 0; i < LAYERS; i++)
        bytes += output_bytes(&network->layers[i]);
    return bytes;
}

static void require_model_memory(struct test *t, const struct network *network)
{
    double needed = activation_bytes(network);
    for (const struct layer *layer = network->layers; layer < network->layers + LAYERS; layer++) {
        needed += layer_bytes(layer) - input_bytes(layer) - output_bytes(layer);
        needed += 3.0 * layer->shape.out_channels * sizeof(cl_int); /* biases and rescales */
        needed += 8 * GUARD_SIZE;                                   /* the guards, and the shape */
    }
    uint64_t memory = test_device(t)->global_memory;
    if (needed > (double)memory)
        test_skip(
            t, "needs %.0f MiB of global memory for all activations and weights, and the device has %" PRIu64,
            ceil(needed / (1 << 20)), memory >> 20);
}

static void make_layers(struct test *t, struct model *model, int32_t batch)
{
    struct network network = describe_model(t, batch);
    require_model_memory(t, &network);
    struct operands previous = { 0 };
    for (size_t i = 0; i < LAYERS; i++) {
        const struct layer *layer = &network.layers[i];
        if (i == CLASSIFIER)
            previous.output =
                tensor_output(t, layer->type, (struct dims){ batch, 1, 1, previous.output.dims.c }, NHWC);
        previous = model->operands[i] = make_operands(t, layer, DATA_VARIED, i ? &previous : NULL);
        model->products += layer_products(layer);
        model->bytes += layer_bytes(layer);
    }
}

static void prepend_pooling(struct test *t, struct model *model)
{
    const struct tensor *features = &model->operands[CLASSIFIER - 1].output,
                        *pooled = &model->operands[CLASSIFIER].input;
    struct call call = layer_call(&model->operands[CLASSIFIER], false);
    cl_kernel kernel = test_kernel(t, call_program(t, &call, "nn/conv_average.cl", 1, ""), "average_pixels");
    TEST_ARGS(t, kernel, ARG(features->buffer), ARG(pooled->buffer),
              ARG_VALUE(cl_int, features->dims.h * features->dims.w), ARG(features->dims.c));
    struct pipeline *last = &model->pipelines[CLASSIFIER];
    *last = (struct pipeline){ { { kernel, .grid = GRID_1D(tensor_count(pooled), 0) }, last->steps[0] },
                               .count = 2 };
}

static struct choice tuned_choice(struct test *t, const struct model *model, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (same_layer(&model->operands[i].layer, &model->operands[index].layer))
            return model->requests[i].choice;
    return tune(t, &model->operands[index], (struct search){ .index = index });
}

static struct model *make_model(struct test *t, int32_t batch, bool tuned)
{
    struct model *model = test_alloc(t, sizeof *model);
    make_layers(t, model, batch);
    for (size_t i = 0; i < LAYERS; i++) {
        const struct operands *operands = &model->operands[i];
        model->requests[i] = (struct request){
            .operands = operands,
            .choice = tuned ? tuned_choice(t, model, i) : default_choice(&operands->layer),
            .fixed_shape = tuned && test_level(t) != LEVEL_SMOKE,
        };
        model->pipelines[i] = make_pipeline(t, &model->requests[i]);
    }
    /* The trials left answers in the buffers between the layers. */
    for (size_t i = 0; i < LAYERS; i++)
        test_poison(t, model->operands[i].output.buffer);
    prepend_pooling(t, model);
    model->schedule = (struct schedule){ model->pipelines, LAYERS };
    return model;
}

struct pooling {
    const struct tensor *features;
    struct precision precision;
};

static void pooled_row(const void *context, size_t image, unsigned thread, double *values, double *radii)
{
    (void)thread;
    const struct pooling *pooling = context;
    struct dims dims = pooling->features->dims;
    size_t pixels = (size_t)dims.h * dims.w;
    const int division_roundings = 6; /* 3 ULP in the embedded profile */
    for (int channel = 0; channel < dims.c; channel++) {
        double mean = 0; /* also the terms' magnitude, since ReLU6 leaves nothing negative */
        for (size_t pixel = 0; pixel < pixels; pixel++)
            mean += tensor_get(pooling->features, (image * pixels + pixel) * dims.c + channel);
        mean /= (double)pixels;
        values[channel] = pooling->features->type == U8 ? round(mean) : mean;
        if (pooling->features->type != U8)
            radii[channel] = sum_error_bound(pooling->precision, (double)pixels + division_roundings, mean);
    }
}

static void check_pooling(struct test *t, const void *context)
{
    const struct model *model = context;
    struct tensor features = model->operands[CLASSIFIER - 1].output;
    test_doing(t, "the average pooling");
    tensor_download(t, &features);
    expect_tensor(t, &model->operands[CLASSIFIER].input, pooled_row,
                  &(struct pooling){ &features, float_precision(test_device(t), F32) });
}

/* The share of a tensor that is on neither clamp. */
static double unclamped_share(const struct tensor *tensor, struct limits limits)
{
    size_t count = MIN(tensor_count(tensor), (size_t)1 << 16), unclamped = 0;
    for (size_t i = 0; i < count; i++)
        unclamped += tensor_get(tensor, i) > limits.low && tensor_get(tensor, i) < limits.high;
    return (double)unclamped / (double)count;
}

struct model_layer {
    const struct model *model;
    size_t index;
    double *least_unclamped;
};

static void check_model_layer(struct test *t, const void *context)
{
    const struct model_layer *layer = context;
    const struct model *model = layer->model;
    size_t i = layer->index, mark = test_mark(t);
    struct operands operands = model->operands[i];
    const struct choice *choice = &model->requests[i].choice;
    test_doing(t, "layer %zu of %d, %s with tile %s: %s", i + 1, LAYERS, choice->algorithm->name,
               format_tile(choice->tile).text, describe_layer(t, &operands.layer));
    if (i > 0) {
        tensor_download(t, &operands.input);
        *layer->least_unclamped =
            fmin(*layer->least_unclamped,
                 unclamped_share(&operands.input, output_limits(&model->operands[i - 1])));
    }
    expect_layer_output(t, &operands, choice->algorithm->winograd_tile);
    test_release_to(t, mark);
}

static void expect_model(struct test *t, const struct model *model)
{
    double least_unclamped = 1; /* of the layers that are judged */
    for (size_t i = 0; i < LAYERS; i++) {
        if (i == CLASSIFIER)
            test_case(t, check_pooling, model, "pooling");
        test_case(t, check_model_layer, &(struct model_layer){ model, i, &least_unclamped }, "layer_%02zu",
                  i + 1);
    }
    test_metric(t, "least_unclamped", least_unclamped);
}

static void check_mobilenet(struct test *t)
{
    struct model *model = make_model(t, (int32_t)test_size(t, 1, 1, 16), false);
    for (size_t i = 0; i < LAYERS; i++) {
        run_pipeline(t, &model->pipelines[i]);
        CHECK_CL(t, clFlush(test_queue(t))); /* or a driver could submit the whole network as one job */
    }
    expect_model(t, model);
}

static struct work setup_mobilenet(struct test *t)
{
    struct network one_image = describe_model(t, 1);
    int32_t batch = benchmark_batch(t, activation_bytes(&one_image));
    struct model *model = make_model(t, batch, true);
    record_choices(t, model->requests, LAYERS);
    test_metric(t, "batch", batch);
    return (struct work){
        .amount = batch,
        .state = model,
        .enqueue = enqueue_schedule,
        .outputs = { model->operands[0].output.buffer, model->operands[LAYERS / 2].output.buffer,
                     model->operands[CLASSIFIER].input.buffer, model->operands[CLASSIFIER].output.buffer },
        .flops = 2 * model->products,
        .bytes = model->bytes
    };
}

static void check_timed_mobilenet(struct test *t, const struct work *work)
{
    expect_model(t, work->state);
}

TESTS(nn_mobilenet)
{
    static const enum scalar types[] = { F32, U8 };
    for (const enum scalar *type = types; type < types + COUNT_OF(types); type++) {
        struct test_definition test = {
            .run = check_mobilenet,
            .spec = layer_spec(*type),
            .parameters = PARAMETERS(struct mobilenet_parameters, .type = *type),
            .why = "Every layer of a whole network is right when each feeds the next on the device.",
            .cost = 5,
            .exhaustive_cost = 30
        };
        catalog_add(test, "nn/network/mobilenet_v1/%s", scalars[*type].name);
        test.cost = 60;
        bench_add(test, ITEMS_PER_SECOND, setup_mobilenet, check_timed_mobilenet,
                  "nn/network/mobilenet_v1/%s", scalars[*type].name);
    }
}

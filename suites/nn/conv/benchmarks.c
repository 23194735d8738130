#include "suites/nn/conv/benchmarks.h"

#include "suites/nn/conv/networks.h"
#include "suites/nn/conv/roofline.h"

struct layer_benchmark {
    enum scalar type;
    const struct algorithm *only; /* or NULL */
};

struct timed_layer {
    struct schedule schedule;
    struct operands operands;
    struct request request;
    struct pipeline pipeline;
    double least_seconds; /* at the device's peaks; 0 on a matrix unit, which has others */
    void *verified;       /* for a layer on images: an output that passed the judge */
    bool has_verified;
};

int32_t benchmark_batch(struct test *t, double image_bytes)
{
    const struct device *device = test_device(t);
    if (test_level(t) == LEVEL_SMOKE)
        return 1;
    int32_t batch = test_level(t) == LEVEL_EXHAUSTIVE || device_is_fast(t) ? 64 : 2;
    while (batch > 1 && batch * image_bytes > (double)MIN(device->global_memory / 4, device->max_allocation))
        batch /= 2;
    return batch;
}

enum unit layer_unit(enum scalar type)
{
    return scalars[type].is_float ? FLOPS_PER_SECOND : OPERATIONS_PER_SECOND;
}

static void annotate_layer(struct test *t, const struct work *work, double launch_seconds)
{
    const struct timed_layer *timed = work->state;
    double share = timed->least_seconds / launch_seconds;
    if (share > 0)
        test_metric(t, "roofline_share", share);
    test_summary(t, "%.3f ms, %s%s", 1e3 * launch_seconds, timed->request.choice.algorithm->name,
                 share > 0 ? test_format(t, ", %.0f%% of the roofline", 100 * share) : "");
}

static void poison_output_image(struct test *t, const struct work *work)
{
    const struct timed_layer *timed = work->state;
    run_untimed(t, &timed->pipeline, POISON_OUTPUT, POISON_OUTPUT);
}

struct work layer_work(struct test *t, const struct layer *layer, const struct algorithm *only)
{
    struct timed_layer *timed = test_alloc(t, sizeof *timed);
    if (!layer->on_matrix_unit)
        timed->least_seconds = roofline_seconds(t, layer); /* first, since it needs memory of its own */
    timed->operands = make_operands(t, layer, DATA_SMALL, NULL);
    test_metric_text(t, "layer", "%s", describe_layer(t, layer));
    test_metric(t, "batch", layer->shape.batch);

    cJSON *timings = cJSON_CreateObject();
    test_metric_json(t, "search", timings);
    struct choice choice =
        tune(t, &timed->operands, (struct search){ .only = only, .fixed_shape = true, .timings = timings });
    timed->request = (struct request){ &timed->operands, choice, .fixed_shape = true };
    test_metric_text(t, "algorithm", "%s", choice.algorithm->name);
    timed->pipeline = make_pipeline(t, &timed->request);
    record_choices(t, &timed->request, 1);

    /* The bound for varied data is too wide to show one lost product, and small integers draw less power. */
    if (bench_work_is_new(t, choice_text(t, choice)))
        check_pipeline(t, &timed->request, &timed->pipeline, NULL);
    refill_operands(t, &timed->operands, DATA_VARIED);
    run_untimed(t, &timed->pipeline, PACK_INPUT, PACK_WEIGHTS);
    const bool on_images = timed->pipeline.untimed[POISON_OUTPUT].kernel != NULL;
    if (on_images)
        timed->verified = test_alloc(t, (size_t)output_bytes(layer));
    announce_request(t, &timed->request);

    timed->schedule = (struct schedule){ &timed->pipeline, 1 };
    double operations = 2 * layer_products(layer);
    return (struct work){ .amount = operations,
                          .state = timed,
                          .enqueue = enqueue_schedule,
                          .outputs = { timed->operands.output.buffer },
                          .reset = on_images ? poison_output_image : NULL,
                          .flops = operations,
                          .bytes = layer_bytes(layer),
                          .annotate = annotate_layer };
}

/* This follows every launch, so an output with the bits of one that passed is not judged again. */
static void check_output_image(struct test *t, struct timed_layer *timed)
{
    const struct tensor *output = &timed->operands.output;
    const size_t size = (size_t)output_bytes(&timed->operands.layer);
    run_untimed(t, &timed->pipeline, UNPACK_OUTPUT, UNPACK_OUTPUT);
    const void *got = test_read(t, output->buffer);
    if (timed->has_verified && !memcmp(got, timed->verified, size)) {
        test_checked(t, tensor_count(output));
        return;
    }
    expect_layer_output(t, &timed->operands, 0);
    memcpy(timed->verified, got, size);
    timed->has_verified = true;
}

void check_layer_work(struct test *t, const struct work *work)
{
    struct timed_layer *timed = work->state;
    if (timed->verified)
        check_output_image(t, timed);
    else
        expect_layer_output(t, &timed->operands, timed->request.choice.algorithm->winograd_tile);
}

struct shape_row {
    enum layer_kind kind;
    int size, inputs, outputs, kernel, stride;
};

/* From ResNet-50, MobileNet and EfficientNet. scripts/measure/versus-cudnn parses their names. */
static const struct shape_row shapes[] = {
    { DENSE, 224, 3, 64, 7, 2 },       { DENSE, 56, 64, 64, 3, 1 },       { DENSE, 56, 64, 256, 1, 1 },
    { DENSE, 28, 128, 128, 3, 1 },     { DENSE, 14, 256, 256, 3, 1 },     { DENSE, 14, 1024, 256, 1, 1 },
    { DENSE, 7, 512, 512, 3, 1 },      { DEPTHWISE, 112, 32, 32, 3, 1 },  { DEPTHWISE, 112, 96, 96, 3, 2 },
    { DEPTHWISE, 56, 144, 144, 3, 1 }, { DEPTHWISE, 28, 192, 192, 3, 1 }, { DEPTHWISE, 14, 384, 384, 3, 1 },
    { DEPTHWISE, 28, 240, 240, 5, 1 },
};

/* What each algorithm of a kind is timed on, with its own kernel size if it has one. */
static const struct shape_row typical_shapes[KIND_COUNT] = {
    { DENSE, 28, 64, 64, 3, 1 },
    { DEPTHWISE, 28, 192, 192, 3, 1 },
    { TRANSPOSED, 14, 64, 64, 4, 2 },
    { FULLY_CONNECTED, 1, 2048, 1000, 1, 1 },
};

static struct work shape_work(struct test *t, struct shape_row row, const struct algorithm *only)
{
    struct layer layer = square_layer(row.kind, row.size, row.inputs, row.outputs, row.kernel, row.stride);
    if (row.kind != TRANSPOSED)
        pad_by_half_kernel(&layer);
    layer.type = TEST_PARAMETERS(t, struct layer_benchmark)->type;
    if (only)
        layer = layer_as_computed(t, &layer, only);
    layer.shape.batch = benchmark_batch(t, input_bytes(&layer) + output_bytes(&layer));
    if (test_level(t) == LEVEL_SMOKE)
        shrink_layer(&layer);
    return layer_work(t, &layer, only);
}

static struct work setup_shape(struct test *t)
{
    return shape_work(t, *(const struct shape_row *)test_definition(t)->row,
                      TEST_PARAMETERS(t, struct layer_benchmark)->only);
}

static struct work setup_algorithm(struct test *t)
{
    const struct algorithm *algorithm = test_definition(t)->row;
    struct shape_row row = typical_shapes[algorithm->kind];
    if (algorithm->kernel_size)
        row.kernel = algorithm->kernel_size;
    return shape_work(t, row, algorithm);
}

static struct test_definition about(const void *row, const struct algorithm *only, enum scalar type,
                                    const char *why)
{
    return (struct test_definition){ .why = why,
                                     .spec = layer_spec(type),
                                     .needs = only ? algorithm_needs(only, type) : scalars[type].needs,
                                     .row = row,
                                     .parameters = PARAMETERS(struct layer_benchmark, type, only),
                                     .cost = 10 };
}

static void add_shape(const struct shape_row *s, const struct algorithm *only, enum scalar type)
{
    bench_add(about(s, only, type,
                    only ? "The rate of a common layer on the matrix unit, with its fastest tile."
                         : "The rate of a common layer, by the fastest algorithm and tile."),
              layer_unit(type), setup_shape, check_layer_work, "%s/layer/%dx%dx%d_k%ds%d_%d/%s",
              kind_prefixes[s->kind], s->size, s->size, s->inputs, s->kernel, s->stride, s->outputs,
              only ? algorithm_type_name(only, type) : scalars[type].name);
}

TESTS(nn_benchmarks)
{
    for (const struct shape_row *s = shapes; s < shapes + COUNT_OF(shapes); s++) {
        add_shape(s, NULL, F32);
        for (const struct algorithm *a = algorithms; a < algorithms + algorithm_count; a++)
            for (size_t i = 0; a->storage == IN_SLICES && a->kind == s->kind && i < LAYER_TYPE_COUNT; i++)
                if (algorithm_takes(a, layer_types[i]))
                    add_shape(s, a, layer_types[i]);
    }

    for (const struct algorithm *a = algorithms; a < algorithms + algorithm_count; a++)
        for (size_t i = 0; i < (a->owns_tiles || a->storage != IN_BUFFERS ? LAYER_TYPE_COUNT : 1); i++) {
            const enum scalar type = layer_types[i];
            struct test_definition benchmark =
                about(a, a, type, "The rate of one algorithm on a typical layer, with its fastest tile.");
            if (algorithm_takes(a, type))
                bench_add(benchmark, layer_unit(type), setup_algorithm, check_layer_work, "%s/%s/%s",
                          kind_prefixes[a->kind], a->name, algorithm_type_name(a, type));
        }
}

/* Every distinct layer of each network, by each algorithm that would be chosen for speed. */
#include "suites/nn/conv/algorithm.h"
#include "suites/nn/conv/networks.h"

struct network_test {
    enum network_id network;
    enum layer_kind kind;
    enum scalar type;
};

struct layer_case {
    struct layer layer;
    const struct algorithm *algorithm;
};

static bool repeats_earlier(const struct network *network, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (same_layer(&network->layers[i], &network->layers[index]))
            return true;
    return false;
}

static void check_network_layer(struct test *t, const void *context)
{
    const struct layer_case *c = context;
    struct layer layer = c->layer;
    layer.shape.batch = (int32_t)test_size(t, 1, 1, 8);
    if (test_level(t) == LEVEL_SMOKE)
        shrink_layer(&layer);
    struct mismatches mismatches = { 0 };
    check_layer(t, &layer, (struct choice){ c->algorithm, NULL }, false, &mismatches);
    expect_no_mismatches(t, &mismatches);
}

/* Cases are named as the benchmarks are: "56x56x64_k3s1_64_relu/winograd_4x4". */
static void check_network_layers(struct test *t)
{
    const struct network_test *test = TEST_PARAMETERS(t, struct network_test);
    struct network network = describe_network(test->network);
    uint64_t layers = 0, most = test_size(t, 2, network.count, network.count);
    for (size_t i = 0; i < network.count && layers < most; i++) {
        struct layer layer = network.layers[i];
        if (layer.kind != test->kind || repeats_earlier(&network, i))
            continue;
        layer.type = test->type;
        const struct convolution *c = &layer.shape;
        for (const struct algorithm *a = algorithms; a < algorithms + algorithm_count; a++)
            if (a->searched && algorithm_suits(a, &layer))
                test_case(t, check_network_layer, &(struct layer_case){ layer, a },
                          "%dx%dx%d_k%ds%d_%d_%s/%s", c->y.in, c->x.in, c->in_channels, c->y.kernel,
                          c->y.stride, c->out_channels, activation_names[layer.activation], a->name);
        layers++;
    }
    test_metric(t, "layers", (double)layers);
}

TESTS(nn_networks)
{
    static const float dense_costs[NETWORK_COUNT] = { 2, 2, 10 };
    for (int id = 0; id < NETWORK_COUNT; id++)
        for (int kind = 0; kind < KIND_COUNT; kind++) {
            if (kind == TRANSPOSED || (kind == DEPTHWISE && id == RESNET50))
                continue;
            for (const enum scalar *type = layer_types; type < layer_types + LAYER_TYPE_COUNT; type++) {
                float cost = kind == DENSE ? dense_costs[id] : 1;
                catalog_add(
                    (struct test_definition){ .run = check_network_layers,
                                              .why = layer_why(*type),
                                              .spec = layer_spec(*type),
                                              .needs = scalars[*type].needs,
                                              .parameters = PARAMETERS(struct network_test, .network = id,
                                                                       .kind = kind, .type = *type),
                                              .cost = cost,
                                              .exhaustive_cost = 8 * cost },
                    "%s/%s/%s", kind_prefixes[kind], describe_network(id).name, scalars[*type].name);
            }
        }
}

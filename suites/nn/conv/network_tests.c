/* Every distinct layer of each network, by each algorithm that would be chosen for speed. */
#include "suites/nn/conv/algorithm.h"
#include "suites/nn/conv/networks.h"

enum { NETWORK, KIND, TYPE };

static bool repeats_earlier(const struct network *network, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (same_layer(&network->layers[i], &network->layers[index]))
            return true;
    return false;
}

static void check_network_layers(struct test *t)
{
    const int *variant = test_definition(t)->variant;
    struct network network = describe_network(variant[NETWORK]);
    uint64_t checked = 0, most = test_size(t, 2, network.count, network.count);
    for (size_t i = 0; i < network.count && checked < most; i++) {
        struct layer layer = network.layers[i];
        if ((int)layer.kind != variant[KIND] || repeats_earlier(&network, i))
            continue;
        layer.type = variant[TYPE];
        layer.shape.batch = (int32_t)test_size(t, 1, 1, 8);
        if (test_level(t) == LEVEL_SMOKE)
            shrink_layer(&layer);
        for (const struct algorithm *a = algorithms; a < algorithms + algorithm_count; a++)
            if (a->searched && algorithm_suits(a, &layer))
                check_layer(t, &layer, (struct choice){ a, NULL }, false);
        checked++;
    }
    test_metric(t, "layers", (double)checked);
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
                catalog_add((struct test_definition){ .run = check_network_layers,
                                                      .why = layer_why(*type),
                                                      .spec = layer_spec(*type),
                                                      .needs = scalars[*type].needs,
                                                      .variant = { id, kind, *type },
                                                      .cost = cost,
                                                      .exhaustive_cost = 8 * cost },
                            "%s/%s/%s", kind_prefixes[kind], describe_network(id).name, scalars[*type].name);
            }
        }
}

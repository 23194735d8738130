/* The networks are the published ones, and the awkward layers are what they claim to be. */
#include "suites/nn/conv/awkward.h"
#include "suites/nn/conv/networks.h"
#include "tests/unit/unit.h"

static void networks_have_their_published_sizes(void **state)
{
    (void)state;
    static const struct {
        size_t layers;
        int million_products;
    } published[NETWORK_COUNT] = {
        [MOBILENET_V1] = { 28, 569 }, [MOBILENET_V2] = { 53, 300 }, [RESNET50] = { 54, 4089 }
    };

    for (int id = 0; id < NETWORK_COUNT; id++) {
        struct network network = describe_network(id);
        double products = 0;
        for (size_t i = 0; i < network.count; i++)
            products += layer_products(&network.layers[i]);
        assert_int_equal(network.count, published[id].layers);
        assert_in_range((int)(products / 1e6), published[id].million_products - 1,
                        published[id].million_products);
    }
}

static void awkward_layers_suit_their_algorithm(void **state)
{
    (void)state;
    struct random random = { 1 };
    for (const struct algorithm *a = algorithms; a < algorithms + algorithm_count; a++)
        for (unsigned i = 0; i < 20 * THEME_COUNT; i++) {
            struct layer layer = awkward_layer(&random, a, i % THEME_COUNT, i / THEME_COUNT, 1e6);
            const struct convolution *c = &layer.shape;
            layer.type = F16; /* which every algorithm takes */
            assert_true(algorithm_suits(a, &layer));
            assert_true(c->y.out > 0 && c->x.out > 0);
            assert_true(c->in_channels % c->groups == 0 && c->out_channels % c->groups == 0);
            if (i % THEME_COUNT == KERNEL_PAST_INPUT && c->x.kernel > 1)
                assert_true(c->x.kernel > c->x.in && c->y.kernel > c->y.in);
        }
}

UNIT_TESTS(cmocka_unit_test(networks_have_their_published_sizes),
           cmocka_unit_test(awkward_layers_suit_their_algorithm))

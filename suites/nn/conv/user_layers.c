/* The tests and benchmarks of the layers in --layers FILE. */
#include "harness/base/json.h"
#include "suites/nn/conv/benchmarks.h"
#include "suites/nn/conv/layer_file.h"

#include <stdlib.h>

enum { MOST_FILE_MIB = 1 };

struct user_test {
    const struct algorithm *algorithm;
};

static struct layer_list user_layers;

static char *load_layers(const char *path)
{
    cJSON *document = json_load(path, MOST_FILE_MIB);
    free(user_layers.layers);
    char *problem = parse_layers(document, &user_layers);
    char *message = problem ? format_text("%s: %s", path, problem) : NULL;
    free(problem);
    cJSON_Delete(document);
    return message;
}

SUITE_OPTION(layers, .name = "layers", .argument = "FILE", .parse = load_layers, .names_file = true,
             .help = "nn: add the layers in this JSON file, as nn/user/NAME")

static void check_user_layer(struct test *t)
{
    const struct algorithm *algorithm = TEST_PARAMETERS(t, struct user_test)->algorithm;
    struct mismatches mismatches = { 0 };
    check_layer(t, test_definition(t)->row, (struct choice){ algorithm, NULL }, true, &mismatches);
    expect_no_mismatches(t, &mismatches);
}

static struct work setup_user_layer(struct test *t)
{
    return layer_work(t, test_definition(t)->row, NULL);
}

TESTS(nn_user_layers)
{
    for (size_t i = 0; i < user_layers.count; i++) {
        const struct layer *layer = &user_layers.layers[i].layer;
        const char *name = user_layers.layers[i].name;
        struct test_definition test = { .run = check_user_layer,
                                        .why = layer_why(layer->type),
                                        .spec = layer_spec(layer->type),
                                        .needs = scalars[layer->type].needs,
                                        .row = layer,
                                        .cost = 2 };
        bench_add(test, layer_unit(layer->type), setup_user_layer, check_layer_work, "nn/user/%s", name);
        for (size_t a = 0; a < algorithm_count; a++) {
            test.parameters = PARAMETERS(struct user_test, .algorithm = &algorithms[a]);
            test.needs = algorithm_needs(&algorithms[a], layer->type);
            if (algorithm_suits(&algorithms[a], layer))
                catalog_add(test, "nn/user/%s/%s", name, algorithms[a].name);
        }
    }
}

/* Every algorithm, type, layout and tile, on awkward shapes. */
#include "suites/nn/conv/awkward.h"

#include <stdlib.h>

struct awkward_test {
    const struct algorithm *algorithm;
    enum scalar type;
    enum layout layout;
    const struct tile *tile; /* or NULL for the first that the device can run */
    bool fixed_shape;
};

static uint64_t layers_per_theme(struct test *t, const struct awkward_test *test)
{
    if (test->fixed_shape) /* each shape costs a program */
        return test_size(t, 1, 1, 2);
    return test_size(t, MAX(test->algorithm->most_stride, 1), 4, 100);
}

static void check_theme(struct test *t, const void *context)
{
    const enum theme_id theme = *(const enum theme_id *)context;
    const struct awkward_test *test = TEST_PARAMETERS(t, struct awkward_test);
    struct mismatches mismatches = { 0 };
    for (unsigned turn = 0; turn < layers_per_theme(t, test); turn++) {
        struct layer layer = awkward_layer(test_random(t), test->algorithm, theme, turn,
                                           (double)test_size(t, 5000, 2000000, 50000000));
        layer.type = test->type;
        layer.layout = test->layout;
        check_layer(t, &layer, (struct choice){ test->algorithm, test->tile }, test->fixed_shape,
                    &mismatches);
        if (test->fixed_shape) /* the next program may be a skip, which would hide them */
            expect_no_mismatches(t, &mismatches);
    }
    expect_no_mismatches(t, &mismatches);
}

static void check_awkward_layers(struct test *t)
{
    bool smoke = test_level(t) == LEVEL_SMOKE;
    enum theme_id first = 0, last = smoke ? SMALL_PRIMES : THEME_COUNT - 1;
    if (TEST_PARAMETERS(t, struct awkward_test)->fixed_shape && test_level(t) != LEVEL_EXHAUSTIVE)
        first = last = smoke ? SMALL_VECTORS : TILE_TAILS;
    for (enum theme_id theme = first; theme <= last; theme++)
        test_case(t, check_theme, &theme, "%s", theme_names[theme]);
}

/* Algorithms that launch the same kernel share its programs. */
static char *program_group(const struct awkward_test *test)
{
    const struct algorithm *a = test->algorithm;
    if (a->storage != IN_BUFFERS)
        return format_text("%s/%s/%s", kind_prefixes[a->kind], a->name, scalars[test->type].name);
    return format_text("nn/conv/tile_%s/unrolled_%d/%s", format_tile(test->tile ? test->tile : a->tiles).text,
                       a->winograd_tile ? 0 : a->kernel_size, scalars[test->type].name);
}

static bool is_smoke(const struct awkward_test *test)
{
    bool plainest = test->type == F32 && test->layout == NHWC && !test->fixed_shape;
    return plainest && test->algorithm->kind == DEPTHWISE && !strcmp(test->algorithm->name, "direct");
}

static void add_test(struct awkward_test test, const char *last_part)
{
    char *group = program_group(&test);
    catalog_add(
        (struct test_definition){ .run = check_awkward_layers,
                                  .why = layer_why(test.type),
                                  .spec = layer_spec(test.type),
                                  .needs = algorithm_needs(test.algorithm, test.type),
                                  .parameters = parameters_copy("struct awkward_test", &test, sizeof test),
                                  .smoke = is_smoke(&test),
                                  .group = test.fixed_shape ? NULL : group,
                                  .cost = test.tile ? 4 : 1,
                                  .exhaustive_cost = 60 },
        "%s/%s/%s/%s", kind_prefixes[test.algorithm->kind], test.algorithm->name,
        algorithm_type_name(test.algorithm, test.type), last_part);
    free(group);
}

static void add_algorithm(const struct algorithm *a)
{
    for (const enum scalar *type = layer_types; type < layer_types + LAYER_TYPE_COUNT; type++)
        for (int layout = 0; layout < (a->kind == FULLY_CONNECTED ? 1 : LAYOUT_COUNT); layout++)
            if (algorithm_takes(a, *type))
                add_test((struct awkward_test){ a, *type, .layout = layout }, layout_names[layout]);

    add_test((struct awkward_test){ a, algorithm_takes(a, F32) ? F32 : F16, NHWC, .fixed_shape = true },
             "fixed_shape");
    for (const struct tile *tile = a->tiles + 1; a->owns_tiles && tile->size[0]; tile++) {
        char *name = format_text("tile_%s", format_tile(tile).text);
        add_test((struct awkward_test){ a, F32, NHWC, .tile = tile }, name);
        free(name);
    }
}

TESTS(nn_algorithms)
{
    for (size_t i = 0; i < algorithm_count; i++)
        add_algorithm(&algorithms[i]);
}

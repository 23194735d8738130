/* Every algorithm, type, layout and tile, on awkward shapes. */
#include "suites/nn/conv/awkward.h"

#include <stdlib.h>

enum { TYPE, LAYOUT, TILE, FIXED_SHAPE };

static void check_awkward_layer(struct test *t, enum theme_id theme, unsigned turn)
{
    const struct algorithm *algorithm = test_definition(t)->row;
    const int *variant = test_definition(t)->variant;
    struct layer layer =
        awkward_layer(test_random(t), algorithm, theme, turn, (double)test_size(t, 5000, 2000000, 50000000));
    layer.type = variant[TYPE];
    layer.layout = variant[LAYOUT];
    struct choice choice = { algorithm, variant[TILE] ? &algorithm->tiles[variant[TILE]] : NULL };
    check_layer(t, &layer, choice, variant[FIXED_SHAPE]);
}

static void check_awkward_layers(struct test *t)
{
    const struct algorithm *algorithm = test_definition(t)->row;
    bool smoke = test_level(t) == LEVEL_SMOKE, fixed_shape = test_definition(t)->variant[FIXED_SHAPE];
    if (fixed_shape && test_level(t) != LEVEL_EXHAUSTIVE) { /* each shape costs a program */
        check_awkward_layer(t, smoke ? SMALL_VECTORS : TILE_TAILS, 0);
        return;
    }
    uint64_t turns = test_size(t, MAX(algorithm->most_stride, 1), 4, fixed_shape ? 2 : 100);
    for (unsigned turn = 0; turn < turns; turn++)
        for (int theme = 0; theme <= (smoke ? SMALL_PRIMES : THEME_COUNT - 1); theme++)
            check_awkward_layer(t, theme, turn);
}

/* Algorithms that launch the same kernel share its programs. */
static char *program_group(const struct algorithm *algorithm, enum scalar type, const struct tile *tile)
{
    int unrolled_taps = algorithm->winograd_tile ? 0 : algorithm->kernel_size;
    return format_text("nn/conv/%s/%d/%s", format_tile(tile).text, unrolled_taps, scalars[type].name);
}

static bool is_smoke(const struct algorithm *algorithm, const int *variant)
{
    bool plainest = variant[TYPE] == F32 && variant[LAYOUT] == NHWC && !variant[FIXED_SHAPE];
    return plainest && algorithm->kind != TRANSPOSED && !strcmp(algorithm->name, "direct");
}

static void add_test(const struct algorithm *algorithm, struct test_definition test, const char *last_part)
{
    enum scalar type = test.variant[TYPE];
    char *group = program_group(algorithm, type, algorithm->tiles + test.variant[TILE]);
    test.run = check_awkward_layers;
    test.row = algorithm;
    test.why = layer_why(type);
    test.spec = layer_spec(type);
    test.needs = scalars[type].needs;
    test.smoke = is_smoke(algorithm, test.variant);
    test.group = test.variant[FIXED_SHAPE] ? NULL : group;
    test.cost = test.variant[TILE] ? 4 : 1;
    test.exhaustive_cost = 60;
    catalog_add(test, "%s/%s/%s/%s", kind_prefixes[algorithm->kind], algorithm->name, scalars[type].name,
                last_part);
    free(group);
}

static void add_algorithm(const struct algorithm *a)
{
    for (const enum scalar *type = layer_types; type < layer_types + LAYER_TYPE_COUNT; type++)
        for (int layout = 0; layout < (a->kind == FULLY_CONNECTED ? 1 : LAYOUT_COUNT); layout++)
            if (!a->winograd_tile || scalars[*type].is_float)
                add_test(a, (struct test_definition){ .variant = { *type, layout } }, layout_names[layout]);

    add_test(a, (struct test_definition){ .variant = { F32, NHWC, [FIXED_SHAPE] = true } }, "fixed_shape");
    for (int tile = 1; a->owns_tiles && a->tiles[tile].size[0]; tile++) {
        char *name = format_text("tile_%s", format_tile(&a->tiles[tile]).text);
        add_test(a, (struct test_definition){ .variant = { F32, NHWC, tile } }, name);
        free(name);
    }
}

TESTS(nn_algorithms)
{
    for (size_t i = 0; i < algorithm_count; i++)
        add_algorithm(&algorithms[i]);
}

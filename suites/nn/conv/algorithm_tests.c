/* Every algorithm, type, layout and tile, on awkward shapes. */
#include "suites/nn/conv/awkward.h"

#include <stdlib.h>

enum { TYPE, LAYOUT, TILE, FIXED_SHAPE };

static void check_awkward_layers(struct test *t)
{
    const struct algorithm *algorithm = test_case(t)->row;
    const int *variant = test_case(t)->variant;
    /* A fixed shape costs a program each: start at the theme that has tails in every direction. */
    size_t first = variant[FIXED_SHAPE] && test_level(t) != LEVEL_SMOKE ? 4 : 0;
    size_t count = variant[FIXED_SHAPE] ? test_size(t, 1, 1, 2 * AWKWARD_THEMES)
                                        : test_size(t, 2, 3 * AWKWARD_THEMES, 100 * AWKWARD_THEMES);
    for (size_t i = first; i < first + count; i++) {
        struct layer layer = awkward_layer(test_random(t), algorithm, i, (double)test_size(t, 5e3, 2e6, 5e7));
        layer.type = variant[TYPE];
        layer.layout = variant[LAYOUT];
        check_layer(t, &layer, (struct choice){ algorithm, algorithm->tiles + variant[TILE] },
                    variant[FIXED_SHAPE]);
    }
}

/* Algorithms that launch the same kernel share its programs. */
static char *program_group(const struct algorithm *algorithm, enum scalar type, const struct tile *tile)
{
    int unrolled_taps = algorithm->winograd_tile ? 0 : algorithm->kernel_size;
    return format_text("nn/conv/%s/%d/%s", format_tile(tile).text, unrolled_taps, scalars[type].name);
}

static bool is_smoke(const struct algorithm *algorithm, enum scalar type, enum layout layout)
{
    return type == F32 && layout == NHWC && algorithm->kind != TRANSPOSED &&
           !strcmp(algorithm->name, "direct");
}

static void add_test(const struct algorithm *algorithm, struct test_case test, const char *last_part)
{
    enum scalar type = test.variant[TYPE];
    char *group = program_group(algorithm, type, algorithm->tiles + test.variant[TILE]);
    test.run = check_awkward_layers;
    test.row = algorithm;
    test.why = layer_why(type);
    test.spec = layer_spec(type);
    test.needs = scalars[type].needs;
    test.group = test.variant[FIXED_SHAPE] ? NULL : group;
    test.exhaustive_cost = 60;
    catalog_add(test, "%s/%s/%s/%s", kind_prefixes[algorithm->kind], algorithm->name, scalars[type].name,
                last_part);
    free(group);
}

TESTS(nn_algorithms)
{
    for (const struct algorithm *a = algorithms; a < algorithms + algorithm_count; a++) {
        for (const enum scalar *type = layer_types; type < layer_types + LAYER_TYPE_COUNT; type++) {
            if (a->winograd_tile && !scalars[*type].is_float)
                continue;
            for (int layout = 0; layout < (a->kind == FULLY_CONNECTED ? 1 : LAYOUT_COUNT); layout++)
                add_test(a,
                         (struct test_case){
                             .variant = { *type, layout }, .smoke = is_smoke(a, *type, layout), .cost = 1 },
                         layout_names[layout]);
        }
        add_test(a, (struct test_case){ .variant = { F32, NHWC, [FIXED_SHAPE] = true }, .cost = 1 },
                 "fixed_shape");
        for (int tile = 1; a->owns_tiles && a->tiles[tile].size[0]; tile++) {
            char *name = format_text("tile_%s", format_tile(&a->tiles[tile]).text);
            add_test(a, (struct test_case){ .variant = { F32, NHWC, tile }, .cost = 3 }, name);
            free(name);
        }
    }
}

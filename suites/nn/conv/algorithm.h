/* The ways to compute a layer, and the launches that each turns into. */
#pragma once

#include "suites/engines/pass.h"
#include "suites/nn/conv/layer.h"

/* What the sizes mean is the algorithm's affair. Unused ones are 0. */
struct tile {
    int size[5];
};

/* What a layer on images needs around its steps, in order. One on a matrix unit only packs its weights. */
enum untimed_pass { PACK_INPUT, PACK_WEIGHTS, POISON_OUTPUT, UNPACK_OUTPUT, UNTIMED_COUNT };

/* The passes of one layer, in order. */
struct pipeline {
    struct pass steps[3];
    size_t count;
    struct pass untimed[UNTIMED_COUNT];
    const char *obstacle; /* why the device cannot run it, or NULL */
};

struct choice {
    const struct algorithm *algorithm;
    const struct tile *tile; /* NULL stands for the first that the device can run */
};

struct request {
    const struct operands *operands;
    struct choice choice;
    bool fixed_shape; /* compile the shape in: faster code, but a program for each layer */
};

enum storage {
    IN_BUFFERS,
    IN_SLICES,          /* the weights, for a matrix unit: F32 as tf32, F16 without cl_khr_fp16, and I8 */
    IN_IMAGES,          /* floats only */
    IN_IMAGES_AS_FLOAT, /* halves only, which then need no cl_khr_fp16 */
};

struct algorithm {
    const char *name;
    enum layer_kind kind;
    struct pipeline (*make)(struct test *t, const struct request *request);
    const struct tile *tiles; /* a tile of zeros ends the list */

    /*
     * The layers that it takes. With `most_stride`: equal strides up to that, and no dilation, groups
     * or multiplier.
     */
    int kernel_size, most_stride;
    int winograd_tile; /* which also means floats only */
    enum storage storage;

    bool searched;   /* fast enough somewhere for the tile search to try it */
    bool owns_tiles; /* its tests try each tile, on behalf of all that share the list */
};

/* For each kind, the last that suits a layer is its default. */
extern const struct algorithm algorithms[];
extern const size_t algorithm_count;

bool algorithm_takes(const struct algorithm *algorithm, enum scalar type);
/* In the names of tests. */
const char *algorithm_type_name(const struct algorithm *algorithm, enum scalar type);
/* For a definition. */
const char *algorithm_needs(const struct algorithm *algorithm, enum scalar type);
/* The layer with the arithmetic that the algorithm gives it, for make_operands(). Skips without its matrix
 * unit. */
struct layer layer_as_computed(struct test *t, const struct layer *layer, const struct algorithm *algorithm);
bool algorithm_suits(const struct algorithm *algorithm, const struct layer *layer);
struct choice default_choice(const struct layer *layer);
/* "128x64x8x8x8" */
struct tile_text {
    char text[64];
};
struct tile_text format_tile(const struct tile *tile);

/* Tells test_doing() the algorithm, tile, data and layer, and returns that text. */
const char *announce_request(struct test *t, const struct request *request);
/* Builds the programs, makes any scratch buffers and divides the passes, which writes to the output. */
struct pipeline try_pipeline(struct test *t, const struct request *request);
/* The same, but settles a NULL tile, and skips where there is an obstacle. */
struct pipeline make_pipeline(struct test *t, struct request *request);
/* Those of the untimed passes from `first` to `last` that the pipeline has. */
void run_untimed(struct test *t, const struct pipeline *pipeline, enum untimed_pass first,
                 enum untimed_pass last);
void run_pipeline(struct test *t, const struct pipeline *pipeline);
/* Poisons the output, runs the pipeline and judges what it wrote, as compare_tensor() does. */
void check_pipeline(struct test *t, const struct request *request, const struct pipeline *pipeline,
                    struct mismatches *mismatches);
/* All of the above, on small integers and then on varied data. Leaves nothing allocated. */
void check_layer(struct test *t, const struct layer *layer, struct choice choice, bool fixed_shape,
                 struct mismatches *mismatches);

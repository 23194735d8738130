/* Timing one layer. */
#pragma once

#include "suites/nn/conv/tuning.h"

/*
 * The batch of the built-in benchmarks: one that fills a fast device, a small one on any other, and less
 * where memory is short. `image_bytes` is the memory that each image of the batch takes.
 */
int32_t benchmark_batch(struct test *t, double image_bytes);

/* Tunes the layer, with one algorithm or (NULL) the fast ones, and checks the choice on small integers. */
struct work layer_work(struct test *t, const struct layer *layer, const struct algorithm *only);
void check_layer_work(struct test *t, const struct work *work);
enum unit layer_unit(enum scalar type);

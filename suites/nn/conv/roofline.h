/*
 * The device's own ceilings, so that a layer's speed can be given as a share of them without the peak
 * suite.
 */
#pragma once

#include "suites/nn/conv/layer.h"

/* The longer of the times that the layer's arithmetic and its least traffic take. Measured once a worker. */
double roofline_seconds(struct test *t, const struct layer *layer);

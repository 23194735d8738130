/* The convolution, depthwise and fully connected layers of well-known networks, at 224x224. */
#pragma once

#include "suites/nn/conv/layer.h"

enum network_id { MOBILENET_V1, MOBILENET_V2, RESNET50, NETWORK_COUNT };

struct network {
    const char *name;
    struct layer layers[64]; /* in order; F32 and NHWC, with a batch of 1 */
    size_t count;
};

struct network describe_network(enum network_id id);
bool same_layer(const struct layer *a, const struct layer *b);
/* The same kernel, stride and padding on a few pixels and channels, for the smoke level. */
void shrink_layer(struct layer *layer);

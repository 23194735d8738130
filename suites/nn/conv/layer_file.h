/* The file that --layers names. */
#pragma once

#include "suites/nn/conv/layer.h"

enum { LAYER_NAME_SIZE = 64 };

struct named_layer {
    char name[LAYER_NAME_SIZE];
    struct layer layer;
};

struct layer_list {
    struct named_layer *layers; /* the caller frees it */
    size_t count;
};

/* Returns NULL, or a message that names the layer and the field, which the caller frees. */
char *parse_layers(const cJSON *document, struct layer_list *list);

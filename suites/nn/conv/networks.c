#include "suites/nn/conv/networks.h"

/* The tensor between two layers. */
struct features {
    int size, channels;
};

static struct features add(struct network *network, enum layer_kind kind, struct features in, int outputs,
                           int kernel, int stride, enum activation activation)
{
    struct layer *layer = &network->layers[network->count++];
    *layer = square_layer(kind, in.size, in.channels, outputs, kernel, stride);
    layer->biased = true; /* batch normalization, folded in */
    layer->activation = activation;
    return (struct features){ layer->shape.y.out, outputs };
}

static void add_classifier(struct network *network, struct features pooled, int classes)
{
    add(network, FULLY_CONNECTED, (struct features){ 1, pooled.channels }, classes, 1, 1, ACTIVATION_NONE);
}

static void mobilenet_v1(struct network *n)
{
    static const struct {
        int channels;
        unsigned repeats;
        int stride;
    } stages[] = { { 64, 1, 1 }, { 128, 2, 2 }, { 256, 2, 2 }, { 512, 6, 2 }, { 1024, 2, 2 } };

    struct features x = add(n, DENSE, (struct features){ 224, 3 }, 32, 3, 2, ACTIVATION_RELU6);
    for (size_t stage = 0; stage < COUNT_OF(stages); stage++)
        for (unsigned block = 0; block < stages[stage].repeats; block++) {
            x = add(n, DEPTHWISE, x, x.channels, 3, block ? 1 : stages[stage].stride, ACTIVATION_RELU6);
            x = add(n, DENSE, x, stages[stage].channels, 1, 1, ACTIVATION_RELU6);
        }
    add_classifier(n, x, 1001);
}

static void mobilenet_v2(struct network *n)
{
    static const struct {
        int channels;
        unsigned repeats;
        int stride;
    } stages[] = { { 16, 1, 1 }, { 24, 2, 2 },  { 32, 3, 2 }, { 64, 4, 2 },
                   { 96, 3, 1 }, { 160, 3, 2 }, { 320, 1, 1 } };

    struct features x = add(n, DENSE, (struct features){ 224, 3 }, 32, 3, 2, ACTIVATION_RELU6);
    for (size_t stage = 0; stage < COUNT_OF(stages); stage++)
        for (unsigned block = 0; block < stages[stage].repeats; block++) {
            if (stage > 0)
                x = add(n, DENSE, x, 6 * x.channels, 1, 1, ACTIVATION_RELU6);
            x = add(n, DEPTHWISE, x, x.channels, 3, block ? 1 : stages[stage].stride, ACTIVATION_RELU6);
            x = add(n, DENSE, x, stages[stage].channels, 1, 1, ACTIVATION_NONE);
        }
    add_classifier(n, add(n, DENSE, x, 1280, 1, 1, ACTIVATION_RELU6), 1001);
}

/* The common form ("v1.5"), which strides in the 3x3 layer and pads every side by half the kernel. */
static void resnet50(struct network *n)
{
    static const int repeats[] = { 3, 4, 6, 3 };

    struct features x = add(n, DENSE, (struct features){ 224, 3 }, 64, 7, 2, ACTIVATION_RELU);
    x.size /= 2; /* max pooling */
    for (int stage = 0, width = 64; stage < (int)COUNT_OF(repeats); stage++, width *= 2)
        for (int block = 0; block < repeats[stage]; block++) {
            int stride = stage > 0 && block == 0 ? 2 : 1;
            if (block == 0)
                add(n, DENSE, x, 4 * width, 1, stride, ACTIVATION_NONE); /* the shortcut */
            x = add(n, DENSE, x, width, 1, 1, ACTIVATION_RELU);
            x = add(n, DENSE, x, width, 3, stride, ACTIVATION_RELU);
            x = add(n, DENSE, x, 4 * width, 1, 1, ACTIVATION_NONE);
        }
    add_classifier(n, x, 1000);
    for (size_t i = 0; i < n->count; i++)
        pad_by_half_kernel(&n->layers[i]);
}

struct network describe_network(enum network_id id)
{
    static const struct {
        const char *name;
        void (*add_layers)(struct network *network);
    } networks[NETWORK_COUNT] = { { "mobilenet_v1", mobilenet_v1 },
                                  { "mobilenet_v2", mobilenet_v2 },
                                  { "resnet50", resnet50 } };

    struct network network = { .name = networks[id].name };
    networks[id].add_layers(&network);
    return network;
}

bool same_layer(const struct layer *a, const struct layer *b)
{
    const struct convolution *p = &a->shape, *q = &b->shape;
    return a->kind == b->kind && a->activation == b->activation && p->in_channels == q->in_channels &&
           p->out_channels == q->out_channels && !memcmp(&p->y, &q->y, sizeof p->y) &&
           !memcmp(&p->x, &q->x, sizeof p->x);
}

void shrink_layer(struct layer *layer)
{
    struct convolution *c = &layer->shape;
    c->batch = 1;
    c->y.in = MIN(c->y.in, 4);
    c->x.in = MIN(c->x.in, 4);
    c->in_channels = MIN(c->in_channels, 8);
    c->out_channels = MIN(c->out_channels, 8);
    c->groups = MIN(c->groups, 8);
    convolution_pad(c, PADDING_EXPLICIT);
}

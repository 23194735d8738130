#include "reference/nn/convolution.h"

#include "reference/widest_vectors.h"

#include <math.h>
#include <string.h>

static void pad_axis(struct axis *axis, enum padding padding, bool transposed)
{
    int32_t reach = (axis->kernel - 1) * axis->dilation + 1;
    if (padding != PADDING_EXPLICIT) {
        int32_t last_start = (axis->in - 1) / axis->stride * axis->stride;
        int32_t total = transposed ? reach - axis->stride : last_start + reach - axis->in;
        if (padding == PADDING_VALID || (total < 0 && !transposed))
            total = 0;
        axis->before = total > 0 ? total / 2 : 0;
        axis->after = total - axis->before;
    }
    int32_t slack = axis->before + axis->after - reach;
    if (transposed)
        axis->out = (axis->in - 1) * axis->stride - slack;
    else
        axis->out = axis->in + slack < 0 ? 0 : (axis->in + slack) / axis->stride + 1;
}

void convolution_pad(struct convolution *convolution, enum padding padding)
{
    pad_axis(&convolution->y, padding, convolution->transposed);
    pad_axis(&convolution->x, padding, convolution->transposed);
}

int64_t convolution_taps(const struct convolution *c)
{
    return (int64_t)c->y.kernel * c->x.kernel * (c->in_channels / c->groups);
}

/* The input position that `tap` joins to the output position `out`, or -1 where there is none. */
static int source(const struct axis *axis, bool transposed, int out, int tap)
{
    int in = out * axis->stride - axis->before + tap * axis->dilation;
    if (transposed) {
        int spread = out + axis->before - tap * axis->dilation;
        in = spread % axis->stride ? -1 : spread / axis->stride;
    }
    return in >= 0 && in < axis->in ? in : -1;
}

/* Adds what one input pixel gives to one output pixel. The product of two floats is exact in double. */
WIDEST_VECTORS static void add_pixel(const struct convolution *c, const float *pixel, const float *weights,
                                     double *restrict sums, double *restrict magnitudes)
{
    size_t inputs = c->in_channels / c->groups, outputs = c->out_channels / c->groups;
    for (size_t group = 0; group < (size_t)c->groups; group++)
        for (size_t i = 0; i < inputs; i++)
            for (size_t o = group * outputs; o < (group + 1) * outputs; o++) {
                double product = (double)pixel[group * inputs + i] * weights[i * c->out_channels + o];
                sums[o] += product;
                magnitudes[o] += fabs(product);
            }
}

void convolve_row(const struct convolution *c, const float *input, const float *weights, size_t row,
                  double *sums, double *magnitudes)
{
    size_t image = row / c->y.out, channels = c->out_channels;
    size_t tap_size = c->in_channels / c->groups * channels;
    memset(sums, 0, c->x.out * channels * sizeof *sums);
    memset(magnitudes, 0, c->x.out * channels * sizeof *magnitudes);

    for (int ky = 0; ky < c->y.kernel; ky++)
        for (int kx = 0; kx < c->x.kernel; kx++)
            for (int x = 0; x < c->x.out; x++) {
                int in_y = source(&c->y, c->transposed, (int)(row % c->y.out), ky);
                int in_x = source(&c->x, c->transposed, x, kx);
                if (in_y >= 0 && in_x >= 0)
                    add_pixel(c, input + ((image * c->y.in + in_y) * c->x.in + in_x) * c->in_channels,
                              weights + (ky * c->x.kernel + kx) * tap_size, sums + x * channels,
                              magnitudes + x * channels);
            }
}

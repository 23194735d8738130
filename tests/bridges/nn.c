/* The convolution references as whole-tensor calls, for tests/e2e/test_nn_references.py. */
#include "reference/nn/convolution.h"
#include "reference/nn/quantize.h"

void bridge_pad(struct convolution *convolution, int padding)
{
    convolution_pad(convolution, padding);
}

void bridge_convolve(const struct convolution *c, const float *input, const float *weights, double *sums,
                     double *magnitudes)
{
    size_t length = (size_t)c->x.out * c->out_channels;
    for (size_t row = 0; row < (size_t)c->batch * c->y.out; row++)
        convolve_row(c, input, weights, row, sums + row * length, magnitudes + row * length);
}

double bridge_activate(double value, int activation)
{
    return apply_limits(value, activation_limits(activation));
}

int bridge_quantized_output(int32_t sum, bool is_signed, bool fully_connected, float input_scale,
                            float weight_scale, float output_scale, int32_t output_zero, int activation)
{
    enum scalar type = is_signed ? I8 : U8;
    struct limits limits =
        quantized_limits(activation, type, (struct quantization){ output_scale, output_zero });
    int32_t steps =
        fully_connected
            ? requantize_once(sum, rescale_from_real(weight_scale))
            : requantize(sum, rescale_for_products(type, input_scale, weight_scale, output_scale));
    return (int)apply_limits(steps + output_zero, limits);
}

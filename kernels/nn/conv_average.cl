/* Global average pooling in NHWC, with TensorFlow Lite's rounding for bytes. One work-item an output. */
kernel void average_pixels(global const ELEMENT *input, global ELEMENT *output, int pixels, int channels)
{
    int image = get_global_id(0) / channels, channel = get_global_id(0) % channels;
    SUM total = 0;
    for (int pixel = 0; pixel < pixels; pixel++)
        total += input[(image * pixels + pixel) * channels + channel];
    output[get_global_id(0)] = (total + (QUANTIZED ? pixels / 2 : 0)) / pixels;
}

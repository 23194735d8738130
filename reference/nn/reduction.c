#include "reference/nn/reduction.h"

#include <math.h>

static void fold_in(struct fold *fold, enum scalar type, const void *input, size_t index)
{
    double value = scalar_to_double(type, scalar_load(type, input, index));
    fold->sum += value;
    fold->magnitude += fabs(value);
    if (fold->count++ == 0 || value > fold->largest)
        fold->largest = value;
}

struct fold fold_run(enum scalar type, const void *input, size_t first, size_t step, int32_t count)
{
    struct fold fold = { 0 };
    for (int32_t i = 0; i < count; i++)
        fold_in(&fold, type, input, first + i * step);
    return fold;
}

struct fold fold_window(enum scalar type, const void *input, const struct convolution *window, size_t row,
                        int32_t x, int32_t channel)
{
    const struct axis *down = &window->y, *across = &window->x;
    size_t image = row / down->out;
    int32_t top = (int32_t)(row % down->out) * down->stride - down->before,
            left = x * across->stride - across->before;

    struct fold fold = { 0 };
    for (int32_t iy = top; iy < top + down->kernel; iy++)
        for (int32_t ix = left; ix < left + across->kernel; ix++)
            if (iy >= 0 && iy < down->in && ix >= 0 && ix < across->in)
                fold_in(&fold, type, input,
                        ((image * down->in + iy) * across->in + ix) * window->in_channels + channel);
    return fold;
}

double reduce_fold(enum reduction reduction, struct fold fold)
{
    return reduction == REDUCE_MAX    ? fold.largest
           : reduction == REDUCE_MEAN ? fold.sum / fold.count
                                      : fold.sum;
}

double pool_fold(enum reduction reduction, enum scalar type, struct fold fold)
{
    return scalars[type].is_float ? reduce_fold(reduction, fold) : round(reduce_fold(reduction, fold));
}

struct rescale reduction_rescale(enum reduction reduction, const struct requantization *scales, int32_t count)
{
    struct rescale rescale = rescale_from_real((double)scales->in.scale / scales->out.scale);
    if (reduction != REDUCE_MEAN)
        return rescale;
    /* The multiplier is divided by the count, and shifted up first so that it keeps its bits. */
    int32_t shift = (int32_t)fmin(ilogb(count), 31 + rescale.shift);
    return (struct rescale){ (int32_t)(((int64_t)rescale.multiplier << shift) / count),
                             rescale.shift - shift };
}

int32_t reduce_quantized(enum reduction reduction, const struct requantization *scales, struct fold fold)
{
    if (reduction == REDUCE_MAX)
        return (int32_t)fold.largest;
    int32_t steps = requantize((int32_t)fold.sum - fold.count * scales->in.zero,
                               reduction_rescale(reduction, scales, fold.count));
    return (int32_t)apply_limits(steps + scales->out.zero,
                                 quantized_limits(ACTIVATION_NONE, scales->type, scales->out));
}

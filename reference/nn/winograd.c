#include "reference/nn/winograd.h"

#include <math.h>
#include <string.h>

enum { MAX_POINTS = 6 };

/* Each has a row for each interpolation point: 0, 1, -1, (2, -2,) and infinity. */
struct matrices {
    double data[MAX_POINTS][MAX_POINTS], filter[MAX_POINTS][3], output[MAX_POINTS][4], divisor[MAX_POINTS];
};

/* clang-format off */
static const struct matrices two = {
    .data = { { 1, 0, -1, 0 }, { 0, 1, 1, 0 }, { 0, -1, 1, 0 }, { 0, -1, 0, 1 } },
    .filter = { { 1, 0, 0 }, { 1, 1, 1 }, { 1, -1, 1 }, { 0, 0, 1 } },
    .output = { { 1, 0 }, { 1, 1 }, { 1, -1 }, { 0, 1 } },
    .divisor = { 1, 2, 2, 1 },
}, four = {
    .data = { { 4, 0, -5, 0, 1, 0 }, { 0, -4, -4, 1, 1, 0 }, { 0, 4, -4, -1, 1, 0 },
              { 0, -2, -1, 2, 1, 0 }, { 0, 2, -1, -2, 1, 0 }, { 0, 4, 0, -5, 0, 1 } },
    .filter = { { 1, 0, 0 }, { 1, 1, 1 }, { 1, -1, 1 }, { 1, 2, 4 }, { 1, -2, 4 }, { 0, 0, 1 } },
    .output = { { 1, 0, 0, 0 }, { 1, 1, 1, 1 }, { 1, -1, 1, -1 }, { 1, 2, 4, 8 }, { 1, -2, 4, -8 }, { 0, 0, 0, 1 } },
    .divisor = { 4, -6, -6, 24, 24, 1 },
};
/* clang-format on */

static double term(double value, bool absolute)
{
    return absolute ? fabs(value) : value;
}

void winograd_transform_filters(const struct winograd *w, const float *weights)
{
    const struct matrices *m = w->tile == 2 ? &two : &four;
    size_t pairs = (size_t)w->convolution->in_channels * w->convolution->out_channels;
    int points = w->tile + 2;
    memset(w->filters, 0, pairs * points * points * sizeof *w->filters);
    for (int point = 0; point < points * points; point++)
        for (int tap = 0; tap < 9; tap++) {
            double factor = m->filter[point / points][tap / 3] * m->filter[point % points][tap % 3];
            for (size_t pair = 0; factor != 0 && pair < pairs; pair++)
                w->filters[point * pairs + pair] +=
                    term(factor * weights[tap * pairs + pair], w->signs == WINOGRAD_ABSOLUTE);
        }
}

/* Adds to `patch` the transform of one channel of the square whose corner is (top, left). */
static void transform_patch(const struct winograd *w, const struct matrices *m, const float *channel, int top,
                            int left, double patch[MAX_POINTS][MAX_POINTS])
{
    const struct convolution *c = w->convolution;
    int points = w->tile + 2;
    bool absolute = w->signs == WINOGRAD_ABSOLUTE;
    double half_done[MAX_POINTS][MAX_POINTS] = { { 0 } };
    for (int y = top < 0 ? 0 : top; y < top + points && y < c->y.in; y++)
        for (int x = left < 0 ? 0 : left; x < left + points && x < c->x.in; x++)
            for (int i = 0; i < points; i++)
                half_done[i][x - left] +=
                    term(m->data[i][y - top] * channel[((size_t)y * c->x.in + x) * c->in_channels], absolute);
    for (int i = 0; i < points; i++)
        for (int j = 0; j < points; j++)
            for (int x = 0; x < points; x++)
                patch[i][j] += term(m->data[j][x] * half_done[i][x], absolute);
}

/* products[point][output channel], summed over the input channels. */
static void multiply_patch(const struct winograd *w, const struct matrices *m, const float *image, int top,
                           int left, double *restrict products)
{
    size_t inputs = w->convolution->in_channels, outputs = w->convolution->out_channels;
    int points = w->tile + 2;
    memset(products, 0, outputs * points * points * sizeof *products);
    for (size_t i = 0; i < inputs; i++) {
        double patch[MAX_POINTS][MAX_POINTS] = { { 0 } };
        transform_patch(w, m, image + i, top, left, patch);
        for (int point = 0; point < points * points; point++) {
            const double *filters = w->filters + (point * inputs + i) * outputs;
            for (size_t o = 0; o < outputs; o++)
                products[point * outputs + o] += patch[point / points][point % points] * filters[o];
        }
    }
}

void winograd_row(const struct winograd *w, const float *input, size_t row, double *scratch, double *out)
{
    const struct convolution *c = w->convolution;
    const struct matrices *m = w->tile == 2 ? &two : &four;
    const float *image = input + row / c->y.out * c->y.in * c->x.in * c->in_channels;
    size_t outputs = c->out_channels;
    int points = w->tile + 2, y = (int)(row % c->y.out);
    memset(out, 0, c->x.out * outputs * sizeof *out);

    for (int x = 0; x < c->x.out; x++) {
        if (x % w->tile == 0)
            multiply_patch(w, m, image, y - y % w->tile - c->y.before, x - c->x.before, scratch);
        for (int point = 0; point < points * points; point++) {
            int i = point / points, j = point % points;
            double factor =
                m->output[i][y % w->tile] / m->divisor[i] * m->output[j][x % w->tile] / m->divisor[j];
            for (size_t o = 0; o < outputs; o++)
                out[x * outputs + o] +=
                    term(factor * scratch[point * outputs + o], w->signs != WINOGRAD_SIGNED);
        }
    }
}

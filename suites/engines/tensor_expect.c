/* Judging a tensor row by row, so that no expected tensor has to be held in memory. */
#include "harness/test/expect.h"
#include "suites/engines/fp_options.h"
#include "suites/engines/tensor.h"

#include <math.h>
#include <stdio.h>

/* Which float results pass their bound follows the host's instructions on a CPU device. */
static const enum steadiness steadiness = COUNT_ROUGH;

/* One thread's working rows, and what it found. */
struct tally {
    double *values, *radii;
    uint64_t wrong;
    struct dims place; /* of its first wrong element, since rows are handed out in rising order */
    size_t row, offset;
    double value, radius;
};

struct comparison {
    const struct tensor *output;
    const void *got;
    expected_row *expect;
    const void *context;
    struct tally *tallies;
};

static size_t row_length(const struct tensor *tensor)
{
    return (size_t)tensor->dims.w * tensor->dims.c;
}

static bool allowed(double got, double value, double radius)
{
    return got == value || (isfinite(value) && fabs(got - value) <= radius) || (isnan(got) && isnan(value));
}

static int compare_row(void *context, size_t row, unsigned thread)
{
    const struct comparison *comparison = context;
    const struct tensor *output = comparison->output;
    struct tally *tally = &comparison->tallies[thread];
    memset(tally->radii, 0, row_length(output) * sizeof *tally->radii);
    comparison->expect(comparison->context, row, thread, tally->values, tally->radii);

    struct dims step = tensor_strides(output);
    struct dims at = { .n = (int32_t)(row / output->dims.h), .h = (int32_t)(row % output->dims.h) };
    for (size_t i = 0; at.w < output->dims.w; at.w++)
        for (at.c = 0; at.c < output->dims.c; at.c++, i++) {
            size_t offset = at.n * step.n + at.h * step.h + at.w * step.w + at.c * step.c;
            double got = scalar_to_double(output->type, scalar_load(output->type, comparison->got, offset));
            if (allowed(got, tally->values[i], tally->radii[i]) || tally->wrong++)
                continue;
            tally->place = at;
            tally->row = row;
            tally->offset = offset;
            tally->value = tally->values[i];
            tally->radius = tally->radii[i];
        }
    return 0;
}

static struct finding describe(struct test *t, const struct comparison *comparison, const struct tally *first,
                               uint64_t wrong)
{
    enum scalar type = comparison->output->type;
    const char *at = (const char *)comparison->got + first->offset * scalars[type].size;
    uint64_t bits = scalar_load(type, at, 0), poison = 0;
    memset(&poison, POISON_BYTE, scalars[type].size);

    char *value =
        scalars[type].is_float ? test_format(t, "%a", first->value) : test_format(t, "%.17g", first->value);
    return (struct finding){
        .input = test_format(t, "output of image %d, row %d, column %d, channel %d", first->place.n,
                             first->place.h, first->place.w, first->place.c),
        .got = test_format(t, "%s%s", scalar_format(type, bits).text,
                           bits == poison ? ", which the buffer held before the launch" : ""),
        .allowed = first->radius > 0 ? test_format(t, "%s, within %.3g", value, first->radius) : value,
        .wrong = wrong,
        .count = steadiness,
        .evidence = { .at = at,
                      .type = type,
                      .low = first->value - first->radius,
                      .high = first->value + first->radius,
                      .nan = isnan(first->value) },
    };
}

static void add_mismatches(struct mismatches *mismatches, const char *doing, struct finding finding)
{
    if (!mismatches->count) {
        snprintf(mismatches->doing, sizeof mismatches->doing, "%s", doing);
        snprintf(mismatches->input, sizeof mismatches->input, "%s", finding.input);
        snprintf(mismatches->got, sizeof mismatches->got, "%s", finding.got);
        snprintf(mismatches->allowed, sizeof mismatches->allowed, "%s", finding.allowed);
    }
    mismatches->count += finding.wrong;
}

void expect_no_mismatches(struct test *t, const struct mismatches *mismatches)
{
    if (!mismatches->count)
        return;
    test_doing(t, "%s", mismatches->doing);
    test_report(t, (struct finding){ .input = mismatches->input,
                                     .got = mismatches->got,
                                     .allowed = mismatches->allowed,
                                     .wrong = mismatches->count,
                                     .count = steadiness });
}

void compare_tensor(struct test *t, const struct tensor *output, expected_row *expect, const void *context,
                    const char *doing, struct mismatches *mismatches)
{
    size_t mark = test_mark(t);
    unsigned threads = test_threads(t);
    struct comparison comparison = { output, test_read(t, output->buffer), expect, context,
                                     test_alloc(t, threads * sizeof(struct tally)) };
    for (unsigned i = 0; i < threads; i++) {
        comparison.tallies[i].values = test_alloc(t, row_length(output) * sizeof(double));
        comparison.tallies[i].radii = test_alloc(t, row_length(output) * sizeof(double));
    }
    test_parallel(t, (size_t)output->dims.n * output->dims.h, compare_row, &comparison);
    test_checked(t, tensor_count(output));

    const struct tally *first = NULL;
    uint64_t wrong = 0;
    for (const struct tally *tally = comparison.tallies; tally < comparison.tallies + threads; tally++) {
        wrong += tally->wrong;
        if (tally->wrong && (!first || tally->row < first->row))
            first = tally;
    }
    if (first) {
        struct finding finding = describe(t, &comparison, first, wrong);
        if (!mismatches || test_reproducing(t))
            test_report(t, finding);
        add_mismatches(mismatches, doing, finding);
    }
    test_release_to(t, mark);
}

void expect_tensor(struct test *t, const struct tensor *output, expected_row *expect, const void *context)
{
    compare_tensor(t, output, expect, context, NULL, NULL);
}

struct stored {
    size_t length;
    enum scalar type;
    const void *values;
    const double *radii;
};

static void stored_row(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    const struct stored *stored = context;
    size_t start = row * stored->length;
    for (size_t i = 0; i < stored->length; i++)
        values[i] = scalar_to_double(stored->type, scalar_load(stored->type, stored->values, start + i));
    if (stored->radii)
        memcpy(radii, stored->radii + start, stored->length * sizeof *radii);
}

void expect_tensor_equal(struct test *t, const struct tensor *output, const void *expected)
{
    expect_tensor(t, output, stored_row,
                  &(struct stored){ row_length(output), output->type, expected, NULL });
}

void expect_tensor_within(struct test *t, const struct tensor *output, const double *values,
                          const double *radii)
{
    expect_tensor(t, output, stored_row, &(struct stored){ row_length(output), F64, values, radii });
}

struct precision float_precision(const struct device *device, enum scalar type)
{
    struct precision precision = type == F16 ? (struct precision){ 0x1p-11, 0x1p-14, 0x1p11 }
                                             : (struct precision){ 0x1p-24, 0x1p-126, 0x1p24 };
    if (fp_rounds_toward_zero(device, type == F16 ? F16 : F32))
        precision.unit *= 2;
    return precision;
}

double sum_error_bound(struct precision precision, double roundings, double magnitude)
{
    /* The reference rounds as often, in double. */
    double growth = roundings * (precision.unit + 0x1p-52);
    if (growth >= 1)
        return INFINITY;
    return (growth * magnitude + 2 * roundings * precision.least_normal) / (1 - growth);
}

/* A section's outputs against the values that the file lists. */
#include "harness/test/expect.h"
#include "suites/file/run.h"
#include "suites/file/values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *describe_place(struct test *t, const struct file_argument *a, size_t place)
{
    const size_t element = place / argument_stride(a),
                 row = a->kind == ARGUMENT_IMAGE ? element / a->extent[0] : 0;
    struct text text = { 0 };
    if (a->width > 1)
        test_append(t, &text, "component %zu of ", place % argument_stride(a));
    if (a->kind == ARGUMENT_IMAGE)
        test_append(t, &text, "pixel (%zu, %zu, %zu)", element % a->extent[0], row % a->extent[1],
                    row / a->extent[1]);
    else
        test_append(t, &text, "element %zu", element);
    test_append(t, &text, " of argument %u", a->index);
    return text.data;
}

static const char *describe_value(struct test *t, enum scalar type, uint64_t bits)
{
    const char *exact = test_format(t, "%s", scalar_format(type, bits).text);
    const double value = scalar_to_double(type, bits);
    if (!scalars[type].is_float)
        return test_format(t, "%s (0x%0*" PRIx64 ")", exact, 2 * (int)scalars[type].size, bits);
    return isfinite(value) ? test_format(t, "%s (%.*g)", exact, type == F64 ? 17 : 9, value) : exact;
}

static const char *describe_allowed(struct test *t, const struct file_argument *a, uint64_t expected)
{
    const struct tolerance *tolerance = &a->tolerance;
    const char *value = describe_value(t, a->type, expected);
    if (!isfinite(scalar_to_double(a->type, expected)))
        return value;
    if (tolerance->whole)
        return test_format(t, "%s, within %" PRIu64 "%s", value, tolerance->whole,
                           tolerance->unit == TOLERANCE_ULP ? " ULP" : "");
    return tolerance->absolute ? test_format(t, "%s, within %g", value, tolerance->absolute) : value;
}

static struct evidence evidence_of(struct test *t, const struct file_argument *a, const void *at,
                                   uint64_t expected)
{
    const double value = scalar_to_double(a->type, expected);
    if (!scalars[a->type].is_float && !a->tolerance.whole)
        return (struct evidence){ .at = at,
                                  .size = scalars[a->type].size,
                                  .bytes =
                                      memcpy(test_alloc(t, sizeof expected), &expected, sizeof expected) };
    const double distance = !scalars[a->type].is_float ? (double)a->tolerance.whole
                            : isfinite(value)          ? allowed_distance(a, value)
                                                       : 0;
    return (struct evidence){
        .at = at, .type = a->type, .low = value - distance, .high = value + distance, .nan = isnan(value)
    };
}

static _Noreturn void report_mismatch(struct test *t, const struct file_argument *a, const char *got,
                                      struct mismatches found, enum steadiness steadiness)
{
    const size_t size = scalars[a->type].size;
    const char *at = got + found.first * size;
    const bool untouched = is_poison(at, size);
    test_report(t, (struct finding){
                       .input = describe_place(t, a, found.first),
                       .got = test_format(t, "%s%s", describe_value(t, a->type, scalar_load(a->type, at, 0)),
                                          untouched ? ", the poison that was there before" : ""),
                       .allowed = describe_allowed(t, a, found.expected),
                       .wrong = found.count,
                       .count = steadiness,
                       .evidence = evidence_of(t, a, at, found.expected),
                   });
}

static _Noreturn void report_match(struct test *t, const struct file_argument *a, const void *got)
{
    void *seen = memcpy(test_alloc(t, argument_size(a)), got, argument_size(a));
    test_report(t, (struct finding){
                       .input = test_format(t, "argument %u", a->index),
                       .got = "the values that the file lists",
                       .allowed = "any others, because of expect_test_fail",
                       .evidence = { .code = test_format(t, "return verdict(memcmp($0, $1, %zu) != 0);",
                                                         argument_size(a)),
                                     .arrays = { got, seen } },
                   });
}

void judge_section(struct test *t, const struct section *section, void *const *results)
{
    /* The count takes in every output, so that a known failure of one does not excuse another. */
    struct mismatches all = { 0 };
    enum steadiness steadiness = COUNT_EXACT;
    size_t first = 0;
    uint64_t judged = 0;
    for (size_t i = 0; i < section->argument_count; i++) {
        const struct file_argument *a = &section->arguments[i];
        if (!a->is_output)
            continue;
        const struct mismatches found = find_mismatches(a, results[i]);
        if (section->expect_mismatch && !found.count)
            report_match(t, a, results[i]);
        judged += allows_anything(a) ? 0 : a->count * a->width;
        if (found.count && scalars[a->type].size <= 2)
            steadiness = COUNT_ROUGH;
        if (all.count) {
            all.count += found.count;
        } else {
            all = found;
            first = i;
        }
    }
    test_checked(t, MAX(judged, 1)); /* without outputs, that the launch completes */
    if (all.count && !section->expect_mismatch)
        report_mismatch(t, &section->arguments[first], results[first], all, steadiness);
}

#include "suites/engines/tally.h"

#include "reference/combine.h"

static bool count_wrong(struct test *t, struct finding *finding, enum scalar type, const void *got,
                        uint64_t expected)
{
    const uint64_t bits = scalar_load(type, got, 0);
    if (bits == expected || finding->wrong++)
        return false;
    void *bytes = test_alloc(t, scalars[type].size);
    scalar_store(type, bytes, 0, expected);
    const bool poison = bits == all_ones(type) / 0xFF * POISON_BYTE;
    finding->got = test_format(t, "%s%s", scalar_format(type, bits).text,
                               poison ? ", the poison that was there before" : "");
    finding->allowed = test_format(t, "%s", scalar_format(type, expected).text);
    finding->evidence = (struct evidence){ .at = got, .bytes = bytes, .size = scalars[type].size };
    return true;
}

bool tally_value(struct test *t, struct finding *finding, enum scalar type, const void *got,
                 uint64_t expected)
{
    test_checked(t, 1);
    return count_wrong(t, finding, type, got, expected);
}

void report_tally(struct test *t, const struct finding *finding)
{
    if (finding->wrong)
        test_report(t, *finding);
}

void tally_array(struct test *t, struct finding *finding, const struct compared_array *array)
{
    const size_t size = scalars[array->type].size;
    test_checked(t, array->length);
    finding->count = MAX(finding->count, array->count);
    if (memcmp(array->got, array->expected, array->length * size) == 0)
        return;
    for (size_t i = 0; i < array->length; i++)
        if (count_wrong(t, finding, array->type, (const char *)array->got + i * size,
                        scalar_load(array->type, array->expected, i)))
            finding->input = test_format(t, "element %zu of %s", i, array->what);
}

void compare_array(struct test *t, const void *context)
{
    struct finding finding = { 0 };
    tally_array(t, &finding, context);
    report_tally(t, &finding);
}

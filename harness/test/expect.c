#include "harness/test/expect.h"

#include "harness/test/state.h"

#include <inttypes.h>
#include <string.h>

void test_report(struct test *t, struct finding finding)
{
    trace_evidence(&finding.evidence);
    struct outcome outcome = { .status = STATUS_FAIL,
                               .kind = finding.kind,
                               .spec = copy_text(finding.spec),
                               .cause = copy_text(finding.cause),
                               .failure = { .input = copy_text(finding.input),
                                            .got = copy_text(finding.got),
                                            .allowed = copy_text(finding.allowed),
                                            .wrong = finding.wrong,
                                            .count = finding.count } };
    if (finding.wrong && t->definition->races)
        outcome.failure.count = COUNT_VARIES;
    set_text(&outcome.message, "%s: got %s, allowed %s", finding.input, finding.got, finding.allowed);
    if (finding.wrong)
        append_text(&outcome.message, " (%" PRIu64 " wrong)", finding.wrong);
    test_end(t, outcome);
}

struct comparison {
    const char *what, *unit;
    enum scalar type;
    const unsigned char *got, *expected;
    size_t count;
    size_t expected_step; /* 0 repeats one expected value */
};

static const char *describe_value(struct test *t, const struct comparison *c, uint64_t bits)
{
    int digits = 2 * (int)scalars[c->type].size;
    if (strcmp(c->unit, "byte") == 0)
        return test_format(t, "0x%02" PRIx64, bits);
    return test_format(t, "%s (0x%0*" PRIx64 ")", scalar_format(c->type, bits).text, digits, bits);
}

/* Only for arrays that are known to differ. */
static void report_difference(struct test *t, const struct comparison *c)
{
    size_t first = 0, size = scalars[c->type].size;
    uint64_t wrong = 0;
    for (size_t i = 0; i < c->count; i++)
        if (scalar_load(c->type, c->got, i) != scalar_load(c->type, c->expected, i * c->expected_step) &&
            !wrong++)
            first = i;
    const unsigned char *got = c->got + first * size,
                        *expected = c->expected + first * c->expected_step * size;
    bool untouched = is_poison(got, size);
    test_report(t, (struct finding){
                       .input = test_format(t, "%s %zu of %s", c->unit, first, c->what),
                       .got = test_format(t, "%s%s", describe_value(t, c, scalar_load(c->type, got, 0)),
                                          untouched ? ", the poison that was there before" : ""),
                       .allowed = describe_value(t, c, scalar_load(c->type, expected, 0)),
                       .wrong = wrong,
                       .count = size <= 2 ? COUNT_ROUGH : COUNT_EXACT,
                       .evidence = { .at = got, .bytes = expected, .size = size },
                   });
}

void expect_bytes(struct test *t, const char *what, const void *got, const void *expected, size_t size)
{
    test_checked(t, size);
    if (size && memcmp(got, expected, size) != 0)
        report_difference(t, &(struct comparison){ what, "byte", U8, got, expected, size, 1 });
}

void expect_values(struct test *t, const char *what, enum scalar type, const void *got, const void *expected,
                   size_t count)
{
    test_checked(t, count);
    if (count && memcmp(got, expected, count * scalars[type].size) != 0)
        report_difference(t, &(struct comparison){ what, "element", type, got, expected, count, 1 });
}

void expect_poison(struct test *t, const char *what, const void *got, size_t size)
{
    static const unsigned char poison = POISON_BYTE;
    test_checked(t, size);
    if (!is_poison(got, size))
        report_difference(t, &(struct comparison){ what, "byte", U8, got, &poison, size, 0 });
}

void expect_number(struct test *t, const char *what, int64_t got, int64_t expected)
{
    test_checked(t, 1);
    if (got == expected)
        return;
    trace_number(got, expected);
    test_report(t, (struct finding){ .input = what,
                                     .got = test_format(t, "%" PRId64, got),
                                     .allowed = test_format(t, "%" PRId64, expected) });
}

void expect_mapped_at(struct test *t, const void *mapped, const void *base, size_t offset)
{
    test_checked(t, 1);
    if (mapped == (const char *)base + offset)
        return;
    trace_mapped_at(mapped, base, offset);
    test_report(t, (struct finding){ .input = "the mapped pointer's offset from host_ptr",
                                     .got = test_format(t, "%" PRIdPTR, (intptr_t)mapped - (intptr_t)base),
                                     .allowed = test_format(t, "%zu", offset) });
}

void expect_refusal(struct test *t, const char *what, cl_int got, cl_int expected)
{
    test_checked(t, 1);
    if (got == expected)
        return;
    trace_not_refused();
    test_report(t, (struct finding){ .input = what,
                                     .got = opencl_error_name(got),
                                     .allowed = opencl_error_name(expected),
                                     .kind = got == CL_SUCCESS ? KIND_ACCEPTED : KIND_WRONG_CODE });
}

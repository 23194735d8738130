#include "tests/unit/unit.h"

#include "reference/printf.h"
#include "reference/random.h"

#include <math.h>
#include <stdio.h>

#include <mpfr.h> /* after stdio.h and stdarg.h, for its printf */

static bool accepts(const char *format, double value, const char *text)
{
    return printf_accepts(conversion_parse(format), F64, float_from_double(F64, value, ROUND_NEAREST_EVEN),
                          text);
}

static void integers_follow_their_size_and_flags(void **state)
{
    (void)state;
    static const struct {
        const char *format;
        enum scalar type;
        uint64_t bits;
        const char *text;
    } cases[] = {
        { "%d", U8, 200, "-56" },         { "%u", I16, 0xFFFF, "65535" },
        { "%#x", U8, 0xFA, "0xfa" },      { "%#x", U32, 0, "0" },
        { "%#.0o", U32, 0, "0" },         { "%+.0d", I32, 0, "+" },
        { "%08.3d", I32, 7, "     007" }, { "% 05d", I32, 7, " 0007" },
        { "%0-4d", I32, 7, "7   " },      { "%d", I64, (uint64_t)1 << 63, "-9223372036854775808" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct conversion conversion = conversion_parse(cases[i].format);
        assert_string_equal(printf_reference(conversion, cases[i].type, cases[i].bits).text, cases[i].text);
        assert_false(printf_accepts(conversion, cases[i].type, cases[i].bits ^ 1, cases[i].text));
    }
}

static void what_is_left_open_is_accepted_and_no_more(void **state)
{
    (void)state;
    /* clang-format off */
    static const struct {
        const char *format;
        double value;
        const char *right[4], *wrong[6];
    } cases[] = {
        { "%.2f", 0.125, { "0.12", "0.13" }, { "0.11", "0.14", "0.125", ".12" } },
        { "%.2f", 0.126, { "0.13" }, { "0.12" } },
        { "%f", -0.0, { "-0.000000" }, { "0.000000" } },
        { "%e", 1, { "1.000000e+00" }, { "1.000000e+000", "1.000000e+0", "1.000000E+00" } },
        { "%#g", 999999.75, { "1.00000e+06" }, { "1.e+06", "1000000." } },
        { "%f", INFINITY, { "inf", "infinity" }, { "INF", "-inf", "+inf", "nan", "1.#INF", "" } },
        { "%06F", -INFINITY, { "  -INF", "-INFINITY" }, { "-00INF", "  -inf", "   INF", "-INF" } },
        { "%+g", NAN, { "+nan", "-nan", "+nan(0x7ff8)" }, { "nan", "+nan(", "+nanq", "+inf" } },
        { "%a", 1.5, { "0x1.8p+0", "0xcp-3", "0x1.800p+0" }, { "0x0.cp+1", "0x1.8p0", "0x1.8p+00", "0X1.8P+0", "0x1.9p+0", "0x1.8" } },
        { "%a", 0, { "0x0p+0", "0x0.0p+0" }, { "0x0p-1022", "0x0.p+0", "0x1p+0" } },
        { "%.1a", 0x1.fcp0, { "0x2.0p+0", "0x1.0p+1", "0xf.ep-3" }, { "0x1.fp+0", "0x1.fcp+0", "0x2p+0" } },
        { "%#.0a", 1, { "0x1.p+0" }, { "0x1p+0" } },
        { "%011a", -1.5, { "-0x001.8p+0" }, { "-000x1.8p+0", "  -0x1.8p+0", "-0x1.8p+0" } },
    };
    /* clang-format on */
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        for (size_t k = 0; k < 4 && cases[i].right[k]; k++)
            if (!accepts(cases[i].format, cases[i].value, cases[i].right[k]))
                fail_msg("%s refused \"%s\"", cases[i].format, cases[i].right[k]);
        for (size_t k = 0; k < 6 && cases[i].wrong[k]; k++)
            if (accepts(cases[i].format, cases[i].value, cases[i].wrong[k]))
                fail_msg("%s accepted \"%s\"", cases[i].format, cases[i].wrong[k]);
    }
}

/* MPFR has a printf of its own, which also chooses another first digit for %a than the C library. */
static void mpfr_agrees_and_a_changed_digit_does_not(void **state)
{
    (void)state;
    static const char *const flags[] = { "", "-", "+", " ", "0", "+0", "#" };
    struct random random = { 5 };
    mpfr_t number;
    mpfr_init2(number, 53);
    for (int i = 0; i < 5000; i++) {
        double value = ldexp(2 * random_unit(&random) - 1, (int)random_below(&random, 34) - 17);
        char start[40], format[48], oracle_format[48], text[128];
        snprintf(start, sizeof start, "%%%s%d.%d", flags[random_below(&random, 7)],
                 1 + (int)random_below(&random, 24), 1 + (int)random_below(&random, 8));
        char specifier = "fFeEgGaA"[random_below(&random, 8)];
        snprintf(format, sizeof format, "%s%c", start, specifier);
        snprintf(oracle_format, sizeof oracle_format, "%sRN%c", start, specifier);
        mpfr_set_d(number, value, MPFR_RNDN);
        mpfr_snprintf(text, sizeof text, oracle_format, number);
        if (!accepts(format, value, text))
            fail_msg("%s of %a refused \"%s\"", format, value, text);

        char *last = text + strcspn(text, strchr("aA", specifier) ? "pP" : "eE") - 1;
        while (*last == ' ' || *last == '.')
            last--;
        *last = *last == '2' || *last == '1' || *last == '3' ? '7' : '2';
        if (accepts(format, value, text))
            fail_msg("%s of %a accepted \"%s\"", format, value, text);
    }
    mpfr_clear(number);
    mpfr_free_cache();
}

UNIT_TESTS(cmocka_unit_test(integers_follow_their_size_and_flags),
           cmocka_unit_test(what_is_left_open_is_accepted_and_no_more),
           cmocka_unit_test(mpfr_agrees_and_a_changed_digit_does_not))

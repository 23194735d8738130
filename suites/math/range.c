/* --range LO:HI */
#include "suites/math/inputs.h"

#include <errno.h>
#include <stdlib.h>

static struct math_interval range;
static bool given;

/* Reads a bound as a report or a kernel writes it, with spaces or an `f` around. NULL if there is none. */
static const char *read_bound(const char *text, double *bound)
{
    char *end;
    errno = 0;
    *bound = strtod(text, &end);
    if (end == text || isnan(*bound) || (errno == ERANGE && isinf(*bound)))
        return NULL;
    if (*end == 'f' || *end == 'F') {
        *bound = float_round(F32, *bound);
        end++;
    }
    return end + strspn(end, " \t");
}

static char *parse_range(const char *text)
{
    const char *rest = read_bound(text, &range.low);
    rest = rest && *rest == ':' ? read_bound(rest + 1, &range.high) : NULL;
    if (!rest || *rest)
        return format_text(
            "--range '%s' is not two numbers with a colon between, like 0.5:2 or -inf:-0x1p-20", text);
    if (range.low > range.high)
        return format_text("in --range '%s' the first number is above the second", text);
    given = true;
    return NULL;
}

SUITE_OPTION(range, .name = "range", .argument = "LO:HI", .parse = parse_range,
             .help = "math builtins: every first argument from LO to HI, and no other")

const struct math_interval *math_range(void)
{
    return given ? &range : NULL;
}

struct bit_span bits_within(enum scalar type, struct math_interval interval, bool negative)
{
    const double low = negative ? -interval.high : interval.low,
                 high = negative ? -interval.low : interval.high;
    if (high < 0)
        return (struct bit_span){ 0 };
    const uint64_t first = low > 0 ? float_from_double(type, low, ROUND_UPWARD) : 0;
    const uint64_t last = float_from_double(type, fabs(high), ROUND_DOWNWARD);
    const uint64_t sign = negative ? float_from_double(type, -0.0, ROUND_NEAREST_EVEN) : 0;
    return (struct bit_span){ sign | first, last >= first ? last - first + 1 : 0 };
}

/* The words and numbers of a setting's value. */
#include "harness/base/text.h"
#include "suites/file/parser.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char spaces[] = " \t\v\f";

void parse_fail(struct parser *p, const char *format, ...)
{
    FORMAT_ARGUMENTS(cause, format);
    set_text(&p->file->problem, "%s:%zu: %s", p->file->path, p->line, cause);
    free(cause);
    longjmp(p->failed, 1);
}

bool at_end(struct parser *p)
{
    p->rest += strspn(p->rest, spaces);
    return !*p->rest;
}

char *take_word(struct parser *p, const char *what)
{
    if (at_end(p))
        parse_fail(p, "%s is missing", what);
    char *word = p->rest;
    p->rest += strcspn(word, spaces);
    if (*p->rest)
        *p->rest++ = '\0';
    return word;
}

bool take_keyword(struct parser *p, const char *keyword)
{
    const size_t length = strlen(keyword);
    if (at_end(p) || strncasecmp(p->rest, keyword, length) != 0 || !strchr(spaces, p->rest[length]))
        return false;
    p->rest += length;
    return true;
}

bool take_bool(struct parser *p)
{
    static const char *const names[] = { "false", "true", "0", "1" };
    const char *word = take_word(p, "true or false");
    const unsigned index = name_index(word, names, COUNT_OF(names));
    if (index == COUNT_OF(names))
        parse_fail(p, "\"%.40s\" is neither true nor false", word);
    return index % 2;
}

void expect_end(struct parser *p)
{
    if (!at_end(p))
        parse_fail(p, "\"%.40s\" does not belong here", p->rest);
}

/* As in C: decimal, hexadecimal, or octal after a 0. */
static bool read_magnitude(const char *digits, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(digits, &end, 0);
    return isdigit((unsigned char)*digits) && !*end && !errno;
}

uint64_t parse_whole(struct parser *p, const char *word, const char *what, uint64_t least, uint64_t most)
{
    uint64_t value;
    if (!read_magnitude(word + (*word == '+'), &value) || value < least || value > most)
        parse_fail(p, "%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not \"%.40s\"", what, least,
                   most, word);
    return value;
}

uint64_t take_whole(struct parser *p, const char *what, uint64_t least, uint64_t most)
{
    return parse_whole(p, take_word(p, what), what, least, most);
}

double parse_real(struct parser *p, const char *word)
{
    char *end;
    const double value = strtod(word, &end);
    if (*end)
        parse_fail(p, "\"%.40s\" is not a number", word);
    return value;
}

uint64_t parse_scalar(struct parser *p, const char *word, enum scalar type)
{
    /* piglit cuts off the digits that a half has no room for. */
    if (scalars[type].is_float)
        return float_from_double(type, parse_real(p, word),
                                 type == F16 ? ROUND_TOWARD_ZERO : ROUND_NEAREST_EVEN);
    const bool negative = *word == '-';
    uint64_t magnitude;
    if (!read_magnitude(word + (negative || *word == '+'), &magnitude))
        parse_fail(p, "\"%.40s\" is not a value of the type %s", word, scalars[type].opencl);
    /* Only the low bits count, as in piglit, whose own files give a char 0xdead. */
    return (negative ? -magnitude : magnitude) & UINT64_MAX >> (64 - 8 * scalars[type].size);
}

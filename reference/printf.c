#include "reference/printf.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct conversion conversion_parse(const char *text)
{
    struct conversion conversion = { .precision = -1 };
    size_t flags = strspn(++text, "-+ #0");
    snprintf(conversion.flags, sizeof conversion.flags, "%.*s", (int)flags, text);
    char *rest;
    conversion.width = (int)strtol(text + flags, &rest, 10);
    if (*rest == '.')
        conversion.precision = (int)strtol(rest + 1, &rest, 10);
    conversion.specifier = *rest;
    return conversion;
}

static bool has_flag(struct conversion c, char flag)
{
    return strchr(c.flags, flag) != NULL;
}

static struct printed print(const char *format, ...)
{
    struct printed printed;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(printed.text, sizeof printed.text, format, arguments);
    va_end(arguments);
    return printed;
}

static struct printed print_integer(struct conversion c, enum scalar type, uint64_t bits)
{
    struct printed format = print("%%%s*.*ll%c", c.flags, c.specifier);
    if (strchr("di", c.specifier))
        return print(format.text, c.width, c.precision, (long long)scalar_sign_extend(type, bits));
    return print(format.text, c.width, c.precision, (unsigned long long)bits);
}

/* Adds the sign and the padding to the text of a float's magnitude. Zeros go after `prefix`. */
static struct printed pad(struct conversion c, bool negative, const char *prefix, const char *digits)
{
    const char *sign = negative ? "-" : has_flag(c, '+') ? "+" : has_flag(c, ' ') ? " " : "";
    struct printed plain = print("%s%s%s", sign, prefix, digits);
    int missing = c.width - (int)strlen(plain.text);
    if (missing > 0 && has_flag(c, '0') && !has_flag(c, '-') && isxdigit((unsigned char)*digits))
        return print("%s%s%0*d%s", sign, prefix, missing, 0, digits);
    return print("%*s", has_flag(c, '-') ? -c.width : c.width, plain.text);
}

/* From its definition, since glibc drops the zeros of %#g where rounding carries into a new digit. */
static struct printed general_digits(struct conversion c, double magnitude)
{
    int significant = c.precision < 0 ? 6 : c.precision == 0 ? 1 : c.precision;
    struct printed digits = print(c.specifier == 'g' ? "%#.*e" : "%#.*E", significant - 1, magnitude);
    int exponent = (int)strtol(strpbrk(digits.text, "eE") + 1, NULL, 10);
    if (exponent >= -4 && exponent < significant)
        digits = print("%#.*f", significant - 1 - exponent, magnitude);
    if (has_flag(c, '#'))
        return digits;

    int end = (int)strcspn(digits.text, "eE"), kept = end;
    while (digits.text[kept - 1] == '0')
        kept--;
    return print("%.*s%s", kept - (digits.text[kept - 1] == '.'), digits.text, digits.text + end);
}

static bool is_hexadecimal(struct conversion c)
{
    return tolower(c.specifier) == 'a';
}

static const char *hexadecimal_prefix(struct conversion c)
{
    return c.specifier == 'a' ? "0x" : "0X";
}

static struct printed print_float(struct conversion c, double value)
{
    bool negative = signbit(value), upper = isupper(c.specifier);
    if (!isfinite(value))
        return pad(c, negative, "", isnan(value) ? upper ? "NAN" : "nan" : upper ? "INF" : "inf");
    if (tolower(c.specifier) == 'g')
        return pad(c, negative, "", general_digits(c, fabs(value)).text);

    struct printed format = print("%%%s.*%c", has_flag(c, '#') ? "#" : "", c.specifier);
    struct printed digits = print(format.text, c.precision, fabs(value));
    return is_hexadecimal(c) ? pad(c, negative, hexadecimal_prefix(c), digits.text + 2)
                             : pad(c, negative, "", digits.text);
}

struct printed printf_reference(struct conversion conversion, enum scalar type, uint64_t bits)
{
    return scalars[type].is_float ? print_float(conversion, scalar_to_double(type, bits))
                                  : print_integer(conversion, type, bits);
}

/* `text` without spaces at either end, and without its sign. */
static struct printed unpadded(const char *text)
{
    text += strspn(text, " +-");
    return print("%.*s", (int)strcspn(text, " "), text);
}

static bool accepts_special(struct conversion c, double value, const char *text)
{
    struct printed word = unpadded(text);
    bool upper = isupper(c.specifier), negative = isnan(value) ? strchr(text, '-') != NULL : value < 0;
    size_t length = strlen(word.text);
    bool spelled = isinf(value) ? strcmp(word.text, upper ? "INF" : "inf") == 0 ||
                                      strcmp(word.text, upper ? "INFINITY" : "infinity") == 0
                                : strncmp(word.text, upper ? "NAN" : "nan", 3) == 0 &&
                                      (length == 3 || (word.text[3] == '(' && word.text[length - 1] == ')'));
    return spelled && strcmp(text, pad(c, negative, "", word.text).text) == 0;
}

/* Whether `digits` has the form h[.hhh]p+d, and is `magnitude` rounded to its last place. */
static bool accepts_hexadecimal_digits(struct conversion c, double magnitude, const char *digits)
{
    const char *alphabet = c.specifier == 'a' ? "0123456789abcdef" : "0123456789ABCDEF";
    if (strspn(digits, alphabet) != 1)
        return false;
    bool point = digits[1] == '.';
    int places = point ? (int)strspn(digits + 2, alphabet) : 0;
    const char *tail = digits + 1 + point + places;
    if (!*tail || point != (places > 0 || has_flag(c, '#')) || (c.precision >= 0 && places != c.precision))
        return false;
    long exponent = strtol(tail + 1, NULL, 10);
    if (labs(exponent) > 2000 ||
        strcmp(tail, print("%c%+ld", c.specifier == 'a' ? 'p' : 'P', exponent).text) != 0)
        return false;

    /* Scaled by the printed exponent, so that rounding the largest double up does not overflow. */
    double written = strtod(print("0x%.*s", (int)(tail - digits), digits).text, NULL);
    if (magnitude == 0)
        return written == 0 && exponent == 0;
    double allowed = c.precision < 0 ? 0 : ldexp(0.5, -4 * places);
    return digits[0] != '0' && fabs(written - ldexp(magnitude, (int)-exponent)) <= allowed;
}

static bool accepts_hexadecimal(struct conversion c, double value, const char *text)
{
    struct printed word = unpadded(text);
    if (strncmp(word.text, hexadecimal_prefix(c), 2) != 0)
        return false;
    const char *digits = word.text + 2;
    while (digits[0] == '0' && isxdigit((unsigned char)digits[1]))
        digits++;
    return accepts_hexadecimal_digits(c, fabs(value), digits) &&
           strcmp(text, pad(c, signbit(value), hexadecimal_prefix(c), digits).text) == 0;
}

bool printf_accepts(struct conversion conversion, enum scalar type, uint64_t bits, const char *text)
{
    if (!scalars[type].is_float)
        return strcmp(text, print_integer(conversion, type, bits).text) == 0;
    double value = scalar_to_double(type, bits);
    if (!isfinite(value))
        return accepts_special(conversion, value, text);
    if (is_hexadecimal(conversion))
        return accepts_hexadecimal(conversion, value, text);

    /* The neighbouring doubles round differently only at a tie, or from the 16th digit on. */
    const double candidates[] = { value, nextafter(value, 0 * value), nextafter(value, 2 * value) };
    for (size_t i = 0; i < 3; i++)
        if (isfinite(candidates[i]) && strcmp(text, print_float(conversion, candidates[i]).text) == 0)
            return true;
    return false;
}

#include "harness/base/text.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static bool is_printable(wchar_t c)
{
    return c == '\n' || c == '\t' || (c >= ' ' && c < 0x7F) ||
           (c >= 0xA0 && c <= 0x10FFFF && c != 0xFFFE && c != 0xFFFF);
}

char *make_printable(char *text)
{
    static _Thread_local locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);
    for (char *at = text, *end = at + strlen(at); at < end;) {
        wchar_t c = 0;
        size_t length = mbrtowc(&c, at, (size_t)(end - at), &(mbstate_t){ 0 });
        if (length <= 4 && is_printable(c))
            at += length;
        else
            *at++ = '?';
    }
    uselocale(previous);
    return text;
}

char *make_lower_case(char *text)
{
    for (char *c = text; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return text;
}

void set_text(char **text, const char *format, ...)
{
    FORMAT_ARGUMENTS(made, format);
    free(*text);
    *text = make_printable(made);
}

char *copy_text(const char *text)
{
    return text ? make_printable(format_text("%s", text)) : NULL;
}

const char *or_empty(const char *text)
{
    return text ? text : "";
}

const char *after_bom(const char *text)
{
    return starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text;
}

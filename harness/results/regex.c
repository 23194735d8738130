#include "harness/results/filter.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* regcomp() copies a part once for each repetition, so nested counts would take memory without end. */
enum { MAX_DEPTH = 32, MAX_PARTS = 4096 };

struct translation {
    const char *at;
    char *posix;
    bool can_repeat; /* whether a repetition may come next */
    unsigned depth;
    /* With repetitions written out: the parts so far, and those before the last part and each open group. */
    size_t parts, before_last, before_group[MAX_DEPTH];
};

static const char *class_members(char letter)
{
    switch (letter) {
    case 'd': return "0-9";
    case 'w': return "[:alnum:]_";
    case 's': return "[:space:]";
    default: return NULL;
    }
}

static const char *translate_escape(struct translation *t)
{
    char c = t->at[1];
    const char *members = class_members((char)tolower((unsigned char)c));
    if (members)
        append_text(&t->posix, "[%s%s]", isupper((unsigned char)c) ? "^" : "", members);
    else if (!ispunct((unsigned char)c) || c == '<' || c == '>')
        return "of the escapes, only \\d, \\w, \\s, their capitals and punctuation are supported";
    else
        append_text(&t->posix, "%s%c", strchr("\\.+*?()|[{^$", c) ? "\\" : "", c);
    t->at += 2;
    return NULL;
}

static const char *translate_class(struct translation *t)
{
    int opening = 1 + (t->at[1] == '^');
    opening += t->at[opening] == ']';
    append_text(&t->posix, "%.*s", opening, t->at);
    bool dash = false; /* a literal one, which POSIX wants last */
    for (t->at += opening; *t->at != ']';) {
        const char *at = t->at, *name_end = strncmp(at, "[:", 2) == 0 ? strstr(at, ":]") : NULL;
        if (!at[0] || !at[1])
            return "a [ is not closed";
        if (!name_end && (at[0] == '[' || (strchr("&-~", at[0]) && at[1] == at[0])))
            return "nested classes and set operations are not supported";
        int length = name_end ? (int)(name_end + 2 - at) : at[0] == '\\' ? 2 : 1;
        if (at[0] != '\\')
            append_text(&t->posix, "%.*s", length, at);
        else if (class_members(at[1]))
            append_text(&t->posix, "%s", class_members(at[1]));
        else if (at[1] == '-')
            dash = true;
        else if (strchr("./+", at[1]))
            append_text(&t->posix, "%c", at[1]);
        else
            return "this escape is not supported inside [ ]";
        t->at += length;
    }
    t->at++;
    append_text(&t->posix, "%s]", dash ? "-" : "");
    return NULL;
}

static const char *translate_repetition(struct translation *t)
{
    if (!t->can_repeat)
        return "a repetition follows nothing that can repeat (this is a regular expression, not a glob)";
    const char *end = t->at;
    unsigned long copies = *t->at == '+' ? 2 : 1;
    if (*t->at == '{') {
        end += 1 + strspn(t->at + 1, "0123456789,");
        if (*end != '}' || !isdigit((unsigned char)t->at[1]))
            return "a { must start a count, like {2} or {1,3}";
        char *comma;
        copies = strtoul(t->at + 1, &comma, 10);
        unsigned long most = *comma == ',' ? strtoul(comma + 1, NULL, 10) : 0;
        copies = MAX(1, MAX(copies, most));
    }
    t->parts = t->before_last + (t->parts - t->before_last) * MIN(copies, MAX_PARTS + 1);
    if (t->parts > MAX_PARTS)
        return "with its repetitions written out, it is longer than the limit of 4096";
    append_text(&t->posix, "%.*s", (int)(end + 1 - t->at), t->at);
    t->at = end + 1 + (end[1] == '?'); /* laziness does not change whether there is a match */
    t->can_repeat = false;
    return NULL;
}

static const char *translate_next(struct translation *t)
{
    char c = *t->at;
    if (strchr("*+?{", c))
        return translate_repetition(t);
    t->can_repeat = !strchr("(|^$", c);
    t->before_last = t->parts++;
    if (c == '\\')
        return translate_escape(t);
    if (c == '[')
        return translate_class(t);
    if (c == '(') {
        if (t->at[1] == '?' && t->at[2] != ':')
            return "flags, named groups and look-around are not supported";
        if (t->depth == MAX_DEPTH)
            return "groups nest deeper than the limit of 32";
        t->at += t->at[1] == '?' ? 2 : 0;
        t->before_group[t->depth++] = t->before_last;
    } else if (c == ')') {
        if (!t->depth)
            return "a ) closes no group";
        t->before_last = t->before_group[--t->depth];
    }
    append_text(&t->posix, "%c", c);
    t->at++;
    return NULL;
}

const char *regex_to_posix(const char *rust, char **posix)
{
    struct translation t = { .at = rust, .posix = format_text("%s", "") };
    const char *problem = NULL;
    while (*t.at && !problem)
        problem = translate_next(&t);
    *posix = t.posix;
    return problem;
}

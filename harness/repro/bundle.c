#include "harness/repro/bundle.h"

#include "harness/base/output.h"
#include "harness/base/text.h"
#include "harness/base/words.h"
#include "harness/repro/step.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_INLINE_INPUT = 16 << 10, LARGEST_FILE = 1 << 30 };

/* ---- Leaving out what is not used ---- */

/* A definition or a directive, with the comment before it. */
struct definition {
    char *text;
    bool needed;
    struct words names; /* that it defines; none for what always stays */
};

static bool in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool mentions(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !in_word(at[-1])) && !in_word(at[strlen(name)]))
            return true;
    return false;
}

/* Past a comment or a literal that starts here, or else `at` itself. */
static const char *past_quoted(const char *at)
{
    if (starts_with(at, "/*"))
        return strstr(at, "*/") + 2;
    if (*at != '"' && *at != '\'')
        return at;
    const char *end = at + 1;
    while (*end != *at)
        end += *end == '\\' ? 2 : 1;
    return end + 1;
}

static const char *read_directive(struct definition *definition, const char *at)
{
    if (starts_with(at, "#define ") && !starts_with(at, "#define CL_"))
        words_add(&definition->names, "%.*s", (int)strcspn(at + 8, "( \n"), at + 8);
    while (*at && (*at != '\n' || at[-1] == '\\'))
        at++;
    return at;
}

/* Returns the end of its last line. A name outside all brackets is defined here if one of ([;,={ follows. */
static const char *read_definition(struct definition *definition, const char *at)
{
    char last = '\0';
    bool is_enum = false;
    for (int depth = 0; *at && (*at != '\n' || depth || !last || !strchr(";}", last));) {
        size_t length = 0;
        while (in_word(at[length]))
            length++;
        if (*at == '#' && !last)
            return read_directive(definition, at);
        if (past_quoted(at) != at) {
            at = past_quoted(at);
            continue;
        }
        is_enum |= !last && starts_with(at, "enum");
        if (length && !depth && !is_enum && strchr("([;,={", at[length + strspn(at + length, " ")]))
            words_add(&definition->names, "%.*s", (int)length, at);
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        last = isspace((unsigned char)*at) ? last : *at;
        at += MAX(length, 1);
    }
    return at;
}

static char *without_comments(const char *text)
{
    char *copy = format_text("%s", text);
    for (char *at = copy; *at;) {
        const size_t length = (size_t)(past_quoted(at) - at);
        memset(at, ' ', length);
        at += MAX(length, 1);
    }
    return copy;
}

/* Returns whether it marked any. Their code then joins `uses`. */
static bool mark_needed(struct definition *definitions, size_t count, char **uses)
{
    bool any = false;
    for (struct definition *definition = definitions; definition < definitions + count; definition++) {
        bool needed = !definition->names.count && !strstr(definition->text, "#pragma once");
        for (size_t i = 0; i < definition->names.count; i++)
            needed |= mentions(*uses, definition->names.items[i]);
        if (!needed || definition->needed)
            continue;
        char *code = without_comments(definition->text);
        append_text(uses, "%s", code);
        free(code);
        any = definition->needed = true;
    }
    return any;
}

char *needed_definitions(const char *header, const char *program)
{
    struct definition *definitions = NULL;
    size_t count = 0;
    for (const char *at = header; *at; count++) {
        definitions = reallocate(definitions, count + 1, sizeof *definitions);
        definitions[count] = (struct definition){ 0 };
        const char *end = read_definition(&definitions[count], at);
        end += *end == '\n';
        definitions[count].text = format_text("%.*s", (int)(end - at), at);
        at = end;
    }
    char *kept = format_text("%s", ""), *uses = without_comments(program);
    while (mark_needed(definitions, count, &uses))
        continue;
    for (struct definition *definition = definitions; definition < definitions + count; definition++) {
        append_text(&kept, "%s", definition->needed ? definition->text : "");
        free(definition->text);
        words_free(&definition->names);
    }
    free(definitions);
    free(uses);
    return kept;
}

/* ---- Taking files in ---- */

/* Removes the file too. NULL if there is none, or it is larger than `limit`. */
static char *take_file(const char *folder, const char *name, size_t limit, size_t *size)
{
    char *path = format_text("%s/%s", folder, name), *text = read_file(path, limit, size);
    if (text)
        unlink(path);
    free(path);
    return text;
}

static void replace_once(char **text, const char *old, const char *new)
{
    const char *at = strstr(*text, old);
    char *changed = at ? format_text("%.*s%s%s", (int)(at - *text), *text, new, at + strlen(old)) : NULL;
    if (changed) {
        free(*text);
        *text = changed;
    }
}

static void print_literal(FILE *out, const char *variable, const char *data, size_t size, bool is_source)
{
    enum { BYTES_A_LINE = 24 };
    fprintf(out, "static const %schar %s[] =", is_source ? "" : "unsigned ", variable);
    for (size_t at = 0, length; at < size; at += length) {
        length = MIN(is_source ? strcspn(data + at, "\n") + 1 : BYTES_A_LINE, size - at);
        char *line = format_text("%.*s", (int)length, data + at);
        char *literal = is_source ? c_string(line) : c_bytes(data + at, length);
        fprintf(out, "\n    %s", literal);
        free(literal);
        free(line);
    }
    fputs(size ? ";\n\n" : " \"\";\n\n", out);
}

/* False if the file stays out. */
static bool take_in(FILE *literals, char **program, const char *folder, const char *file,
                    const char *variable)
{
    const bool is_source = strstr(file, ".cl") != NULL;
    size_t size;
    char *data = take_file(folder, file, is_source ? LARGEST_FILE : MOST_INLINE_INPUT, &size);
    if (!data)
        return false;
    print_literal(literals, variable, data, size, is_source);
    char *call = format_text("load(\"%s\")", file);
    replace_once(program, call, variable);
    free(call);
    free(data);
    return true;
}

static void print_text(FILE *out, const void *text)
{
    fputs(text, out);
}

void bundle_program(const char *folder)
{
    char *program = take_file(folder, "repro.c", LARGEST_FILE, NULL);
    char *header = take_file(folder, "replay.h", LARGEST_FILE, NULL), *literals = NULL;
    FILE *out = open_memstream(&literals, &(size_t){ 0 });
    if (!program || !header || !out)
        die(EXIT_INCOMPLETE, "cannot read the program in %s again", folder);
    for (unsigned number = 1, more = true; more; number++) {
        char *file = format_text("kernel%u.cl", number), *variable = format_text("source%u", number);
        more = take_in(out, &program, folder, file, variable);
        free(variable);
        free(file);
    }
    take_in(out, &program, folder, "inputs.bin", "input_bytes");
    fclose(out);

    char *definitions = needed_definitions(header, program), *path = format_text("%s/repro.c", folder);
    append_text(&definitions, "\n/* ---- The failure ---- */\n\n%s", literals);
    replace_once(&program, "#include \"replay.h\"\n\n", definitions);
    if (!output_replace(path, print_text, program))
        exit(EXIT_INCOMPLETE);
    char *parts[] = { program, header, literals, definitions, path };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
}

#include "libclc/uses.h"

#include "harness/base/text.h"

#include <inttypes.h>
#include <string.h>

/* The name after an '@' may be in quotes. */
static int name_length(const char **name)
{
    const bool quoted = **name == '"';
    *name += quoted;
    return (int)strcspn(*name, quoted ? "\"" : " ,()[]{}<>");
}

struct uses uses_in_assembly(char *assembly)
{
    struct uses uses = { 0 };
    const char *user = "";
    int user_length = 0;
    char *rest;
    for (char *line = strtok_r(assembly, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        bool defines = *line == '@' || starts_with(line, "define ");
        if (!defines && *line != ' ') /* only instructions are indented */
            continue;
        for (const char *name = line; (name = strchr(name, '@')); defines = false) {
            name++;
            int length = name_length(&name);
            if (defines) {
                user = name;
                user_length = length;
            } else if (!starts_with(name, "llvm.")) {
                words_add(&uses.users, "%.*s", user_length, user);
                words_add(&uses.used, "%.*s", length, name);
            }
        }
    }
    return uses;
}

/* Functions go by their ids. An exported name uses its id, and an imported id uses its name. */
struct uses uses_in_spirv(const char *data, size_t size)
{
    enum { HEADER_BYTES = 20, OP_FUNCTION = 54, OP_FUNCTION_CALL = 57, OP_DECORATE = 71 };
    enum { LINKAGE_ATTRIBUTES = 41, LINKAGE_IMPORT = 1 };
    struct uses uses = { 0 };
    uint32_t function = 0;
    for (size_t at = HEADER_BYTES, length; at < size; at += length) {
        uint32_t words[4] = { 0 }, last;
        memcpy(words, data + at, MIN(sizeof words, size - at));
        length = sizeof *words * (words[0] >> 16);
        memcpy(&last, data + at + length - sizeof last, sizeof last);
        const uint32_t opcode = words[0] & 0xFFFF;
        if (opcode == OP_FUNCTION) {
            function = words[2];
        } else if (opcode == OP_FUNCTION_CALL) {
            words_add(&uses.users, "%%%" PRIu32, function);
            words_add(&uses.used, "%%%" PRIu32, words[3]);
        } else if (opcode == OP_DECORATE && length > sizeof words && words[2] == LINKAGE_ATTRIBUTES) {
            const bool imported = last == LINKAGE_IMPORT;
            words_add(imported ? &uses.users : &uses.used, "%%%" PRIu32, words[1]);
            words_add(imported ? &uses.used : &uses.users, "%.*s", (int)(length - sizeof words),
                      data + at + 3 * sizeof *words);
        }
    }
    return uses;
}

void uses_free(struct uses *uses)
{
    words_free(&uses->users);
    words_free(&uses->used);
}

struct words uses_reaching(const struct uses *uses, const struct words *symbols)
{
    struct words reached = { 0 };
    for (size_t i = 0; i < symbols->count; i++)
        words_add(&reached, "%s", symbols->items[i]);
    for (size_t known = 0; known < reached.count;) {
        words_sort(&reached);
        known = reached.count;
        for (size_t i = 0; i < uses->used.count; i++) {
            const struct words sorted = { reached.items, known };
            if (words_contain(&sorted, uses->used.items[i]) && !words_contain(&sorted, uses->users.items[i]))
                words_add(&reached, "%s", uses->users.items[i]);
        }
    }
    return reached;
}

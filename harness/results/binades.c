#include "harness/results/binades.h"

#include "harness/base/json.h"

#include <stdlib.h>
#include <string.h>

/* The closing bracket of an array of figures, or NULL for anything else, which is left to the parser. */
static char *end_of_figures(char *opening)
{
    int depth = 0;
    for (char *at = opening; *at; at++) {
        at += strspn(at, "0123456789.,eE+- \t\r\n\"infa");
        if (*at != '[' && *at != ']')
            return NULL;
        depth += *at == '[' ? 1 : -1;
        if (depth == 0)
            return at;
    }
    return NULL;
}

static void swap_quotes(char *text, size_t length, char from, char to)
{
    for (char *at = text; (at = memchr(at, from, length - (size_t)(at - text)));)
        *at = to;
}

void binades_pack(char *text)
{
    /* Inside a string the second quote would be escaped, so this can only end a member's name. */
    static const char name[] = "\"binades\":";
    for (char *at = text; (at = strchr(at, '"'));) {
        if (strncmp(at++, name, sizeof name - 1) != 0)
            continue;
        at += sizeof name - 2;
        at += strspn(at, " ");
        char *end = *at == '[' ? end_of_figures(at) : NULL;
        if (end) {
            swap_quotes(at, (size_t)(end - at), '"', '\'');
            *at = *end = '"';
            at = end + 1;
        }
    }
}

void binades_unpack(cJSON *record)
{
    cJSON *metrics = json_member(record, "metrics");
    if (!cJSON_IsString(json_member(metrics, "binades")))
        return;
    char *array = format_text("[%s]", json_text(metrics, "binades"));
    swap_quotes(array, strlen(array), '\'', '"');
    const char *end = end_of_figures(array);
    if (end && !end[1]) /* or else the file itself had a string here, which must stay one */
        json_set(metrics, "binades", cJSON_CreateRaw(array));
    free(array);
}

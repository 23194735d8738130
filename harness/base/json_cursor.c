#include "harness/base/json_cursor.h"

#include <stdlib.h>
#include <string.h>

static bool step_over(struct json_cursor *cursor, char c)
{
    cursor->at += strspn(cursor->at, " \t\r\n");
    bool found = !cursor->failed && *cursor->at == c;
    cursor->at += found;
    return found;
}

bool json_enter(struct json_cursor *cursor, char bracket)
{
    return cursor->just_entered = step_over(cursor, bracket);
}

bool json_next(struct json_cursor *cursor, char closing_bracket)
{
    bool first = cursor->just_entered;
    cursor->just_entered = false;
    if (step_over(cursor, closing_bracket))
        return false;
    cursor->failed |= !first && !step_over(cursor, ',');
    return !cursor->failed;
}

cJSON *json_take(struct json_cursor *cursor)
{
    size_t rest = (size_t)(cursor->end - cursor->at) + 1;
    cJSON *value = cursor->failed ? NULL : cJSON_ParseWithLengthOpts(cursor->at, rest, &cursor->at, false);
    cursor->failed = !value;
    return value;
}

cJSON *json_take_name(struct json_cursor *cursor)
{
    cJSON *name = json_take(cursor);
    if (cJSON_IsString(name) && step_over(cursor, ':'))
        return name;
    cursor->failed = true;
    cJSON_Delete(name);
    return NULL;
}

static cJSON *take_text(struct json_cursor *cursor)
{
    const char *start = cursor->at;
    cJSON_Delete(json_take(cursor));
    if (cursor->failed)
        return NULL;
    size_t length = 0;
    char *text = allocate((size_t)(cursor->at - start) + 1, 1);
    for (const char *c = start; c < cursor->at; c++) /* so that it stays on one line */
        if (*c != '\r' && *c != '\n')
            text[length++] = *c;
    cJSON *raw = cJSON_CreateRaw(text);
    free(text);
    return raw;
}

cJSON *json_take_keeping_text(struct json_cursor *cursor, const char *name)
{
    if (!json_enter(cursor, '{'))
        return json_take(cursor);
    cJSON *object = cJSON_CreateObject();
    for (cJSON *key; json_next(cursor, '}') && (key = json_take_name(cursor)); cJSON_Delete(key))
        cJSON_AddItemToObject(object, key->valuestring,
                              strcmp(key->valuestring, name) == 0 ? take_text(cursor) : json_take(cursor));
    return object;
}

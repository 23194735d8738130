/* Walks the outer levels of a JSON text, so that a large file is parsed one item at a time. */
#pragma once

#include "harness/base/json.h"

struct json_cursor {
    const char *at, *end; /* a NUL follows the text */
    bool failed;          /* `at` is then where the text stops being JSON */
    bool just_entered;
};

/* Steps into an object or array if `bracket` comes next. */
bool json_enter(struct json_cursor *cursor, char bracket);
/* Whether another item comes before `closing_bracket`, which is then stepped over. */
bool json_next(struct json_cursor *cursor, char closing_bracket);

/* Each returns what the caller deletes, or NULL. */
cJSON *json_take_name(struct json_cursor *cursor); /* of a member, as a string */
cJSON *json_take(struct json_cursor *cursor);
/* The same, but an object's member of that name stays text (cJSON_Raw), which costs nothing to print. */
cJSON *json_take_keeping_text(struct json_cursor *cursor, const char *name);

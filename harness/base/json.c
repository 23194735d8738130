#include "harness/base/json.h"

#include "harness/base/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

cJSON *json_member(const cJSON *object, const char *name)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

const char *json_text(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(json_member(object, name));
    return text ? text : "";
}

double json_number(const cJSON *object, const char *name)
{
    const cJSON *member = json_member(object, name);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

bool json_flag(const cJSON *object, const char *name)
{
    return cJSON_IsTrue(json_member(object, name));
}

void json_set(cJSON *object, const char *name, cJSON *value)
{
    if (json_member(object, name))
        cJSON_ReplaceItemInObjectCaseSensitive(object, name, value);
    else
        cJSON_AddItemToObject(object, name, value);
}

void json_set_text(cJSON *object, const char *name, const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    json_set(object, name, json_clean_string(text));
    free(text);
}

void json_set_number(cJSON *object, const char *name, double value)
{
    if (isfinite(value))
        json_set(object, name, cJSON_CreateNumber(value));
    else
        json_set(object, name, cJSON_CreateString(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf"));
}

void json_set_seconds(cJSON *object, double seconds)
{
    json_set_number(object, "seconds", round(seconds * 1e3) / 1e3);
}

void json_raise(cJSON *object, const char *name, double value)
{
    if (value > json_number(object, name))
        json_set_number(object, name, value);
}

cJSON *json_clean_string(const char *text)
{
    cJSON *string = cJSON_CreateString(text);
    make_printable(string->valuestring);
    return string;
}

const char *json_first_difference(const cJSON *a, const cJSON *b, const char *const *names)
{
    for (; *names; names++) {
        const cJSON *left = json_member(a, *names), *right = json_member(b, *names);
        if ((left || right) && !cJSON_Compare(left, right, true))
            return *names;
    }
    return NULL;
}

char *json_describe_difference(const cJSON *found, const cJSON *wanted, const char *name)
{
    char *is = cJSON_PrintUnformatted(json_member(found, name));
    char *should = cJSON_PrintUnformatted(json_member(wanted, name));
    char *text = format_text("%s is %s, not %s", name, is ? is : "unset", should ? should : "unset");
    free(is);
    free(should);
    return text;
}

bool json_write_line(int descriptor, const cJSON *value)
{
    char *line = cJSON_PrintUnformatted(value);
    append_text(&line, "\n");
    size_t done = 0, length = strlen(line);
    while (done < length) {
        ssize_t written = write(descriptor, line + done, length - done);
        if (written < 0 && errno != EINTR)
            break;
        done += (size_t)MAX(written, 0);
    }
    free(line);
    return done == length;
}

char *json_read_text(const char *path, int limit_mib, char **text, size_t *size)
{
    *text = read_file(path, (size_t)limit_mib << 20, size);
    if (*text)
        return NULL;
    return errno == EFBIG ? format_text("%s: larger than the limit of %d MiB", path, limit_mib)
                          : format_text("cannot read %s: %s", path, strerror(errno));
}

char *json_syntax_error(const char *path, const char *text, const char *place)
{
    size_t line = 1;
    for (const char *at = text; at < place; at++)
        line += *at == '\n';
    return format_text("%s:%zu: not valid JSON, cut short, or nested deeper than %d", path, line,
                       CJSON_NESTING_LIMIT);
}

cJSON *json_load(const char *path, int limit_mib)
{
    size_t size;
    char *text;
    const char *error = json_read_text(path, limit_mib, &text, &size), *end = text;
    if (error)
        die(EXIT_USAGE, "%s", error);
    cJSON *document = cJSON_ParseWithLengthOpts(text, size + 1, &end, true);
    if (!document)
        die(EXIT_USAGE, "%s", json_syntax_error(path, text, end));
    free(text);
    return document;
}

/* The last step of a trace, which judges the failure. */
#include "harness/repro/step.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of numbers alone, the latest first. A query may give both a value and its size. */
static struct answer {
    const struct traced *region;
    const void *pointer;
    size_t size;
    int64_t value;
} answers[2];

void trace_answer(struct traced *region, const void *pointer, size_t size)
{
    host_settle_region(region);
    if (!size || size > sizeof answers->value)
        return;
    answers[1] = answers[0];
    answers[0] = (struct answer){ region, pointer, size, 0 };
    memcpy(&answers[0].value, pointer, size);
}

bool judges_printing(const char *code)
{
    return strstr(code, "check_printed(") || strstr(code, "read_printed(");
}

static char *c_double(double value)
{
    return isnan(value)   ? format_text("NAN")
           : isinf(value) ? format_text("%sINFINITY", value < 0 ? "-" : "")
                          : format_text("%a", value);
}

static void append_range(char **code, double low, double high)
{
    char *low_text = c_double(low), *high_text = c_double(high);
    append_text(code, ", %s, %s", low_text, high_text);
    free(low_text);
    free(high_text);
}

static void check_value(const struct traced *region, const struct evidence *evidence)
{
    char *address = host_address(region, evidence->at), *code = NULL;
    char *value = format_text("%s(*(cl_%s *)(%s))", evidence->type == F16 ? "from_half" : "(double)",
                              scalars[evidence->type].opencl, address);
    for (size_t i = 0; i < evidence->other_count; i++) {
        append_text(&code, "also_allow(%s", value);
        append_range(&code, evidence->others[i].low, evidence->others[i].high);
        append_text(&code, ");\n");
    }
    if (evidence->bytes) {
        char *literal = c_bytes(evidence->bytes, evidence->size);
        append_text(&code, "return check_bytes(%s, %s, %zu);", address, literal, evidence->size);
        free(literal);
    } else {
        append_text(&code, "return check_range(%s", value);
        append_range(&code, evidence->low, evidence->high);
        append_text(&code, ", %s);", evidence->nan ? "true" : "false");
    }
    cJSON *step = step_new();
    step_mention(step, region, false);
    json_set_number(step, "check", (double)region->settled_after);
    step_write(step, "%s", code);
    free(code);
    free(value);
    free(address);
}

/* A check that follows the latest step. Takes `code` over. */
static void write_check(cJSON *step, char *code)
{
    if (judges_printing(code))
        cJSON_AddItemToArray(json_member(step, "uses"), cJSON_CreateString("last_launch"));
    json_set_number(step, "check", (double)steps_written());
    step_write(step, "%s", code);
    free(code);
}

/* An OpenCL object, a place in host memory, or NULL. */
static char *pointer_text(cJSON *step, const void *pointer)
{
    struct traced *variable = traced_find(pointer);
    if (variable || !pointer) {
        step_mention(step, variable, false);
        return format_text("%s", variable ? variable->name : "NULL");
    }
    if (!(variable = host_results_at(pointer)))
        host_update(variable = host_region(pointer, 1), false);
    step_mention(step, variable, false);
    return host_address(variable, pointer);
}

void trace_mapped_at(const void *mapped, const void *base, size_t offset)
{
    if (!tracing())
        return;
    const struct traced *mapping = host_region(mapped, 1), *host = host_under_mappings(base);
    cJSON *step = step_new();
    step_mention(step, mapping, false);
    step_mention(step, host, false);
    char *address = host_address(host, base);
    write_check(step, format_text("return check_address(%s, %s + %zu);", mapping->name, address, offset));
    free(address);
}

static void check_by_code(const struct evidence *evidence)
{
    cJSON *step = step_new();
    char *code = format_text("%s", "");
    for (const char *c = evidence->code; *c; c++) {
        size_t index = (size_t)(c[1] - '0');
        if (*c != '$' || index >= COUNT_OF(evidence->arrays)) {
            append_text(&code, "%c", *c);
            continue;
        }
        char *address = pointer_text(step, evidence->arrays[index]);
        append_text(&code, "(%s)", address);
        free(address);
        c++;
    }
    write_check(step, code);
}

static void check_printed(const char *text)
{
    char *literal = c_string(text);
    write_check(step_new(), format_text("return check_printed(%s);", literal));
    free(literal);
}

void trace_evidence(const struct evidence *evidence)
{
    if (!tracing())
        return;
    const struct traced *region = evidence->at ? host_results_at(evidence->at) : NULL;
    if (region)
        check_value(region, evidence);
    else if (evidence->printed)
        check_printed(evidence->printed);
    else if (evidence->code)
        check_by_code(evidence);
}

void trace_number(int64_t got, int64_t expected)
{
    if (!tracing())
        return;
    for (const struct answer *answer = answers; answer < answers + COUNT_OF(answers); answer++) {
        if (answer->region && memcmp(&answer->value, &got, answer->size) == 0) {
            check_value(
                answer->region,
                &(struct evidence){ .at = answer->pointer, .bytes = &expected, .size = answer->size });
            return;
        }
    }
}

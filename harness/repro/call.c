#include "harness/repro/call.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Memory objects may lie in host memory, which the host may have written, and the device now may. */
static void mention_object(cJSON *step, struct traced *object, bool changes)
{
    for (struct traced *part = object; part; part = part->backing)
        if (part->size)
            host_update(part, changes);
    step_mention(step, object, changes);
}

/* An object that no traced call made leaves a name that nothing declares, which the supervisor notices. */
static const char *object_name(cJSON *step, const void *handle, bool changes)
{
    struct traced *object = traced_find(handle);
    if (handle && !object)
        object = traced_new("untraced", handle);
    mention_object(step, object, changes);
    return object ? object->name : "NULL";
}

static const char *launched_name(cJSON *step, const void *handle)
{
    const struct traced *kernel = traced_find(handle);
    for (size_t i = 0; kernel && i < kernel->setting_count; i++) {
        const struct traced *setting = kernel->settings[i];
        if (setting) {
            cJSON_AddItemToArray(json_member(step, "uses"), cJSON_CreateString(setting->name));
            mention_object(step, setting->backing, true);
        }
    }
    cJSON_AddItemToArray(json_member(step, "changes"), cJSON_CreateString("last_launch"));
    return object_name(step, handle, false);
}

static void append_string(char **code, const char *text)
{
    char *literal = c_string(text);
    append_text(code, "%s", literal);
    free(literal);
}

static void append_array(char **code, cJSON *step, const struct parameter *p)
{
    append_text(code, "(%s[]){ ", p->type);
    for (size_t i = 0; i < p->number; i++) {
        uint64_t value = 0;
        memcpy(&value, (const char *)p->pointer + i * p->size, p->size);
        append_text(code, "%s", i ? ", " : "");
        if (p->kind == PARAMETER_OBJECTS)
            append_text(code, "%s", object_name(step, (const void *)(uintptr_t)value, false));
        else if (p->kind == PARAMETER_TEXTS)
            append_string(code, (const char *)(uintptr_t)value);
        else
            append_text(code, strcmp(p->type, "size_t") == 0 ? "%" PRIu64 : "0x%" PRIx64, value);
    }
    append_text(code, " }");
}

static char *image_text(cJSON *step, const cl_image_desc *image)
{
    return format_text("&(cl_image_desc){ .image_type = 0x%x, .image_width = %zu, .image_height = %zu, "
                       ".image_depth = %zu, .image_array_size = %zu, .image_row_pitch = %zu, "
                       ".image_slice_pitch = %zu, .buffer = %s }",
                       image->image_type, image->image_width, image->image_height, image->image_depth,
                       image->image_array_size, image->image_row_pitch, image->image_slice_pitch,
                       object_name(step, image->buffer, false));
}

static char *pointer_text(struct call *call, const struct parameter *p)
{
    char *code = NULL;
    switch (p->kind) {
    case PARAMETER_TEXT: return host_text(call->step, p->pointer);
    case PARAMETER_CODE: return format_text("%s", (const char *)p->pointer);
    case PARAMETER_BYTES: return c_bytes(p->pointer, (size_t)p->number);
    case PARAMETER_IMAGE: return image_text(call->step, p->pointer);
    case PARAMETER_LAUNCHED: return format_text("%s", launched_name(call->step, p->pointer));
    case PARAMETER_FORMAT: {
        const cl_image_format *format = p->pointer;
        return format_text("&(cl_image_format){ 0x%X, 0x%X }", format->image_channel_order,
                           format->image_channel_data_type);
    }
    case PARAMETER_OBJECTS:
    case PARAMETER_TEXTS:
    case PARAMETER_NUMBERS: append_array(&code, call->step, p); return code;
    case PARAMETER_HOST_IN:
    case PARAMETER_HOST_OUT: {
        struct traced *region = host_region(p->pointer, (size_t)p->number);
        host_update(region, p->kind == PARAMETER_HOST_OUT);
        step_mention(call->step, region, p->kind == PARAMETER_HOST_OUT);
        return host_address(region, p->pointer);
    }
    case PARAMETER_EVENT:
        call->event_place = p->pointer;
        step_mention(call->step, call->event = traced_new("event", NULL), true);
        return format_text("&%s", call->event->name);
    default: return format_text("%s", object_name(call->step, p->pointer, p->kind == PARAMETER_CHANGED));
    }
}

void call_begin(struct call *call)
{
    if (!call->step)
        call->step = step_new();
    char *text = format_text("%s(", call->name);
    for (size_t i = 0; i < call->parameter_count; i++) {
        const struct parameter *p = &call->parameters[i];
        char *argument = p->kind == PARAMETER_NUMBER
                             ? format_text(p->type ? "0x%" PRIx64 : "%" PRIu64, p->number)
                         : p->pointer ? pointer_text(call, p)
                                      : format_text("NULL");
        append_text(&text, "%s%s", i ? ", " : "", argument);
        free(argument);
    }
    char *code = format_text("%s", call->before ? call->before : "");
    if (call->event)
        append_text(&code, "cl_event %s;\n", call->event->name);
    if (call->made) {
        cJSON_AddItemToArray(json_member(call->step, "changes"), cJSON_CreateString(call->made->name));
        append_text(&code, "%s%s = %s, &error);\nMADE(%s, %s);", call->type, call->made->name, text,
                    call->name, call->made->name);
    } else {
        append_text(&code, "CHECK(%s));", text);
    }
    if (call->orders)
        cJSON_AddTrueToObject(call->step, "orders");
    step_write(call->step, "%s", code);
    free(code);
    free(text);
}

void call_end(struct call *call, cl_int error)
{
    if (call->event && !error)
        call->event->handle = *call->event_place;
    step_returned(error, call->settles);
}

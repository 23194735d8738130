#include "harness/repro/call.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The command buffer of the call that is being written, or NULL. */
static struct traced *recording;

/* A command buffer has settings as a kernel has, so that running it uses and changes what they name. */
static void record_use(struct traced *object)
{
    if (!recording || !object || object == recording)
        return;
    struct traced *setting = allocate(1, sizeof *setting);
    memcpy(setting->name, recording->name, sizeof setting->name);
    setting->backing = object;
    recording->settings = reallocate(recording->settings, recording->setting_count + 1, sizeof setting);
    recording->settings[recording->setting_count++] = setting;
}

/* Memory objects may lie in host memory, which the host may have written, and the device now may. */
static void mention_object(cJSON *step, struct traced *object, bool changes)
{
    for (struct traced *part = object; part; part = part->backing)
        if (part->size)
            host_update(part, changes);
    step_mention(step, object, changes);
    record_use(object);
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

static const char *kernel_name(cJSON *step, const void *handle, bool launched)
{
    const struct traced *kernel = traced_find(handle);
    for (size_t i = 0; kernel && i < kernel->setting_count; i++) {
        const struct traced *setting = kernel->settings[i];
        if (setting) {
            cJSON_AddItemToArray(json_member(step, "uses"), cJSON_CreateString(setting->name));
            mention_object(step, setting->backing, launched);
        }
    }
    if (launched)
        cJSON_AddItemToArray(json_member(step, "changes"), cJSON_CreateString("last_launch"));
    return object_name(step, handle, false);
}

static const char *counted_name(cJSON *step, const void *handle)
{
    const struct traced *object = traced_find(handle);
    if (!object)
        return object_name(step, handle, false);
    cJSON_AddItemToArray(json_member(step, "changes"), cJSON_CreateString(object->name));
    step_mention(step, object->backing, false);
    return object->name;
}

static char *host_place(cJSON *step, const void *pointer, size_t size, bool written)
{
    struct traced *region = host_region(pointer, size);
    host_update(region, written);
    step_mention(step, region, written);
    record_use(region);
    return host_address(region, pointer);
}

static uint64_t element(const struct parameter *p, size_t index)
{
    uint64_t value = 0;
    memcpy(&value, (const char *)p->pointer + index * p->size, p->size);
    return value;
}

static char *element_text(cJSON *step, const struct parameter *p, size_t index)
{
    const uint64_t value = element(p, index);
    const void *pointer = (const void *)(uintptr_t)value;
    if (p->kind == PARAMETER_NUMBERS)
        return format_text(strcmp(p->type, "size_t") == 0 ? "%" PRIu64 "%s" : "0x%" PRIx64 "%s", value,
                           value > INT64_MAX ? "u" : "");
    if (p->kind == PARAMETER_PROPERTIES)
        return traced_find(pointer) ? format_text("(%s)%s", p->type, object_name(step, pointer, false))
                                    : format_text("0x%" PRIx64, value);
    if (!pointer)
        return format_text("NULL");
    if (p->kind == PARAMETER_ADDRESSES)
        return host_place(step, pointer, p->sizes ? p->sizes[index] : 1, false);
    return p->kind == PARAMETER_TEXTS
               ? c_string(pointer)
               : format_text("%s", object_name(step, pointer, p->kind == PARAMETER_CHANGED_OBJECTS));
}

/* C has no empty array. A list of counts among properties ends in two zeros. */
static char *array_text(cJSON *step, const struct parameter *p)
{
    size_t count = (size_t)p->number;
    while (p->kind == PARAMETER_PROPERTIES && element(p, count))
        count += 2;
    char *code = format_text("(%s[]){ ", p->type);
    for (size_t i = 0; i < count; i++) {
        char *text = element_text(step, p, i);
        append_text(&code, "%s%s", i ? ", " : "", text);
        free(text);
    }
    append_text(&code, "%s }", !count ? "0" : p->kind == PARAMETER_PROPERTIES ? ", 0, 0" : "");
    return code;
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

static char *answer_text(struct call *call, size_t index)
{
    const struct parameter *p = &call->parameters[index];
    struct traced *region = call->outputs[index] = host_answer(p->pointer, (size_t)p->number);
    step_mention(call->step, region, true);
    char *address = host_address(region, p->pointer), *code = format_text("(void *)(%s)", address);
    free(address);
    return code;
}

static char *output_text(struct call *call, size_t index)
{
    const struct parameter *p = &call->parameters[index];
    const bool is_event = p->kind == PARAMETER_EVENT;
    struct traced *variable = call->outputs[index] = traced_new(is_event ? "event" : "objects", NULL);
    step_mention(call->step, variable, true);
    if (is_event)
        append_text(&call->declarations, "cl_event %s;\n", variable->name);
    else
        append_text(&call->declarations, "%s %s[%" PRIu64 "] = { 0 };\n", p->type, variable->name,
                    MAX(p->number, 1));
    return format_text("%s%s", is_event ? "&" : "", variable->name);
}

static char *argument_text(struct call *call, size_t index)
{
    const struct parameter *p = &call->parameters[index];
    cJSON *step = call->step;
    if (p->kind > PARAMETER_BITS && !p->pointer)
        return format_text("NULL");
    switch (p->kind) {
    case PARAMETER_NUMBER: return format_text("%" PRIu64 "%s", p->number, p->number > INT64_MAX ? "u" : "");
    case PARAMETER_SIGNED: return format_text("%" PRId64, (int64_t)p->number);
    case PARAMETER_BITS: return format_text("0x%" PRIx64, p->number);
    case PARAMETER_TEXT: return host_text(step, p->pointer);
    case PARAMETER_CODE: return format_text("%s", (const char *)p->pointer);
    case PARAMETER_DATA: return format_text("(const char *[]){ @ }");
    case PARAMETER_UNTRACEABLE: return format_text("untraced_%s", (const char *)p->pointer);
    case PARAMETER_ARGUMENT: {
        const struct traced *object = object_in(p->pointer, (size_t)p->number);
        return object ? format_text("&%s", object->name) : c_bytes(p->pointer, (size_t)p->number);
    }
    case PARAMETER_BYTES: return c_bytes(p->pointer, (size_t)p->number);
    case PARAMETER_IMAGE: return image_text(step, p->pointer);
    case PARAMETER_FORMAT: {
        const cl_image_format *format = p->pointer;
        return format_text("&(cl_image_format){ 0x%X, 0x%X }", format->image_channel_order,
                           format->image_channel_data_type);
    }
    case PARAMETER_OBJECT:
    case PARAMETER_CHANGED:
        return format_text("%s", object_name(step, p->pointer, p->kind == PARAMETER_CHANGED));
    case PARAMETER_COUNTED: return format_text("%s", counted_name(step, p->pointer));
    case PARAMETER_CONFIGURED:
    case PARAMETER_LAUNCHED:
        return format_text("%s", kernel_name(step, p->pointer, p->kind == PARAMETER_LAUNCHED));
    case PARAMETER_HOST_IN:
    case PARAMETER_HOST_OUT:
        return host_place(step, p->pointer, (size_t)p->number, p->kind == PARAMETER_HOST_OUT);
    case PARAMETER_ANSWER: return answer_text(call, index);
    case PARAMETER_BINARY_PLACES:
        return format_text("binary_places(%s)", object_name(step, p->object, false));
    case PARAMETER_EVENT:
    case PARAMETER_OUT_OBJECTS: return output_text(call, index);
    default: return array_text(step, p);
    }
}

char *call_argument(struct call *call, struct parameter parameter)
{
    recording = call->recorded_in;
    return argument_text(&(struct call){ .parameters = &parameter, .step = call->step }, 0);
}

/* An extension's function is called through its address. */
static char *function_text(const struct call *call)
{
    if (!is_extension_call(call->name))
        return format_text("%s", call->name);
    char *code = format_text("((%s (CL_API_CALL *)(", call->type ? call->type : "cl_int");
    for (size_t i = 0; call->types[i]; i++)
        append_text(&code, "%s%s", i ? ", " : "", call->types[i]);
    append_text(&code, "))extension(\"%.*s\"))", (int)strcspn(call->name, "_"), call->name);
    return code;
}

void call_begin(struct call *call)
{
    if (!call->step)
        call->step = step_new();
    recording = call->recorded_in;
    char *text = function_text(call);
    bool gives_error = false;
    for (size_t i = 0; call->types[i]; i++) {
        char *argument = argument_text(call, i);
        append_text(&text, "%s%s", i ? ", " : "(", argument);
        gives_error = !call->types[i + 1] && strcmp(call->types[i], "cl_int *") == 0;
        free(argument);
    }
    char *code = format_text("%s", call->declarations ? call->declarations : "");
    if (call->made) {
        const char *name = call->made->name, *space = strchr(call->type, '*') ? "" : " ";
        cJSON_AddItemToArray(json_member(call->step, "changes"), cJSON_CreateString(name));
        append_text(&code, "%s%s%s = %s);\n", call->type, space, name, text);
        if (gives_error)
            append_text(&code, "MADE(%s, %s);", call->name, name);
        else
            append_text(&code, "(void)%s;", name);
    } else {
        append_text(&code, call->type ? "%s);" : "CHECK(%s));", text);
    }
    if (call->orders)
        cJSON_AddTrueToObject(call->step, "orders");
    step_write(call->step, "%s", code);
    trace_release(call->releases);
    free(call->declarations);
    free(code);
    free(text);
}

/* The device and the platform keep their own names, since another driver may list them elsewhere. */
static void name_objects(const struct parameter *p, struct traced *array)
{
    for (size_t i = 0; i < p->number; i++) {
        const void *handle = (const void *)(uintptr_t)element(p, i);
        const struct traced *known = traced_find(handle);
        if (!handle ||
            (known && (strcmp(known->name, "device") == 0 || strcmp(known->name, "platform") == 0)))
            continue;
        struct traced *object = traced_new("", handle);
        snprintf(object->name, sizeof object->name, "%.16s[%u]", array->name, (unsigned)i);
        object->backing = array;
    }
}

cl_int call_end(struct call *call, cl_int error)
{
    for (size_t i = 0; call->types[i]; i++) {
        const struct parameter *p = &call->parameters[i];
        if (call->outputs[i] && p->kind == PARAMETER_ANSWER)
            trace_answer(call->outputs[i], p->pointer, (size_t)p->number);
        else if (call->outputs[i] && !error && p->kind == PARAMETER_EVENT)
            call->outputs[i]->handle = *(const cl_event *)p->pointer;
        else if (call->outputs[i] && !error)
            name_objects(p, call->outputs[i]);
    }
    step_returned(error, call->settles);
    return error;
}

void *call_made(struct call *call, void *object, cl_int error, cl_int *error_place)
{
    struct traced *made = call->made;
    made->handle = object;
    made->backing = call->backing;
    if (call->cloned && call->cloned->setting_count) {
        made->setting_count = call->cloned->setting_count;
        made->settings = memcpy(allocate(made->setting_count, sizeof *made->settings), call->cloned->settings,
                                made->setting_count * sizeof *made->settings);
    }
    call_end(call, error);
    if (error_place)
        *error_place = error;
    return object;
}

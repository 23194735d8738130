#include "suites/compiler/message.h"

#include "harness/base/json.h"

static const char digits[] = "0123456789abcdef";

static cJSON *input_to_json(const struct input *input)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", input->name);
    json_set_number(json, "size", (double)input->size);
    struct arena arena = { 0 };
    char *text = arena_allocate(&arena, 2 * input->size + 1);
    for (size_t i = 0; input->bytes && i < 2 * input->size; i++)
        text[i] = digits[input->bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    cJSON_AddStringToObject(json, "bytes", text);
    arena_free(&arena);
    return json;
}

static struct input input_from_json(struct arena *arena, const cJSON *json)
{
    const char *text = json_text(json, "bytes");
    const size_t size = (size_t)json_number(json, "size");
    unsigned char *bytes = strlen(text) == 2 * size ? arena_allocate(arena, size) : NULL;
    for (size_t i = 0; bytes && i < 2 * size; i++)
        bytes[i / 2] = bytes[i / 2] << 4 | (text[i] <= '9' ? text[i] - '0' : text[i] - 'a' + 10);
    return (struct input){ json_text(json, "name"), size, bytes };
}

cJSON *program_to_json(const struct program *program)
{
    const struct setup *setup = &program->setup;
    cJSON *json = cJSON_CreateObject(), *launch = cJSON_AddArrayToObject(json, "launch"),
          *inputs = cJSON_AddArrayToObject(json, "inputs");
    cJSON_AddStringToObject(json, "source", program->source);
    json_set_number(json, "version", setup->version);
    cJSON_AddBoolToObject(json, "unoptimized", setup->unoptimized);
    for (unsigned d = 0; d < setup->launch.dimensions; d++) {
        cJSON *dimension = cJSON_CreateObject();
        json_set_number(dimension, "local", (double)setup->launch.local[d]);
        json_set_number(dimension, "groups", (double)setup->launch.groups[d]);
        json_set_number(dimension, "offset", (double)setup->launch.offset[d]);
        cJSON_AddItemToArray(launch, dimension);
    }
    for (unsigned i = 0; i < setup->input_count; i++)
        cJSON_AddItemToArray(inputs, input_to_json(&setup->inputs[i]));
    return json;
}

struct program *program_from_json(const cJSON *json)
{
    struct arena arena = { 0 };
    struct setup setup = { .launch = { .local = { 1, 1, 1 }, .groups = { 1, 1, 1 } },
                           .version = (unsigned)json_number(json, "version"),
                           .unoptimized = json_flag(json, "unoptimized") };
    const cJSON *item;
    for (unsigned d = 0; d < 3 && (item = cJSON_GetArrayItem(json_member(json, "launch"), (int)d)); d++) {
        setup.launch.dimensions++;
        setup.launch.local[d] = (size_t)json_number(item, "local");
        setup.launch.groups[d] = (size_t)json_number(item, "groups");
        setup.launch.offset[d] = (size_t)json_number(item, "offset");
    }
    cJSON_ArrayForEach(item, json_member(json, "inputs"))
        if (setup.input_count < MAX_INPUTS)
            setup.inputs[setup.input_count++] = input_from_json(&arena, item);
    struct program *program = program_parse(json_text(json, "source"), &setup, NULL);
    arena_free(&arena);
    return program;
}

#include "suites/nn/conv/layer_file.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* Far above real use, and low enough that no position or quantized sum overflows 32 bits. */
enum {
    MOST_LAYERS = 1000,
    MOST_SIZE = 1 << 20,
    MOST_STEP = 1 << 12,
    MOST_PADDING = 1 << 16,
    MOST_TAPS = 1 << 20,
    MOST_SPAN = 1 << 30
};

enum { REQUIRED = -1 };

/* Reading a field takes it out of `fields`, so what is left is unknown. The first problem stays. */
struct reader {
    cJSON *fields, *value;
    char *problem;
};

static void refuse(struct reader *r, const char *field, const char *format, ...) PRINTF_LIKE(3);
static void refuse(struct reader *r, const char *field, const char *format, ...)
{
    if (r->problem)
        return;
    FORMAT_ARGUMENTS(cause, format);
    r->problem = format_text("\"%.40s\" %s", field, cause);
    free(cause);
}

static void trim(char *text)
{
    size_t start = strspn(text, " \t"), end = strlen(text);
    while (end > start && isblank((unsigned char)text[end - 1]))
        end--;
    text[end] = '\0';
    memmove(text, text + start, end - start + 1);
}

/* The field's value, valid until the next call, or NULL. */
static const cJSON *take(struct reader *r, const char *field, bool required)
{
    cJSON_Delete(r->value);
    r->value = cJSON_DetachItemFromObject(r->fields, field);
    if (!r->value && required)
        refuse(r, field, "is missing");
    if (cJSON_GetObjectItem(r->fields, field))
        refuse(r, field, "is given twice");
    char *text = cJSON_GetStringValue(r->value);
    if (text)
        trim(text);
    return r->value;
}

static int32_t whole_number(struct reader *r, const char *field, const cJSON *value, int least, int most)
{
    double number = cJSON_GetNumberValue(value);
    if (number >= least && number <= most && number == floor(number))
        return (int32_t)number;
    refuse(r, field, "must be a whole number from %d to %d%s", least, most,
           cJSON_IsString(value) ? ", with no quotes around it" : "");
    return least;
}

static int32_t take_size(struct reader *r, const char *field, int fallback)
{
    const cJSON *value = take(r, field, fallback == REQUIRED);
    return value ? whole_number(r, field, value, 1, MOST_SIZE) : MAX(fallback, 1);
}

/* One number for both axes, or [y, x]. The default is `least`. */
static void take_pair(struct reader *r, const char *field, bool required, int least, int most, int32_t *y,
                      int32_t *x)
{
    const cJSON *value = take(r, field, required);
    bool pair = cJSON_IsArray(value);
    if (pair && cJSON_GetArraySize(value) != 2)
        refuse(r, field, "must be one number, or [vertical, horizontal]");
    *y = value ? whole_number(r, field, pair ? cJSON_GetArrayItem(value, 0) : value, least, most) : least;
    *x = value ? whole_number(r, field, pair ? cJSON_GetArrayItem(value, 1) : value, least, most) : least;
}

/* An index into `words`; 0 where the field is absent. */
static size_t take_word(struct reader *r, const char *field, bool required, const char *const *words,
                        size_t count)
{
    const cJSON *value = take(r, field, required);
    if (!value)
        return 0;
    const size_t index = cJSON_IsString(value) ? name_index(value->valuestring, words, count) : count;
    if (index < count)
        return index;
    char *list = NULL;
    for (size_t i = 0; i < count; i++)
        append_text(&list, "%s\"%s\"", i == 0 ? "" : i + 1 < count ? ", " : " or ", words[i]);
    refuse(r, field, "must be %s", list);
    free(list);
    return 0;
}

static enum padding take_padding(struct reader *r, struct convolution *c)
{
    const cJSON *value = take(r, "padding", false);
    const char *word = cJSON_IsString(value) ? value->valuestring : "";
    if (!value || !strcasecmp(word, "same"))
        return PADDING_SAME;
    if (!strcasecmp(word, "valid"))
        return PADDING_VALID;

    int32_t *sides[] = { &c->y.before, &c->y.after, &c->x.before, &c->x.after };
    bool each = cJSON_IsArray(value) && cJSON_GetArraySize(value) == COUNT_OF(sides);
    if (!each && !cJSON_IsNumber(value))
        refuse(r, "padding", "must be \"same\", \"valid\", a number or [top, bottom, left, right]");
    for (int i = 0; i < (int)COUNT_OF(sides); i++)
        *sides[i] = whole_number(r, "padding", each ? cJSON_GetArrayItem(value, i) : value, 0, MOST_PADDING);
    return PADDING_EXPLICIT;
}

/* More pixels at the end of a transposed convolution's output, as PyTorch and ONNX have them. */
static void take_output_padding(struct reader *r, struct convolution *c)
{
    int32_t y, x;
    take_pair(r, "output_padding", false, 0, MOST_PADDING, &y, &x);
    c->y.after -= y;
    c->x.after -= x;
    convolution_pad(c, PADDING_EXPLICIT);
}

static void take_window(struct reader *r, struct convolution *c)
{
    c->y.in = take_size(r, "height", REQUIRED);
    c->x.in = take_size(r, "width", REQUIRED);
    take_pair(r, "kernel", true, 1, MOST_STEP, &c->y.kernel, &c->x.kernel);
    take_pair(r, "stride", false, 1, MOST_STEP, &c->y.stride, &c->x.stride);
    take_pair(r, "dilation", false, 1, MOST_STEP, &c->y.dilation, &c->x.dilation);
    if (c->transposed && MAX((int64_t)c->y.in * c->y.stride, (int64_t)c->x.in * c->x.stride) > MOST_SPAN) {
        refuse(r, "stride", "spreads the input over more than %d pixels", MOST_SPAN);
        return;
    }
    convolution_pad(c, take_padding(r, c));
    if (c->transposed)
        take_output_padding(r, c);
    if (c->y.out < 1 || c->x.out < 1)
        refuse(r, c->transposed ? "padding" : "kernel", "leaves no output from an input of %dx%d", c->y.in,
               c->x.in);
}

static void take_channels(struct reader *r, enum layer_kind kind, struct convolution *c)
{
    c->in_channels = take_size(r, "channels", REQUIRED);
    if (kind == DEPTHWISE) {
        int64_t outputs = (int64_t)c->in_channels * take_size(r, "multiplier", 1);
        if (outputs > MOST_SIZE)
            refuse(r, "multiplier", "gives more than %d output channels", MOST_SIZE);
        c->groups = c->in_channels;
        c->out_channels = (int32_t)MIN(outputs, MOST_SIZE);
        return;
    }
    c->out_channels = take_size(r, "outputs", REQUIRED);
    c->groups = kind == FULLY_CONNECTED ? 1 : take_size(r, "groups", 1);
    if (c->in_channels % c->groups || c->out_channels % c->groups)
        refuse(r, "groups", "must divide both the %d channels and the %d outputs", c->in_channels,
               c->out_channels);
}

/* What the model's own runtime gives, so that a layer is never quietly another than the model's. */
static void take_output_shape(struct reader *r, const struct convolution *c)
{
    const cJSON *value = take(r, "output_shape", false);
    const int32_t sizes[] = { c->batch, c->y.out, c->x.out, c->out_channels };
    bool agrees = cJSON_IsArray(value) && cJSON_GetArraySize(value) == COUNT_OF(sizes);
    for (int i = 0; agrees && i < (int)COUNT_OF(sizes); i++)
        agrees = cJSON_GetNumberValue(cJSON_GetArrayItem(value, i)) == sizes[i];
    if (value && !agrees)
        refuse(r, "output_shape", "must be [%d, %d, %d, %d], which the other fields give, or be left out",
               sizes[0], sizes[1], sizes[2], sizes[3]);
}

static struct layer take_layer(struct reader *r)
{
    static const char *const kinds[KIND_COUNT] = { "conv", "depthwise", "transposed", "fully_connected" };
    const char *types[LAYER_TYPE_COUNT];
    for (size_t i = 0; i < LAYER_TYPE_COUNT; i++)
        types[i] = scalars[layer_types[i]].name;

    struct layer layer = square_layer(take_word(r, "kind", true, kinds, KIND_COUNT), 1, 1, 1, 1, 1);
    layer.type = layer_types[take_word(r, "type", false, types, LAYER_TYPE_COUNT)];
    layer.layout = take_word(r, "layout", false, layout_names, LAYOUT_COUNT);
    layer.activation = take_word(r, "activation", false, activation_names, ACTIVATION_COUNT);
    const cJSON *bias = take(r, "bias", false);
    if (bias && !cJSON_IsBool(bias))
        refuse(r, "bias", "must be true or false");
    layer.biased = !cJSON_IsFalse(bias);

    layer.shape.batch = take_size(r, "batch", 1);
    take_channels(r, layer.kind, &layer.shape);
    if (layer.kind != FULLY_CONNECTED)
        take_window(r, &layer.shape);
    if (convolution_taps(&layer.shape) > MOST_TAPS)
        refuse(r, "kernel", "and \"channels\" make sums of more than %d products", MOST_TAPS);
    take_output_shape(r, &layer.shape);
    take(r, "note", false);
    if (r->fields->child)
        refuse(r, r->fields->child->string, "is not a field of a %s layer", kinds[layer.kind]);
    return layer;
}

/* The name becomes part of a test's, and so goes into lower case. */
static void take_name(struct reader *r, const struct layer_list *earlier, char name[LAYER_NAME_SIZE])
{
    const char *text = cJSON_GetStringValue(take(r, "name", true));
    size_t length = text ? strlen(text) : 0;
    for (size_t i = 0; i < length && i + 1 < LAYER_NAME_SIZE; i++)
        name[i] = (char)tolower((unsigned char)text[i]);
    if (!length || strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.+-") != length || name[0] == '.') {
        refuse(r, "name", "must be 1 to %d letters, digits or any of _.+- and not start with a dot",
               LAYER_NAME_SIZE - 1);
        name[0] = '\0';
    }
    for (size_t i = 0; i < earlier->count; i++)
        if (!strcmp(earlier->layers[i].name, name))
            refuse(r, "name", "is also that of layer %zu", i + 1);
}

static char *append_layer(const cJSON *entry, struct layer_list *list)
{
    if (!cJSON_IsObject(entry))
        return format_text("layer %zu must be an object", list->count + 1);
    struct named_layer *named = &list->layers[list->count];
    struct reader r = { .fields = cJSON_Duplicate(entry, true) };
    take_name(&r, list, named->name);
    named->layer = take_layer(&r);
    list->count++;

    char *message = r.problem ? format_text("layer %zu (%s): %s", list->count,
                                            *named->name ? named->name : "unnamed", r.problem)
                              : NULL;
    cJSON_Delete(r.fields);
    cJSON_Delete(r.value);
    free(r.problem);
    return message;
}

char *parse_layers(const cJSON *document, struct layer_list *list)
{
    *list = (struct layer_list){ 0 };
    const cJSON *entries = cJSON_IsObject(document) ? cJSON_GetObjectItem(document, "layers") : NULL, *entry;
    int count = cJSON_IsArray(entries) ? cJSON_GetArraySize(entries) : 0;
    if (count < 1 || count > MOST_LAYERS)
        return format_text("expected { \"layers\": [...] } with 1 to %d layers", MOST_LAYERS);

    list->layers = allocate(count, sizeof *list->layers);
    cJSON_ArrayForEach(entry, entries) {
        char *message = append_layer(entry, list);
        if (message)
            return message;
    }
    return NULL;
}

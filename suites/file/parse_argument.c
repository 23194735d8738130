/*
 * INDEX TYPE VALUES
 * INDEX buffer TYPE[COUNT] VALUES [tolerance X [ulp]]
 * INDEX image TYPE VALUES image_type 2d image_width ... [tolerance X [ulp]]
 * INDEX sampler normalized_coords ... addressing_mode ... filter_mode ...
 */
#include "suites/file/parser.h"

#include <stdlib.h>
#include <string.h>

struct choice {
    const char *name;
    cl_uint value;
    unsigned size; /* an order's channels; a channel's bytes, or those of a packed pixel */
    bool packed;
};

#define CHOICE(word, ...) { .name = #word, .value = CL_##word, __VA_ARGS__ }
/* clang-format off */
static const struct choice image_types[] = { { .name = "2d", .value = 2 }, { .name = "3d", .value = 3 }, { 0 } };
static const struct choice orders[] = {
    CHOICE(R, 1), CHOICE(A, 1), CHOICE(INTENSITY, 1), CHOICE(LUMINANCE, 1), CHOICE(RG, 2), CHOICE(RA, 2),
    CHOICE(Rx, 2), CHOICE(RGx, 3), CHOICE(RGB, 3), CHOICE(RGBx, 4), CHOICE(RGBA, 4), CHOICE(ARGB, 4),
    CHOICE(BGRA, 4), { 0 }
};
static const struct choice channel_types[] = {
    CHOICE(SNORM_INT8, 1), CHOICE(SNORM_INT16, 2), CHOICE(UNORM_INT8, 1), CHOICE(UNORM_INT16, 2),
    CHOICE(SIGNED_INT8, 1), CHOICE(SIGNED_INT16, 2), CHOICE(SIGNED_INT32, 4),
    CHOICE(UNSIGNED_INT8, 1), CHOICE(UNSIGNED_INT16, 2), CHOICE(UNSIGNED_INT32, 4),
    CHOICE(HALF_FLOAT, 2), CHOICE(FLOAT, 4),
    CHOICE(UNORM_SHORT_565, 2, true), CHOICE(UNORM_SHORT_555, 2, true), CHOICE(UNORM_INT_101010, 4, true), { 0 }
};
static const struct choice addressing_modes[] = {
    { .name = "none", .value = CL_ADDRESS_NONE },
    { .name = "clamp_to_edge", .value = CL_ADDRESS_CLAMP_TO_EDGE },
    { .name = "clamp", .value = CL_ADDRESS_CLAMP },
    { .name = "repeat", .value = CL_ADDRESS_REPEAT },
    { .name = "mirrored_repeat", .value = CL_ADDRESS_MIRRORED_REPEAT }, { 0 }
};
static const struct choice filter_modes[] = {
    { .name = "nearest", .value = CL_FILTER_NEAREST }, { .name = "linear", .value = CL_FILTER_LINEAR }, { 0 }
};
/* clang-format on */

static const uint64_t most_bytes = (uint64_t)MAX_ARGUMENT_MIB << 20;

static void take_property(struct parser *p, const char *property)
{
    if (!take_keyword(p, property))
        parse_fail(p, "%s must come next, not \"%.40s\"", property, *p->rest ? p->rest : "the line's end");
}

static const struct choice *take_choice(struct parser *p, const char *property, const struct choice *choices)
{
    take_property(p, property);
    const char *word = take_word(p, property);
    for (; choices->name; choices++)
        if (strcasecmp(word, choices->name) == 0)
            return choices;
    parse_fail(p, "\"%.40s\" is no %s", word, property);
}

static size_t take_extent(struct parser *p, const char *property, uint64_t least)
{
    take_property(p, property);
    return take_whole(p, property, least, 1 << 20);
}

static void parse_type(struct parser *p, struct file_argument *a, const char *word)
{
    static const char *const suffixes[WIDTH_COUNT] = { "", "2", "3", "4", "8", "16" };
    for (a->type = 0; a->type < SCALAR_COUNT; a->type++) {
        const size_t length = strlen(scalars[a->type].opencl);
        if (strncasecmp(word, scalars[a->type].opencl, length) != 0)
            continue;
        const unsigned index = name_index(word + length, suffixes, WIDTH_COUNT);
        if (index < WIDTH_COUNT) {
            a->width = vector_widths[index];
            return;
        }
    }
    parse_fail(p, "\"%.40s\" is no type", word);
}

static bool values_end(struct parser *p)
{
    return at_end(p) || strncasecmp(p->rest, "tolerance", 9) == 0 || strncasecmp(p->rest, "image_", 6) == 0;
}

/* Returns whether they are to be repeated. */
static bool take_values(struct parser *p, struct file_argument *a)
{
    a->contents = take_keyword(p, "null")     ? CONTENTS_NULL
                  : take_keyword(p, "random") ? CONTENTS_RANDOM
                                              : CONTENTS_LISTED;
    if (a->contents != CONTENTS_LISTED && a->is_output)
        parse_fail(p, "arg_out needs values, not NULL or random");
    if (a->contents != CONTENTS_LISTED)
        return false;
    const bool repeats = take_keyword(p, "repeat");
    for (size_t capacity = 0; !values_end(p); a->value_count++) {
        if (a->value_count == capacity)
            a->values = reallocate(a->values, capacity = 2 * capacity + 16, scalars[a->type].size);
        scalar_store(a->type, a->values, a->value_count, parse_scalar(p, take_word(p, "a value"), a->type));
    }
    if (!a->value_count)
        parse_fail(p, "the values are missing");
    return repeats;
}

static void set_count(struct parser *p, struct file_argument *a, uint64_t count, bool repeats)
{
    a->count = 1;
    if (count > most_bytes / argument_size(a))
        parse_fail(p, "the argument is larger than the limit of %d MiB", MAX_ARGUMENT_MIB);
    a->count = count;
    if (a->contents == CONTENTS_LISTED && !repeats && a->value_count != a->count * a->width)
        parse_fail(p, "the argument takes %zu values, and has %zu", a->count * a->width, a->value_count);
}

static void take_tolerance(struct parser *p, struct file_argument *a)
{
    if (!take_keyword(p, "tolerance"))
        return;
    if (!a->is_output)
        parse_fail(p, "only arg_out has a tolerance");
    const char *word = take_word(p, "the tolerance");
    a->tolerance.unit = take_keyword(p, "ulp") ? TOLERANCE_ULP : TOLERANCE_ABSOLUTE;
    if (a->tolerance.unit == TOLERANCE_ULP && !scalars[a->type].is_float)
        parse_fail(p, "integers have no ULP");
    if (a->tolerance.unit == TOLERANCE_ULP || !scalars[a->type].is_float)
        a->tolerance.whole = parse_whole(p, word, "the tolerance", 0, UINT64_MAX);
    else if (!((a->tolerance.absolute = parse_real(p, word)) >= 0))
        parse_fail(p, "the tolerance must be 0 or more, not \"%.40s\"", word);
}

static void take_value(struct parser *p, struct file_argument *a)
{
    parse_type(p, a, take_word(p, "the type"));
    set_count(p, a, 1, take_values(p, a));
}

static void take_buffer(struct parser *p, struct file_argument *a)
{
    char *type = take_word(p, "TYPE[COUNT]"), *open = strchr(type, '['), *last = type + strlen(type) - 1;
    if (!open || *last != ']')
        parse_fail(p, "a buffer needs TYPE[COUNT], like int[4], not \"%.40s\"", type);
    *open = *last = '\0';
    parse_type(p, a, type);
    const uint64_t count = parse_whole(p, open + 1, "the buffer's count", 1, UINT64_MAX);
    set_count(p, a, count, take_values(p, a));
    take_tolerance(p, a);
}

static void take_image(struct parser *p, struct file_argument *a)
{
    parse_type(p, a, take_word(p, "the type"));
    const bool repeats = take_values(p, a);
    if (a->contents == CONTENTS_NULL)
        parse_fail(p, "an image cannot be NULL");
    const unsigned dimensions = take_choice(p, "image_type", image_types)->value;
    a->extent[0] = take_extent(p, "image_width", 1);
    a->extent[1] = take_extent(p, "image_height", 1);
    a->extent[2] = dimensions == 3 ? take_extent(p, "image_depth", 2) : 1;
    set_count(p, a, (uint64_t)a->extent[0] * a->extent[1] * a->extent[2], repeats);

    const struct choice *order = take_choice(p, "image_channel_order", orders);
    const struct choice *type = take_choice(p, "image_channel_data_type", channel_types);
    a->format = (cl_image_format){ order->value, type->value };
    const size_t pixel = type->packed ? type->size : order->size * type->size;
    if (pixel != argument_size(a) / a->count)
        parse_fail(p, "a pixel of %s and %s has %zu bytes, but the type of the values has %zu", order->name,
                   type->name, pixel, argument_size(a) / a->count);
    take_tolerance(p, a);
}

static void take_sampler(struct parser *p, struct file_argument *a)
{
    take_property(p, "normalized_coords");
    a->normalized = take_bool(p);
    a->addressing = take_choice(p, "addressing_mode", addressing_modes)->value;
    a->filter = take_choice(p, "filter_mode", filter_modes)->value;
}

/* Only a buffer may be given twice, as input and as output. */
static void check_against_earlier(struct parser *p, const struct section *section,
                                  const struct file_argument *a)
{
    uint64_t bytes = argument_size(a);
    for (const struct file_argument *other = section->arguments; other < a; other++) {
        bytes += argument_size(other);
        if (other->index != a->index)
            continue;
        if (other->is_output == a->is_output)
            parse_fail(p, "argument %u is already given in line %zu", a->index, other->line);
        if (a->kind != ARGUMENT_BUFFER || other->kind != ARGUMENT_BUFFER)
            parse_fail(p, "argument %u is also in line %zu, and only a buffer can be both input and output",
                       a->index, other->line);
        if (a->contents == CONTENTS_NULL || other->contents == CONTENTS_NULL)
            parse_fail(p, "argument %u cannot be both NULL and an output", a->index);
        if (argument_size(a) != argument_size(other))
            parse_fail(p, "argument %u has %zu bytes here, and %zu in line %zu", a->index, argument_size(a),
                       argument_size(other), other->line);
    }
    if (bytes > (uint64_t)MAX_SECTION_MIB << 20)
        parse_fail(p, "the section's arguments are larger than the limit of %d MiB", MAX_SECTION_MIB);
}

void parse_argument(struct parser *p, struct section *section, bool is_output)
{
    static void (*const take[])(struct parser *, struct file_argument *) = {
        [ARGUMENT_VALUE] = take_value,
        [ARGUMENT_BUFFER] = take_buffer,
        [ARGUMENT_IMAGE] = take_image,
        [ARGUMENT_SAMPLER] = take_sampler,
    };
    section->arguments =
        reallocate(section->arguments, section->argument_count + 1, sizeof *section->arguments);
    struct file_argument *a = &section->arguments[section->argument_count++];
    *a = (struct file_argument){ .line = p->line, .is_output = is_output };
    a->index = (unsigned)take_whole(p, "the argument's index", 0, MAX_ARGUMENTS - 1);
    a->kind = take_keyword(p, "buffer")    ? ARGUMENT_BUFFER
              : take_keyword(p, "image")   ? ARGUMENT_IMAGE
              : take_keyword(p, "sampler") ? ARGUMENT_SAMPLER
                                           : ARGUMENT_VALUE;
    if (is_output && a->kind != ARGUMENT_BUFFER && a->kind != ARGUMENT_IMAGE)
        parse_fail(p, "arg_out takes a buffer or an image");
    take[a->kind](p, a);
    check_against_earlier(p, section, a);
}

#include "reference/program/type.h"

#include "reference/integer.h"

#include <inttypes.h>
#include <math.h>

const char *const space_prefixes[SPACE_COUNT] = { "", "local ", "global ", "constant " };

const struct type void_type = { VOID, "void", .alignment = 1 };
const struct type size_type = { NUMBER, "size_t", 8, 8, U64, .lanes = 1 };

#define NUMBERS(name, id, bytes, width, room)                                                                \
    { NUMBER, name, (bytes) * (room), (bytes) * (room), id, .lanes = width }
#define WIDTHS(name, id, bytes)                                                                              \
    [id] = { NUMBERS(name, id, bytes, 1, 1),     NUMBERS(name "2", id, bytes, 2, 2),                         \
             NUMBERS(name "3", id, bytes, 3, 4), NUMBERS(name "4", id, bytes, 4, 4),                         \
             NUMBERS(name "8", id, bytes, 8, 8), NUMBERS(name "16", id, bytes, 16, 16) }

static const struct type numbers[SCALAR_COUNT][WIDTH_COUNT] = {
    WIDTHS("char", I8, 1),  WIDTHS("uchar", U8, 1),  WIDTHS("short", I16, 2),  WIDTHS("ushort", U16, 2),
    WIDTHS("int", I32, 4),  WIDTHS("uint", U32, 4),  WIDTHS("long", I64, 8),   WIDTHS("ulong", U64, 8),
    WIDTHS("half", F16, 2), WIDTHS("float", F32, 4), WIDTHS("double", F64, 8),
};

const struct type *number_type(enum scalar scalar, unsigned lanes)
{
    return &numbers[scalar][lanes <= 4 ? lanes - 1 : lanes == 8 ? 4 : 5];
}

static bool has_name(const struct type *type, const char *name, size_t length)
{
    return type->name[0] == name[0] && strncmp(type->name, name, length) == 0 && !type->name[length];
}

const struct type *number_type_named(const char *name, size_t length)
{
    for (size_t s = 0; s < SCALAR_COUNT; s++)
        for (size_t w = 0; w < WIDTH_COUNT; w++)
            if (has_name(&numbers[s][w], name, length))
                return &numbers[s][w];
    return has_name(&size_type, name, length) ? &size_type : NULL;
}

const struct type *integer_type_like(const struct type *type, bool is_signed)
{
    return number_type(2 * __builtin_ctz(scalars[type->scalar].size) + !is_signed, type->lanes);
}

const struct type *array_type(struct arena *arena, const struct type *element, unsigned count)
{
    const struct type type = {
        ARRAY, NULL, element->size * count, element->alignment, .element = element, .count = count
    };
    return arena_copy(arena, &type, sizeof type);
}

/* No program can see a pointer's size, so it is that of the interpreter's four words. */
const struct type *pointer_type(struct arena *arena, const struct type *element, enum space space)
{
    const struct type type = { POINTER, NULL, 16, 4, U32, 4, element, .space = space };
    return arena_copy(arena, &type, sizeof type);
}

static size_t aligned(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

void type_add_member(struct type *record, const char *name, const struct type *type)
{
    const struct member *last =
        record->count && record->kind == STRUCT ? &record->members[record->count - 1] : NULL;
    const size_t offset = last ? aligned(last->offset + last->type->size, type->alignment) : 0;
    record->members[record->count++] = (struct member){ name, type, offset };
    if (type->alignment > record->alignment)
        record->alignment = type->alignment;
    record->size = aligned(offset + type->size, record->alignment);
}

bool same_type(const struct type *a, const struct type *b)
{
    return a == b || (a->element && a->kind == b->kind && a->count == b->count && a->space == b->space &&
                      same_type(a->element, b->element));
}

bool is_integer(const struct type *type)
{
    return type->kind == NUMBER && !scalars[type->scalar].is_float;
}

bool is_scalar(const struct type *type)
{
    return type->kind == NUMBER && type->lanes == 1;
}

bool is_record(const struct type *type)
{
    return type->kind == STRUCT || type->kind == UNION;
}

bool is_dense(const struct type *type)
{
    return type->kind == ARRAY ? is_dense(type->element) : type->kind == NUMBER && type->lanes != 3;
}

void write_declarator(struct writer *writer, const char *name, const struct type *type)
{
    write_text(writer, "%s", name);
    for (; type->kind == ARRAY; type = type->element)
        write_text(writer, "[%u]", type->count);
}

/* Of the type itself, or of int or float for the types that have no literals. */
static void write_literal(struct writer *writer, enum scalar scalar, uint64_t bits)
{
    const char *suffix = scalar == U32 ? "u" : scalar == I64 ? "L" : scalar == U64 ? "UL" : "";
    if (scalars[scalar].is_float) {
        const double value = scalar_to_double(scalar, bits);
        const bool is_short = fabs(value) < 1000 && value * 8 == floor(value * 8);
        write_text(writer,
                   !is_short               ? "%a%s"
                   : value == floor(value) ? "%.1f%s"
                                           : "%g%s",
                   value, scalar == F64 ? "" : "f");
        return;
    }
    bits = integer_extend(scalar, bits);
    if (!scalars[scalar].is_signed)
        write_text(writer, bits > 0xFFFF ? "0x%" PRIx64 "%s" : "%" PRIu64 "%s", bits, suffix);
    else if (scalars[scalar].size >= 4 && bits == integer_least(8 * scalars[scalar].size, true))
        write_text(writer, "(%" PRId64 "%s - 1)", (int64_t)bits + 1, suffix);
    else
        write_text(writer, "%" PRId64 "%s", (int64_t)bits, suffix);
}

void write_constant(struct writer *writer, const struct type *type, const uint64_t *lanes)
{
    const bool needs_cast = type->lanes > 1 || type->size < 4 || type == &size_type;
    unsigned count = 1;
    for (unsigned i = 1; i < type->lanes; i++)
        count = lanes[i] == lanes[0] ? count : type->lanes;
    write_text(writer, needs_cast ? "((%s)(" : "(", type->name);
    for (unsigned i = 0; i < count; i++) {
        write_text(writer, "%s%s", i ? ", " : "", type->scalar == F16 && type->lanes > 1 ? "(half)" : "");
        write_literal(writer, type == &size_type ? I32 : type->scalar, lanes[i]);
    }
    write_text(writer, needs_cast ? "))" : ")");
}

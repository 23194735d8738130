/* Numbers in a draft: constants, data, and expressions of exactly one type. */
#include "reference/integer.h"
#include "reference/program/generator.h"

const struct type *any_number_type(struct generator *g)
{
    return g->palette[below(g, g->palette_count)];
}

const struct type *any_integer_type(struct generator *g)
{
    const struct type *type = any_number_type(g);
    return is_integer(type) ? type : number_type(I32, type->lanes);
}

const struct type *with_lanes(const struct type *type, unsigned lanes)
{
    return number_type(type->scalar, lanes);
}

/* Floats are small multiples of a quarter, so that most sums and products are exact. */
static uint64_t random_scalar(struct generator *g, enum scalar scalar)
{
    if (scalars[scalar].is_float) {
        const int steps = (int)below(g, 33) - 16;
        return float_from_double(scalar, steps * ONE_OF(double, 1, 1, 0.5, 0.25), ROUND_NEAREST_EVEN);
    }
    const unsigned bits = 8 * scalars[scalar].size;
    const uint64_t any = random_next(&g->random), near = any % 3 - 1;
    switch (below(g, 10)) {
    case 0:
    case 1: return any % 9;
    case 2: return -(any % 9);
    case 3: return any % 200;
    case 4: return (UINT64_C(1) << below(g, bits)) + near;
    case 5: return (UINT64_C(1) << (ONE_OF(unsigned, 8, 16, 32, 64, 64) - 1) % bits) + near;
    case 6: return any >> below(g, 64);
    default: return any;
    }
}

void write_random_constant(struct generator *g, const struct type *type)
{
    uint64_t lanes[MAX_LANES];
    const bool all_alike = percent(g, type->lanes > 4 ? 70 : 30);
    for (unsigned i = 0; i < type->lanes; i++)
        lanes[i] = i && all_alike ? lanes[0] : random_scalar(g, type->scalar);
    write_constant(&g->out, type, lanes);
}

const char *random_lanes(struct generator *g, unsigned width, unsigned count, bool distinct)
{
    if (2 * count == width && percent(g, 60))
        return ONE_OF(const char *, "lo", "hi", "even", "odd");
    const bool numbered = width > 4 || count > 4 || percent(g, 25);
    char text[MAX_LANES + 2] = "s", *end = text + numbered;
    for (unsigned used = 0; end < text + numbered + count;) {
        const unsigned lane = below(g, width);
        if (!distinct || !(used >> lane & 1))
            *end++ = (numbered ? "0123456789abcdef" : "xyzw")[lane];
        used |= 1 << lane;
    }
    return FORMAT("%s", text);
}

void write_adapted(struct generator *g, const char *text, const struct type *from, const struct type *to)
{
    if (from->lanes > 1 && from->lanes != to->lanes) {
        text = FORMAT("(%s).%s", text, random_lanes(g, from->lanes, to->lanes, false));
        from = with_lanes(from, to->lanes);
    }
    const struct type *same_lanes = with_lanes(to, from->lanes);
    const bool may_round = !is_integer(from) || !is_integer(to);
    if (same_lanes != to)
        WRITE("((%s)(", to->name);
    if (from == same_lanes) {
        WRITE("%s", text);
    } else if (from == &size_type || (from->lanes == 1 && percent(g, holds(g, BUILTINS) ? 60 : 100))) {
        WRITE("((%s)(%s))", same_lanes->name, text);
    } else if (is_integer(to) && from->size == same_lanes->size && percent(g, 40)) {
        WRITE("as_%s(%s)", same_lanes->name, text);
    } else {
        const char *saturation = is_integer(to) && percent(g, 50) ? "_sat" : "";
        WRITE("convert_%s%s%s(%s)", same_lanes->name, saturation,
              may_round ? ONE_OF(const char *, "", "", "", "_rte", "_rtz", "_rtp", "_rtn") : "", text);
    }
    if (same_lanes != to)
        WRITE("))");
}

void write_leaf(struct generator *g, const struct type *type)
{
    struct name found;
    const bool wants_variable = !percent(g, holds(g, FOLDING) ? 75 : 15);
    if (wants_variable && holds(g, VARYING) && percent(g, 8))
        write_adapted(g, form_text(g, type, "$id"), number_type(U32, 1), type);
    else if (wants_variable && ((percent(g, 60) && find_object(g, (struct wish){ .type = type }, &found)) ||
                                find_object(g, (struct wish){ 0 }, &found)))
        write_adapted(g, found.text, found.type, type);
    else
        write_random_constant(g, type);
}

/* Arithmetic on a narrow scalar gives an int, so it is cast back. */
void write_expression(struct generator *g, const struct type *type)
{
    const unsigned depth = g->frame.operator_depth;
    if (depth >= g->expression_depth || percent(g, depth ? 30 : 10)) {
        write_leaf(g, type);
        return;
    }
    WRITE(is_scalar(type) && type->scalar < I32 ? "((%s)(" : "((", type->name);
    g->frame.operator_depth++;
    write_form(g, type, choose_form(g, expression_forms, type));
    g->frame.operator_depth--;
    WRITE("))");
}

static void add_input(struct generator *g, const char *name, const char *declaration, const void *bytes,
                      size_t size)
{
    g->too_large |= g->setup.input_count == MAX_INPUTS;
    if (g->too_large)
        return;
    write_text(&g->parameters, "%s%s%s", g->setup.input_count ? ", " : "", declaration, name);
    g->setup.inputs[g->setup.input_count++] = (struct input){ name, size, bytes };
}

void add_parameter(struct generator *g, const char *name, const char *qualifiers, const struct type *type,
                   size_t count)
{
    const size_t size = type->size * (count ? count : 1);
    const enum scalar scalar = type->kind == NUMBER ? type->scalar : U8;
    void *bytes = arena_allocate(&g->arena, size);
    /* Data has its own numbers, so that the size of the launch does not change the text. */
    const struct random random = g->random;
    g->random.state = hash_bytes(g->taste, name, strlen(name));
    for (size_t i = 0; i < size / scalars[scalar].size; i++)
        scalar_store(scalar, bytes, i, random_scalar(g, scalar));
    g->random = random;
    const char *pointer = !count ? "" : percent(g, 25) ? "*restrict " : "*";
    add_input(g, name, FORMAT("%s%s %s", qualifiers, type->name, pointer), bytes, size);
}

void add_small_parameter(struct generator *g, const char *name, uint32_t value)
{
    add_input(g, name, "uint ", arena_copy(&g->arena, &value, sizeof value), sizeof value);
}

void add_local_array(struct generator *g, const char *name, const struct type *type)
{
    const size_t count = launch_group_size(&g->setup.launch);
    if (percent(g, 25))
        add_input(g, name, FORMAT("local %s *", type->name), NULL, count * type->size);
    else
        write_text(&g->locals, "local %s %s[%zu]; ", type->name, name, count);
}

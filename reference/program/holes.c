/* Writes forms, and fills their holes. */
#include "reference/program/generator.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_BLOCK_DEPTH = 3 };

#define T (g->frame.type)
#define UINT number_type(U32, 1)

static void write_span(struct generator *g, const char *text, const char *end);

static uint32_t properties(const struct type *type)
{
    if (type->kind != NUMBER)
        return 0;
    const unsigned size = scalars[type->scalar].size;
    return (is_integer(type) ? INTEGER : REAL) | (type->lanes == 1 ? ONE_LANE : LANES) |
           (size == 4 ? BITS_32 : 0) | (size > 1 ? NOT_BYTES : 0);
}

/* Each program leaves some forms out and favours others, which finds more than one even mix. */
static unsigned weight_of(const struct generator *g, const struct form *forms, unsigned row, uint32_t holding)
{
    static const unsigned factors[] = { 0, 1, 1, 2, 4 };
    const unsigned factor = factors[random_mix(g->taste + 31 * row + forms[row].weight) % LENGTH(factors)];
    return forms[row].needs & ~holding ? 0 : forms[row].weight * (factor + (!row || forms[row].weight > 10));
}

const char *choose_form(struct generator *g, const struct form *forms, const struct type *type)
{
    const uint32_t holding = g->frame.holds | properties(type);
    unsigned total = 0, row = 0;
    for (unsigned i = 0; forms[i].weight; i++)
        total += weight_of(g, forms, i, holding);
    if (!total)
        abort();
    for (unsigned left = below(g, total); left >= weight_of(g, forms, row, holding); row++)
        left -= weight_of(g, forms, row, holding);
    return forms[row].text;
}

void write_form(struct generator *g, const struct type *type, const char *form)
{
    const struct frame outer = g->frame;
    g->frame = (struct frame){ type,
                               outer.holds,
                               strchr(form, '@') ? ++g->forms_used : 0,
                               outer.operator_depth,
                               outer.block_depth,
                               .seed = random_next(&g->random) };
    write_span(g, form, form + strlen(form));
    g->frame = outer;
}

const char *form_text(struct generator *g, const struct type *type, const char *form)
{
    const size_t start = g->out.length;
    write_form(g, type, form);
    return writer_cut(&g->out, start);
}

void write_statements(struct generator *g, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const struct type *type = any_number_type(g);
        const bool algorithm =
            holds(g, ALGORITHMS | KERNEL | NESTS) && percent(g, g->frame.block_depth ? 25 : 50);
        g->statements_left -= algorithm ? 3 : 1;
        if (g->statements_left <= 0 || g->frame.block_depth >= MAX_BLOCK_DEPTH)
            g->frame.holds &= ~NESTS;
        write_form(g, type, choose_form(g, algorithm ? algorithm_forms : statement_forms, type));
        WRITE(" ");
    }
}

/* ---- Holes that give expressions ---- */

/* The same all through a form. */
#define STEADY(salt, type, ...)                                                                              \
    ((type[]){ __VA_ARGS__ }[random_mix(g->frame.seed + (salt)) % LENGTH(((type[]){ __VA_ARGS__ }))])

static void write_parenthesized(struct generator *g, const struct type *type, const struct form *forms)
{
    WRITE("(");
    g->frame.operator_depth++;
    write_form(g, type, choose_form(g, forms, type));
    g->frame.operator_depth--;
    WRITE(")");
}

static void condition(struct generator *g)
{
    if (g->frame.operator_depth > g->expression_depth + 1)
        write_form(g, T, "($small > 1)");
    else
        write_parenthesized(g, T, condition_forms);
}

static void repeated(struct generator *g, unsigned which)
{
    if (!g->frame.twice[which])
        g->frame.twice[which] = form_text(g, T, "$[$leaf|$leaf|$E]");
    WRITE("%s", g->frame.twice[which]);
}

static void small(struct generator *g)
{
    struct name found;
    if (find_object(g, (struct wish){ .flags = SMALL }, &found))
        WRITE(found.type == UINT ? "%s" : "((uint)%s)", found.text);
    else
        WRITE("%uu", below(g, 4));
}

static void id(struct generator *g)
{
    if (holds(g, KERNEL) && percent(g, 80))
        write_form(g, T, "$[gid|lid]");
    else
        write_form(g, T, FORMAT("((uint)get_$[local|global]_id(%u))", below(g, g->setup.launch.dimensions)));
}

static void random_bits(struct generator *g)
{
    uint64_t lanes[MAX_LANES];
    for (unsigned i = 0; i < T->lanes; i++)
        lanes[i] = random_next(&g->random);
    write_constant(&g->out, T, lanes);
}

static void shift_count(struct generator *g)
{
    const unsigned bits = 8 * scalars[T->scalar].size;
    WRITE("((%s)(%u))", T->name, 1 + below(g, percent(g, 40) ? 4 : bits - 1));
}

static void adapted_expression(struct generator *g, const struct type *from)
{
    write_adapted(g, form_text(g, from, "$E"), from, T);
}

static void upsample(struct generator *g)
{
    const struct type *half = number_type(T->scalar - 2, T->lanes);
    write_form(g, half, "upsample($E, ");
    write_form(g, integer_type_like(half, false), "$E)");
}

static void vector_parts(struct generator *g)
{
    WRITE("(%s)(", T->name);
    for (unsigned left = T->lanes, lanes; left; left -= lanes) {
        do
            lanes = ONE_OF(unsigned, 1, 1, 2, 3, 4, 8);
        while (lanes > left || lanes == T->lanes || (left > 4 && lanes < 3));
        write_form(g, with_lanes(T, lanes), left == lanes ? "$leaf)" : "$[$leaf|$E], ");
    }
}

static const struct type *any_vector(struct generator *g, const struct type *type)
{
    return type->lanes > 1 ? type : with_lanes(type, ONE_OF(unsigned, 2, 3, 3, 4, 4, 8, 16));
}

static void swizzle(struct generator *g)
{
    const struct type *from = any_vector(g, with_lanes(T, any_number_type(g)->lanes));
    write_form(g, from, "($E)");
    WRITE(".%s", random_lanes(g, from->lanes, T->lanes, false));
}

/* ---- Holes that steer control flow ---- */

static void write_steering(struct generator *g, const char *form, bool uniform)
{
    const uint32_t holding = g->frame.holds;
    g->frame.holds &= uniform ? ~VARYING : ~0;
    if (form)
        write_form(g, T, form);
    else
        write_parenthesized(g, UINT, bound_forms);
    g->frame.holds = uniform ? holding : holding & ~CONVERGENT;
}

static bool wants_uniform(struct generator *g)
{
    return percent(g, holds(g, GROUP_WIDE) ? 75 : 25);
}

/* Where barriers may follow, all of a group jump or none does. */
static void jump_condition(struct generator *g, bool leaves_function)
{
    if (!holds(g, BARRIERS) || (!holds(g, CONVERGENT) && !leaves_function))
        write_form(g, T, leaves_function ? "$C && $C" : "$C");
    else if (holds(g, CONVERGENT) && percent(g, 60))
        write_steering(g, "$C", true);
    else
        write_form(g, T, "$never");
}

static void place(struct generator *g)
{
    struct name found = { holds(g, KERNEL) ? "out[gid]" : "spare",
                          .type = holds(g, KERNEL) ? g->out_type : UINT };
    struct name other;
    if (find_object(g, (struct wish){ .flags = WRITABLE }, &other))
        found = other;
    T = found.type;
    WRITE("%s", found.text);
}

static void body(struct generator *g, unsigned count)
{
    const struct frame outer = g->frame;
    const unsigned names = g->name_count;
    g->frame.block_depth++;
    write_statements(g, count);
    const struct name *last = g->name_count > names ? &g->names[g->name_count - 1] : NULL;
    if (last && last->layout == PLAIN && last->type->kind == NUMBER) { /* so that it is not dead */
        place(g);
        WRITE(is_integer(T) ? " ^= " : " += ");
        write_adapted(g, last->text, last->type, T);
        WRITE("; ");
    }
    g->frame = outer;
}

static void barrier(struct generator *g)
{
    if (holds(g, GROUP_WIDE))
        write_form(g, T, "barrier(CLK_LOCAL_MEM_FENCE$[||| \\| CLK_GLOBAL_MEM_FENCE]);");
}

static const struct type *index_type(struct generator *g)
{
    return STEADY(1, const struct type *, UINT, UINT, number_type(I32, 1), number_type(I32, 1), &size_type,
                  number_type(U16, 1));
}

static void counter(struct generator *g, const struct type *type)
{
    add_name(g, (struct name){ g->frame.argument, type, PRIVATE, SMALL | (holds(g, CONVERGENT) ? UNIFORM : 0),
                               PLAIN });
    g->frame.holds |= IN_LOOP;
}

/* ---- Holes that name objects ---- */

static void some_lanes(struct generator *g)
{
    place(g);
    if (T->lanes == 1)
        return;
    const unsigned lanes = ONE_OF(unsigned, 1, 1, T->lanes / 2, T->lanes < 3 ? 2 : 3, T->lanes);
    WRITE(".%s", random_lanes(g, T->lanes, lanes, true));
    T = with_lanes(T, lanes);
}

static unsigned array_length(struct generator *g)
{
    return STEADY(2, unsigned, 2, 3, 4, 4, 5, 8);
}

static void keep(struct generator *g, const struct type *type, unsigned flags)
{
    add_name(g, (struct name){ g->frame.argument, type, PRIVATE, flags, PLAIN });
}

static void buffer(struct generator *g, const char *qualifiers, const struct type *type, size_t for_each_item)
{
    add_parameter(g, g->frame.argument, qualifiers, type, for_each_item * launch_items(&g->setup.launch));
}

/* The largest power of two below the group's size, or 1. */
static size_t half_group(struct generator *g)
{
    size_t half = 1;
    while (2 * half < launch_group_size(&g->setup.launch))
        half *= 2;
    return half;
}

static enum scalar unsigned_scalar(struct generator *g)
{
    return g->out_type->scalar == U64 && percent(g, 40) ? U64 : U32;
}

/* clang-format off */
#define HOLES(X) \
    /* Expressions of type T. */ \
    X(E,             write_expression(g, T)) \
    X(K,             write_random_constant(g, T)) \
    X(R,             random_bits(g)) \
    X(leaf,          write_leaf(g, T)) \
    X(1,             repeated(g, 0)) \
    X(2,             repeated(g, 1)) \
    X(bits,          shift_count(g)) \
    X(other,         adapted_expression(g, with_lanes(any_number_type(g), T->lanes))) \
    X(result,        write_result(g)) \
    X(upsample,      upsample(g)) \
    X(parts,         vector_parts(g)) \
    X(swizzle,       swizzle(g)) \
    /* Of other types. $I, $small, $id and the bounds are uints. */ \
    X(s,             write_expression(g, integer_type_like(T, true))) \
    X(element,       write_expression(g, with_lanes(T, 1))) \
    X(any,           write_expression(g, with_lanes(any_integer_type(g), 1))) \
    X(I,             write_expression(g, UINT)) \
    X(C,             condition(g)) \
    X(small,         small(g)) \
    X(id,            id(g)) \
    X(peer,          write_parenthesized(g, UINT, peer_forms)) \
    X(few,           WRITE("%uu", 1 + below(g, 5))) \
    X(never,         write_form(g, T, holds(g, KERNEL) ? "$[gid|lid] >= count" : "$id > 9999")) \
    /* Words and numbers. */ \
    X(T,             WRITE("%s", T->name)) \
    X(width,         WRITE("%u", T->lanes)) \
    X(index,         WRITE("%s", index_type(g)->name)) \
    X(op,            WRITE("%s", is_integer(T) ? STEADY(3, const char *, "+", "+", "^", "-", "*", "|", "^") : STEADY(3, const char *, "+", "-"))) \
    X(pairwise,      WRITE("%s", is_integer(T) ? STEADY(4, const char *, "min", "max", "add_sat", "hadd") : STEADY(4, const char *, "fmin", "fmax"))) \
    X(fold,          WRITE("%s", STEADY(5, const char *, "add", "add", "min", "max"))) \
    X(relation,      WRITE("%s", ONE_OF(const char *, "<", ">", "<=", ">=", "==", "!=", "<", ">"))) \
    X(length,        WRITE("%u", array_length(g))) \
    X(big,           WRITE("%u", STEADY(6, unsigned, 64, 256, 1024, 1024))) \
    X(half,          WRITE(percent(g, 50) ? "%zu" : "size / 2", half_group(g))) \
    X(unroll,        WRITE("%s", ONE_OF(const char *, "", "", "", "", "", "\n#pragma unroll 1\n", "\n#pragma unroll 2\n"))) \
    /* These write nothing, and change T or what holds for the rest of the form. */ \
    X(pick,          T = any_number_type(g)) \
    X(integer,       T = any_integer_type(g)) \
    X(scalar,        T = with_lanes(any_number_type(g), 1)) \
    X(vector,        T = any_vector(g, any_number_type(g))) \
    X(word,          T = number_type(ONE_OF(enum scalar, I32, U32), 1)) \
    X(unsigned,      T = number_type(unsigned_scalar(g), 1)) \
    X(int,           T = number_type(I32, 1)) \
    X(uint,          T = UINT) \
    X(cells,         T = g->cell_type) \
    X(uniform,       g->frame.holds &= ~VARYING) \
    X(varies,        g->frame.holds &= ~CONVERGENT) \
    /* Conditions and bounds. After one that may differ between work-items, the form is not CONVERGENT. */ \
    X(test,          write_steering(g, "$C", wants_uniform(g))) \
    X(some,          write_steering(g, "$[lid < $small + 1|lid < size / 2|lid == 0|$C]", false)) \
    X(bound,         write_steering(g, NULL, wants_uniform(g))) \
    X(uniform_bound, write_steering(g, NULL, true)) \
    X(exit,          jump_condition(g, false)) \
    X(leave,         jump_condition(g, true)) \
    /* Statements. */ \
    X(body,          body(g, 1 + below(g, 3))) \
    X(extra,         body(g, percent(g, 30))) \
    X(break,         WRITE("%s", percent(g, 60) ? "break;" : "")) \
    X(sync,          barrier(g)) \
    X(global_sync,   WRITE("barrier(CLK_GLOBAL_MEM_FENCE);")) \
    X(return,        write_return(g)) \
    X(array,         declare_variable(g, any_array_type(g))) \
    X(record,        declare_variable(g, g->records[below(g, g->record_count)])) \
    X(copy,          write_copy(g)) \
    X(pointer,       write_pointer(g)) \
    X(retarget,      write_retarget(g)) \
    X(call,          write_helper_call(g)) \
    /* An object to assign to, whose type becomes T. */ \
    X(place,         place(g)) \
    X(lanes,         some_lanes(g))

/* These take a name, as in $keep(@v): variables that later forms may use, and the kernel's memory. */
#define NAMED_HOLES(X) \
    X(keep,          keep(g, T, WRITABLE | ADDRESSABLE)) \
    X(keep_array,    keep(g, array_type(&g->arena, T, array_length(g)), WRITABLE | ADDRESSABLE)) \
    X(known,         keep(g, T, holds(g, VARYING) ? 0 : UNIFORM)) \
    X(counter,       counter(g, index_type(g))) \
    X(int_counter,   counter(g, number_type(I32, 1))) \
    X(uint_counter,  counter(g, UINT)) \
    X(emit,          write_output(g, &(struct name){ g->frame.argument, .type = T })) \
    X(local,         add_local_array(g, g->frame.argument, T)) \
    X(input,         buffer(g, "global const ", T, 1)) \
    X(output,        buffer(g, "global ", T, 1)) \
    X(flat_input,    buffer(g, "global const ", with_lanes(T, 1), T->lanes)) \
    X(flat_output,   buffer(g, "global ", with_lanes(T, 1), T->lanes)) \
    X(counters,      add_parameter(g, g->frame.argument, "global ", T, 4))

#define DEFINE(name, action) static void fill_##name(struct generator *g) { action; }
#define ROW(name, action) { #name, fill_##name, false },
#define NAMED_ROW(name, action) { #name, fill_##name, true },
HOLES(DEFINE)
NAMED_HOLES(DEFINE)
static const struct {
    const char *name;
    void (*fill)(struct generator *g);
    bool takes_name;
} holes[] = { HOLES(ROW) NAMED_HOLES(NAMED_ROW) };
/* clang-format on */

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static const char *own_name(struct generator *g, const char *word)
{
    return FORMAT("%.*s%u", (int)word_length(word), word, g->frame.number);
}

/* These three return where the text goes on. */
static const char *write_hole(struct generator *g, const char *word)
{
    const size_t length = word_length(word);
    const char *rest = word + length;
    size_t i = 0;
    while (i < LENGTH(holes) && (strncmp(holes[i].name, word, length) != 0 || holes[i].name[length]))
        i++;
    if (i == LENGTH(holes))
        abort();
    if (holes[i].takes_name) {
        g->frame.argument = own_name(g, rest + 2);
        rest = strchr(rest, ')') + 1;
    }
    holes[i].fill(g);
    return rest;
}

/* One of $[a|b|c]. A bar that is text has a backslash before it. */
static const char *write_alternative(struct generator *g, const char *text)
{
    const char *starts[16] = { text };
    unsigned count = 0;
    for (int depth = 1; depth; text++) {
        depth += (*text == '[') - (*text == ']');
        if (!depth || (depth == 1 && *text == '|' && text[-1] != '\\'))
            starts[++count] = text + 1;
    }
    const unsigned chosen = below(g, count);
    write_span(g, starts[chosen], starts[chosen + 1] - 1);
    return text;
}

/* A name goes out of scope at the brace that closes its block. */
static const char *write_block(struct generator *g, const char *text)
{
    const unsigned names = g->name_count;
    const uint32_t holding = g->frame.holds;
    const char *end = text;
    for (int depth = 1; (depth += (*end == '{') - (*end == '}')); end++)
        continue;
    WRITE("{");
    write_span(g, text, end + 1);
    g->name_count = names;
    g->frame.holds = holding;
    return end + 1;
}

static void write_span(struct generator *g, const char *text, const char *end)
{
    while (text < end) {
        const char c = *text++;
        if (c == '$') {
            text = *text == '[' ? write_alternative(g, text + 1) : write_hole(g, text);
        } else if (c == '{') {
            text = write_block(g, text);
        } else if (c == '@') {
            WRITE("%s", own_name(g, text));
            text += word_length(text);
        } else if (c != '\\') {
            write_bytes(&g->out, &c, 1);
        }
    }
}

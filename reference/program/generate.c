/* A draft as a whole: its launch, types, tables, functions and kernel. */
#include "reference/program/generator.h"
#include "reference/program/repair.h"

#include <stdlib.h>

enum { MAX_LOCAL_MEMORY = 16384, MAX_RECORD_SIZE = 128 };

#define UINT number_type(U32, 1)

static void choose_group(struct generator *g, struct launch *launch)
{
    static const size_t shapes[][3] = {
        { 1 },    { 2 },       { 3 },       { 4 },       { 5 },       { 7 },       { 8 },
        { 8 },    { 13 },      { 16 },      { 16 },      { 17 },      { 24 },      { 32 },
        { 32 },   { 33 },      { 64 },      { 64 },      { 100 },     { 1, 2 },    { 1, 5 },
        { 1, 8 }, { 1, 7 },    { 8, 1 },    { 2, 3 },    { 4, 4 },    { 3, 5 },    { 16, 2 },
        { 8, 8 }, { 1, 1, 6 }, { 1, 3, 2 }, { 2, 2, 2 }, { 4, 1, 3 }, { 8, 2, 2 },
    };
    const size_t *shape = shapes[below(g, LENGTH(shapes))];
    launch->dimensions = shape[2] ? 3 : shape[1] ? 2 : 1;
    for (unsigned d = 0; d < 3; d++)
        launch->local[d] = shape[d] ? shape[d] : 1;
}

static void choose_launch(struct generator *g, struct group_limits limits)
{
    struct launch *launch = &g->setup.launch;
    choose_group(g, launch);
    const bool has_offset = percent(g, 20);
    for (unsigned d = 0; d < 3; d++) {
        const bool used = d < launch->dimensions;
        launch->groups[d] = used && !holds(g, LARGE) ? ONE_OF(size_t, 1, 1, 2, d ? 1 : 3) : 1;
        launch->offset[d] = used && has_offset ? ONE_OF(size_t, 0, 1, 5, 250) : 0;
    }
    if (holds(g, LARGE)) {
        const size_t items = limits.items < MAX_GROUP_SIZE ? limits.items : MAX_GROUP_SIZE;
        launch->local[0] = items * launch->local[0] / launch_group_size(launch);
        launch->local[0] += !launch->local[0];
    }
    for (unsigned d = 0; d < 3; d++)
        launch->local[d] = launch->local[d] < limits.sizes[d] ? launch->local[d] : limits.sizes[d];
    for (unsigned d = 0; launch_group_size(launch) > limits.items; d = (d + 1) % 3)
        launch->local[d] = (launch->local[d] + 1) / 2;
}

static void choose_types(struct generator *g)
{
    const bool has_long = percent(g, 45);
    const enum scalar real = ONE_OF(enum scalar, F32, F32, F32, F32, F32, F64, F64, F16);
    unsigned widths[2] = { 1, 1 };
    for (int i = 0; i < 2 && holds(g, VECTORS); i++)
        widths[i] = ONE_OF(unsigned, 2, 3, 3, 4, 4, 4, 8, 16);
    g->out_type = number_type(has_long ? U64 : U32, 1);
    for (unsigned count = 3 + below(g, 3); g->palette_count < count;) {
        enum scalar scalar = percent(g, 30) ? I32 + below(g, 2) : below(g, has_long ? 8 : 6);
        if (has_long && g->palette_count == 1)
            scalar = I64 + below(g, 2);
        if (holds(g, FLOATS) && g->palette_count % 2 == 0)
            scalar = g->palette_count == 4 ? F32 : real;
        g->palette[g->palette_count++] = number_type(scalar, percent(g, 70) ? widths[below(g, 2)] : 1);
    }
}

/* Its members have one size, and no padding. */
static const struct type *union_member(struct generator *g, unsigned size)
{
    const enum scalar scalar = below(g, g->out_type->scalar == U64 && size >= 8 ? 8 : 6);
    const unsigned count = size / scalars[scalar].size;
    return count == 1 || (holds(g, VECTORS) && percent(g, 50))
               ? number_type(scalar, count)
               : array_type(&g->arena, number_type(scalar, 1), count);
}

static const struct type *struct_member(struct generator *g)
{
    const struct type *type = g->record_count && percent(g, 30) ? g->records[below(g, g->record_count)]
                              : percent(g, 30)                  ? number_type(below(g, 6), 1)
                                                                : any_integer_type(g);
    if (type->size > MAX_RECORD_SIZE / 4)
        type = number_type(U8, 1);
    return type->size <= 16 && percent(g, 25) ? array_type(&g->arena, type, 2 + below(g, 2)) : type;
}

static void write_record(struct generator *g)
{
    struct type *type = arena_allocate(&g->arena, sizeof *type);
    const unsigned union_size = percent(g, 25) ? ONE_OF(unsigned, 4, 8, 16) : 0;
    type->kind = union_size ? UNION : STRUCT;
    type->name = FORMAT("%s %s", union_size ? "union" : "struct", new_name(g, "s"));
    WRITE("%s { ", type->name);
    for (unsigned count = 2 + below(g, union_size ? 2 : 4);
         type->count < count && type->size < MAX_RECORD_SIZE / 2;) {
        const struct type *member = union_size ? union_member(g, union_size) : struct_member(g);
        const char *name = FORMAT("%c", 'a' + type->count);
        type_add_member(type, name, member);
        write_declaration(g, "", name, member);
        WRITE("; ");
    }
    WRITE("}; ");
    g->records[g->record_count++] = type;
}

static void write_table(struct generator *g)
{
    const struct type *type = any_array_type(g);
    const char *name = new_name(g, "table");
    write_declaration(g, "constant ", name, type);
    WRITE(" = ");
    write_initializer(g, type, true);
    WRITE("; ");
    add_name(g, (struct name){ name, type, CONSTANT, ADDRESSABLE | UNIFORM, PLAIN });
}

static const struct type *any_value_type(struct generator *g)
{
    return g->record_count && percent(g, 50) ? g->records[below(g, g->record_count)] : any_number_type(g);
}

/* Like "(uint)(f(0) + g(0) * (f(1)))": the linear number of `id`, where `size` gives its range. */
static void write_linear(struct generator *g, const char *id, const char *size, bool less_offset)
{
    const struct launch *launch = &g->setup.launch;
    for (unsigned d = 0; d < launch->dimensions; d++) {
        WRITE("(get_%s(%u)", id, d);
        if (less_offset && launch->offset[d])
            WRITE(" - get_global_offset(%u)", d);
        if (d + 1 < launch->dimensions)
            WRITE(" + get_%s(%u) * ", size, d);
    }
    WRITE("%.*s", (int)launch->dimensions, ")))");
}

static void write_local_ids(struct generator *g)
{
    WRITE("uint lid = ");
    write_linear(g, "local_id", "local_size", false);
    WRITE("; uint size = ");
    if (percent(g, 20))
        WRITE("%zu", launch_group_size(&g->setup.launch));
    else
        for (unsigned d = 0; d < g->setup.launch.dimensions; d++)
            WRITE("%sget_local_size(%u)", d ? " * " : "", d);
    WRITE("; ");
}

static void write_body(struct generator *g, unsigned statements)
{
    for (g->statements_left = (int)statements; g->statements_left > 0;) {
        g->frame.holds |= NESTS;
        write_statements(g, 1);
    }
}

static struct name choose_parameter(struct generator *g, const struct helper *helper)
{
    struct name parameter = { new_name(g, "x"), NULL, PRIVATE, WRITABLE | ADDRESSABLE, PLAIN };
    parameter.type = any_value_type(g);
    if (percent(g, helper->has_barriers ? 50 : 15))
        return (struct name){ parameter.text, UINT, PRIVATE, SMALL | UNIFORM, PLAIN };
    if (holds(g, POINTERS) && percent(g, 45)) {
        parameter.layout = POINTED_TO;
        parameter.space = ONE_OF(enum space, PRIVATE, PRIVATE, PRIVATE, PRIVATE, GLOBAL, CONSTANT);
        parameter.flags &= helper->is_pure || parameter.space != PRIVATE ? ~WRITABLE : ~0;
    }
    return parameter;
}

static void write_signature(struct generator *g, struct helper *helper)
{
    const char *linkage =
        holds(g, VERSION_12) ? ONE_OF(const char *, "", "", "static ", "static inline ") : "";
    const char *attribute =
        ONE_OF(const char *, "", "", "__attribute__((noinline)) ", "__attribute__((always_inline)) ");
    WRITE("%s%s%s %s(", strstr(linkage, "inline") ? "" : attribute, linkage, helper->result->name,
          helper->name);
    if (helper->has_barriers && g->cell_type) {
        WRITE("local %s *cells, ", g->cell_type->name);
        add_name(g, (struct name){ "cells", g->cell_type, LOCAL, WRITABLE | ADDRESSABLE, FOR_EACH_IN_GROUP });
    }
    for (unsigned count = 1 + below(g, MAX_ARGUMENTS); helper->count < count; helper->count++) {
        const struct name parameter = helper->parameters[helper->count] = choose_parameter(g, helper);
        const bool is_pointer = parameter.layout == POINTED_TO;
        WRITE("%s%s%s %s%s", helper->count ? ", " : "", is_pointer ? pointer_qualifiers(g, &parameter) : "",
              parameter.type->name, is_pointer ? "*" : "", parameter.text);
        add_name(g, parameter);
    }
    WRITE(") ");
}

/* Its result depends on its variables. */
static void write_last_return(struct generator *g, const struct type *type, unsigned first_name)
{
    struct name part;
    const struct type *sum = type->kind == NUMBER ? type : UINT;
    const size_t start = g->out.length;
    write_adapted(g, "spare", UINT, sum);
    for (const struct name *name = g->names + first_name; name < g->names + g->name_count; name++) {
        if (name->layout == PLAIN && name->type->kind == NUMBER) {
            WRITE(is_integer(sum) ? " ^ " : " + ");
            write_adapted(g, name->text, name->type, sum);
        }
    }
    const char *all = writer_cut(&g->out, start);
    if (type->kind != NUMBER && find_object(g, (struct wish){ .flags = WRITABLE }, &part)) {
        WRITE("%s = ", part.text);
        write_adapted(g, all, sum, part.type);
        WRITE("; ");
    }
    if (type != &void_type)
        WRITE("return %s; ", type->kind == NUMBER ? all : "result");
}

static void write_helper(struct generator *g)
{
    const uint32_t holding = g->frame.holds;
    const unsigned names = g->name_count;
    struct helper *helper = &g->helpers[g->helper_count];
    helper->name = new_name(g, "f");
    helper->has_barriers = holds(g, BARRIERS) && percent(g, 65);
    helper->is_pure = !helper->has_barriers && percent(g, 50);
    helper->result = !helper->is_pure && percent(g, 25) ? &void_type : any_value_type(g);
    g->helper = helper;
    g->frame.holds &=
        ~((helper->has_barriers ? 0 : BARRIERS | SHARING | SUB_GROUPS) | (g->helper_count ? 0 : CALLS));
    write_signature(g, helper);
    WRITE("{ ");
    write_form(g, UINT, "uint spare = $[$id|$K|$small]; ");
    if (helper->has_barriers)
        write_local_ids(g);
    if (is_record(helper->result)) {
        write_declaration(g, "", "result", helper->result);
        WRITE(" = ");
        write_initializer(g, helper->result, false);
        WRITE("; ");
        add_name(g, (struct name){ "result", helper->result, PRIVATE, WRITABLE | ADDRESSABLE, PLAIN });
    }
    write_body(g, 1 + below(g, 5));
    write_last_return(g, helper->result, names);
    WRITE("} ");
    g->helper_count++;
    g->helper = NULL;
    g->name_count = names;
    g->frame.holds = holding;
}

static void add_buffer(struct generator *g, enum space space, unsigned flags)
{
    const struct type *type = any_value_type(g);
    const size_t items = launch_items(&g->setup.launch);
    const char *name = new_name(g, flags & WRITABLE ? "data" : "in");
    const struct name buffer = { name, type, space, flags | ADDRESSABLE,
                                 space == CONSTANT ? POINTED_TO : FOR_EACH_ITEM };
    add_parameter(g, name, pointer_qualifiers(g, &buffer), type, space == CONSTANT ? 1 : items);
    add_name(g, buffer);
}

static void add_parameters(struct generator *g)
{
    add_parameter(g, "out", "global ", g->out_type, launch_items(&g->setup.launch));
    add_small_parameter(g, "count", launch_items(&g->setup.launch));
    for (int i = 0; i < 2; i++) {
        const char *name = new_name(g, "n");
        add_small_parameter(g, name, i ? below(g, 3) : 1 + below(g, 4));
        add_name(g, (struct name){ name, UINT, PRIVATE, SMALL | UNIFORM, PLAIN });
    }
    const struct type *type = any_number_type(g);
    if (type->scalar != F16 && type->lanes != 3) {
        const char *name = new_name(g, "x");
        add_parameter(g, name, "", type, 0);
        add_name(g, (struct name){ name, type, PRIVATE, UNIFORM, PLAIN });
    }
    for (unsigned count = 1 + below(g, 2); count; count--)
        add_buffer(g, GLOBAL, UNIFORM);
    if (percent(g, holds(g, POINTERS) ? 60 : 15))
        add_buffer(g, CONSTANT, UNIFORM);
    if (percent(g, holds(g, RECORDS) ? 60 : 25))
        add_buffer(g, GLOBAL, WRITABLE);
}

static void write_ids(struct generator *g)
{
    write_local_ids(g);
    WRITE("uint gid = ");
    if (holds(g, BARRIERS) && g->setup.launch.dimensions > 1) { /* so that a group's are in a row */
        WRITE("lid + size * ");
        write_linear(g, "group_id", "num_groups", false);
    } else {
        write_linear(g, "global_id", "global_size", true);
    }
    WRITE("; ");
}

static void add_local_variable(struct generator *g, const char *name, const struct type *type)
{
    add_local_array(g, name, type);
    if (is_record(type))
        declare_variable(g, type);
    WRITE("%s[lid] = %s; ", name,
          is_record(type) ? g->names[g->name_count - 1].text : form_text(g, type, "$leaf"));
    add_name(g, (struct name){ name, type, LOCAL, WRITABLE | ADDRESSABLE, FOR_EACH_IN_GROUP });
}

static void write_kernel(struct generator *g, const struct family *family)
{
    const size_t start = g->out.length;
    g->frame.holds |= KERNEL;
    add_parameters(g);
    write_ids(g);
    if (g->cell_type)
        add_local_variable(g, "cells", g->cell_type);
    if (g->cell_type && g->record_count)
        add_local_variable(g, "shared", g->records[below(g, g->record_count)]);
    for (unsigned count = 1 + below(g, 3); count; count--)
        declare_variable(g, any_value_type(g));
    write_body(g, family->statements / 2 + 1 + below(g, family->statements));
    for (const struct name *name = g->names; name < g->names + g->name_count; name++)
        if (name->flags & WRITABLE && name->layout != POINTED_TO &&
            (name->space != GLOBAL || !is_dense(name->type)))
            write_output(g, name);
    write_form(g, UINT, "out[gid] += $leaf; ");
    const char *body = writer_cut(&g->out, start);
    WRITE("kernel void k(%s) { %s%s}", g->parameters.text, writer_cut(&g->locals, 0), body);
}

static void write_program(struct generator *g, const struct family *family, struct group_limits limits)
{
    g->taste = random_next(&g->random);
    g->setup.version = ONE_OF(unsigned, 110, 120, 120, 120, 120, 200, 300, 300);
    if (family_needs_sub_groups(family))
        g->setup.version = 300;
    g->setup.unoptimized = percent(g, 20);
    g->frame.holds = family->topics | (family->sometimes & random_next(&g->random)) | CONVERGENT | VARYING |
                     (g->setup.version >= 120 ? VERSION_12 : 0);
    g->expression_depth = holds(g, FLOW) || holds(g, ALGORITHMS) || holds(g, BARRIERS) ? 1 + percent(g, 40)
                                                                                       : 2 + percent(g, 50);
    choose_launch(g, limits);
    choose_types(g);
    g->cell_type = holds(g, SHARING) ? any_number_type(g) : NULL;
    for (unsigned count = holds(g, RECORDS) ? 1 + below(g, 3) : 0; count; count--)
        write_record(g);
    for (unsigned count = holds(g, ARRAYS) ? below(g, 3) : percent(g, 15); count; count--)
        write_table(g);
    for (unsigned count = holds(g, CALLS) ? 1 + below(g, 3) : 0; count; count--)
        write_helper(g);
    write_kernel(g, family);
}

/* A draft that needs more arguments or local memory than every device has gives way to the next. */
struct program *program_draft(const struct family *family, uint64_t seed, struct group_limits limits,
                              char *error)
{
    struct generator *g = calloc(1, sizeof *g);
    if (!g)
        abort();
    struct program *draft = NULL;
    for (bool too_large = true; too_large; seed = random_mix(seed + 1)) {
        program_free(draft);
        *g = (struct generator){ .random = { seed },
                                 .out.arena = &g->arena,
                                 .parameters.arena = &g->arena,
                                 .locals.arena = &g->arena };
        write_program(g, family, limits);
        draft = g->too_large ? NULL : program_parse(g->out.text, &g->setup, error);
        too_large = g->too_large || (draft && program_local_memory(draft) > MAX_LOCAL_MEMORY);
        arena_free(&g->arena);
    }
    free(g);
    return draft;
}

bool family_needs_sub_groups(const struct family *family)
{
    return family->topics & SUB_GROUPS;
}

static bool has_barrier(const struct program *program)
{
    return strstr(program->source, "barrier(") != NULL;
}

struct program *program_generate(const struct family *family, uint64_t seed, struct group_limits limits)
{
    for (;; seed = random_mix(~seed)) {
        struct program *program = program_draft(family, seed, limits, NULL);
        if (program && (program = program_repair(program, family->topics & BARRIERS || has_barrier(program))))
            return program;
    }
}

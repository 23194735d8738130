/* Variables in a draft: their parts, initializers, pointers to them, and calls that pass them. */
#include "reference/program/generator.h"

void add_name(struct generator *g, struct name name)
{
    if (g->name_count < MAX_NAMES)
        g->names[g->name_count++] = name;
}

const char *new_name(struct generator *g, const char *stem)
{
    return FORMAT("%s%u", stem, ++g->forms_used);
}

/* The whole of a variable, or the element that this work-item is to use. */
static const char *whole(struct generator *g, const struct name *name, bool writes)
{
    const char *index = name->layout == FOR_EACH_ITEM ? "gid" : "lid";
    if (name->layout == PLAIN)
        return name->text;
    if (name->layout == POINTED_TO)
        return FORMAT(is_record(name->type) ? "%s->" : "(*%s)", name->text);
    g->frame.operator_depth += 2;
    if (!(name->flags & WRITABLE))
        index = form_text(g, name->type, choose_form(g, index_forms, name->type));
    else if (name->space == LOCAL && holds(g, GROUP_WIDE) && percent(g, writes ? 20 : 50))
        index = form_text(g, name->type, "$peer");
    g->frame.operator_depth -= 2;
    return FORMAT("%s[%s]", name->text, index);
}

static bool ends_with_arrow(const char *text)
{
    return text[strlen(text) - 1] == '>';
}

static void descend(struct generator *g, struct name *part)
{
    const struct type *type = part->type;
    const unsigned which = below(g, type->count);
    if (type->kind != ARRAY) {
        part->text =
            FORMAT("%s%s%s", part->text, ends_with_arrow(part->text) ? "" : ".", type->members[which].name);
        part->type = type->members[which].type;
        part->flags &= type->kind == UNION ? ~ADDRESSABLE : ~0;
        return;
    }
    const bool computed = g->frame.operator_depth < 6 && percent(g, 40);
    g->frame.operator_depth += 2;
    const char *index = computed ? form_text(g, type, "$[$small|$small|$I]") : FORMAT("%u", which);
    g->frame.operator_depth -= 2;
    part->text = FORMAT("%s[%s]", part->text, index);
    part->type = type->element;
}

static bool contains(const struct type *type, const struct wish *wish)
{
    if (wish->type ? type == wish->type : wish->record ? is_record(type) : type->kind == NUMBER)
        return true;
    for (unsigned i = 0; is_record(type) && i < type->count; i++)
        if (contains(type->members[i].type, wish))
            return true;
    return type->kind == ARRAY && contains(type->element, wish);
}

static bool take_part(struct generator *g, const struct name *name, struct wish wish, struct name *part)
{
    *part = *name;
    part->text = whole(g, name, wish.flags & WRITABLE);
    while (part->type != wish.type && part->type->kind != NUMBER &&
           !(wish.record && is_record(part->type) && percent(g, 70)))
        descend(g, part);
    if (ends_with_arrow(part->text))
        part->text = FORMAT("(*%s)", name->text);
    return (part->flags & wish.flags) == wish.flags && contains(part->type, &wish);
}

/* Recent variables are likelier, so that fewer values are dead. */
bool find_object(struct generator *g, struct wish wish, struct name *found)
{
    const struct name *fitting[MAX_NAMES];
    unsigned count = 0;
    wish.flags |= holds(g, VARYING) ? 0 : UNIFORM;
    for (const struct name *name = g->names; name < g->names + g->name_count; name++)
        if ((name->flags & wish.flags) == wish.flags && (!wish.in_space || name->space == wish.space) &&
            contains(name->type, &wish) && (name->layout < FOR_EACH_ITEM || g->frame.operator_depth < 6))
            fitting[count++] = name;
    for (int tries = 0; count && tries < 4; tries++)
        if (take_part(g, fitting[count - 1 - below(g, count > 3 && percent(g, 30) ? 3 : count)], wish, found))
            return true;
    return false;
}

static void write_list(struct generator *g, const struct type *type, bool constant)
{
    const unsigned all = type->kind == UNION ? 1 : type->count;
    const unsigned count = percent(g, 30) ? 1 + below(g, all) : all;
    for (unsigned i = 0; i < count; i++) {
        WRITE(i ? ", " : "{ ");
        write_initializer(g, type->kind == ARRAY ? type->element : type->members[i].type, constant);
    }
    WRITE(" }");
}

void write_initializer(struct generator *g, const struct type *type, bool constant)
{
    struct name found;
    if (type->kind == NUMBER)
        (constant || percent(g, 40) ? write_random_constant : write_leaf)(g, type);
    else if (!constant && is_record(type) && percent(g, 30) &&
             find_object(g, (struct wish){ .type = type }, &found))
        WRITE("%s", found.text);
    else
        write_list(g, type, constant);
}

const struct type *any_array_type(struct generator *g)
{
    const struct type *type =
        g->record_count && percent(g, 30) ? g->records[below(g, g->record_count)] : any_number_type(g);
    if (type->size <= 8 && percent(g, 20))
        type = array_type(&g->arena, type, 2 + below(g, 2));
    return array_type(&g->arena, type, 2 + below(g, type->size > 16 ? 2 : 6));
}

void write_declaration(struct generator *g, const char *prefix, const char *name, const struct type *type)
{
    const struct type *base = type;
    while (base->kind == ARRAY)
        base = base->element;
    WRITE("%s%s ", prefix, base->name);
    write_declarator(&g->out, name, type);
}

void declare_variable(struct generator *g, const struct type *type)
{
    const char *name = new_name(g, type->kind == NUMBER ? "v" : type->kind == ARRAY ? "a" : "r");
    write_declaration(g, "", name, type);
    WRITE(" = ");
    write_initializer(g, type, false);
    WRITE("; ");
    add_name(g, (struct name){ name, type, PRIVATE, WRITABLE | ADDRESSABLE, PLAIN });
}

void write_copy(struct generator *g)
{
    struct name to, from, other;
    if (!find_object(g, (struct wish){ WRITABLE, .record = true }, &to) ||
        !find_object(g, (struct wish){ .type = to.type }, &from))
        return;
    if (percent(g, 25) && find_object(g, (struct wish){ .type = to.type }, &other))
        from.text = FORMAT("%s ? %s : %s", form_text(g, to.type, "$C"), from.text, other.text);
    WRITE("%s = %s;", to.text, from.text);
}

const char *pointer_qualifiers(struct generator *g, const struct name *object)
{
    return FORMAT("%s%s", space_prefixes[object->space],
                  object->flags & WRITABLE || object->space == CONSTANT ? "" : "const ");
}

void write_pointer(struct generator *g)
{
    struct name object;
    if (!find_object(g, (struct wish){ ADDRESSABLE, .record = holds(g, RECORDS) && percent(g, 50) }, &object))
        return;
    const char *name = new_name(g, "p");
    WRITE("%s%s *%s = &%s; ", pointer_qualifiers(g, &object), object.type->name, name, object.text);
    add_name(g, (struct name){ name, object.type, object.space,
                               (object.flags & WRITABLE) | ADDRESSABLE | MOVABLE, POINTED_TO });
}

static bool find_target(struct generator *g, const struct name *pointer, struct name *object)
{
    const struct wish wish = { (pointer->flags & WRITABLE) | ADDRESSABLE, pointer->type, .in_space = true,
                               .space = pointer->space };
    return find_object(g, wish, object);
}

void write_retarget(struct generator *g)
{
    struct name object;
    for (const struct name *name = g->names + g->name_count; name-- > g->names;) {
        if (name->flags & MOVABLE && percent(g, 70) && find_target(g, name, &object)) {
            write_form(g, name->type, "$[if ($C)|] ");
            WRITE("%s = &%s; ", name->text, object.text);
            return;
        }
    }
}

/* NULL if nothing in scope fits. With `may_declare`, it first writes a private variable that does. */
static const char *argument_for(struct generator *g, const struct name *parameter, bool may_declare)
{
    struct name found;
    if (parameter->layout == PLAIN && parameter->type->kind == NUMBER)
        return form_text(g, parameter->type, parameter->flags & SMALL ? "$uniform $small" : "$E");
    if (parameter->layout == PLAIN ? !find_object(g, (struct wish){ .type = parameter->type }, &found)
                                   : !find_target(g, parameter, &found)) {
        if (!may_declare || parameter->space != PRIVATE)
            return NULL;
        declare_variable(g, parameter->type);
        found = g->names[g->name_count - 1];
    }
    return FORMAT("%s%s", parameter->layout == PLAIN ? "" : "&", found.text);
}

static const char *call_text(struct generator *g, const struct helper *helper, bool is_statement)
{
    const char *text = helper->has_barriers && g->cell_type ? "cells" : "";
    g->frame.operator_depth++;
    for (unsigned i = 0; text && i < helper->count; i++) {
        const char *argument = argument_for(g, &helper->parameters[i], is_statement);
        text = argument ? FORMAT("%s%s%s", text, *text ? ", " : "", argument) : NULL;
    }
    g->frame.operator_depth--;
    return text ? FORMAT("%s(%s)", helper->name, text) : NULL;
}

void write_helper_call(struct generator *g)
{
    const struct helper *helper = &g->helpers[below(g, g->helper_count)];
    const char *call = !helper->has_barriers || holds(g, GROUP_WIDE) ? call_text(g, helper, true) : NULL;
    if (call && helper->result != &void_type) {
        const char *name = new_name(g, "c");
        WRITE("%s %s = ", helper->result->name, name);
        add_name(g, (struct name){ name, helper->result, PRIVATE, WRITABLE | ADDRESSABLE, PLAIN });
    }
    WRITE("%s; ", call ? call : "");
}

void write_result(struct generator *g)
{
    const struct helper *helper = &g->helpers[below(g, g->helper_count)];
    struct name result = { helper->is_pure ? call_text(g, helper, false) : NULL, .type = helper->result };
    while (result.text && is_record(result.type))
        descend(g, &result);
    if (result.text && result.type->kind == NUMBER)
        write_adapted(g, result.text, result.type, g->frame.type);
    else
        write_leaf(g, g->frame.type);
}

void write_return(struct generator *g)
{
    const struct type *type = g->helper ? g->helper->result : &void_type;
    struct name found = { 0 };
    if (is_record(type) && !find_object(g, (struct wish){ .type = type }, &found))
        found.text = "result";
    if (is_record(type))
        WRITE("return %s; ", found.text);
    else
        write_form(g, type,
                   type->kind == NUMBER ? "return $E; "
                   : g->helper          ? "return; "
                                        : "$[return;|{ out[gid] += $I; return; }] ");
}

static void digest(struct generator *g, const char *text, const struct type *type, unsigned *room)
{
    if (type->kind == NUMBER) {
        WRITE("out[gid] = out[gid] * 31 + ");
        write_adapted(g, text, type, g->out_type);
        WRITE("; ");
        --*room;
    }
    const unsigned first = type->count ? below(g, type->count) : 0;
    for (unsigned n = 0; *room && n < type->count; n++) {
        const unsigned i = (first + n) % type->count;
        if (type->kind == ARRAY)
            digest(g, FORMAT("%s[%u]", text, i), type->element, room);
        else
            digest(g, FORMAT("%s.%s", text, type->members[i].name), type->members[i].type, room);
    }
}

void write_output(struct generator *g, const struct name *name)
{
    enum { DIGESTED_PARTS = 5, SPARE_INPUTS = 12 };
    const struct type *type = name->type;
    const char *text = name->layout == PLAIN
                           ? name->text
                           : FORMAT("%s[%s]", name->text, name->space == LOCAL ? "lid" : "gid");
    if (type->kind != NUMBER || g->setup.input_count + SPARE_INPUTS > MAX_INPUTS ||
        (is_scalar(type) && is_integer(type) && percent(g, 50))) {
        digest(g, text, type, &(unsigned){ DIGESTED_PARTS });
        return;
    }
    const char *buffer = new_name(g, "out");
    const size_t items = launch_items(&g->setup.launch);
    add_parameter(g, buffer, "global ", type->lanes == 3 ? with_lanes(type, 1) : type,
                  type->lanes == 3 ? 3 * items : items);
    if (type->lanes == 3)
        WRITE("vstore3(%s, gid, %s); ", text, buffer);
    else
        WRITE("%s[gid] %s %s; ", buffer, is_integer(type) && percent(g, 50) ? "^=" : "=", text);
}

/* OpenCL C's typing rules. Where compilers differ in what they take, these are the stricter. */
#include "reference/program/operations.h"
#include "reference/program/parser.h"

#include <stdlib.h>

static void require(struct parser *p, bool holds, const char *cause)
{
    if (!holds)
        parser_fail(p, cause);
}

static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static struct node *implied(struct parser *p, enum node_kind kind, const struct type *type,
                            struct node *child)
{
    struct node *node = add_child(p, new_node(p, kind, type, child->begin), child);
    node->end = child->end;
    node->implicit = true;
    return node;
}

/* Outside a union, its members are of different types, and may not be reached through pointers. */
static enum space space_of(struct parser *p, const struct node *object)
{
    require(p, is_object(object) && object->kind != SWIZZLE, "this has no address");
    if (object->kind == VARIABLE)
        return object->variable->space;
    const struct node *whole = object->children[0];
    require(p, whole->type->kind != UNION, "a pointer into a union");
    return whole->type->kind == POINTER ? whole->type->space : space_of(p, whole);
}

static struct node *decayed(struct parser *p, struct node *node)
{
    if (node->type->kind != ARRAY)
        return node;
    return implied(p, ADDRESS, pointer_type(p->arena, node->type->element, space_of(p, node)), node);
}

struct node *converted(struct parser *p, struct node *node, const struct type *type)
{
    node = decayed(p, node);
    if (same_type(node->type, type))
        return node;
    require(p, is_scalar(node->type) && type->kind == NUMBER, "the types do not match");
    if (type->lanes == 1)
        return implied(p, CAST, type, node);
    return implied(p, VECTOR, type, converted(p, node, number_type(type->scalar, 1)));
}

struct node *as_condition(struct parser *p, struct node *node)
{
    require(p, is_scalar(node->type) && is_integer(node->type), "an integer is needed");
    return node;
}

static const struct type *promoted(const struct type *type)
{
    return is_scalar(type) && type->scalar < I32 ? number_type(I32, 1) : type;
}

static const struct type *common_type(struct parser *p, const struct type *a, const struct type *b)
{
    require(p, a->kind == NUMBER && b->kind == NUMBER, "numbers are needed");
    if (a->lanes == 1 && b->lanes == 1) {
        if (is_integer(a) && is_integer(b) && (a == &size_type || b == &size_type))
            return &size_type;
        return promoted(a->scalar > b->scalar ? a : b); /* enum scalar is in the order of rank */
    }
    const struct type *vector = a->lanes > 1 ? a : b, *other = a->lanes > 1 ? b : a;
    require(p, other == vector || other == number_type(vector->scalar, 1), "the vectors do not match");
    return vector;
}

static struct node *with_operation(struct parser *p, struct node *node, const struct type *operands)
{
    const struct operation *operation = node->operation;
    require(p, operands->kind == NUMBER, "numbers are needed");
    require(
        p, operation->result == SELECTED || (is_integer(operands) ? !!operation->integer : !!operation->real),
        "the operation does not take this type");
    switch (operation->result) {
    case UNSIGNED: node->type = integer_type_like(operands, false); break;
    case TRUTH:
        node->type = operands->lanes == 1 ? number_type(I32, 1) : integer_type_like(operands, true);
        break;
    case WIDER:
        require(p, operands->scalar < I64, "there is no wider type");
        node->type = number_type(operands->scalar + 2, operands->lanes);
        break;
    default: node->type = operands;
    }
    return node;
}

struct node *type_operator(struct parser *p, struct node *node)
{
    struct node **operands = node->children;
    if (node->count == 2 && operands[0]->type->element && strcmp(node->text, "+") == 0) {
        operands[0] = decayed(p, operands[0]);
        as_condition(p, operands[1]);
        node->kind = OFFSET;
        node->type = operands[0]->type;
        return node;
    }
    node->operation = operation_find(node->text, node->count);
    if (!node->operation) {
        as_condition(p, operands[0]);
        as_condition(p, operands[1]);
        node->kind = LOGICAL;
        node->type = number_type(I32, 1);
        return node;
    }
    const struct type *left = operands[0]->type, *right = operands[node->count - 1]->type;
    const bool scalar_shift = node->operation->result == SHIFTED && left->lanes == 1;
    const struct type *type = scalar_shift ? promoted(left) : common_type(p, left, right);
    operands[0] = converted(p, operands[0], type);
    if (node->count == 2)
        operands[1] = scalar_shift ? as_condition(p, operands[1]) : converted(p, operands[1], type);
    return with_operation(p, node, type);
}

struct node *type_choice(struct parser *p, struct node *node)
{
    struct node **operands = node->children;
    as_condition(p, operands[0]);
    node->type = decayed(p, operands[1])->type;
    if (is_scalar(node->type) && is_scalar(operands[2]->type))
        node->type = common_type(p, node->type, operands[2]->type);
    else
        require(p, same_type(node->type, decayed(p, operands[2])->type), "the types do not match");
    for (int i = 1; i <= 2; i++)
        operands[i] = converted(p, operands[i], node->type);
    return node;
}

static unsigned read_lanes(struct parser *p, struct node *node, unsigned width)
{
    static const char *const halves[] = { "lo", "hi", "even", "odd" };
    for (unsigned h = 0; h < LENGTH(halves) && width % 2 == 0; h++) {
        if (strcmp(node->text, halves[h]) != 0)
            continue;
        for (unsigned i = 0; i < width / 2; i++)
            node->lanes[i] = h < 2 ? h * width / 2 + i : 2 * i + h - 2;
        return width / 2;
    }
    const bool numbered = node->text[0] == 's';
    const char *letters = numbered ? "0123456789abcdef" : width <= 4 ? "xyzw" : "";
    unsigned count = 0;
    for (const char *letter = node->text + numbered; *letter; letter++) {
        const char *found = strchr(letters, *letter);
        require(p, found && found < letters + width && count < MAX_LANES, "no such component");
        node->lanes[count++] = found - letters;
    }
    require(p, count && (count <= 4 || count % 8 == 0), "no such vector");
    return count;
}

struct node *type_selection(struct parser *p, struct node *node)
{
    const struct type *whole = node->children[0]->type;
    if (whole->kind == NUMBER && whole->lanes > 1) {
        node->kind = SWIZZLE;
        node->type = number_type(whole->scalar, read_lanes(p, node, whole->lanes));
        return node;
    }
    for (unsigned i = 0; is_record(whole) && i < whole->count; i++) {
        if (strcmp(whole->members[i].name, node->text) == 0) {
            node->type = whole->members[i].type;
            node->value = whole->members[i].offset;
            return node;
        }
    }
    parser_fail(p, "no such member");
}

struct node *type_index(struct parser *p, struct node *node)
{
    const struct node *whole = node->children[0];
    require(p, whole->type->kind == POINTER || (whole->type->kind == ARRAY && is_object(whole)),
            "an array or a pointer is needed");
    if (node->count == 2)
        as_condition(p, node->children[1]);
    node->type = whole->type->element;
    return node;
}

struct node *type_address(struct parser *p, struct node *node)
{
    const struct node *object = node->children[0];
    require(p, !object->type->element, "a pointer to a pointer or an array");
    node->type = pointer_type(p->arena, object->type, space_of(p, object));
    return node;
}

struct node *type_cast(struct parser *p, struct node *node)
{
    unsigned lanes = 0;
    for (unsigned i = 0; i < node->count; i++) {
        const struct type *part = node->children[i]->type;
        require(p, part->kind == NUMBER && (part->lanes == 1 || part->scalar == node->type->scalar),
                "the types do not match");
        if (node->kind == VECTOR && part->lanes == 1)
            node->children[i] = converted(p, node->children[i], number_type(node->type->scalar, 1));
        lanes += part->lanes;
    }
    require(p, lanes == 1 || lanes == node->type->lanes, "the lanes do not add up");
    return node;
}

/* Builtins are overloaded, so their arguments must have exactly the right types. */
static const struct type *number_argument(struct parser *p, const struct node *node, unsigned count)
{
    require(p, node->count == count && node->children[0]->type->kind == NUMBER, "wrong arguments");
    require(p, node->children[0]->type != &size_type, "size_t makes the call ambiguous");
    return node->children[0]->type;
}

static struct node *type_builtin(struct parser *p, struct node *node)
{
    const struct type *type = number_argument(p, node, node->count);
    for (unsigned i = 1; i < node->count; i++) {
        const struct type *given = node->children[i]->type;
        if (node->operation->result == SELECTED && i == 2)
            require(p, given == integer_type_like(type, true) || given == integer_type_like(type, false),
                    "wrong mask");
        else
            require(p, given == (node->operation->result == WIDER ? integer_type_like(type, false) : type),
                    "wrong arguments");
    }
    node->kind = BUILTIN;
    return with_operation(p, node, type);
}

static struct node *type_conversion(struct parser *p, struct node *node, enum node_kind kind,
                                    const char *name)
{
    static const char *const roundings[ROUNDING_COUNT] = { "_rte", "_rtz", "_rtp", "_rtn" };
    const struct type *from = number_argument(p, node, 1), *to = number_type_named(name, strcspn(name, "_"));
    require(p,
            to && to != &size_type && to->lanes == from->lanes && (kind == CONVERT || to->size == from->size),
            "no such conversion");
    node->kind = kind;
    node->type = to;
    node->value = is_integer(to) ? ROUND_TOWARD_ZERO : ROUND_NEAREST_EVEN;
    for (unsigned i = 0; i < ROUNDING_COUNT; i++)
        if (strstr(name, roundings[i]))
            node->value = i | ROUNDING_NAMED;
    node->value |= strstr(name, "_sat") ? SATURATES : 0;
    return node;
}

/* The last two arguments are an offset and a pointer to scalars. */
static struct node *type_vector_access(struct parser *p, struct node *node, enum node_kind kind,
                                       const char *width)
{
    require(p, node->count == (kind == VLOAD ? 2 : 3) && *width, "wrong arguments");
    struct node **last = &node->children[node->count - 1];
    *last = decayed(p, *last);
    last[-1] = converted(p, last[-1], &size_type);
    require(p, (*last)->type->kind == POINTER && is_scalar((*last)->type->element), "wrong arguments");
    const struct type *vector =
        number_type((*last)->type->element->scalar, (unsigned)strtoul(width, NULL, 10));
    require(p, kind == VLOAD || node->children[0]->type == vector, "wrong arguments");
    node->kind = kind;
    node->type = kind == VLOAD ? vector : &void_type;
    return node;
}

static const struct operation *combining(const char *name)
{
    static const char *const names[][2] = { { "add", "+" }, { "sub", "-" }, { "inc", "+" }, { "dec", "-" },
                                            { "and", "&" }, { "or", "|" },  { "xor", "^" } };
    for (size_t i = 0; i < LENGTH(names); i++)
        if (strcmp(name, names[i][0]) == 0)
            return operation_find(names[i][1], 2);
    return operation_find(name, 2);
}

/* Without an operation, it is an exchange. */
static struct node *type_atomic(struct parser *p, struct node *node, const char *name)
{
    const unsigned count = after(name, "inc") || after(name, "dec") ? 1 : after(name, "cmpxchg") ? 3 : 2;
    node->operation = combining(name);
    require(p, node->count == count && (node->operation || strstr(name, "xchg")), "no such atomic function");
    const struct type *pointer = (node->children[0] = decayed(p, node->children[0]))->type;
    require(p,
            pointer->kind == POINTER && (pointer->space == LOCAL || pointer->space == GLOBAL) &&
                (pointer->element == number_type(I32, 1) || pointer->element == number_type(U32, 1)),
            "wrong arguments");
    for (unsigned i = 1; i < count; i++)
        require(p, node->children[i]->type == pointer->element, "wrong arguments");
    node->kind = ATOMIC;
    node->type = pointer->element;
    return node;
}

static struct node *type_collective(struct parser *p, struct node *node, const char *name)
{
    static const char *const names[] = { "reduce_", "scan_inclusive_", "scan_exclusive_", "broadcast", "any",
                                         "all" };
    while (node->value < LENGTH(names) && !after(name, names[node->value]))
        node->value++;
    require(p, node->value < LENGTH(names), "no such collective");
    node->kind = COLLECTIVE;
    node->type = number_argument(p, node, node->value == BROADCAST ? 2 : 1);
    node->operation = combining(after(name, names[node->value]));
    require(p, is_scalar(node->type) && is_integer(node->type) && node->type->size >= 4, "wrong arguments");
    require(p, node->value >= BROADCAST || node->operation, "no such collective");
    require(p, node->value <= BROADCAST || node->type->scalar == I32, "wrong arguments");
    if (node->value == BROADCAST)
        node->children[1] = converted(p, node->children[1], number_type(U32, 1));
    p->program->uses_sub_groups = true;
    return node;
}

static struct node *type_query(struct parser *p, struct node *node, enum query query)
{
    require(p, node->count == (query < WORK_DIMENSIONS), "wrong arguments");
    if (node->count)
        node->children[0] = converted(p, node->children[0], number_type(U32, 1));
    node->kind = QUERY;
    node->type = node->count ? &size_type : number_type(U32, 1);
    node->value = query;
    p->program->uses_sub_groups |= query > WORK_DIMENSIONS;
    return node;
}

static struct node *type_own_call(struct parser *p, struct node *node)
{
    const struct node *function = node->function;
    require(p, node->count + 1 == function->count, "wrong arguments");
    for (unsigned i = 0; i < node->count; i++)
        node->children[i] = converted(p, node->children[i], function->children[i]->variable->type);
    node->type = function->variable->type;
    node->variable = new_variable(p, "", node->type, PRIVATE);
    return node;
}

struct node *type_call(struct parser *p, struct node *node)
{
    const char *name = node->text, *rest;
    if (node->function)
        return type_own_call(p, node);
    if ((node->operation = operation_find(name, node->count)))
        return type_builtin(p, node);
    for (unsigned query = 0; query < QUERY_COUNT; query++)
        if (strcmp(name, query_names[query]) == 0)
            return type_query(p, node, query);
    if ((rest = after(name, "convert_")))
        return type_conversion(p, node, CONVERT, rest);
    if ((rest = after(name, "as_")))
        return type_conversion(p, node, REINTERPRET, rest);
    if ((rest = after(name, "vload")))
        return type_vector_access(p, node, VLOAD, rest);
    if ((rest = after(name, "vstore")))
        return type_vector_access(p, node, VSTORE, rest);
    if ((rest = after(name, "atomic_")))
        return type_atomic(p, node, rest);
    if ((rest = after(name, "sub_group_")))
        return type_collective(p, node, rest);
    const bool is_barrier = strcmp(name, "barrier") == 0;
    require(p, is_barrier || strcmp(name, "any") == 0 || strcmp(name, "all") == 0, "no such function");
    const struct type *type = number_argument(p, node, 1);
    require(p, is_barrier || type == integer_type_like(type, true), "wrong arguments");
    node->kind = is_barrier ? BARRIER : ANY_OR_ALL;
    node->type = is_barrier ? &void_type : number_type(I32, 1);
    return node;
}

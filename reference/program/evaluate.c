/* Expressions, for one work-item. */
#include "reference/program/machine.h"
#include "reference/program/operations.h"

uint64_t evaluate_scalar(struct machine *m, const struct node *node)
{
    struct value value;
    evaluate(m, node, &value);
    return value.lanes[0];
}

static struct place evaluate_place(struct machine *m, const struct node *node)
{
    struct value value;
    evaluate(m, node, &value);
    return value_place(&value);
}

/* By as many elements as `count` gives. It may then be just past the end. */
static struct place moved(struct machine *m, const struct node *node, struct place place,
                          const struct node *count, size_t size)
{
    const int64_t steps = (int64_t)evaluate_scalar(m, count);
    if (steps > INT32_MAX || steps < (scalars[count->type->scalar].is_signed ? INT32_MIN : 0))
        refuse(m, FLAW_BOUNDS, node);
    const int64_t offset = place.offset + steps * (int64_t)size;
    if (offset < place.low || offset > place.high)
        refuse(m, FLAW_BOUNDS, node);
    place.offset = (uint32_t)offset;
    return place;
}

static struct place narrowed(struct place place, size_t offset, size_t size)
{
    place.low = place.offset += offset;
    place.high = place.low + size;
    return place;
}

static struct place locate(struct machine *m, const struct node *node)
{
    if (node->kind == VARIABLE)
        return place_of(node->variable);
    if (node->kind != MEMBER && node->kind != INDEX && node->kind != DEREFERENCE)
        return evaluate_place(m, node);
    const struct node *whole = node->children[0];
    struct place place = whole->type->kind == POINTER ? evaluate_place(m, whole) : locate(m, whole);
    if (node->kind == MEMBER)
        return narrowed(place, node->value, node->type->size);
    if (whole->type->kind == ARRAY)
        place = narrowed(place, 0, whole->type->size);
    if (node->kind == INDEX)
        place = moved(m, node, place, node->children[1], node->type->size);
    if (place.offset + node->type->size > place.high)
        refuse(m, FLAW_BOUNDS, node);
    return place;
}

/* A device may read or write the whole vector to reach some of its lanes. */
static struct place locate_vector(struct machine *m, const struct node *swizzle, enum access access)
{
    const struct place place = locate(m, swizzle->children[0]);
    memory_touch(m, swizzle, place, swizzle->children[0]->type->size, access);
    return place;
}

void assign(struct machine *m, const struct node *object, const struct value *value)
{
    if (object->kind != SWIZZLE) {
        memory_store(m, object, locate(m, object), object->type, value);
        return;
    }
    const struct place place = locate_vector(m, object, WRITE);
    for (unsigned i = 0; i < object->type->lanes; i++)
        memory_put(m, place, object->type->scalar, object->lanes[i], value->lanes[i]);
}

void initialize(struct machine *m, struct place place, const struct node *initializer)
{
    const struct type *type = initializer->type;
    if (initializer->kind != LIST) {
        struct value value;
        evaluate(m, initializer, &value);
        memory_store(m, initializer, place, type, &value);
        return;
    }
    memory_zero(m, place, type);
    for (unsigned i = 0; i < initializer->count; i++) {
        const struct node *part = initializer->children[i];
        const size_t offset = type->kind == ARRAY ? i * part->type->size : type->members[i].offset;
        initialize(m, narrowed(place, offset, part->type->size), part);
    }
}

static void evaluate_swizzle(struct machine *m, const struct node *node, struct value *value)
{
    if (is_object(node)) {
        const struct place place = locate_vector(m, node, READ);
        for (unsigned i = 0; i < node->type->lanes; i++)
            value->lanes[i] = memory_get(m, node, place, node->type->scalar, node->lanes[i]);
        return;
    }
    struct value whole;
    evaluate(m, node->children[0], &whole);
    for (unsigned i = 0; i < node->type->lanes; i++)
        value->lanes[i] = whole.lanes[node->lanes[i]];
}

static void evaluate_operation(struct machine *m, const struct node *node, struct value *value)
{
    struct value operands[3];
    for (unsigned i = 0; i < node->count; i++)
        evaluate(m, node->children[i], &operands[i]);
    for (unsigned lane = 0; lane < node->type->lanes; lane++) {
        uint64_t lanes[3] = { 0 };
        for (unsigned i = 0; i < node->count; i++)
            lanes[i] = operands[i].lanes[lane];
        if (!operation_apply(node->operation, node->children[0]->type, lanes, &value->lanes[lane]))
            refuse(m, FLAW_ARITHMETIC, node);
    }
    if (node->operation->result == TRUTH && node->type->lanes == 1)
        value->lanes[0] &= 1;
}

static void evaluate_conversion(struct machine *m, const struct node *node, struct value *value)
{
    const enum rounding usual = is_integer(node->type) ? ROUND_TOWARD_ZERO : ROUND_NEAREST_EVEN;
    const struct conversion conversion = { node->children[0]->type->scalar, node->type->scalar,
                                           node->kind == CAST ? usual : node->value % ROUNDING_COUNT,
                                           node->value & SATURATES };
    evaluate(m, node->children[0], value);
    for (unsigned i = 0; i < node->type->lanes; i++)
        if (!conversion_apply(&conversion, node->value & ROUNDING_NAMED, value->lanes[i], &value->lanes[i]))
            refuse(m, FLAW_ARITHMETIC, node);
}

static void evaluate_vector(struct machine *m, const struct node *node, struct value *value)
{
    unsigned filled = 0;
    for (unsigned i = 0; i < node->count; i++) {
        struct value part;
        evaluate(m, node->children[i], &part);
        for (unsigned lane = 0; lane < node->children[i]->type->lanes; lane++)
            value->lanes[filled++] = part.lanes[lane];
    }
    while (filled && filled < node->type->lanes)
        value->lanes[filled++] = value->lanes[0];
}

static uint64_t any_or_all(struct machine *m, const struct node *node)
{
    struct value operand;
    evaluate(m, node->children[0], &operand);
    unsigned set = 0;
    for (unsigned i = 0; i < node->children[0]->type->lanes; i++)
        set += operand.lanes[i] >> 63;
    return strcmp(node->text, "any") == 0 ? set > 0 : set == node->children[0]->type->lanes;
}

static unsigned sub_group_count(const struct machine *m)
{
    return (m->group_size + m->sub_group_size - 1) / m->sub_group_size;
}

unsigned sub_group_of(const struct machine *m, unsigned item)
{
    return m->sub_groups_interleave ? item % sub_group_count(m) : item / m->sub_group_size;
}

/* Among the work-items before `end`. */
static unsigned count_own_sub_group(const struct machine *m, unsigned end)
{
    unsigned count = 0;
    for (unsigned item = 0; item < end; item++)
        count += sub_group_of(m, item) == sub_group_of(m, m->item);
    return count;
}

static uint64_t query(struct machine *m, const struct node *node)
{
    const struct launch *launch = &m->program->setup.launch;
    const uint64_t d = node->count ? evaluate_scalar(m, node->children[0]) : 0;
    if (d > 2)
        refuse(m, FLAW_BOUNDS, node);
    const size_t id =
        m->item / (d > 0 ? launch->local[0] : 1) / (d > 1 ? launch->local[1] : 1) % launch->local[d];
    switch (node->value) {
    case GLOBAL_ID: return launch->offset[d] + m->group[d] * launch->local[d] + id;
    case LOCAL_ID: return id;
    case GROUP_ID: return m->group[d];
    case GLOBAL_SIZE: return launch->groups[d] * launch->local[d];
    case LOCAL_SIZE: return launch->local[d];
    case GROUP_COUNT: return launch->groups[d];
    case GLOBAL_OFFSET: return launch->offset[d];
    case WORK_DIMENSIONS: return launch->dimensions;
    case SUB_GROUP_LOCAL_ID: return count_own_sub_group(m, m->item);
    case SUB_GROUP_ID: return sub_group_of(m, m->item);
    case SUB_GROUP_SIZE: return count_own_sub_group(m, m->group_size);
    default: return sub_group_count(m);
    }
}

static void access_vector(struct machine *m, const struct node *node, struct value *value)
{
    const struct type *type = node->kind == VLOAD ? node->type : node->children[0]->type;
    const size_t size = type->lanes * scalars[type->scalar].size;
    if (node->kind == VSTORE)
        evaluate(m, node->children[0], value);
    const struct place start = evaluate_place(m, node->children[node->count - 1]);
    const struct place place = moved(m, node, start, node->children[node->count - 2], size);
    memory_touch(m, node, place, size, node->kind == VLOAD ? READ : WRITE);
    for (unsigned i = 0; i < type->lanes; i++) {
        if (node->kind == VLOAD)
            value->lanes[i] = memory_get(m, node, place, type->scalar, i);
        else
            memory_put(m, place, type->scalar, i, value->lanes[i]);
    }
}

static unsigned commuting_access(const struct operation *operation)
{
    static const char *const sets[] = { "+-", "&", "|", "^", "min", "max" };
    for (unsigned i = 0; operation && i < LENGTH(sets); i++)
        if (strstr(sets[i], operation->name))
            return FIRST_ATOMIC + i;
    return WRITE;
}

uint64_t run_atomic(struct machine *m, const struct node *node, bool result_used)
{
    const struct place place = evaluate_place(m, node->children[0]);
    uint64_t operands[3] = { 0, 1, 0 }, result;
    for (unsigned i = 1; i < node->count; i++)
        operands[i] = evaluate_scalar(m, node->children[i]);
    memory_touch(m, node, place, node->type->size, result_used ? WRITE : commuting_access(node->operation));
    operands[0] = memory_get(m, node, place, node->type->scalar, 0);
    if (!node->operation)
        result = node->count == 2 ? operands[1] : operands[0] == operands[1] ? operands[2] : operands[0];
    else /* atomic sums wrap around */
        result = node->operation->integer(&(struct integer_call){ 32, scalars[node->type->scalar].is_signed,
                                                                  .a = operands[0], .b = operands[1] });
    memory_put(m, place, node->type->scalar, 0, result);
    return operands[0];
}

static void compute(struct machine *m, const struct node *node, struct value *value)
{
    struct node *const *children = node->children;
    switch (node->kind) {
    case LITERAL: value->lanes[0] = node->value; break;
    case VARIABLE:
    case MEMBER:
    case INDEX:
    case DEREFERENCE: memory_load(m, node, locate(m, node), node->type, value); break;
    case SWIZZLE: evaluate_swizzle(m, node, value); break;
    case ADDRESS: {
        const struct place place = locate(m, children[0]);
        set_place(value, node->implicit ? narrowed(place, 0, children[0]->type->size) : place);
        break;
    }
    case OFFSET:
        set_place(value,
                  moved(m, node, evaluate_place(m, children[0]), children[1], node->type->element->size));
        break;
    case OPERATOR:
    case BUILTIN: evaluate_operation(m, node, value); break;
    case LOGICAL:
        value->lanes[0] = evaluate_scalar(m, children[0]) != 0;
        if (value->lanes[0] == (*node->text == '&'))
            value->lanes[0] = evaluate_scalar(m, children[1]) != 0;
        break;
    case CHOICE: evaluate(m, children[evaluate_scalar(m, children[0]) ? 1 : 2], value); break;
    case CAST:
    case CONVERT: evaluate_conversion(m, node, value); break;
    case REINTERPRET: evaluate(m, children[0], value); break;
    case VECTOR: evaluate_vector(m, node, value); break;
    case ANY_OR_ALL: value->lanes[0] = any_or_all(m, node); break;
    case QUERY: value->lanes[0] = query(m, node); break;
    case VLOAD:
    case VSTORE: access_vector(m, node, value); break;
    case CALL: run_inner_call(m, node, value); break;
    default: refuse(m, FLAW_ORDER, node);
    }
}

void evaluate(struct machine *m, const struct node *node, struct value *value)
{
    const struct type *type = node->type;
    if (!m->steps_left--)
        refuse(m, FLAW_TOO_LONG, m->loop ? m->loop : node);
    compute(m, node, value);
    if (type->kind != NUMBER)
        return;
    for (unsigned i = 0; i < type->lanes; i++)
        value->lanes[i] = integer_extend(
            is_integer(type) ? type->scalar : integer_type_like(type, false)->scalar, value->lanes[i]);
    if (type == &size_type && value->lanes[0] > INT32_MAX)
        refuse(m, FLAW_ARITHMETIC, node);
    if (!node->first_value)
        ((struct node *)node)->first_value =
            arena_copy(&m->program->arena, value->lanes, type->lanes * sizeof(uint64_t));
}

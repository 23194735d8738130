/* The interpreter's memory, which knows of each byte whether it was written, and who used it last. */
#include "reference/integer.h"
#include "reference/program/machine.h"

enum { SEVERAL = UINT16_MAX };

/* The latest accesses that read the byte, and that changed it. A phase of 0 means none. */
struct history {
    struct use {
        uint32_t phase;
        uint16_t item;
        uint8_t access;
        bool earlier_group; /* one made such an access too */
    } read, change;
};

static size_t size_of(const struct storage *storage)
{
    return storage->variable->type->size;
}

void memory_open(struct machine *m)
{
    m->storage = arena_allocate(&m->arena, m->program->variable_count * sizeof *m->storage);
    for (const struct variable *v = m->program->variables; v; v = v->next) {
        const size_t size = v->type->size * (v->space == PRIVATE ? m->group_size : 1);
        struct storage *storage = &m->storage[v->index];
        storage->variable = v;
        storage->bytes = arena_allocate(&m->arena, size);
        storage->written = arena_allocate(&m->arena, size);
        if (v->space == LOCAL || v->space == GLOBAL)
            storage->history = arena_allocate(&m->arena, size * sizeof *storage->history);
    }
    for (const struct variable *v = m->program->variables; v; v = v->next) {
        if (v->buffer && v->input->bytes) {
            struct storage *storage = &m->storage[v->buffer->index];
            memcpy(storage->bytes, v->input->bytes, size_of(storage));
            memset(storage->written, 1, size_of(storage));
        }
    }
}

void memory_begin_group(struct machine *m)
{
    m->phases[LOCAL]++;
    m->first_phase = ++m->phases[GLOBAL];
    for (struct storage *storage = m->storage; storage < m->storage + m->program->variable_count; storage++) {
        if (storage->variable->space == LOCAL) {
            memset(storage->written, 0, size_of(storage));
            memset(storage->history, 0, size_of(storage) * sizeof *storage->history);
        }
    }
}

struct place place_of(const struct variable *variable)
{
    return (struct place){ variable->index, 0, 0, variable->type->size };
}

struct place value_place(const struct value *value)
{
    return (struct place){ value->lanes[0], value->lanes[1], value->lanes[2], value->lanes[3] };
}

void set_place(struct value *value, struct place place)
{
    memcpy(value->lanes, (uint64_t[]){ place.variable, place.offset, place.low, place.high },
           4 * sizeof(uint64_t));
}

static size_t position(const struct machine *m, struct place place)
{
    const struct storage *storage = &m->storage[place.variable];
    return place.offset + (storage->variable->space == PRIVATE ? m->item * size_of(storage) : 0);
}

void memory_forget(struct machine *m, const struct variable *variable)
{
    memset(m->storage[variable->index].written + position(m, place_of(variable)), 0, variable->type->size);
}

static bool by_earlier_group(const struct machine *m, enum space space, const struct use *use)
{
    return use->earlier_group || (space == GLOBAL && use->phase && use->phase < m->first_phase);
}

/* Whether nothing orders that access before the current one. */
static bool is_concurrent(const struct machine *m, enum space space, const struct use *use)
{
    return by_earlier_group(m, space, use) || (use->phase == m->phases[space] && use->item != m->item);
}

void memory_touch(struct machine *m, const struct node *node, struct place place, size_t size,
                  unsigned access)
{
    struct storage *storage = &m->storage[place.variable];
    const enum space space = storage->variable->space;
    if (place.offset + size > place.high)
        refuse(m, FLAW_BOUNDS, node);
    if (access != READ && m->inner_function &&
        (space != PRIVATE || storage->variable->function > m->inner_function))
        refuse(m, FLAW_ORDER, node);
    if (place.offset + size > storage->reach)
        storage->reach = place.offset + size;
    for (size_t i = 0; storage->history && i < size; i++) {
        struct history *history = &storage->history[place.offset + i];
        const bool commutes = access >= FIRST_ATOMIC && access == history->change.access;
        if ((!commutes && is_concurrent(m, space, &history->change)) ||
            (access != READ && is_concurrent(m, space, &history->read)))
            refuse(m, FLAW_RACE, node);
        struct use *use = access == READ ? &history->read : &history->change;
        const bool same_phase = use->phase == m->phases[space];
        /* After its own plain store, a work-item's atomic update is not one that others may join. */
        const bool mixed = access != READ && !commutes && use->phase && (same_phase || space == GLOBAL);
        *use = (struct use){ m->phases[space], same_phase && use->item != m->item ? SEVERAL : m->item,
                             mixed ? WRITE : access, by_earlier_group(m, space, use) };
    }
}

uint64_t memory_get(struct machine *m, const struct node *node, struct place place, enum scalar type,
                    unsigned lane)
{
    const struct storage *storage = &m->storage[place.variable];
    const size_t at = position(m, place);
    if (scalar_load(type, storage->written + at, lane) !=
        0x0101010101010101U >> (64 - 8 * scalars[type].size))
        refuse(m, FLAW_UNWRITTEN, node);
    const uint64_t bits = scalar_load(type, storage->bytes + at, lane);
    return scalars[type].is_float ? bits : integer_extend(type, bits);
}

void memory_put(struct machine *m, struct place place, enum scalar type, unsigned lane, uint64_t bits)
{
    const struct storage *storage = &m->storage[place.variable];
    const size_t at = position(m, place);
    scalar_store(type, storage->bytes + at, lane, bits);
    scalar_store(type, storage->written + at, lane, 0x0101010101010101U);
}

void memory_load(struct machine *m, const struct node *node, struct place place, const struct type *type,
                 struct value *value)
{
    memory_touch(m, node, place, type->size, READ);
    if (!type->lanes)
        set_place(value, place);
    for (unsigned i = 0; i < type->lanes; i++)
        value->lanes[i] = memory_get(m, node, place, type->scalar, i);
}

static void check_lifetime(struct machine *m, const struct node *node, struct place pointer,
                           struct place object)
{
    const struct variable *holder = m->storage[pointer.variable].variable,
                          *held = m->storage[object.variable].variable;
    if (held->space == PRIVATE && held->function == holder->function && held->depth > holder->depth)
        refuse(m, FLAW_LIFETIME, node);
}

void memory_store(struct machine *m, const struct node *node, struct place place, const struct type *type,
                  const struct value *value)
{
    memory_touch(m, node, place, type->size, WRITE);
    if (type->kind == POINTER)
        check_lifetime(m, node, place, value_place(value));
    for (unsigned i = 0; i < type->lanes; i++)
        memory_put(m, place, type->scalar, i, value->lanes[i]);
    if (is_record(type)) {
        const struct place source = value_place(value);
        const struct storage *to = &m->storage[place.variable], *from = &m->storage[source.variable];
        memmove(to->bytes + position(m, place), from->bytes + position(m, source), type->size);
        memmove(to->written + position(m, place), from->written + position(m, source), type->size);
    }
}

void memory_zero(struct machine *m, struct place place, const struct type *type)
{
    memset(m->storage[place.variable].bytes + position(m, place), 0, type->size);
    memset(m->storage[place.variable].written + position(m, place), 1, type->size);
}

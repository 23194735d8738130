/* Statements, for the work-items of a group that have reached them. */
#include "reference/program/machine.h"
#include "reference/program/operations.h"

enum { STEPS = 1500000, STEPS_FOR_AN_ITEM = 1000 };

struct team {
    uint16_t *items;
    unsigned count;
};

#define FOR_TEAM(m, team)                                                                                    \
    for (unsigned at = 0; at < (team).count && ((m)->item = (team).items[at], true); at++)

static void run(struct machine *m, const struct node *node, struct team team);

void refuse(struct machine *m, enum flaw flaw, const struct node *node)
{
    m->answer.flaw = flaw;
    m->answer.node = node;
    longjmp(m->refused, 1);
}

static bool is_whole_group(const struct machine *m, struct team team)
{
    return team.count == m->group_size && !m->diverged && !m->inner_function;
}

/* Those of the team that are not jumping, in `room`. */
static struct team still_running(struct machine *m, struct team team, uint16_t *room)
{
    struct team rest = { room, 0 };
    FOR_TEAM(m, team)
    if (!m->jumps[m->item])
        room[rest.count++] = m->item;
    return rest;
}

static void end_jumps(struct machine *m, struct team team, enum node_kind kind)
{
    FOR_TEAM(m, team)
    if (m->jumps[m->item] == kind)
        m->jumps[m->item] = 0;
}

/* ---- Calls ---- */

static void pass_arguments(struct machine *m, const struct node *call)
{
    struct value arguments[call->count + 1];
    for (unsigned i = 0; i < call->count; i++)
        evaluate(m, call->children[i], &arguments[i]);
    for (unsigned i = 0; i < call->count; i++) {
        const struct variable *parameter = call->function->children[i]->variable;
        memory_store(m, call, place_of(parameter), parameter->type, &arguments[i]);
    }
}

static void run_function(struct machine *m, const struct node *function, struct team team)
{
    const struct node *caller = m->function, *statement = m->answer.statement,
                      *convergent = m->answer.convergent;
    m->function = function;
    run(m, function->children[function->count - 1], team);
    m->function = caller;
    m->answer.statement = statement;
    m->answer.convergent = convergent;
    FOR_TEAM(m, team)
    if (!m->jumps[m->item] && function->variable->type != &void_type)
        refuse(m, FLAW_UNWRITTEN, function);
    end_jumps(m, team, RETURN);
}

/* An aggregate is copied, since the same expression may call the function again. */
static void take_result(struct machine *m, const struct node *call, struct value *value)
{
    memory_load(m, call, place_of(call->function->variable), call->type, value);
    if (is_record(call->type)) {
        memory_store(m, call, place_of(call->variable), call->type, value);
        set_place(value, place_of(call->variable));
    }
}

void run_inner_call(struct machine *m, const struct node *call, struct value *value)
{
    const unsigned outer = m->inner_function;
    pass_arguments(m, call);
    m->inner_function = call->function->variable->function;
    run_function(m, call->function, (struct team){ &(uint16_t){ m->item }, 1 });
    m->inner_function = outer;
    take_result(m, call, value);
}

/* ---- Collectives ---- */

static uint64_t identity(const struct node *node)
{
    const struct scalar_type *type = &scalars[node->type->scalar];
    const char *name = node->operation->name;
    return *name == '+' ? 0
                        : (strcmp(name, "min") == 0 ? integer_greatest : integer_least)(8 * type->size,
                                                                                        type->is_signed);
}

static uint64_t combine(struct machine *m, const struct node *node, const uint64_t *operands)
{
    if (node->operation && *node->operation->name == '+' && scalars[node->type->scalar].is_signed)
        refuse(m, FLAW_ARITHMETIC, node); /* it might overflow in another order */
    const unsigned end = node->value == SCAN_INCLUSIVE   ? m->item + 1
                         : node->value == SCAN_EXCLUSIVE ? m->item
                                                         : m->group_size;
    const uint64_t source = node->value == BROADCAST ? evaluate_scalar(m, node->children[1]) : 0;
    uint64_t result = node->operation ? identity(node) : 0, members = 0, votes = 0;
    for (unsigned item = 0; item < end; item++) {
        if (sub_group_of(m, item) != sub_group_of(m, m->item))
            continue;
        if (node->value == BROADCAST && members == source)
            return operands[item];
        if (node->operation)
            operation_apply(node->operation, node->type, (uint64_t[]){ result, operands[item], 0 }, &result);
        members++;
        votes += operands[item] != 0;
    }
    if (node->value == BROADCAST)
        refuse(m, FLAW_BOUNDS, node);
    if (node->operation)
        return integer_extend(node->type->scalar, result);
    /* A vote's truth is any value but 0, so it differs between the ways of making sub-groups. */
    return (node->value == VOTE_ANY ? votes > 0 : votes == members) ? m->sub_group_size : 0;
}

/* ---- Statements ---- */

/* The call of `f();`, `T x = f();` or `x = f();`, where the order of its effects is certain. Or NULL. */
static const struct node *outer_call(const struct node *node)
{
    if (!node->count || (node->kind == ASSIGN && (node->count != 2 || node->children[0]->kind != VARIABLE)))
        return NULL;
    const struct node *last = node->children[node->count - 1];
    return last->kind >= ATOMIC ? last : NULL;
}

static void keep_result(struct machine *m, const struct node *node, const struct value *value)
{
    if (node->kind == ASSIGN)
        assign(m, node->children[0], value);
    else if (node->kind == DECLARE)
        memory_store(m, node, place_of(node->variable), node->variable->type, value);
}

static void run_collective(struct machine *m, const struct node *node, const struct node *call,
                           struct team team)
{
    if (!is_whole_group(m, team))
        refuse(m, FLAW_DIVERGENCE, call);
    uint64_t operands[team.count];
    FOR_TEAM(m, team)
    operands[m->item] = evaluate_scalar(m, call->children[0]);
    if (call->kind == BARRIER) {
        m->phases[LOCAL] += !!(operands[0] & LOCAL_FENCE);
        m->phases[GLOBAL] += !!(operands[0] & GLOBAL_FENCE);
        return;
    }
    FOR_TEAM(m, team)
    keep_result(m, node, &(struct value){ { combine(m, call, operands) } });
}

static void run_outer_call(struct machine *m, const struct node *node, const struct node *call,
                           struct team team)
{
    if (call->kind == BARRIER || call->kind == COLLECTIVE) {
        run_collective(m, node, call, team);
        return;
    }
    if (call->kind == CALL) {
        FOR_TEAM(m, team)
        pass_arguments(m, call);
        run_function(m, call->function, team);
    }
    FOR_TEAM(m, team)
    {
        struct value value = { 0 };
        if (call->kind == CALL)
            take_result(m, call, &value);
        else
            value.lanes[0] = run_atomic(m, call, node->kind != EVALUATE);
        keep_result(m, node, &value);
    }
}

static void run_simple(struct machine *m, const struct node *node, struct team team)
{
    if (node->kind == DECLARE && node->variable->space == PRIVATE)
        FOR_TEAM(m, team)
    memory_forget(m, node->variable);
    const struct node *call = outer_call(node);
    if (call) {
        run_outer_call(m, node, call, team);
        return;
    }
    for (unsigned at = 0; node->count && at < team.count; at++) {
        struct value value;
        m->item = team.items[at];
        if (node->kind == DECLARE) {
            initialize(m, place_of(node->variable), node->children[0]);
        } else {
            evaluate(m, node->children[node->kind == ASSIGN], &value);
            keep_result(m, node, &value);
        }
    }
}

static void run_block(struct machine *m, const struct node *node, struct team team)
{
    uint16_t room[team.count];
    for (unsigned i = 0; i < node->count; i++)
        run(m, node->children[i], team = still_running(m, team, room));
}

static void run_if(struct machine *m, const struct node *node, struct team team)
{
    uint16_t room[2][team.count];
    struct team sides[2] = { { room[0], 0 }, { room[1], 0 } };
    FOR_TEAM(m, team)
    {
        struct team *side = &sides[!evaluate_scalar(m, node->children[0])];
        side->items[side->count++] = m->item;
    }
    for (unsigned i = 1; i < node->count; i++)
        run(m, node->children[i], sides[i - 1]);
}

static void run_loop(struct machine *m, const struct node *node, struct team all)
{
    const struct node *outer = m->loop, *convergent = m->answer.convergent;
    uint16_t room[all.count];
    run_simple(m, node->children[0], all);
    struct team team = all;
    for (bool tests = node->kind != DO; team.count; tests = true) {
        m->loop = node;
        FOR_TEAM(m, team)
        if (tests && !evaluate_scalar(m, node->children[1]))
            m->jumps[m->item] = BREAK;
        run(m, node->children[3], team = still_running(m, team, room));
        end_jumps(m, team, CONTINUE);
        m->answer.statement = node;
        m->answer.convergent = convergent;
        if ((team = still_running(m, team, room)).count)
            run_simple(m, node->children[2], team);
    }
    end_jumps(m, all, BREAK);
    m->loop = outer;
}

static unsigned find_label(const struct node *body, uint64_t value)
{
    unsigned found = body->count;
    for (unsigned i = 0; i < body->count; i++) {
        const struct node *label = body->children[i];
        if (label->kind == LABEL &&
            (label->value == value || (label->value == UINT64_MAX && found == body->count)))
            found = i;
    }
    return found;
}

static void run_switch(struct machine *m, const struct node *node, struct team all)
{
    const struct node *body = node->children[1];
    uint16_t room[all.count], starts[all.count];
    bool diverges = false;
    FOR_TEAM(m, all)
    {
        starts[at] = find_label(body, evaluate_scalar(m, node->children[0]));
        diverges |= starts[at] != starts[0];
    }
    m->diverged += diverges;
    struct team team = { room, 0 };
    for (unsigned i = 0; i < body->count; i++) {
        FOR_TEAM(m, all)
        if (starts[at] == i)
            room[team.count++] = m->item;
        run(m, body->children[i], team = still_running(m, team, room));
    }
    m->diverged -= diverges;
    end_jumps(m, all, BREAK);
}

static void run_jump(struct machine *m, const struct node *node, struct team team)
{
    FOR_TEAM(m, team)
    {
        if (node->count)
            initialize(m, place_of(m->function->variable), node->children[0]);
        m->jumps[m->item] = node->kind;
    }
}

static void run(struct machine *m, const struct node *node, struct team team)
{
    if (!team.count)
        return;
    m->answer.statement = node;
    if (is_whole_group(m, team))
        m->answer.convergent = node;
    switch (node->kind) {
    case BLOCK: run_block(m, node, team); break;
    case IF: run_if(m, node, team); break;
    case FOR:
    case WHILE:
    case DO: run_loop(m, node, team); break;
    case SWITCH: run_switch(m, node, team); break;
    case BREAK:
    case CONTINUE:
    case RETURN: run_jump(m, node, team); break;
    default: run_simple(m, node, team);
    }
}

/* ---- The launch ---- */

static void pass_input(struct machine *m, const struct node *parameter)
{
    const struct variable *variable = parameter->variable;
    struct value value;
    if (variable->buffer) {
        set_place(&value, place_of(variable->buffer));
        memory_store(m, parameter, place_of(variable), variable->type, &value);
    }
    for (unsigned i = 0; !variable->buffer && i < variable->type->size; i++)
        memory_put(m, place_of(variable), U8, i, variable->input->bytes[i]);
}

/* Inlined beside setjmp, its variables draw a warning from gcc 14. */
__attribute__((noinline)) static void run_groups(struct machine *m)
{
    const struct node *unit = m->program->unit, *kernel = m->program->kernel;
    const struct launch *launch = &m->program->setup.launch;
    struct team team = { arena_allocate(&m->arena, m->group_size * sizeof *team.items), m->group_size };
    for (unsigned i = 0; i < team.count; i++)
        team.items[i] = i;
    for (unsigned i = 0; i < unit->count; i++)
        if (unit->children[i]->kind == DECLARE)
            run(m, unit->children[i], (struct team){ team.items, 1 });
    for (size_t group = 0; group < launch->groups[0] * launch->groups[1] * launch->groups[2]; group++) {
        m->group[0] = group % launch->groups[0];
        m->group[1] = group / launch->groups[0] % launch->groups[1];
        m->group[2] = group / launch->groups[0] / launch->groups[1];
        memory_begin_group(m);
        FOR_TEAM(m, team)
        for (unsigned i = 0; i + 1 < kernel->count; i++)
            pass_input(m, kernel->children[i]);
        run_function(m, kernel, team);
    }
}

/* A buffer with padding is no output, since a store may or may not change that. */
static void collect_buffers(struct machine *m)
{
    const struct node *kernel = m->program->kernel;
    for (unsigned i = 0; i + 1 < kernel->count; i++) {
        const struct variable *parameter = kernel->children[i]->variable, *buffer = parameter->buffer;
        if (!buffer)
            continue;
        const struct storage *storage = &m->storage[buffer->index];
        m->answer.buffers[i].reach = storage->reach;
        if (buffer->space == GLOBAL && !parameter->is_const && is_dense(buffer->type))
            m->answer.buffers[i].bytes = arena_copy(&m->program->arena, storage->bytes, buffer->type->size);
    }
}

static void run_guarded(struct machine *m)
{
    if (setjmp(m->refused))
        return;
    run_groups(m);
    collect_buffers(m);
}

static struct answer run_with_sub_groups(struct program *program, unsigned size, bool interleave)
{
    const struct launch *launch = &program->setup.launch;
    struct machine m = { program, .group_size = launch_group_size(launch), .sub_group_size = size,
                         .sub_groups_interleave = interleave,
                         .steps_left = STEPS + STEPS_FOR_AN_ITEM * launch_items(launch) };
    m.jumps = arena_allocate(&m.arena, m.group_size);
    memory_open(&m);
    run_guarded(&m);
    arena_free(&m.arena);
    return m.answer;
}

static bool same_outputs(const struct program *program, struct answer *a, const struct answer *b)
{
    for (unsigned i = 0; i + 1 < program->kernel->count; i++) {
        const struct variable *buffer = program->kernel->children[i]->variable->buffer;
        if (a->buffers[i].bytes && memcmp(a->buffers[i].bytes, b->buffers[i].bytes, buffer->type->size) != 0)
            return false;
        if (b->buffers[i].reach > a->buffers[i].reach)
            a->buffers[i].reach = b->buffers[i].reach;
    }
    return true;
}

/* A device divides a group as it likes, so the results must be the same for all of these ways. */
struct answer program_run(struct program *program)
{
    static const struct {
        unsigned size;
        bool interleave;
    } ways[] = { { 1, false }, { 3, false },  { 4, false }, { 4, true },
                 { 8, false }, { 16, false }, { 32, false } };
    struct answer answer = run_with_sub_groups(program, MAX_GROUP_SIZE, false);
    for (size_t i = 0; program->uses_sub_groups && !answer.flaw && i < LENGTH(ways); i++) {
        const struct answer other = run_with_sub_groups(program, ways[i].size, ways[i].interleave);
        if (other.flaw)
            return other;
        if (!same_outputs(program, &answer, &other))
            return (struct answer){ .flaw = FLAW_SUB_GROUPS };
    }
    return answer;
}

/* Each candidate costs a build, so the steps that remove most come first. */
#include "reference/program/reduce.h"

#include "reference/program/interpret.h"
#include "reference/random.h"

#include <stdlib.h>

enum { MAX_ROUNDS = 4, MAX_REMEMBERED = 2048, MAX_EDITS = 512, MAX_NODES = 16384 };

struct reducer {
    struct program *best;
    program_judge *judge;
    void *context;
    bool stopped, prunes;
    uint64_t tried[MAX_REMEMBERED];
    unsigned tried_count;

    struct listed {
        const struct node *node, *parent;
        unsigned depth; /* the blocks around it */
    } nodes[MAX_NODES]; /* of `best` */
    unsigned node_count;
};

/* ---- Edits ---- */

struct edits {
    struct edit {
        size_t begin, end;
        const char *text;
    } items[MAX_EDITS];
    unsigned count;
};

static void add_edit(struct edits *edits, size_t begin, size_t end, const char *text)
{
    if (edits->count < MAX_EDITS)
        edits->items[edits->count++] = (struct edit){ begin, end, text };
}

static int compare_edits(const void *left, const void *right)
{
    const struct edit *a = left, *b = right;
    return a->begin != b->begin ? (a->begin > b->begin) - (a->begin < b->begin)
                                : (a->end < b->end) - (a->end > b->end);
}

/* Takes `program` over, which may be NULL. */
static struct program *tidied(struct program *program)
{
    struct program *tidy = program ? program_parse(program_print(program, "k"), &program->setup, NULL) : NULL;
    program_free(program);
    return tidy;
}

/* An edit inside another is dropped. NULL if the result does not parse. */
static struct program *edited(const struct program *program, struct edits *edits)
{
    struct arena arena = { 0 };
    struct writer out = { .arena = &arena };
    size_t done = 0;
    qsort(edits->items, edits->count, sizeof *edits->items, compare_edits);
    for (const struct edit *edit = edits->items; edit < edits->items + edits->count; edit++) {
        if (edit->begin >= done) {
            write_text(&out, "%.*s%s", (int)(edit->begin - done), program->source + done, edit->text);
            done = edit->end;
        }
    }
    write_text(&out, "%s", program->source + done);
    struct program *result = program_parse(out.text, &program->setup, NULL);
    arena_free(&arena);
    return tidied(result);
}

/* With its comma. */
static void remove_from_list(struct edits *edits, struct node *const *list, unsigned count, unsigned i)
{
    add_edit(edits, i ? list[i - 1]->end : list[i]->begin, !i && count > 1 ? list[1]->begin : list[i]->end,
             "");
}

static void remove_arguments(struct edits *edits, const struct node *node, const struct node *function,
                             unsigned i)
{
    if (node->kind == CALL && node->function == function)
        remove_from_list(edits, node->children, node->count, i);
    for (unsigned c = 0; c < node->count; c++)
        remove_arguments(edits, node->children[c], function, i);
}

static void remove_unused(struct edits *edits, const struct program *program, const struct node *node)
{
    for (unsigned i = 0; i < node->count; i++) {
        const struct node *child = node->children[i];
        const bool unused = (child->kind == DECLARE || child->kind >= RECORD) && child != program->kernel &&
                            !child->variable->uses;
        if (unused && node->kind == FUNCTION) {
            remove_from_list(edits, node->children, node->count - 1, i);
            remove_arguments(edits, program->unit, node, i);
            i = node->count - 2; /* one at a time, since neighbours share a comma */
        } else if (unused && (node->kind == BLOCK || node->kind == UNIT)) {
            const bool calls = child->kind == DECLARE && child->count && child->children[0]->kind >= ATOMIC;
            add_edit(edits, child->begin, calls ? child->children[0]->begin : child->end, calls ? "" : ";");
        } else if (child->kind >= BLOCK) {
            remove_unused(edits, program, child);
        }
    }
}

/* Without the declarations that nothing uses. Takes `program` over. */
static struct program *pruned(struct program *program)
{
    while (program) {
        struct edits edits;
        edits.count = 0;
        remove_unused(&edits, program, program->unit);
        struct program *next = edits.count ? edited(program, &edits) : NULL;
        if (!next)
            break;
        program_free(program);
        program = next;
    }
    return program;
}

/* ---- Candidates ---- */

/* Parents come before their children and the kernel before what it uses, so an edit moves no earlier entry.
 */
static void list_nodes(struct reducer *r, const struct node *node, const struct node *parent, unsigned depth)
{
    if (r->node_count < MAX_NODES && !node->implicit)
        r->nodes[r->node_count++] = (struct listed){ node, parent, depth };
    for (unsigned i = 0; i < node->count; i++)
        if (node->kind != ASSIGN || node->count != 3 || i != 1)
            list_nodes(r, node->children[node->kind == UNIT ? node->count - 1 - i : i], node,
                       depth + (node->kind == BLOCK));
}

static void adopt(struct reducer *r, struct program *program)
{
    program_free(r->best);
    r->best = program;
    r->node_count = 0;
    list_nodes(r, program->unit, NULL, 0);
}

static size_t weight(const struct node *node)
{
    size_t sum = node->implicit                                ? 0
                 : node->kind == VARIABLE                      ? 2
                 : node->kind >= DECLARE || node->kind == CALL ? 8
                                                               : 1;
    for (unsigned i = 0; i < node->count; i++)
        sum += weight(node->children[i]);
    return sum;
}

static bool is_new(struct reducer *r, struct program *candidate)
{
    const struct setup *setup = &candidate->setup;
    uint64_t hash = hash_bytes(setup->version + setup->unoptimized + 1000 * setup->launch.dimensions,
                               candidate->source, strlen(candidate->source));
    hash = hash_bytes(hash, setup->launch.local, sizeof setup->launch.local);
    hash = hash_bytes(hash, setup->launch.groups, sizeof setup->launch.groups);
    hash = hash_bytes(hash, setup->launch.offset, sizeof setup->launch.offset);
    for (const struct variable *v = candidate->variables; v; v = v->next)
        if (v->input && v->input->bytes)
            hash = hash_bytes(hash, v->input->bytes, v->input->size);
    for (unsigned i = 0; i < r->tried_count; i++)
        if (r->tried[i] == hash)
            return false;
    if (r->tried_count < MAX_REMEMBERED)
        r->tried[r->tried_count++] = hash;
    return true;
}

/* Takes `candidate` over, which may be NULL. */
static bool offer(struct reducer *r, struct program *candidate)
{
    if (candidate && !r->stopped && is_new(r, candidate) && !program_run(candidate).flaw) {
        const enum judgement judgement = r->judge(r->context, candidate);
        r->stopped = judgement == STOP_REDUCING;
        if (judgement == FAILS_TOO) {
            adopt(r, candidate);
            return true;
        }
    }
    program_free(candidate);
    return false;
}

static bool is_smaller(const struct program *a, const struct program *b)
{
    return weight(a->unit) != weight(b->unit) ? weight(a->unit) < weight(b->unit)
                                              : strlen(a->source) < strlen(b->source);
}

static bool offer_edits(struct reducer *r, struct edits *edits)
{
    struct program *candidate = r->stopped ? NULL : edited(r->best, edits);
    candidate = r->prunes ? pruned(candidate) : candidate;
    if (candidate && is_smaller(candidate, r->best))
        return offer(r, candidate);
    program_free(candidate);
    return false;
}

static bool offer_text(struct reducer *r, size_t begin, size_t end, const char *text)
{
    return offer_edits(r, &(struct edits){ { { begin, end, text } }, 1 });
}

#define FORMAT(...) arena_format(&r->best->arena, __VA_ARGS__)

/* ---- The launch and the data ---- */

static bool offer_setup(struct reducer *r, const struct setup *setup)
{
    return offer(r, program_parse(r->best->source, setup, NULL));
}

/* The generator's kernels have an argument for the number of work-items. */
static bool offer_launch(struct reducer *r, struct launch launch)
{
    struct setup setup = r->best->setup;
    while (launch.dimensions > 1 &&
           launch.local[launch.dimensions - 1] * launch.groups[launch.dimensions - 1] == 1)
        launch.offset[--launch.dimensions] = 0;
    const uint32_t items = launch_items(&launch);
    for (unsigned i = 0; i < setup.input_count; i++)
        if (strcmp(setup.inputs[i].name, "count") == 0)
            setup.inputs[i].bytes = (const unsigned char *)&items;
    setup.launch = launch;
    return offer_setup(r, &setup);
}

static void shrink_launch(struct reducer *r)
{
    struct launch launch = r->best->setup.launch;
    if (offer_launch(r, (struct launch){ .dimensions = 1, { 1, 1, 1 }, { 1, 1, 1 } }))
        return;
    for (unsigned d = 0; d < 3; d++) {
        launch.groups[d] = 1;
        launch.offset[d] = 0;
    }
    offer_launch(r, launch);
    for (unsigned d = 3; d--;) {
        launch = r->best->setup.launch;
        const size_t most = launch.local[d];
        for (launch.local[d] = 1; launch.local[d] < most && !offer_launch(r, launch);)
            launch.local[d] *= launch.local[d] < 16 ? 2 : 4;
    }
}

static void simplify_options(struct reducer *r)
{
    struct setup setup = r->best->setup;
    setup.unoptimized = false;
    offer_setup(r, &setup);
    setup = r->best->setup;
    setup.version = r->best->uses_sub_groups ? setup.version : 120;
    offer_setup(r, &setup);
}

/* Each work-item keeps an element, which a wrong driver may write. */
static void simplify_buffers(struct reducer *r, bool clear_outputs)
{
    const struct answer answer = program_run(r->best);
    struct setup setup = r->best->setup;
    for (unsigned i = 0; i + 1 < r->best->kernel->count; i++) {
        const struct variable *parameter = r->best->kernel->children[i]->variable;
        if (!parameter->buffer)
            continue;
        struct input *input = &setup.inputs[parameter->input - r->best->setup.inputs];
        const size_t element = parameter->type->element->size,
                     used = (answer.buffers[i].reach + element - 1) / element;
        const size_t items = launch_items(&setup.launch), size = element * (used > items ? used : items);
        input->size = size < input->size ? size : input->size;
        if (clear_outputs && answer.buffers[i].bytes)
            input->bytes = arena_allocate(&r->best->arena, input->size);
    }
    offer_setup(r, &setup);
}

/* ---- Statements ---- */

/* Declarations go when nothing uses them any more. */
static bool is_action(const struct reducer *r, const struct listed *entry, unsigned depth)
{
    const struct node *node = entry->node;
    return entry->depth == depth && entry->parent->kind == BLOCK && !(node->kind == DECLARE && r->prunes) &&
           !(node->kind == RETURN && node->count && depth == 1);
}

/* Of the statements at that depth, those from `first` up to `end`: all at once, or else by halves. */
static void delete_range(struct reducer *r, unsigned depth, unsigned first, unsigned end, bool try_all)
{
    struct edits edits;
    edits.count = 0;
    for (unsigned i = 1, seen = 0; i < r->node_count; i++)
        if (is_action(r, &r->nodes[i], depth) && seen++ >= first && seen <= end)
            add_edit(&edits, r->nodes[i].node->begin, r->nodes[i].node->end, ";");
    end = first + edits.count;
    if (!edits.count || ((try_all || edits.count == 1) && offer_edits(r, &edits)) || edits.count == 1)
        return;
    delete_range(r, depth, (first + end) / 2, end, true);
    delete_range(r, depth, first, (first + end) / 2, true);
}

static void delete_statements(struct reducer *r)
{
    for (unsigned depth = 1, deeper = 1; deeper; depth++) {
        delete_range(r, depth, 0, MAX_EDITS, depth > 1);
        deeper = 0;
        for (unsigned i = 0; i < r->node_count; i++)
            deeper += r->nodes[i].depth > depth;
    }
}

static const char *statements_of(struct reducer *r, const struct node *block)
{
    struct writer out = { .arena = &r->best->arena };
    for (unsigned i = 0; i < block->count; i++)
        if (block->children[i]->kind != LABEL && block->children[i]->kind != BREAK)
            write_text(&out, "%s ", node_source(r->best, block->children[i]));
    return writer_cut(&out, 0);
}

static bool hoist(struct reducer *r, const struct listed *entry)
{
    const struct node *node = entry->node;
    if (node->kind < BLOCK || node->kind > SWITCH || entry->parent->kind != BLOCK)
        return false;
    if (node->kind == BLOCK)
        return offer_text(r, node->begin, node->end, statements_of(r, node));
    const char *start = node->kind == FOR ? node_source(r->best, node->children[0]) : "";
    for (unsigned i = 1; i < node->count; i++)
        if (node->children[i]->kind == BLOCK && node->children[i]->count &&
            offer_text(r, node->begin, node->end,
                       FORMAT("%s; %s", start, statements_of(r, node->children[i]))))
            return true;
    return false;
}

/* ---- Expressions and declarations ---- */

static bool offer_constant(struct reducer *r, const struct node *node)
{
    struct writer out = { .arena = &r->best->arena };
    write_constant(&out, node->type, node->first_value ? node->first_value : (uint64_t[MAX_LANES]){ 0 });
    return offer_text(r, node->begin, node->end, out.text);
}

static bool offer_operand(struct reducer *r, const struct node *node, const struct node *operand)
{
    while (operand->implicit)
        operand = operand->children[0];
    const bool fits =
        same_type(operand->type, node->type) || (is_scalar(operand->type) && is_scalar(node->type));
    return fits && (operand->kind != LITERAL || node->kind == CAST) &&
           offer_text(r, node->begin, node->end, FORMAT("(%s)", node_source(r->best, operand)));
}

static bool simplify_expression(struct reducer *r, const struct listed *entry)
{
    const struct node *node = entry->node, *parent = entry->parent;
    if (node->kind == LIST)
        return node->count > 1 &&
               offer_text(r, node->children[0]->end, node->children[node->count - 1]->end, "");
    if (node->kind >= EMPTY || node->kind == LITERAL || node->type->kind == VOID)
        return false;
    const bool is_target = parent->kind == ASSIGN && parent->children[0] == node;
    const bool is_shared = node->kind == VARIABLE && node->variable->uses > 3;
    if (node->type->kind == NUMBER && !is_target && !is_shared && parent->kind != BARRIER &&
        offer_constant(r, node))
        return true;
    for (unsigned i = node->kind == CHOICE; i < node->count && node->kind != INDEX; i++)
        if (offer_operand(r, node, node->children[i]))
            return true;
    return false;
}

static bool inline_variable(struct reducer *r, const struct node *node)
{
    const struct variable *variable = node->variable;
    for (unsigned i = 0; i < r->node_count; i++) {
        const struct node *use = r->nodes[i].node, *value = node->children[0];
        if (use->kind == VARIABLE && use->variable == variable)
            return offer_text(r, use->begin, use->end,
                              value->implicit
                                  ? FORMAT("((%s)(%s))", variable->type->name, node_source(r->best, value))
                                  : FORMAT("(%s)", node_source(r->best, value)));
    }
    return false;
}

static bool remove_parameter(struct reducer *r, const struct node *function, const struct node *parameter)
{
    struct edits edits;
    edits.count = 0;
    unsigned i = 0;
    while (function->children[i] != parameter)
        i++;
    remove_from_list(&edits, function->children, function->count - 1, i);
    remove_arguments(&edits, r->best->unit, function, i);
    return offer_edits(r, &edits);
}

/* Unused ones are left here only where removing them all loses the failure. */
static bool simplify_declaration(struct reducer *r, const struct listed *entry)
{
    const struct node *node = entry->node;
    if (node->kind == DECLARE && entry->parent->kind == FUNCTION)
        return !node->variable->uses && remove_parameter(r, entry->parent, node);
    if (entry->parent->kind == RECORD || (entry->parent->kind == UNIT && !node->variable->uses))
        return offer_text(r, node->begin, node->end, "");
    if (node->kind == DECLARE && node->count && node->variable->uses == 1 &&
        node->variable->type->kind == NUMBER)
        return inline_variable(r, node);
    return false;
}

/* piglit's runner gives a local argument only the size of a pointer, so an array in the kernel is better. */
static void declare_local_arguments(struct reducer *r)
{
    for (unsigned i = r->best->kernel->count - 1; i--;) {
        const struct node *kernel = r->best->kernel;
        const struct variable *buffer = kernel->children[i]->variable->buffer;
        if (!buffer || buffer->space != LOCAL)
            continue;
        const size_t start = kernel->children[kernel->count - 1]->begin + 1;
        struct edits edits = { { { start, start,
                                   FORMAT("local %s %s[%u];", buffer->type->element->name, buffer->name,
                                          buffer->type->count) } },
                               1 };
        remove_from_list(&edits, kernel->children, kernel->count - 1, i);
        offer(r, edited(r->best, &edits));
    }
}

static void drop_hints(struct reducer *r)
{
    static const char *const hints[] = { "restrict ",
                                         "volatile ",
                                         "static ",
                                         "inline ",
                                         "#pragma unroll 1",
                                         "#pragma unroll 2",
                                         "__attribute__((noinline))",
                                         "__attribute__((always_inline))" };
    for (size_t h = 0; h < LENGTH(hints); h++) {
        struct edits edits;
        edits.count = 0;
        const char *source = r->best->source;
        for (const char *at = source; (at = strstr(at, hints[h])); at++)
            add_edit(&edits, at - source, at - source + strlen(hints[h]), "");
        if (edits.count)
            offer_edits(r, &edits);
    }
}

/* After a change, the same entry is another node. */
static void for_each_node(struct reducer *r, bool (*step)(struct reducer *r, const struct listed *entry))
{
    for (unsigned i = 1; i < r->node_count && !r->stopped;)
        i += !step(r, &r->nodes[i]);
}

static void start_pruning(struct reducer *r)
{
    struct program *candidate = pruned(program_parse(r->best->source, &r->best->setup, NULL));
    r->prunes = !is_smaller(candidate, r->best);
    r->prunes |= offer(r, candidate);
}

struct program *program_reduce(struct program *program, program_judge *judge, void *context)
{
    struct reducer *r = calloc(1, sizeof *r);
    if (!r)
        abort();
    r->judge = judge;
    r->context = context;
    adopt(r, tidied(program));
    program_run(r->best);
    is_new(r, r->best);
    simplify_options(r);
    /* Another round is worth its builds only after one that removed much. */
    for (size_t round = 0, before = SIZE_MAX; round < MAX_ROUNDS && weight(r->best->unit) < before / 4 * 3;
         round++) {
        before = weight(r->best->unit);
        start_pruning(r);
        if (!round && launch_items(&r->best->setup.launch) > 256)
            shrink_launch(r);
        delete_statements(r);
        for_each_node(r, hoist);
        drop_hints(r);
        for_each_node(r, simplify_expression);
        for_each_node(r, simplify_declaration);
        shrink_launch(r);
    }
    declare_local_arguments(r);
    simplify_buffers(r, true);
    simplify_buffers(r, false);
    program = r->best;
    free(r);
    return program;
}

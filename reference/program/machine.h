/*
 * The interpreter's state. The work-items of a group take each statement in turn, and groups run one after
 * another. That is one of the orders that a device may choose, and without a race all give the same results.
 */
#pragma once

#include "reference/program/interpret.h"

#include <setjmp.h>

/* Integers are extended to 64 bits and floats are their bits. A pointer or an aggregate is a place. */
struct value {
    uint64_t lanes[MAX_LANES];
};

struct place {
    uint32_t variable, offset;
    uint32_t low, high; /* the array or object that it may move in */
};

enum access { READ, WRITE, FIRST_ATOMIC /* and above, one for each set of updates that commute */ };

struct storage {
    const struct variable *variable;
    unsigned char *bytes, *written; /* if private, for one work-item after another */
    struct history *history;        /* of each byte of local and global memory */
    size_t reach;
};

struct machine {
    struct program *program;
    struct arena arena;
    struct storage *storage; /* for each variable */

    size_t group[3];
    unsigned group_size, item;
    unsigned sub_group_size;
    bool sub_groups_interleave;
    /* A barrier starts a new phase for the memory that it fences, and a new group for all. */
    uint32_t phases[SPACE_COUNT], first_phase;

    unsigned char *jumps; /* for each work-item: the kind of the jump that it is making, or 0 */
    const struct node *function;
    unsigned diverged;       /* switches that the work-items entered at different labels */
    unsigned inner_function; /* the one that an expression is calling, or 0 */
    const struct node *loop;
    uint64_t steps_left;

    struct answer answer;
    jmp_buf refused;
};

_Noreturn void refuse(struct machine *m, enum flaw flaw, const struct node *node);

/* memory.c. Each is for the current work-item, and `node` takes the blame. */
void memory_open(struct machine *m);
void memory_begin_group(struct machine *m);
struct place place_of(const struct variable *variable);
void memory_forget(struct machine *m, const struct variable *variable);
/* Checks for a race, and notes the access. */
void memory_touch(struct machine *m, const struct node *node, struct place place, size_t size,
                  unsigned access);
/* These two do not. */
uint64_t memory_get(struct machine *m, const struct node *node, struct place place, enum scalar type,
                    unsigned lane);
void memory_put(struct machine *m, struct place place, enum scalar type, unsigned lane, uint64_t bits);
void memory_load(struct machine *m, const struct node *node, struct place place, const struct type *type,
                 struct value *value);
void memory_store(struct machine *m, const struct node *node, struct place place, const struct type *type,
                  const struct value *value);
/* As an initializer does to what it leaves out. */
void memory_zero(struct machine *m, struct place place, const struct type *type);
struct place value_place(const struct value *value);
void set_place(struct value *value, struct place place);

/* evaluate.c */
void evaluate(struct machine *m, const struct node *node, struct value *value);
uint64_t evaluate_scalar(struct machine *m, const struct node *node);
void assign(struct machine *m, const struct node *object, const struct value *value);
void initialize(struct machine *m, struct place place, const struct node *initializer);
/* Where nothing uses its result, other work-items may update the same cell. */
uint64_t run_atomic(struct machine *m, const struct node *node, bool result_used);
unsigned sub_group_of(const struct machine *m, unsigned item);

/* interpret.c: a call inside an expression, which may change only its own variables. */
void run_inner_call(struct machine *m, const struct node *call, struct value *value);

/* What parse.c, which reads the grammar, and typing.c, which checks expressions, share. */
#pragma once

#include "reference/program/tree.h"

#include <setjmp.h>

enum { MAX_VISIBLE = 512 };

struct parser {
    struct program *program;
    struct arena *arena;
    const char *token; /* the next one */
    size_t length;
    size_t taken; /* where the one before it ends */

    struct node *visible[MAX_VISIBLE]; /* declarations, the innermost last */
    unsigned visible_count, scope_start, depth;
    unsigned functions, loops, switches;
    const struct node *function;

    jmp_buf failed;
    char *error;
};

_Noreturn void parser_fail(struct parser *p, const char *cause);
/* It spans from `begin` to the last token taken. */
struct node *new_node(struct parser *p, enum node_kind kind, const struct type *type, size_t begin);
struct node *add_child(struct parser *p, struct node *parent, struct node *child); /* returns the parent */
struct variable *new_variable(struct parser *p, const char *name, const struct type *type, enum space space);

/* Each gives a node that has its children and text a type, and adds the conversions that C implies. */
struct node *type_operator(struct parser *p, struct node *node);
struct node *type_choice(struct parser *p, struct node *node);
struct node *type_selection(struct parser *p, struct node *node); /* after a dot */
struct node *type_index(struct parser *p, struct node *node);
struct node *type_address(struct parser *p, struct node *node);
struct node *type_cast(struct parser *p, struct node *node);
struct node *type_call(struct parser *p, struct node *node);

/* As by assignment. */
struct node *converted(struct parser *p, struct node *node, const struct type *type);
struct node *as_condition(struct parser *p, struct node *node);

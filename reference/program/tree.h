/*
 * A program is a typed tree of a subset of OpenCL C, with its launch and its arguments. A tree never changes:
 * an edit replaces a node's text and parses the result, so every edit is checked like a new program.
 */
#pragma once

#include "reference/program/type.h"

enum { MAX_INPUTS = 32, MAX_GROUP_SIZE = 4096, MAX_PARAMETERS = MAX_INPUTS };

struct launch {
    unsigned dimensions;
    size_t local[3], groups[3], offset[3]; /* 1, 1 and 0 beyond the dimensions */
};
size_t launch_group_size(const struct launch *launch);
size_t launch_items(const struct launch *launch);

/* What a program has besides its source. */
struct setup {
    struct launch launch;
    unsigned version; /* of OpenCL C: 110 to 300 */
    bool unoptimized;
    struct input {
        const char *name; /* of a parameter of the kernel */
        size_t size;
        const unsigned char *bytes; /* its value, or its buffer's; NULL for local memory */
    } inputs[MAX_INPUTS];
    unsigned input_count;
};

struct variable {
    const char *name;
    const struct type *type;
    enum space space;
    unsigned index;
    unsigned function, depth; /* the number of its function, and of the blocks around it */
    unsigned uses;
    bool is_const;
    /* For a parameter of the kernel: its argument, and what it points to. */
    const struct input *input;
    struct variable *buffer;
    struct variable *next;
};

/* Each with its children. */
enum node_kind {
    LITERAL,
    VARIABLE,
    MEMBER,      /* a struct or union */
    INDEX,       /* an array or a pointer, an integer */
    DEREFERENCE, /* a pointer */
    SWIZZLE,     /* a vector */
    ADDRESS,     /* an object, or an array that decays */
    OFFSET,      /* a pointer, an integer */
    OPERATOR,    /* one or two operands */
    LOGICAL,     /* the operands of && or || */
    CHOICE,      /* the three of ?: */
    CAST,        /* a scalar */
    VECTOR,      /* the parts, or one scalar for all lanes */
    LIST,        /* the first elements of an initializer */
    /* These are written as calls, and have their arguments. */
    BUILTIN,
    CONVERT,
    REINTERPRET,
    ANY_OR_ALL,
    QUERY,
    VLOAD,
    VSTORE,
    ATOMIC,
    COLLECTIVE,
    BARRIER,
    CALL,
    /* Statements. */
    EMPTY,
    DECLARE,  /* an initializer, if any */
    ASSIGN,   /* the object, its new value; for `op=`, also the right side as it was written */
    EVALUATE, /* a call */
    BLOCK,
    IF,    /* the condition, one or two blocks */
    FOR,   /* the start, the condition, the step, a block */
    WHILE, /* as FOR, with an EMPTY start and step */
    DO,    /* likewise */
    SWITCH,
    LABEL,
    BREAK,
    CONTINUE,
    RETURN,
    /* At program scope. */
    RECORD,   /* a DECLARE for each member */
    FUNCTION, /* a DECLARE for each parameter, a block */
    UNIT,
};

struct node {
    enum node_kind kind;
    const struct type *type;
    const char *text; /* a name, an operator, a literal, or all that precedes a declared name */
    struct node **children;
    unsigned count;
    size_t begin, end; /* in the source; equal for the parts of `op=` that were not written */
    bool implicit;     /* it prints as its child */

    /* What is named or declared. A FUNCTION's is its result, and so is a CALL's own copy. */
    struct variable *variable;
    const struct node *function;
    const struct operation *operation;
    uint64_t value; /* a literal's or a label's; a member's offset; a row of a table; flags */
    unsigned char lanes[MAX_LANES];

    const uint64_t *first_value; /* of a number, from the interpreter; NULL if it never was computed */
};

struct program {
    struct arena arena;
    const char *source;
    struct setup setup;
    struct node *unit, *kernel;
    struct variable *variables; /* the last one first */
    unsigned variable_count;
    bool uses_scalar[SCALAR_COUNT], uses_sub_groups;
};

/* Copies what it is given. NULL, with a cause in `error` unless that is NULL, if it is not of the subset. */
enum { ERROR_SIZE = 160 };
struct program *program_parse(const char *source, const struct setup *setup, char *error);
/* The same program with other text from `begin` to `end`, or NULL. */
struct program *program_edit(const struct program *program, size_t begin, size_t end, const char *text);
void program_free(struct program *program);

/* These texts last as long as the program. */
const char *node_source(struct program *program, const struct node *node);
/* Tidy OpenCL C. The kernel gets that name. */
const char *program_print(struct program *program, const char *kernel_name);
const char *program_options(struct program *program);

size_t program_local_memory(const struct program *program);
bool is_object(const struct node *node); /* an lvalue */

/* Runs a program on the host. It refuses any run of which the specification allows more than one result. */
#pragma once

#include "reference/program/tree.h"

enum flaw {
    FLAW_NONE,
    FLAW_ARITHMETIC, /* undefined, implementation-defined or inexact */
    FLAW_BOUNDS,
    FLAW_UNWRITTEN,
    FLAW_RACE,
    FLAW_DIVERGENCE, /* not all of a work-group reach a barrier or a collective */
    FLAW_ORDER,      /* a side effect inside an expression */
    FLAW_LIFETIME,   /* a pointer that may outlive its object */
    FLAW_TOO_LONG,
    FLAW_SUB_GROUPS, /* the results depend on how a device makes its sub-groups */
};

/* It lasts as long as the program. */
struct answer {
    enum flaw flaw;
    /* Where that is: the node, its statement, and the innermost statement that the whole group began. */
    const struct node *node, *statement, *convergent;

    /* For each parameter of the kernel. */
    struct {
        const unsigned char *bytes; /* its buffer afterwards, or NULL unless it is an output */
        size_t reach;               /* how much of its buffer was used */
    } buffers[MAX_PARAMETERS];
};

struct answer program_run(struct program *program);

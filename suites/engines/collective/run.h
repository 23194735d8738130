/* Between the parts of the collective engine. */
#pragma once

#include "suites/engines/collective.h"
#include "suites/engines/groups.h"

/* One label of the kernel's switch. */
struct collective_call {
    const struct collective *function;
    unsigned number, width, cluster;
    const char *text;
};

bool takes_type(const struct collective *function, enum scalar type);
bool is_clustered(const struct collective *function);
size_t count_functions(const struct collective_family *family);
const char *collective_callee(struct test *t, const struct collective_family *family,
                              const struct collective *function);
/* Sets the call's text, and appends its line of the kernel to those for collective_source(). */
void write_call(struct test *t, struct text *lines, const struct collective_family *family, enum scalar type,
                struct collective_call *call);
struct source collective_source(struct test *t, bool sub_groups, const char *lines);

/* The launches with one shape of work-group. */
struct collective_run {
    enum scalar type;
    cl_kernel kernel;
    bool sub_groups, divergent;
    struct shape shape;
    bool ragged;
    size_t thinning;                     /* a function with several calls has fewer work-items for each */
    const struct collective_call *tried; /* the call whose time sizes the launches */

    struct layout layout;
    struct teams teams;
    unsigned max_size; /* in which rotations, ballots and clusters are defined */
};

/*
 * A step, whose context is a struct collective_run. Lays the groups out, and has the kernel tell how they
 * divide into teams. That holds for all its launches.
 */
void find_teams(struct test *t, void *context);

void check_call(struct test *t, const struct collective_run *run, const struct collective_call *call);

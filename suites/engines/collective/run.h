/* Between the parts of the collective engine. */
#pragma once

#include "suites/engines/collective.h"
#include "suites/engines/groups.h"

/* One case of the kernel's switch. */
struct collective_call {
    const struct collective *function;
    unsigned number, width, cluster;
    const char *text;
};

/* A work-item, as the kernel tells of it. */
struct member {
    size_t slot;
    cl_uint team, lane, size, max_size;
};

struct collective_run {
    enum scalar type;
    cl_kernel kernel;
    bool divergent;
    struct layout layout;
    struct member *members; /* team after team, each in the order of its lanes */
    size_t member_count;
    unsigned largest_team, least_max_size;
};

/* Has the kernel tell how the layout's groups divide into teams. That holds for all its launches. */
void find_teams(struct test *t, struct collective_run *run);

void check_call(struct test *t, const struct collective_run *run, const struct collective_call *call);

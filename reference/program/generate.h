/* Makes valid programs from seeds. They are the same on every host. */
#pragma once

#include "reference/program/tree.h"

struct family {
    const char *name;
    const char *subject;        /* "Programs with ..." */
    uint32_t topics, sometimes; /* see forms.h */
    unsigned statements;        /* about how many */
    unsigned share;             /* of a suite's programs, in parts */
};
extern const struct family families[];
extern const size_t family_count;
bool family_needs_sub_groups(const struct family *family);

/* Of work-groups. Only a family with the topic LARGE wants more than 256 work-items, or 64 in a later
 * dimension. */
struct group_limits {
    size_t items, sizes[3];
};

struct program *program_generate(const struct family *family, uint64_t seed, struct group_limits limits);
/* Its first draft, which may need repairs. NULL, with the cause in `error`, is a defect in the forms. */
struct program *program_draft(const struct family *family, uint64_t seed, struct group_limits limits,
                              char *error);

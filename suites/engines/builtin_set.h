/*
 * Many builtins in one kernel, with a case for each. A program costs the driver's compiler far more than one
 * more call does, so this is how the smoke level can afford to call them all.
 */
#pragma once

#include "harness/test/test.h"

struct set_member {
    const char *name;  /* of the builtin, and of its case */
    const char *needs; /* as test_definition.needs */
    const void *row;
};

struct builtin_set {
    const struct set_member *members;
    size_t count;
    bool apart; /* the device cannot have them in one kernel */
    /* Builds and launches a kernel with these members. What it returns goes to `judge`. */
    void *(*launch)(struct test *t, const void *context, const struct set_member *members, size_t count);
    /* For the member at that index in the launch. */
    void (*judge)(struct test *t, const void *launch, size_t index);
    const void *context;
};

/*
 * The step `together` launches all that the device offers. If that fails, its quarters are tried, as the
 * steps together/1 to together/4, and so on down to cases that launch their builtin alone. So a builtin that
 * does not build, or that crashes, costs a few more programs and no other builtin's case.
 */
void builtin_set_run(struct test *t, const struct builtin_set *set);

#include "suites/engines/builtin_set.h"

#include <string.h>

enum { PARTS = 4 };

struct part {
    const struct builtin_set *set;
    struct set_member *offered;
    size_t count;
    void *launch; /* NULL where each member is launched alone */
};

struct member_case {
    const struct part *part;
    const struct set_member *member;
    size_t index;
};

static bool is_offered(struct test *t, const struct set_member *member)
{
    for (const char *need = member->needs; need && *need;) {
        const size_t length = strcspn(need, ",");
        if (!device_has(test_device(t), test_format(t, "%.*s", (int)length, need)))
            return false;
        need += length + strspn(need + length, ", ");
    }
    return true;
}

static void launch_part(struct test *t, void *context)
{
    struct part *part = context;
    part->launch = part->set->launch(t, part->set->context, part->offered, part->count);
}

static void judge_member(struct test *t, const void *context)
{
    const struct member_case *c = context;
    const struct builtin_set *set = c->part->set;
    test_require(t, c->member->needs);
    /* A reproducer has just the one call, if that is enough to show the failure. */
    if (!c->part->launch || test_reproducing(t))
        set->judge(t, set->launch(t, set->context, c->member, 1), 0);
    if (c->part->launch)
        set->judge(t, c->part->launch, c->index);
}

/* The parts are cut from all members, offered or not, so that a step means the same on every device. */
static void run_part(struct test *t, const struct builtin_set *set, size_t first, size_t end,
                     const char *name)
{
    struct part part = { set, .offered = test_alloc(t, (end - first + 1) * sizeof *part.offered) };
    for (size_t i = first; i < end; i++)
        if (is_offered(t, &set->members[i]))
            part.offered[part.count++] = set->members[i];

    if (part.count > 1 && !set->apart && !test_step(t, launch_part, &part, "%s", name)) {
        for (size_t i = 0; i < PARTS; i++)
            run_part(t, set, first + (end - first) * i / PARTS, first + (end - first) * (i + 1) / PARTS,
                     test_format(t, "%s/%zu", name, i + 1));
        return;
    }
    for (size_t i = first, index = 0; i < end; i++) {
        const struct set_member *member = &set->members[i];
        test_case(t, judge_member, &(struct member_case){ &part, member, index }, "%s", member->name);
        index += is_offered(t, member);
    }
}

void builtin_set_run(struct test *t, const struct builtin_set *set)
{
    run_part(t, set, 0, set->count, "together");
}

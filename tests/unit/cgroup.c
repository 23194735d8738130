#include "harness/base/cgroup.h"

#include "harness/base/base.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* In the order of their making. A folder has no text. */
static const struct {
    const char *name, *text;
} tree[] = {
    { "cpu.max", "max 100000\n" },
    { "jobs", NULL },
    { "jobs/cpu.max", "150000 100000\n" },
    { "jobs/memory.max", "max\n" },
    { "jobs/7", NULL },
    { "jobs/7/cpu.max", "400000 100000\n" },
    { "jobs/7/memory.max", "4294967296\n" },
    { "memory.max", "8589934592\n" },
};

static void make_entry(const char *mount, size_t index)
{
    char *path = format_text("%s/%s", mount, tree[index].name);
    if (tree[index].text) {
        FILE *file = fopen(path, "w");
        assert_true(file && fputs(tree[index].text, file) >= 0 && fclose(file) == 0);
    } else {
        assert_int_equal(mkdir(path, 0700), 0);
    }
    free(path);
}

static void tightest_limit_above_a_group_holds(void **state)
{
    (void)state;
    char mount[] = "cgroup-XXXXXX";
    assert_non_null(mkdtemp(mount));
    struct allowance unlimited = cgroup_allowance(mount, "/jobs/7");
    for (size_t i = 0; i < COUNT_OF(tree); i++)
        make_entry(mount, i);
    struct allowance job = cgroup_allowance(mount, "/jobs/7"), container = cgroup_allowance(mount, "/");
    for (size_t i = COUNT_OF(tree); i-- > 0;) {
        char *path = format_text("%s/%s", mount, tree[i].name);
        remove(path);
        free(path);
    }
    remove(mount);

    assert_true(isinf(unlimited.cores) && isinf(unlimited.bytes));
    assert_true(job.cores == 1.5 && job.bytes == 0x1p32);
    assert_true(isinf(container.cores) && container.bytes == 0x1p33);
}

UNIT_TESTS(cmocka_unit_test(tightest_limit_above_a_group_holds))

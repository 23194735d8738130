#include "suites/peak/peak.h"

enum { LEAST_WORKING_SET = 8 << 10, MOST_WORKING_SET = 512 << 20 };

struct working_set {
    size_t size;
};

double rough_rate(struct test *t, struct work *work)
{
    if (!work->resize)
        return work->amount / bench_estimate(t, work);

    /* A launch of a millisecond fills the device. */
    for (size_t size = work->least_size;; size *= 4) {
        work->resize(t, work, size);
        double seconds = bench_estimate(t, work);
        if (seconds >= 1e-3 || size > work->most_size / 4)
            return work->amount / seconds;
    }
}

void add_over_working_sets(struct test_definition about, enum unit unit, bench_setup *setup,
                           bench_check *check, const char *family)
{
    for (int size = LEAST_WORKING_SET; size <= MOST_WORKING_SET; size *= 2) {
        about.parameters = PARAMETERS(struct working_set, .size = size);
        bench_add(about, unit, setup, check, "%s/%06dk", family, size >> 10);
    }
}

size_t working_set_size(struct test *t)
{
    size_t size = TEST_PARAMETERS(t, struct working_set)->size;
    if (size > test_device(t)->global_memory / 4)
        test_skip(t, "needs %zu MiB of global memory", 4 * (size >> 20));
    return size;
}

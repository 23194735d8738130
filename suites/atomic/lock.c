/* atomic/lock/MODE/PLACEMENT: atomics order the plain loads and stores around them. */
#include "harness/test/expect.h"
#include "suites/atomic/model.h"
#include "suites/engines/pass.h"

enum {
    ROUNDS = 16,
    COUNTER_PLACE = 32, /* in another cache line than the flag, which is at 0 */
    LOCK_WORDS = 64,
};

static const struct lock_mode {
    const char *name;
    enum order taking, giving;
    bool fenced;
} modes[] = {
    { "acq_rel", ACQUIRE, RELEASE, false },
    { "seq_cst", SEQ_CST, SEQ_CST, false },
    { "fence_acq_rel", RELAXED, RELAXED, true },
};

struct lock_test {
    enum placement placement;
};

static cl_kernel lock_kernel(struct test *t, const struct lock_mode *mode, enum placement placement)
{
    const enum scope scope = placement == CROSS_GROUP ? SCOPE_DEVICE : SCOPE_WORK_GROUP;
    test_require(t, memory_scopes[scope].needs);
    const char *fence =
        test_format(t, "atomic_work_item_fence(%s, order, SCOPE)", placement_fence(placement));
    const char *prelude = test_format(t,
                                      "#define SCOPE %s\n#define TAKING %s\n#define GIVING %s\n#define "
                                      "FENCE(order) %s\n#define COUNTER_PLACE %d\n%s",
                                      memory_scopes[scope].opencl, memory_orders[mode->taking].opencl,
                                      memory_orders[mode->giving].opencl, mode->fenced ? fence : "",
                                      COUNTER_PLACE, placement == IN_LOCAL ? "#define IN_LOCAL\n" : "");
    return test_kernel(t, test_program(t, (struct source){ prelude, { "atomic/lock.cl" }, .modern = true }),
                       "take_tickets");
}

struct lock {
    const cl_uint *words, *tickets;
    size_t attempts;
};

/* How many get the lock differs from run to run, so a reproducer counts them itself. */
static _Noreturn void report_lock(struct test *t, const struct lock *lock, const char *input, cl_uint got,
                                  const char *allowed)
{
    const char *code =
        test_format(t,
                    "const cl_uint *words = (cl_uint *)$0, *tickets = (cl_uint *)$1;\n"
                    "cl_ulong holders = 0, sum = 0;\n"
                    "for (size_t i = 0; i < %zu; i++)\n"
                    "    holders += tickets[i] != 0, sum += tickets[i];\n"
                    "return verdict(holders && words[%d] == holders && 2 * sum == holders * (holders + 1));",
                    lock->attempts, COUNTER_PLACE);
    test_report(t,
                (struct finding){ input, test_format(t, "%u", got), allowed,
                                  .evidence = { .code = code, .arrays = { lock->words, lock->tickets } } });
}

/* Those who got the lock hold the tickets from 1 up, each once. Returns how many they are. */
static size_t judge_lock(struct test *t, const struct lock *lock)
{
    size_t holders = 0;
    for (size_t i = 0; i < lock->attempts; i++)
        holders += lock->tickets[i] != 0;
    if (holders == 0)
        report_lock(t, lock, "the attempts that found the flag clear, as it was at first", 0, "at least 1");
    if (lock->words[0] != 0)
        expect_values(t, "the flag at the end", U32, lock->words, &(cl_uint){ 0 }, 1);
    if (lock->words[COUNTER_PLACE] != holders)
        report_lock(t, lock, "the counter, to which each holder of the lock added 1",
                    lock->words[COUNTER_PLACE], test_format(t, "%zu", holders));

    bool *issued = test_alloc(t, holders + 1);
    for (size_t i = 0; i < lock->attempts; i++) {
        const cl_uint ticket = lock->tickets[i];
        if (ticket != 0 && (ticket > holders || issued[ticket]))
            report_lock(t, lock, test_format(t, "the counter, as the holder of attempt %zu left it", i),
                        ticket, test_format(t, "a number up to %zu that no other holder had", holders));
        issued[ticket] = true;
    }
    test_checked(t, lock->attempts);
    return holders;
}

static double contend(struct test *t, size_t groups, const void *context)
{
    const enum placement placement = TEST_PARAMETERS(t, struct lock_test)->placement;
    cl_kernel kernel = *(const cl_kernel *)context;
    const size_t group_size = test_group_size(t, kernel, 128);
    const size_t locks = placement == CROSS_GROUP ? 1 : groups, attempts = groups * group_size * ROUNDS;
    const size_t memory_size = locks * LOCK_WORDS * sizeof(cl_uint);

    cl_mem memory = test_input_buffer(t, test_alloc(t, memory_size), memory_size);
    cl_mem ticket_buffer = test_buffer(t, attempts * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(memory), ARG(ticket_buffer), ARG_VALUE(cl_uint, ROUNDS),
              ARG_VALUE(cl_uint, locks == 1 ? 0 : LOCK_WORDS));
    const double seconds = timed_launch(t, kernel, GRID_1D(groups * group_size, group_size));

    const cl_uint *words = test_read(t, memory), *tickets = test_read(t, ticket_buffer);
    size_t holders = 0;
    for (size_t i = 0; i < locks; i++)
        holders += judge_lock(
            t, &(struct lock){ words + i * LOCK_WORDS, tickets + i * (attempts / locks), attempts / locks });
    test_metric(t, "refused_attempts", (double)(attempts - holders));
    return seconds;
}

static void test_lock(struct test *t)
{
    cl_kernel kernel =
        lock_kernel(t, test_definition(t)->row, TEST_PARAMETERS(t, struct lock_test)->placement);
    contend(t, launch_size(t, 2, 256, 4096, contend, &kernel), &kernel);
}

TESTS(atomic_locks)
{
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        for (enum placement placement = 0; placement < PLACEMENT_COUNT; placement++)
            catalog_add((struct test_definition){ .run = test_lock,
                                                  .why = "Who takes a lock sees what its last holder wrote.",
                                                  .spec = "API, Memory Ordering Rules",
                                                  .needs = memory_orders[modes[i].taking].needs,
                                                  .row = &modes[i],
                                                  .parameters = PARAMETERS(struct lock_test, placement),
                                                  .races = true },
                        "atomic/lock/%s/%s", modes[i].name, placement_names[placement]);
}

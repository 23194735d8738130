/*
 * clvet with a suite of quick tests that misbehave to order, for testing the harness on a real driver.
 * TOY="toy/plain/03=crash toy/plain/07=fail-once" chooses who does what; the others pass. So does
 * TOY="toy/cases/0:b=fail" for the step "prepare" and the cases a to e.
 */
#include "harness/test/expect.h"

#include <fcntl.h>
#include <fenv.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PLAIN_TESTS = 60, GROUPED_TESTS = 4, ITEMS = 8 };

static const char *running_case;

/* An order that ends in "-once" holds for the test's first attempt in the current folder. */
static bool ordered(struct test *t, const char *act)
{
    const char *orders = test_format(t, " %s ", getenv("TOY") ? getenv("TOY") : "");
    const char *name = test_format(t, "%s%s%s", test_definition(t)->name, running_case ? ":" : "",
                                   running_case ? running_case : "");
    if (strstr(orders, test_format(t, " %s=%s ", name, act)))
        return true;
    return strstr(orders, test_format(t, " %s=%s-once ", name, act)) &&
           open(test_format(t, "%s.once", strrchr(name, '/') + 1), O_CREAT | O_EXCL | O_WRONLY, 0600) >= 0;
}

static void misbehave(struct test *t)
{
    test_doing(t, "acting on orders");
    if (fegetround() != FE_TONEAREST)
        test_error(t, "an earlier test's rounding mode is still set");
    if (ordered(t, "round-up"))
        fesetround(FE_UPWARD);
    if (ordered(t, "noise")) {
        printf("noise on stdout \x1b[31m\xff\xfe <&\"]]> {\"record\": 1}\n");
        for (int i = 0; i < 20000; i++)
            fprintf(stderr, "line %d\n", i);
    }
    if (ordered(t, "child") && fork() == 0)
        pause();
    if (ordered(t, "crash")) {
        puts("last words");
        signal(SIGABRT, SIG_DFL);
        abort();
    }
    if (ordered(t, "give-up")) {
        const int pid = getpid();
        fprintf(stderr, "LLVM ERROR: Cannot select: 0x%x: ch = store %%ir.%d 0x%x\nIn function %d\n", pid,
                pid, pid, pid);
        _exit(1);
    }
    if (ordered(t, "exit"))
        exit(0);
    if (ordered(t, "hang"))
        for (;;)
            pause();
    if (ordered(t, "compute"))
        for (const clock_t begin = clock(); clock() - begin < CLOCKS_PER_SEC;)
            ;
    if (ordered(t, "babble"))
        for (;; poll(NULL, 0, 5))
            puts("still here");
    for (int i = 0, steps = ordered(t, "slow") ? 30 : 0; i < steps; i++) {
        poll(NULL, 0, 100);
        test_progress(t, (double)i / steps);
    }
    if (ordered(t, "skip"))
        test_require(t, "cl_toy_feature");
    if (ordered(t, "error"))
        test_error(t, "as ordered");
}

static void round_trip(struct test *t)
{
    misbehave(t);
    if (ordered(t, "idle"))
        return;
    const char *milliseconds = getenv("TOY_MILLISECONDS");
    poll(NULL, 0, milliseconds ? atoi(milliseconds) : 0);
    cl_uint *data = test_random_bytes(t, ITEMS * sizeof *data);
    cl_mem buffer = test_input_buffer(t, data, ITEMS * sizeof *data);
    test_metric(t, "first_input", data[0]);
    data[3] ^= ordered(t, "fail");
    data[5] ^= ordered(t, "fail-more");
    if (ordered(t, "refuse"))
        CHECK_CL(t, clEnqueueReadBuffer(test_queue(t), buffer, CL_TRUE, 0, 0, NULL, 0, NULL, NULL));
    expect_values(t, "the buffer", U32, test_read(t, buffer), data, ITEMS);
}

static void run_kernel(struct test *t, cl_program program)
{
    cl_kernel kernel = test_kernel(t, program, "toy");
    cl_mem out = test_buffer(t, ITEMS * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(out));
    test_launch(t, kernel, GRID_1D(ITEMS, ITEMS));
    expect_values(t, "the output", U32, test_read(t, out), (cl_uint[ITEMS]){ 0, 1, 2, 3, 4, 5, 6, 7 }, ITEMS);
}

static struct source source_with(struct test *t, const char *body)
{
    return (struct source){
        .prelude = test_format(t, "kernel void toy(global uint *out) { uint i = get_global_id(0); %s }", body)
    };
}

static void planted(struct test *t)
{
    run_kernel(t, test_program(t, source_with(t, test_definition(t)->row)));
}

static void one_case(struct test *t, const void *name)
{
    running_case = name;
    if (ordered(t, "launch"))
        run_kernel(t, test_program(t, source_with(t, "out[i] = i;")));
    round_trip(t);
}

static void prepare(struct test *t, void *name)
{
    one_case(t, name);
}

/* Only the case e uses what the step prepares. */
static void with_cases(struct test *t)
{
    static const char *const names[] = { "a", "b", "c", "d", "e" };
    running_case = NULL;
    misbehave(t);
    test_capability(t, "toys", ordered(t, "fewer") ? 4 : 5);
    const bool prepared = test_step(t, prepare, "prepare", "prepare");
    for (size_t i = 0; i < COUNT_OF(names) - !prepared; i++)
        test_case(t, one_case, names[i], "%s", names[i]);
    running_case = NULL;
}

static void plain(struct test *t)
{
    running_case = NULL;
    round_trip(t);
}

static void grouped(struct test *t)
{
    cl_program program =
        test_shared_program(t, source_with(t, test_format(t, "out[i] = i;%*s", 1 << 20, "")));
    test_metric(t, "with_group", program != NULL);
    run_kernel(t, program ? program : test_program(t, source_with(t, "out[i] = i;")));
}

TESTS(toy)
{
    static const char *const kernels[][2] = {
        { "right", "out[i] = i;" },
        { "idle", "" },
        { "overrun", "out[i] = i; out[i + 8] = 0;" },
        { "stray", "out[i] = i; ((volatile global uint *)out)[i + 100];" },
        { "noisy", "out[i] = i; for (int n = 0; n < 200; n++) ((volatile global uint *)out)[i + 100];" },
        { "race",
          "local uint shared; shared = i; barrier(CLK_LOCAL_MEM_FENCE); out[i] = shared < 8 ? i : 0;" },
        { "option", "out[i] = i * FACTOR;" },
    };
    for (int i = 0; i < PLAIN_TESTS; i++)
        catalog_add((struct test_definition){ .run = plain,
                                              .why = "Bytes come back as they went.",
                                              .spec = "Toy, 1",
                                              .smoke = i < 2,
                                              .cost = 1 + (float)(i % 7) },
                    "toy/plain/%02d", i);
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        catalog_add((struct test_definition){ .run = planted, .row = kernels[i][1] }, "toy/kernel/%s",
                    kernels[i][0]);
    catalog_add((struct test_definition){ .run = with_cases }, "toy/cases/0");
    catalog_add((struct test_definition){ .run = with_cases, .races = true }, "toy/cases/racing");
    for (int i = 0; i < GROUPED_TESTS; i++)
        catalog_add((struct test_definition){ .run = grouped, .group = "toy" }, "toy/grouped/%d", i);
}

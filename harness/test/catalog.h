/* How a suite tells the harness of its tests. The list never depends on a device. */
#pragma once

#include "harness/base/base.h"

struct test;
struct worker_recipe;

/* What tells apart the tests that share a function: .parameters = PARAMETERS(struct fill, .size = 4) */
struct parameters {
    const char *type;
    const void *value;
};
#define PARAMETERS(type, ...) parameters_copy(#type, &(const type){ __VA_ARGS__ }, sizeof(type))
/* The copy lasts as long as the program. */
struct parameters parameters_copy(const char *type, const void *value, size_t size);

struct test_definition {
    const char *name; /* set by catalog_add() */
    void (*run)(struct test *t);
    const char *why;   /* one sentence: what must be true */
    const char *spec;  /* the clause that says so */
    const char *limit; /* how far off a result may be, where `why` does not say */
    /* What a wrong result here is a defect of, where that spans tests whose names start differently. */
    const char *subject;
    const char *needs; /* capabilities (see device_has) with ", " between; a missing one is a skip */

    const void *row; /* for `run`: the table row that this test comes from */
    struct parameters parameters;

    /* What fails, and how often, depends on the order in which work-items or commands happen to run. */
    bool races;
    bool only_compiles; /* its time goes to the compiler, on one core, at the exhaustive level too */
    /* It opens contexts, or may crash in a call before the device has any work, which resets no GPU. */
    bool host_bound;
    bool smoke;       /* one of the few that the smoke level runs */
    bool never_smoke; /* the smoke level leaves it out even where a pattern names it, unless --every-test */
    bool benchmark;   /* for `clvet bench`; only the benchmark engine sets it */
    /*
     * Rough seconds at the standard level on a CPU stack, which balance shards and the progress bar; 0
     * means 0.5. The exhaustive level takes `exhaustive_cost` where that is set.
     */
    float cost, exhaustive_cost;
    /*
     * Tests with the same group share a program (see test_shared_program), so one worker gets them all. Users
     * see it in the name driver/shared_program/GROUP, so it is a lower-case path too.
     */
    const char *group;
    /* The main function of a process that has made no OpenCL call; see test_fresh_command(). */
    int (*fresh)(const struct test_definition *test, const char *argument);
    /*
     * For `clvet repro`, outside any worker: a smaller test file that shows the case's failure, which the
     * caller frees; or NULL.
     */
    char *(*reduce)(const struct test_definition *test, const char *case_name,
                    const struct worker_recipe *recipe);
};

/*
 * Copies the definition and its texts. Names are lower-case paths, suite/subject/..., with no comma or space;
 * a malformed or doubled name ends the program.
 */
void catalog_add(struct test_definition definition, const char *name_format, ...) PRINTF_LIKE(2);

/* Every test and benchmark, sorted by name. */
const struct test_definition *catalog_tests(size_t *count);
const struct test_definition *catalog_find(const char *name, bool benchmark);

/*
 * For the cause of a failure: the test's subject, or else the common start of the names that have its rule
 * and its first two parts, like math/sin. The caller frees it.
 */
char *catalog_subject(const struct test_definition *test);

void catalog_register(void (*add_tests)(void));

/* Defines a function that calls catalog_add(): TESTS(image_copies) { for (...) catalog_add(...); } */
#define TESTS(identifier)                                                                                    \
    static void add_##identifier(void);                                                                      \
    __attribute__((constructor)) static void register_##identifier(void)                                     \
    {                                                                                                        \
        catalog_register(add_##identifier);                                                                  \
    }                                                                                                        \
    static void add_##identifier(void)

/* A plain list: SUITE(buffer, { .name = "fill/range", .run = fill_stays_in_range, .why = "..." }, ...) */
#define SUITE(suite, ...)                                                                                    \
    TESTS(suite##_list)                                                                                      \
    {                                                                                                        \
        static const struct test_definition tests[] = { __VA_ARGS__ };                                       \
        for (size_t i = 0; i < COUNT_OF(tests); i++)                                                         \
            catalog_add(tests[i], #suite "/%s", tests[i].name);                                              \
    }

/*
 * An option of `run`, `bench` and `list` that belongs to a suite. `parse` runs in the supervisor and again
 * in every worker, before any TESTS function. It returns NULL, or a message (from format_text) for exit
 * code 2. The value is recorded in the results and repeated in rerun commands.
 */
struct suite_option {
    const char *name;     /* "range" for --range */
    const char *argument; /* "LO:HI" */
    const char *help;
    char *(*parse)(const char *value);
    bool names_file; /* shards and resumed runs must then agree on the file's contents */
    /*
     * For an option that only adds tests, and may be repeated: the pattern that selects them, which holds
     * where the user gives none; and a hash of all that `parse` has read.
     */
    const char *adds;
    uint64_t (*hash)(void);
};

void suite_option_register(const struct suite_option *option);
const struct suite_option *const *suite_options(size_t *count);

#define SUITE_OPTION(identifier, ...)                                                                        \
    __attribute__((constructor)) static void register_option_##identifier(void)                              \
    {                                                                                                        \
        static const struct suite_option option = { __VA_ARGS__ };                                           \
        suite_option_register(&option);                                                                      \
    }

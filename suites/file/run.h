/* Running a test file. */
#pragma once

#include "suites/file/format.h"

/* All but its function, row and name. The texts point into the file. */
struct test_definition test_file_definition(const struct test_file *file);
/* Takes the file over. */
void test_file_run(struct test *t, struct test_file *file);

/* What a section's case is given. */
struct launch {
    const struct test_file *file;
    const struct section *section;
    cl_program program;
    bool non_uniform; /* whether the program may have a smaller last work-group */
    double build_seconds;
};
void launch_section(struct test *t, const void *context);
/* Under `clvet repro`, leaves a test file with that section, or with none, beside the C program. */
void offer_excerpt(struct test *t, const struct test_file *file, const struct section *section);

/* `results` has what each argument holds after the launch, in the section's order. */
void judge_section(struct test *t, const struct section *section, void *const *results);

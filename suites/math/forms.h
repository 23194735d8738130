/* The ways in which a builtin is called, and the programs that neighbouring builtins share. */
#pragma once

#include "suites/engines/sweep.h"
#include "suites/math/builtins.h"

/* The main form, pointers to two more address spaces and a generic one, or a scalar argument. */
enum { MOST_FORMS = 4 };

struct sweep_form math_main_form(struct test *t, struct math_subject c);

/* Sets the program and form of a sweep for each form that the device has, the main one first. */
size_t math_forms(struct test *t, struct math_subject c, bool modern, struct sweep sweeps[MOST_FORMS]);

/* For test_definition.group: named after the first builtin of the program. The caller frees it. */
char *math_group(struct math_subject c);

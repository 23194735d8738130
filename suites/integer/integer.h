/* A test of the integer suite is a sweep form, with the function that gives its one right result. */
#pragma once

#include "reference/integer.h"
#include "suites/engines/call_list.h"

struct integer_rule {
    integer_function *reference;
    integer_domain *defined; /* NULL if every result is */
    /* Optional: moves operands to where the operation is defined, and cannot trap. */
    void (*confine)(struct integer_call *call);
    bool scalars_differ; /* the reference reads `is_scalar` */
};

/* Sweeps the program's form `form` over the inputs of the test's level. */
void integer_check(struct test *t, struct sweep_program program, size_t form,
                   const struct integer_rule *rule);
/* The same over few inputs, whatever the level. */
void integer_check_briefly(struct test *t, struct sweep_program program, size_t form,
                           const struct integer_rule *rule);

/* For integer/every_builtin. The rule must define every result that it confines. */
void integer_add_call(struct test *t, struct call_list *list, const char *name, const struct sweep_form *form,
                      const struct integer_rule *rule);
void integer_add_dot_calls(struct test *t, struct call_list *list);

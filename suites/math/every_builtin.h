/* The parts of math/every_builtin that come from other tables than builtins.c. All are in float. */
#pragma once

#include "suites/engines/call_list.h"

void relational_add_calls(struct test *t, struct call_list *list);
void geometric_add_calls(struct test *t, struct call_list *list);
void nan_add_call(struct test *t, struct call_list *list);

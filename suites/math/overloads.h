/* What the tests of the relational, common and geometric functions share. */
#pragma once

#include "suites/engines/sweep.h"
#include "suites/math/builtins.h"

enum { MOST_OVERLOADS = 2 };

/* name(a), name(a, b) or name(a, b, c), with one type throughout. */
struct sweep_form call_form(struct test *t, const char *name, unsigned arity, enum scalar type);
/* If any argument is marked, makes forms[1] from forms[0] with those as scalars. Returns 1 or 2. */
size_t add_scalar_overload(struct sweep_form forms[MOST_OVERLOADS], const bool scalar[SWEEP_MAX_ARGUMENTS]);

/* An ordinary math builtin, whose inputs and rules serve any function of that many arguments. */
const struct builtin *model_builtin(unsigned arity);
/* Its rule for the running test. Skips if the build options leave none. */
struct math_rule model_rule(struct test *t, unsigned arity, enum scalar type, enum mode mode);

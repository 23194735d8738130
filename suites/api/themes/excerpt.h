/* The text of this folder's files, for reproducers. */
#pragma once

#include "harness/test/test.h"

/* With the files of this folder that it includes in their places, each once, and none of the harness. */
const char *source_with_includes(struct test *t, const char *file);
/* The definitions of a file of scenarios that `user` needs, and then `user`. */
const char *source_needed_by(struct test *t, const char *file, const char *user);

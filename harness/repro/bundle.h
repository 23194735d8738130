/* Makes one file of a reproducer: its kernels, its inputs unless they are large, and what it uses of
 * replay.h. */
#pragma once

void bundle_program(const char *folder);

/* The definitions in `header` that `program` needs, directly or not. The caller frees them. */
char *needed_definitions(const char *header, const char *program);

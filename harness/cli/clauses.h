/* Links to the specification, for a clause as tests name it: "API, Filling Buffer Objects". */
#pragma once

/* Of the first section that it names. NULL for NULL, or for another source. The caller frees it. */
char *clause_link(const char *clause);

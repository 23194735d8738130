/* The names of cases, as in TEST:CASE. */
#pragma once

#include <stdbool.h>

/* What a test does outside its named cases. */
#define MAIN_CASE "main"

/* In place: lower case, with '_' for each run of characters other than letters, digits and ".+-/". */
char *make_case_name(char *text);
/* `patterns` are globs with '|' between them. NULL selects every case. */
bool case_is_selected(const char *patterns, const char *name);

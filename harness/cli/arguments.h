/* Command lines, read from a table that also gives the command's --help. */
#pragma once

#include "harness/base/words.h"

/* Exactly one of `flag`, `value` and `list` is set. */
struct option_spec {
    const char *name;
    char letter;
    const char *argument; /* its name in --help; NULL for a flag */
    const char *help;     /* NULL hides the option */
    bool *flag;
    const char **value; /* the last one given */
    struct words *list; /* every one given */
};

/* Returns the operands. Ends the program on --help and on a mistake. argv[0] is the command's name. */
struct words parse_arguments(int argc, char **argv, const struct option_spec *specs, size_t count);

/* Each ends the program, naming the option, unless the text is such a value. */
uint64_t parse_whole_number(const char *option, const char *text, uint64_t least, uint64_t most);
unsigned parse_choice(const char *option, const char *text, const char *const *names, unsigned count);

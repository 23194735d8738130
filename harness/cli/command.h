/* A command of clvet. Each lives in a file of its own and registers itself. */
#pragma once

#include "harness/base/base.h"

struct command {
    const char *name;
    const char *arguments;             /* for --help: "FILE... -o FILE" */
    const char *summary;               /* one line; NULL hides the command */
    int order;                         /* its place in --help */
    int (*run)(int argc, char **argv); /* argv[0] is the command's name; returns an exit_code */
};

void command_register(const struct command *command);
const struct command *command_find(const char *name);

#define COMMAND(identifier, ...)                                                                             \
    __attribute__((constructor)) static void register_command_##identifier(void)                             \
    {                                                                                                        \
        static const struct command command = { .name = #identifier, __VA_ARGS__ };                          \
        command_register(&command);                                                                          \
    }

/* Runs the command that the arguments name. */
int command_main(int argc, char **argv);

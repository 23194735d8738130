#include "harness/cli/command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command **commands;
static size_t command_count;

void command_register(const struct command *command)
{
    commands = reallocate(commands, command_count + 1, sizeof *commands);
    size_t place = command_count++;
    for (; place > 0 && commands[place - 1]->order > command->order; place--)
        commands[place] = commands[place - 1];
    commands[place] = command;
}

const struct command *command_find(const char *name)
{
    for (size_t i = 0; i < command_count; i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

static void print_help(void)
{
    printf("clvet checks that OpenCL drivers are right, and measures how fast they are.\n\nUsage:\n");
    printf("  %-38s %s\n", "clvet", "the same as: clvet run --level smoke");
    for (size_t i = 0; i < command_count; i++)
        if (commands[i]->summary)
            printf("  clvet %s %-*s %s\n", commands[i]->name, 31 - (int)strlen(commands[i]->name),
                   commands[i]->arguments, commands[i]->summary);
    printf("  %-38s %s\n", "clvet COMMAND --help", "that command's options");
    printf("  clvet --version\n"
           "\nExamples:\n"
           "  clvet run -d 0 -o results.json                every test, on the first device\n"
           "  clvet run math/sin/f32 --level exhaustive     all 2^32 inputs of one function\n"
           "  clvet run 'math/*/f64' image                  tests chosen by pattern\n"
           "  clvet run -d 0 --baseline known.csv --update-baseline\n"
           "                                                record what fails today\n"
           "  clvet run -d 0 --baseline known.csv           fail only on what is new\n"
           "  clvet bench peak -o peaks.json                compute and bandwidth\n"
           "\nExit codes:\n"
           "  0 nothing unexpected   1 a test or a driver failed   2 wrong usage or a bad file\n"
           "  3 no device, or only skips   4 interrupted, or clvet could not do its work\n");
}

static int run_smoke(int argc, char **argv)
{
    char *head[] = { "run", "--level", "smoke" };
    char **arguments = memcpy(allocate(COUNT_OF(head) + (size_t)argc, sizeof *arguments), head, sizeof head);
    memcpy(arguments + COUNT_OF(head), argv + 1, (size_t)(argc - 1) * sizeof *arguments);
    int code = command_find("run")->run((int)COUNT_OF(head) + argc - 1, arguments);
    free(arguments);
    return code;
}

static int dispatch(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "-";
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        const struct command *topic = argc > 2 ? command_find(argv[2]) : NULL;
        if (topic && topic->summary)
            return topic->run(2, (char *[]){ argv[2], "--help", NULL });
        print_help();
        return EXIT_OK;
    }
    if (strcmp(word, "--version") == 0) {
        puts("clvet " CLVET_VERSION);
        return EXIT_OK;
    }
    if (word[0] == '-')
        return run_smoke(argc, argv);
    const struct command *command = command_find(word);
    if (!command)
        die(EXIT_USAGE, "unknown command \"%s\"; clvet --help lists the commands", word);
    return command->run(argc - 1, argv + 1);
}

int command_main(int argc, char **argv)
{
    int code = dispatch(argc, argv);
    if (fflush(stdout) != 0 && errno != EPIPE)
        die(EXIT_INCOMPLETE, "cannot write the output: %s", strerror(errno));
    return code;
}

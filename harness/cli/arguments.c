#include "harness/cli/arguments.h"

#include "harness/cli/command.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_help(const char *name, const struct option_spec *specs, size_t count)
{
    const struct command *command = command_find(name);
    printf("clvet %s: %s\n\nUsage: clvet %s %s\n\nOptions:\n", name, command->summary, name,
           command->arguments);
    for (const struct option_spec *spec = specs; spec < specs + count; spec++) {
        if (!spec->help)
            continue;
        char *form = format_text("--%s %s", spec->name, spec->argument ? spec->argument : "");
        if (spec->letter)
            printf("  -%c, %-22s %s\n", spec->letter, form, spec->help);
        else
            printf("      %-22s %s\n", form, spec->help);
        free(form);
    }
}

static void store(const struct option_spec *spec, const char *argument)
{
    if (spec->flag)
        *spec->flag = true;
    else if (spec->value)
        *spec->value = argument;
    else
        words_add(spec->list, "%s", argument);
}

struct words parse_arguments(int argc, char **argv, const struct option_spec *specs, size_t count)
{
    enum { OPERAND = 1, FIRST_LONG_ONLY = 256 };
    struct option *options = allocate(count + 2, sizeof *options);
    char *letters = format_text("-:h");
    for (size_t i = 0; i < count; i++) {
        int code = specs[i].letter ? specs[i].letter : FIRST_LONG_ONLY + (int)i;
        options[i] =
            (struct option){ specs[i].name, specs[i].argument ? required_argument : no_argument, NULL, code };
        if (specs[i].letter)
            append_text(&letters, "%c%s", specs[i].letter, specs[i].argument ? ":" : "");
    }
    options[count] = (struct option){ "help", no_argument, NULL, 'h' };

    struct words operands = { 0 };
    optind = 0;
    for (int code, at = 1; (code = getopt_long(argc, argv, letters, options, NULL)) != -1; at = optind) {
        if (code == 'h') {
            print_help(argv[0], specs, count);
            free(letters);
            free(options);
            exit(EXIT_OK);
        }
        if (code == ':' || code == '?')
            die(EXIT_USAGE, "%s %s; see clvet %s --help", argv[at],
                code == ':' ? "needs a value" : "is not an option", argv[0]);
        if (code == OPERAND)
            words_add(&operands, "%s", optarg);
        for (size_t i = 0; i < count; i++)
            if (options[i].val == code)
                store(&specs[i], optarg);
    }
    while (optind < argc)
        words_add(&operands, "%s", argv[optind++]);
    free(letters);
    free(options);
    return operands;
}

uint64_t parse_whole_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
        die(EXIT_USAGE, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", option, least,
            most, text);
    return value;
}

unsigned parse_choice(const char *option, const char *text, const char *const *names, unsigned count)
{
    unsigned index = name_index(text, names, count);
    if (index < count)
        return index;
    char *choices = NULL;
    for (unsigned i = 0; i < count; i++)
        append_text(&choices, "%s%s", i == 0 ? "" : i + 1 == count ? " or " : ", ", names[i]);
    die(EXIT_USAGE, "%s takes %s, not \"%s\"", option, choices, text);
}

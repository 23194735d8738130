#include "harness/cli/options.h"

#include "harness/base/lines.h"
#include "harness/results/results.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 256, MAX_REPEAT = 1000000 };

/* Values as they were typed. */
struct texts {
    const char *level, *seed, *via, *repeat, *jobs, *timeout, *shard;
};

static void parse_shard(struct selection *selection, const char *text)
{
    char *copy = format_text("%s", text), *count = copy;
    const char *index = strsep(&count, "/");
    if (!count)
        die(EXIT_USAGE, "--shard takes I/N, like 1/4, not \"%s\"", text);
    selection->shard_count = (unsigned)parse_whole_number("N in --shard I/N", count, 1, MAX_SHARDS);
    selection->shard_index =
        (unsigned)parse_whole_number("I in --shard I/N", index, 1, selection->shard_count);
    free(copy);
}

double parse_timeout(const char *text)
{
    if (!text)
        return DEFAULT_TIMEOUT;
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds > 0))
        die(EXIT_USAGE, "--timeout takes a number of seconds above 0, not \"%s\"", text);
    return seconds;
}

static void interpret(struct run_options *options, const struct texts *texts)
{
    struct settings *settings = &options->settings;
    settings->level = parse_choice("--level", texts->level, level_names, LEVEL_COUNT);
    settings->route.via = parse_choice("--via", texts->via, via_names, VIA_COUNT);
    settings->seed =
        texts->seed ? (uint32_t)parse_whole_number("--seed", texts->seed, 0, UINT32_MAX) : DEFAULT_SEED;
    settings->repeat = (unsigned)parse_whole_number("--repeat", texts->repeat, 1, MAX_REPEAT);
    options->jobs = texts->jobs ? (unsigned)parse_whole_number("--jobs", texts->jobs, 1, MAX_JOBS) : 0;
    options->timeout = parse_timeout(texts->timeout);
    if (texts->shard)
        parse_shard(&options->selection, texts->shard);
    options->selection.patterns = options->patterns.items;
    options->selection.pattern_count = options->patterns.count;
    options->selection.benchmark = settings->benchmark;
    options->selection.level = settings->level;

    if (options->resume && !options->outputs.json)
        die(EXIT_USAGE, "--resume needs -o FILE, beside which the journal lies");
    if (options->baselines.count > 1)
        die(EXIT_USAGE, "--baseline takes one file");
    for (size_t i = 0; i < options->patterns.count; i++) {
        const char *colon = strchr(options->patterns.items[i], ':');
        if (colon && !colon[1])
            die(EXIT_USAGE, "\"%s\" lacks the name of a case after its colon", options->patterns.items[i]);
    }
    for (size_t i = 0; i < options->devices.count; i++)
        if (!*options->devices.items[i])
            die(EXIT_USAGE, "--device takes a number or part of a name, not an empty text");
}

static struct words parse_with_suite_options(struct run_options *options, int argc, char **argv,
                                             const struct option_spec *own, size_t own_count)
{
    size_t count;
    const struct suite_option *const *extra = suite_options(&count);
    options->suite_values = allocate(count, sizeof *options->suite_values);
    struct option_spec *specs =
        memcpy(allocate(own_count + count, sizeof *specs), own, own_count * sizeof *specs);
    for (size_t i = 0; i < count; i++)
        specs[own_count + i] = (struct option_spec){ extra[i]->name, 0, extra[i]->argument, extra[i]->help,
                                                     .list = &options->suite_values[i] };
    struct words operands = parse_arguments(argc, argv, specs, own_count + count);
    free(specs);
    const bool has_patterns = operands.count > 0;
    for (size_t i = 0; i < count; i++) {
        const struct words *values = &options->suite_values[i];
        /* Otherwise the last one holds. */
        for (size_t v = extra[i]->adds || !values->count ? 0 : values->count - 1; v < values->count; v++) {
            const char *problem = extra[i]->parse(values->items[v]);
            if (problem)
                die(EXIT_USAGE, "%s", problem);
        }
        if (values->count && extra[i]->adds && !has_patterns)
            words_add(&operands, "%s", extra[i]->adds);
    }
    return operands;
}

void run_options_parse(struct run_options *o, int argc, char **argv)
{
    *o = (struct run_options){ .settings = { .benchmark = strcmp(argv[0], "bench") == 0,
                                             .build_options = "" } };
    struct texts texts = { .level = "standard", .via = "source", .repeat = "1" };
    /* clang-format off */
    const struct option_spec specs[] = {
        { "bench", 0, NULL, "the benchmarks, not the tests", .flag = &o->settings.benchmark },
        { "level", 0, "LEVEL", "smoke, standard (the default) or exhaustive", .value = &texts.level },
        { "exact", 0, NULL, "a pattern must match the whole name", .flag = &o->selection.exact },
        { "every-test", 0, NULL, "at the smoke level: every test, not a few", .flag = &o->selection.every_test },
        { "shard", 0, "I/N", "the I-th of N parts of equal cost, I from 1", .value = &texts.shard },
        /* `list` takes the options above, the others all but the first. */
        { "device", 'd', "SEL", "a number or part of a name; may be repeated (default: all)", .list = &o->devices },
        { "output", 'o', "FILE", "write the results as JSON", .value = &o->outputs.json },
        { "junit", 0, "FILE", "write the results as JUnit XML", .value = &o->outputs.junit },
        { "resume", 0, NULL, "continue from the journal, OUTPUT.journal", .flag = &o->resume },
        { "jobs", 'j', "N", "workers at a time (default: by cores; benchmarks: 1)", .value = &texts.jobs },
        { "timeout", 0, "SECONDS", "end a test after so long without progress (default 120)", .value = &texts.timeout },
        { "seed", 0, "N", "choose other inputs (default 1)", .value = &texts.seed },
        { "repeat", 0, "N", "run each test N times, or until it fails", .value = &texts.repeat },
        { "no-rerun", 0, NULL, "do not run a failed test a second time", .flag = &o->no_rerun },
        { "allow-flaky", 0, NULL, "do not fail on what passes on its second try", .flag = &o->allow_flaky },
        { "shared-programs", 0, NULL, "build a group's whole program even for one of its tests", .flag = &o->shared_programs },
        { "baseline", 0, "FILE", "the known failures of one device", .list = &o->baselines },
        { "update-baseline", 0, NULL, "rewrite the baseline to match this run", .flag = &o->update_baseline },
        { "strict-skips", 0, NULL, "fail on a skip that the baseline does not list", .flag = &o->strict_skips },
        { "skips", 0, "FILE", "regular expressions for tests not to run", .list = &o->skips },
        { "flakes", 0, "FILE", "regular expressions for tests that may fail", .list = &o->flakes },
        { "build-options", 0, "TEXT", "more options for the OpenCL compiler", .value = &o->settings.build_options },
        { "via", 0, "ROUTE", "source (the default), binary, spirv or libclc", .value = &texts.via },
        { "clang", 0, "PATH", "the clang for --via spirv and libclc", .value = &o->settings.route.clang },
        { "libclc", 0, "DIR", "the libclc for --via libclc", .value = &o->settings.route.libclc },
        { "reproduce-in", 0, "DIR", NULL, .value = &o->settings.repro_folder },
    };
    /* clang-format on */
    enum { LIST_OPTIONS = 5 };
    bool listing = strcmp(argv[0], "list") == 0;
    o->patterns = listing ? parse_with_suite_options(o, argc, argv, specs, LIST_OPTIONS)
                          : parse_with_suite_options(o, argc, argv, specs + 1, COUNT_OF(specs) - 1);
    interpret(o, &texts);
}

void run_options_free(struct run_options *options)
{
    struct words *lists[] = { &options->patterns, &options->devices, &options->baselines, &options->skips,
                              &options->flakes };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        words_free(lists[i]);
    size_t count;
    suite_options(&count);
    for (size_t i = 0; i < count; i++)
        words_free(&options->suite_values[i]);
    free(options->suite_values);
}

struct plan run_options_plan(const struct run_options *options)
{
    size_t count;
    const struct test_definition *catalog = catalog_tests(&count);
    struct plan plan;
    const char *pattern = plan_make(&plan, &options->selection, catalog, count);
    if (pattern)
        die(EXIT_USAGE, "\"%s\" selects no %s at the %s level; clvet list%s gives the names", pattern,
            options->settings.benchmark ? "benchmark" : "test", level_names[options->settings.level],
            options->settings.benchmark ? " --bench" : "");
    return plan;
}

struct words run_options_inputs(const struct run_options *options)
{
    struct words inputs = { 0 };
    const struct words *lists[] = { &options->baselines, &options->skips, &options->flakes };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t w = 0; w < lists[i]->count; w++)
            words_add(&inputs, "%s", lists[i]->items[w]);
    size_t count;
    const struct suite_option *const *extra = suite_options(&count);
    for (size_t i = 0; i < count; i++)
        for (size_t v = 0; v < options->suite_values[i].count && (extra[i]->names_file || extra[i]->adds);
             v++)
            words_add(&inputs, "%s", options->suite_values[i].items[v]);
    return inputs;
}

/* Over its lines, so that the way in which a checkout ends them does not matter. */
static uint64_t hash_file(const char *path)
{
    size_t size;
    char *text = read_file(path, (size_t)MAX_TEXT_FILE_MIB << 20, &size), *rest = text;
    if (!text)
        die(EXIT_USAGE, "cannot read %s: %s", path, strerror(errno));
    uint64_t hash = 0;
    for (const char *line; (line = strsep(&rest, "\r\n"));)
        if (*line)
            hash = hash_bytes(hash, line, strlen(line));
    free(text);
    return hash;
}

/* Workers get their options from the results, so a value must stand there exactly as it was typed. */
static cJSON *option_value(const char *option, const char *value)
{
    cJSON *text = json_clean_string(value);
    if (strcmp(text->valuestring, value) != 0)
        die(EXIT_USAGE, "--%s holds a control character, such as a carriage return, or is not UTF-8: \"%s\"",
            option, value);
    return text;
}

static void record_option(cJSON *object, const char *field, const char *option, const char *value)
{
    if (value)
        json_set(object, field, option_value(option, value));
}

static void add_named_options(cJSON *run, const struct run_options *options)
{
    cJSON *named = cJSON_AddObjectToObject(run, "options"),
          *hashes = cJSON_AddObjectToObject(run, "file_hashes");
    record_option(named, "clang", "clang", options->settings.route.clang);
    record_option(named, "libclc", "libclc", options->settings.route.libclc);
    size_t count;
    const struct suite_option *const *extra = suite_options(&count);
    for (size_t i = 0; i < count; i++) {
        const struct words *values = &options->suite_values[i];
        const char *name = extra[i]->name;
        if (!values->count)
            continue;
        const char *last = values->items[values->count - 1];
        json_set(named, name, extra[i]->adds ? cJSON_CreateArray() : option_value(name, last));
        for (size_t v = 0; extra[i]->adds && v < values->count; v++)
            cJSON_AddItemToArray(json_member(named, name), option_value(name, values->items[v]));
        if (extra[i]->hash || extra[i]->names_file)
            json_set_text(hashes, name, "%016" PRIx64, extra[i]->hash ? extra[i]->hash() : hash_file(last));
    }
}

struct results run_options_results(const struct run_options *options)
{
    const struct settings *settings = &options->settings;
    const struct selection *selection = &options->selection;
    struct results results = results_new(settings->benchmark ? "bench" : "run", level_names[settings->level],
                                         via_names[settings->route.via], settings->seed);
    cJSON *run = results.run, *patterns = cJSON_AddArrayToObject(run, "patterns");
    for (size_t i = 0; i < selection->pattern_count; i++)
        cJSON_AddItemToArray(patterns, json_clean_string(selection->patterns[i]));
    cJSON_AddBoolToObject(run, "exact", selection->exact);
    cJSON_AddBoolToObject(run, "every_test", selection->every_test);
    if (options->allow_flaky)
        cJSON_AddTrueToObject(run, "allow_flaky");
    if (options->shared_programs)
        cJSON_AddTrueToObject(run, "shared_programs");
    json_set_number(run, "repeat", settings->repeat);
    json_set_number(run, "timeout", options->timeout);
    record_option(run, "build_options", "build-options", settings->build_options);
    add_named_options(run, options);
    if (selection->shard_count) {
        cJSON *shard = cJSON_AddObjectToObject(run, "shard");
        json_set_number(shard, "index", selection->shard_index);
        json_set_number(shard, "count", selection->shard_count);
    }
    return results;
}

static void add_option(struct words *arguments, const char *name, const char *format, ...)
{
    FORMAT_ARGUMENTS(value, format);
    words_add(arguments, "--%s", name);
    words_add(arguments, "%s", value);
    free(value);
}

void run_arguments(const cJSON *run, struct words *arguments)
{
    words_add(arguments, "%s", strcmp(json_text(run, "kind"), "bench") == 0 ? "bench" : "run");
    add_option(arguments, "level", "%s", json_text(run, "level"));
    add_option(arguments, "seed", "%.0f", json_number(run, "seed"));
    if (json_flag(run, "every_test"))
        words_add(arguments, "--every-test");
    if (strcmp(json_text(run, "via"), via_names[VIA_SOURCE]) != 0)
        add_option(arguments, "via", "%s", json_text(run, "via"));
    if (json_number(run, "repeat") > 1)
        add_option(arguments, "repeat", "%.0f", json_number(run, "repeat"));
    if (json_number(run, "timeout") > 0 && json_number(run, "timeout") != DEFAULT_TIMEOUT)
        add_option(arguments, "timeout", "%g", json_number(run, "timeout"));
    if (*json_text(run, "build_options"))
        add_option(arguments, "build-options", "%s", json_text(run, "build_options"));
    const cJSON *option, *value;
    cJSON_ArrayForEach(option, json_member(run, "options")) {
        if (option->string && cJSON_IsString(option))
            add_option(arguments, option->string, "%s", option->valuestring);
        cJSON_ArrayForEach(value, option)
            if (option->string && cJSON_IsString(value))
                add_option(arguments, option->string, "%s", value->valuestring);
    }
}

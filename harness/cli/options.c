#include "harness/cli/options.h"

#include "harness/base/lines.h"
#include "harness/cli/hints.h"
#include "harness/results/results.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 256, MAX_REPEAT = 1000000 };

/* Values as they were typed. */
struct texts {
    const char *level, *seed, *via, *repeat, *jobs, *timeout, *shard, *fraction, *max_fails;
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
    settings->repeat = texts->repeat ? (unsigned)parse_whole_number("--repeat", texts->repeat, 1, MAX_REPEAT)
                       : settings->benchmark && settings->level != LEVEL_SMOKE ? DEFAULT_PROCESSES
                                                                               : 1;
    options->jobs = texts->jobs ? (unsigned)parse_whole_number("--jobs", texts->jobs, 1, MAX_JOBS) : 0;
    options->timeout = parse_timeout(texts->timeout);
    if (texts->shard)
        parse_shard(&options->selection, texts->shard);
    if (texts->fraction)
        options->selection.fraction =
            (unsigned)parse_whole_number("--fraction", texts->fraction, 1, MAX_REPEAT);
    if (texts->max_fails)
        options->max_fails = parse_whole_number("--max-fails", texts->max_fails, 1, MAX_REPEAT);
    options->selection.patterns = options->patterns.items;
    options->selection.pattern_count = options->patterns.count;
    options->selection.benchmark = settings->benchmark;
    options->selection.level = settings->level;

    if (options->resume && !options->outputs.json)
        die(EXIT_USAGE, "--resume needs -o FILE, beside which the journal lies");
    if (options->foreground && options->update_baseline)
        die(EXIT_USAGE,
            "--foreground sees no diagnostic and tries nothing twice, so it cannot update a baseline");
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

static void read_suite_options(struct run_options *options)
{
    size_t count;
    const struct suite_option *const *extra = suite_options(&count);
    const bool has_patterns = options->patterns.count > 0 || options->failed_path;
    for (size_t i = 0; i < count; i++) {
        const struct words *values = &options->suite_values[i];
        /* Otherwise the last one holds. */
        for (size_t v = extra[i]->adds || !values->count ? 0 : values->count - 1; v < values->count; v++) {
            const char *problem = extra[i]->parse(values->items[v]);
            if (problem)
                die(EXIT_USAGE, "%s", problem);
        }
        if (values->count && extra[i]->adds && !has_patterns)
            words_add(&options->patterns, "%s", extra[i]->adds);
    }
}

enum { RUN = 1, LIST = 2, DESCRIBE = 4, ALL = RUN | LIST | DESCRIBE };

/* Leaves the suites' options unread. Returns the operands. */
static struct words read_arguments(struct run_options *o, struct texts *texts, int argc, char **argv)
{
    *o = (struct run_options){ .settings = { .benchmark = strcmp(argv[0], "bench") == 0,
                                             .build_options = "" } };
    *texts = (struct texts){ .level = "standard", .via = "source" };
    /* clang-format off */
    const struct {
        unsigned commands;
        struct option_spec spec;
    } rows[] = {
        { LIST | DESCRIBE, { "bench", 0, NULL, "the benchmarks, not the tests", .flag = &o->settings.benchmark } },
        { DESCRIBE, { "source", 0, NULL, "run it, and print each kernel as compiled, with its options", .flag = &o->source } },
        { ALL, { "level", 0, "LEVEL", "smoke, standard (the default) or exhaustive", .value = &texts->level } },
        { RUN | LIST, { "exact", 0, NULL, "a pattern must match the whole name", .flag = &o->selection.exact } },
        { RUN | LIST, { "every-test", 0, NULL, "at the smoke level: every test, not a few", .flag = &o->selection.every_test } },
        { RUN | LIST, { "fraction", 0, "N", "a fixed 1/N of every suite", .value = &texts->fraction } },
        { RUN | LIST, { "shard", 0, "I/N", "the I-th of N parts of equal cost, I from 1", .value = &texts->shard } },
        { RUN, { "failed", 0, "FILE", "what failed in these results, with their level, seed and options", .value = &o->failed_path } },
        { RUN | DESCRIBE, { "device", 'd', "SEL", "a number or part of a name; may be repeated (default: all)", .list = &o->devices } },
        { RUN, { "output", 'o', "FILE", "write the results as JSON", .value = &o->outputs.json } },
        { RUN, { "junit", 0, "FILE", "write the results as JUnit XML", .value = &o->outputs.junit } },
        { RUN, { "resume", 0, NULL, "continue from the journal, OUTPUT.journal", .flag = &o->resume } },
        { RUN, { "quiet", 0, NULL, "print only what is unexpected, and the summary", .flag = &o->quiet } },
        { RUN, { "max-fails", 0, "N", "stop after N unexpected results", .value = &texts->max_fails } },
        { RUN, { "foreground", 0, NULL, "run the tests in this process, for gdb or valgrind", .flag = &o->foreground } },
        { RUN, { "jobs", 'j', "N", "workers at a time (default: by cores; benchmarks: 1)", .value = &texts->jobs } },
        { RUN | DESCRIBE, { "timeout", 0, "SECONDS", "end a test after so long without progress (default 120)", .value = &texts->timeout } },
        { RUN | DESCRIBE, { "seed", 0, "N", "choose other inputs (default 1)", .value = &texts->seed } },
        { RUN, { "repeat", 0, "N", "run each test N times, or until it fails (benchmarks: 5)", .value = &texts->repeat } },
        { RUN, { "no-rerun", 0, NULL, "do not run a failed test a second time", .flag = &o->no_rerun } },
        { RUN, { "allow-flaky", 0, NULL, "do not fail on what passes on its second try", .flag = &o->allow_flaky } },
        { RUN | DESCRIBE, { "shared-programs", 0, NULL, "build a group's whole program even for one of its tests", .flag = &o->shared_programs } },
        { RUN, { "baseline", 0, "FILE", "the known failures of one device", .list = &o->baselines } },
        { RUN, { "update-baseline", 0, NULL, "rewrite the baseline to match this run", .flag = &o->update_baseline } },
        { RUN, { "strict-skips", 0, NULL, "fail on a skip that the baseline does not list", .flag = &o->strict_skips } },
        { RUN, { "skips", 0, "FILE", "regular expressions for tests not to run", .list = &o->skips } },
        { RUN, { "flakes", 0, "FILE", "regular expressions for tests that may fail", .list = &o->flakes } },
        { RUN | DESCRIBE, { "build-options", 0, "TEXT", "more options for the OpenCL compiler", .value = &o->settings.build_options } },
        { RUN, { "via", 0, "ROUTE", "source (the default), binary, spirv or libclc", .value = &texts->via } },
        { RUN, { "clang", 0, "PATH", "the clang for --via spirv and libclc", .value = &o->settings.route.clang } },
        { RUN, { "libclc", 0, "DIR", "the libclc for --via libclc", .value = &o->settings.route.libclc } },
        { RUN, { "reproduce-in", 0, "DIR", NULL, .value = &o->settings.repro_folder } },
    };
    /* clang-format on */
    const unsigned command = strcmp(argv[0], "list") == 0       ? LIST
                             : strcmp(argv[0], "describe") == 0 ? DESCRIBE
                                                                : RUN;
    size_t extra_count, count = 0;
    const struct suite_option *const *extra = suite_options(&extra_count);
    o->suite_values = allocate(extra_count, sizeof *o->suite_values);
    struct option_spec *specs = allocate(COUNT_OF(rows) + extra_count, sizeof *specs);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].commands & command)
            specs[count++] = rows[i].spec;
    for (size_t i = 0; i < extra_count; i++)
        specs[count++] = (struct option_spec){ extra[i]->name, 0, extra[i]->argument, extra[i]->help,
                                               .list = &o->suite_values[i] };
    struct words operands = parse_arguments(argc, argv, specs, count);
    free(specs);
    return operands;
}

/* The file's options go first, so that the user's override them. */
static void read_after_earlier_options(struct run_options *o, struct texts *texts, int argc, char **argv)
{
    struct earlier_failures failed = earlier_failures(o->failed_path);
    const size_t own = failed.arguments.count;
    char **arguments = allocate(own + (size_t)argc, sizeof *arguments);
    memcpy(arguments, failed.arguments.items, own * sizeof *arguments);
    memcpy(arguments + own, argv + 1, (size_t)(argc - 1) * sizeof *arguments);
    run_options_free(o);
    const struct words operands = read_arguments(o, texts, (int)own + argc - 1, arguments);
    o->patterns = operands;
    o->failed = failed;
    o->selection.among = &o->failed.tests;
    free(arguments);
}

void run_options_parse(struct run_options *o, int argc, char **argv)
{
    struct texts texts;
    const struct words operands = read_arguments(o, &texts, argc, argv);
    o->patterns = operands;
    if (o->failed_path)
        read_after_earlier_options(o, &texts, argc, argv);
    read_suite_options(o);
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
    earlier_failures_free(&options->failed);
}

struct plan run_options_plan(const struct run_options *options)
{
    size_t count;
    const struct test_definition *catalog = catalog_tests(&count);
    struct plan plan;
    const char *pattern = plan_make(&plan, &options->selection, catalog, count);
    if (pattern)
        die(EXIT_USAGE, "\"%s\" selects no %s at the %s level%s; clvet list%s gives the names", pattern,
            options->settings.benchmark ? "benchmark" : "test", level_names[options->settings.level],
            nearest_names(pattern, options->settings.benchmark),
            options->settings.benchmark ? " --bench" : "");
    return plan;
}

struct words run_options_inputs(const struct run_options *options)
{
    struct words inputs = { 0 };
    if (options->failed_path)
        words_add(&inputs, "%s", options->failed_path);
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
    const struct words *given =
        selection->among && !selection->pattern_count ? selection->among : &options->patterns;
    for (size_t i = 0; i < given->count; i++)
        cJSON_AddItemToArray(patterns, json_clean_string(given->items[i]));
    cJSON_AddBoolToObject(run, "exact", selection->exact || given == selection->among);
    if (selection->fraction)
        json_set_number(run, "fraction", selection->fraction);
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
    const bool benchmarks = strcmp(json_text(run, "kind"), "bench") == 0;
    words_add(arguments, "%s", benchmarks ? "bench" : "run");
    add_option(arguments, "level", "%s", json_text(run, "level"));
    add_option(arguments, "seed", "%.0f", json_number(run, "seed"));
    if (json_flag(run, "every_test"))
        words_add(arguments, "--every-test");
    if (strcmp(json_text(run, "via"), via_names[VIA_SOURCE]) != 0)
        add_option(arguments, "via", "%s", json_text(run, "via"));
    if (json_number(run, "repeat") > (benchmarks ? 0 : 1))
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

#include "harness/results/baseline_header.h"

#include "reference/random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum key { CONDITIONS, OPTIONS, DEVICE, PROCESSOR, CAPABILITIES, COUNTS, KEY_COUNT };
static const char *const keys[KEY_COUNT] = { "clvet:",           "clvet options:",      "clvet device:",
                                             "clvet processor:", "clvet capabilities:", "clvet counts:" };

/* KEY_COUNT for any other line. A comment that only starts like the conditions is a comment. */
static enum key key_of(const struct line *line, const char **value)
{
    const char *text = line->text + strspn(line->text, "# \t");
    for (enum key key = 0; *line->text == '#' && key < KEY_COUNT; key++) {
        if (strncasecmp(text, keys[key], strlen(keys[key])) != 0 || (key == CONDITIONS && !strchr(text, '=')))
            continue;
        text += strlen(keys[key]);
        *value = text + strspn(text, " \t");
        return key;
    }
    return KEY_COUNT;
}

bool is_header_line(const struct line *line)
{
    return key_of(line, &(const char *){ NULL }) != KEY_COUNT;
}

static bool read_condition(struct baseline_header *header, const char *name, const char *value)
{
    if (strcasecmp(name, "level") == 0)
        return header->has_level =
                   (header->level = name_index(value, level_names, LEVEL_COUNT)) != LEVEL_COUNT;
    if (strcasecmp(name, "via") == 0)
        return header->has_via = (header->via = name_index(value, via_names, VIA_COUNT)) != VIA_COUNT;
    char *end;
    header->seed = strtod(value, &end);
    return header->has_seed = strcasecmp(name, "seed") == 0 && !*end;
}

static bool read_conditions(struct baseline_header *header, char *text)
{
    static const char separators[] = " \t,=";
    char *rest;
    for (const char *name = strtok_r(text, separators, &rest); name;
         name = strtok_r(NULL, separators, &rest)) {
        const char *value = strtok_r(NULL, separators, &rest);
        if (!value || !read_condition(header, name, value))
            return false;
    }
    return true;
}

char *header_read_line(struct baseline_header *header, const struct lines *lines, size_t index)
{
    const char *value = "";
    const enum key key = key_of(&lines->items[index], &value);
    char *copy = format_text("%s", value), *error = NULL;
    if (key == CONDITIONS && !read_conditions(header, copy))
        error = lines_error(lines, index, "a note reads like \"# clvet: level=standard seed=1 via=source\"");
    if (key == OPTIONS || key == DEVICE)
        set_text(key == OPTIONS ? &header->options : &header->device, "%s", value);
    if (key == PROCESSOR)
        set_text(&header->processor, "%s", value);
    if (key == CAPABILITIES || key == COUNTS)
        words_split(key == COUNTS ? &header->counts : &header->capabilities, copy);
    free(copy);
    return error;
}

struct baseline_header header_of_run(const cJSON *run)
{
    struct words options = { 0 };
    if (strcmp(json_text(run, "kind"), "bench") == 0)
        words_add(&options, "bench");
    if (*json_text(run, "build_options")) {
        words_add(&options, "--build-options");
        words_add(&options, "%s", json_text(run, "build_options"));
    }
    const cJSON *option;
    cJSON_ArrayForEach(option, json_member(run, "options")) {
        if (cJSON_IsArray(option)) /* it only adds tests */
            continue;
        words_add(&options, "--%s", option->string);
        words_add(&options, "%s", or_empty(option->valuestring));
    }
    struct baseline_header header = { .has_level = true,
                                      .has_seed = true,
                                      .has_via = true,
                                      .level = name_index(json_text(run, "level"), level_names, LEVEL_COUNT),
                                      .seed = json_number(run, "seed"),
                                      .via = name_index(json_text(run, "via"), via_names, VIA_COUNT),
                                      .options = words_quote(&options),
                                      .processor = copy_text(json_text(json_member(run, "host"), "cpu")) };
    for (char *c = header.options; (c = strchr(c, '\n'));)
        *c = ' ';
    if (strlen(header.options) > MAX_LINE_LENGTH / 2)
        set_text(&header.options, "%.200s... %016" PRIx64, header.options,
                 hash_bytes(0, header.options, strlen(header.options)));
    words_free(&options);
    return header;
}

void header_free(struct baseline_header *header)
{
    free(header->options);
    free(header->device);
    free(header->processor);
    words_free(&header->capabilities);
    words_free(&header->counts);
    *header = (struct baseline_header){ 0 };
}

enum likeness header_likeness(const struct baseline_header *header, const struct baseline_header *run)
{
    const char *options = header->options ? header->options : header->device ? "" : run->options;
    if (header->has_level && header->level < run->level)
        return MORE_INPUTS;
    const bool differs = (header->has_via && header->via != run->via) ||
                         (header->has_level && header->level != run->level) ||
                         (header->has_seed && header->seed != run->seed) ||
                         strcmp(or_empty(options), or_empty(run->options)) != 0;
    if (differs)
        return LIKE_INPUTS;
    const bool elsewhere = header->processor && strcasecmp(header->processor, run->processor) != 0;
    return elsewhere ? OTHER_PROCESSOR : SAME_INPUTS;
}

/* A CPU device is named after the host's processor, and Mesa puts its versions in brackets. */
char *header_device_name(const cJSON *device)
{
    const char *name = results_device_is_cpu(device) ? "cpu" : json_text(device, "name");
    const char *bracket = strstr(name, " (");
    char *text = format_text("%s, %.*s", json_text(device, "platform"),
                             (int)(bracket ? (size_t)(bracket - name) : strlen(name)), name);
    for (char *c = text; (c = strchr(c, '\n'));)
        *c = ' ';
    return text;
}

/* ---- Capabilities ---- */

/* The word with the same name as `word`, whatever their numbers; or NULL. */
static const char *find_namesake(const struct words *words, const char *word)
{
    const size_t length = strcspn(word, "=");
    for (size_t i = 0; i < words->count; i++)
        if (strcspn(words->items[i], "=") == length && strncasecmp(words->items[i], word, length) == 0)
            return words->items[i];
    return NULL;
}

static double number_in(const char *word)
{
    return strchr(word, '=') ? strtod(strchr(word, '=') + 1, NULL) : 0;
}

static struct words capabilities_found(const struct results *results)
{
    struct words words = { 0 };
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(results->devices->child, "capabilities"))
        words_split(&words, or_empty(item->valuestring));
    return words;
}

static struct words counts_found(const struct results *results)
{
    struct words words = { 0 };
    FOR_EACH_RECORD(record, &results->records)
        words_split(&words, or_empty(record->capabilities));
    return words;
}

static void add_losses(struct record *record, const struct words *listed, struct words found,
                       bool must_be_found)
{
    for (size_t i = 0; i < listed->count; i++) {
        const char *old = listed->items[i], *now = find_namesake(&found, old);
        if (now ? number_in(now) >= number_in(old) : !must_be_found)
            continue;
        struct outcome outcome = outcome_new(STATUS_FAIL, KIND_WRONG_RESULT, NULL, "a capability was lost");
        set_text(&outcome.message, "the baseline has %s, and the device now %s%s", old,
                 now ? "has " : "lacks it", or_empty(now));
        char *name = format_text("%.*s", (int)strcspn(old, "="), old);
        record_add_case(record, make_case_name(name), outcome);
        free(name);
    }
    words_free(&found);
}

struct record *header_lost_capabilities(const struct baseline_header *header, const struct results *results)
{
    struct record *record = record_new(DRIVER_RECORD "capabilities", STATUS_PASS, NULL);
    set_text(&record->why,
             "A device keeps what it offered when its baseline was made, or passes become skips.");
    add_losses(record, &header->capabilities, capabilities_found(results), true);
    add_losses(record, &header->counts, counts_found(results), false);
    if (record->case_count)
        return record;
    record_free(record);
    return NULL;
}

/* ---- Writing ---- */

void header_print_conditions(FILE *out, const struct baseline_header *run, const char *end)
{
    fprintf(out, "# %s level=%s seed=%.0f via=%s%s", keys[CONDITIONS], level_names[run->level], run->seed,
            via_names[run->via], end);
    if (*run->options)
        fprintf(out, "# %s %s%s", keys[OPTIONS], run->options, end);
}

/* Frees the words. */
static void print_words(FILE *out, enum key key, struct words words, const char *end)
{
    enum { WIDTH = 160 };
    words_sort(&words);
    for (size_t i = 0; i < words.count;) {
        int column = fprintf(out, "# %s", keys[key]);
        do
            column += fprintf(out, " %s", words.items[i++]);
        while (i < words.count && column + (int)strlen(words.items[i]) < WIDTH);
        fputs(end, out);
    }
    words_free(&words);
}

void header_print_device(FILE *out, const struct baseline_header *old, const struct baseline_header *run,
                         const struct results *results, const char *end)
{
    char *device = header_device_name(results->devices->child);
    fprintf(out, "# %s %s%s", keys[DEVICE], device, end);
    free(device);
    /* A part of a run leaves the other processor's counts in the lines that it did not reach. */
    const bool mixed = header_likeness(old, run) == OTHER_PROCESSOR && !results_are_of_every_test(results);
    if (*run->processor && results_device_is_cpu(results->devices->child))
        fprintf(out, "# %s %s%s", keys[PROCESSOR], mixed ? "several" : run->processor, end);
    print_words(out, CAPABILITIES, capabilities_found(results), end);
    struct words counts = counts_found(results);
    for (size_t i = 0; i < old->counts.count; i++)
        if (!find_namesake(&counts, old->counts.items[i]))
            words_add(&counts, "%s", old->counts.items[i]);
    print_words(out, COUNTS, counts, end);
}

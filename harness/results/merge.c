#include "harness/results/merge.h"

#include "harness/results/host.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COMPLAINTS = 20 };

/* What has come in for one device. */
struct stream {
    cJSON *device, *first_run;
    const char *first_path;
    size_t shard_count;       /* 0 if its files are not shards */
    const char **shard_paths; /* for each shard, the file that brought it */
};

struct arrival {
    size_t device;
    const char *test, *path;
};

struct merge {
    struct results results;
    const char *first_path;
    struct merge_problems *problems;
    struct stream *streams;
    size_t stream_count;
    struct arrival *arrivals;
    size_t arrival_count;
};

static void report(struct merge *m, size_t *counter, const char *format, ...) PRINTF_LIKE(3);
static void report(struct merge *m, size_t *counter, const char *format, ...)
{
    FORMAT_ARGUMENTS(message, format);
    ++*counter;
    if (m->problems->conflicts + m->problems->gaps <= MAX_COMPLAINTS)
        complain("%s", message);
    free(message);
}

static bool agree(struct merge *m, const char *path, const cJSON *found, const char *other_path,
                  const cJSON *other, const char *const *fields)
{
    const char *field = json_first_difference(found, other, fields);
    if (field) {
        char *difference = json_describe_difference(found, other, field);
        report(m, &m->problems->conflicts, "%s does not match %s: its %s", path, other_path, difference);
        free(difference);
    }
    return !field;
}

static void add_distinct(cJSON *array, const cJSON *items)
{
    const cJSON *item;
    cJSON_ArrayForEach(item, items) {
        const cJSON *known = array->child;
        while (known && !cJSON_Compare(known, item, true))
            known = known->next;
        if (!known)
            cJSON_AddItemToArray(array, cJSON_Duplicate(item, true));
    }
}

static size_t shard_number(const char *path, const cJSON *run, const char *field, size_t most)
{
    const cJSON *shard = json_member(run, "shard");
    double number = json_number(shard, field);
    if (shard && !(number >= 1 && number <= (double)most))
        die(EXIT_USAGE, "%s: the shard's %s is not from 1 to %zu", path, field, most);
    return (size_t)number;
}

static size_t find_stream(struct merge *m, const char *path, const cJSON *run, const cJSON *device)
{
    for (size_t i = 0; i < m->stream_count; i++)
        if (strcmp(json_text(m->streams[i].device, "id"), json_text(device, "id")) == 0)
            return i;
    if (m->stream_count == MAX_RESULTS_DEVICES)
        die(EXIT_USAGE, "%s: takes the merged file past the limit of %d devices", path, MAX_RESULTS_DEVICES);
    struct stream stream = { .device = cJSON_Duplicate(device, true),
                             .first_run = cJSON_Duplicate(run, true),
                             .first_path = path,
                             .shard_count = shard_number(path, run, "count", MAX_SHARDS) };
    stream.shard_paths = allocate(stream.shard_count, sizeof *stream.shard_paths);
    /* A device from another machine keeps what a bug report needs to say about that machine. */
    static const char *const surroundings[] = { "host", "environment" };
    for (size_t i = 0; i < COUNT_OF(surroundings); i++) {
        const cJSON *own = json_member(run, surroundings[i]);
        if (own && !json_member(device, surroundings[i]) &&
            !cJSON_Compare(own, json_member(m->results.run, surroundings[i]), true))
            json_set(stream.device, surroundings[i], cJSON_Duplicate(own, true));
    }
    cJSON_AddItemToArray(m->results.devices, stream.device);
    m->streams = reallocate(m->streams, m->stream_count + 1, sizeof stream);
    m->streams[m->stream_count] = stream;
    return m->stream_count++;
}

static void check_shard(struct merge *m, struct stream *stream, const char *path, const cJSON *run)
{
    size_t count = shard_number(path, run, "count", MAX_SHARDS),
           index = shard_number(path, run, "index", count);
    if (count != stream->shard_count) {
        report(m, &m->problems->conflicts, "%s does not match %s: its run has %zu shards, not %zu", path,
               stream->first_path, MAX(count, 1U), MAX(stream->shard_count, 1U));
    } else if (count && agree(m, path, run, stream->first_path, stream->first_run, run_selection_fields)) {
        const cJSON *variables = json_member(run, "environment"),
                    *first = json_member(stream->first_run, "environment");
        agree(m, path, variables, stream->first_path, first,
              (const char *[]){ environment_difference(variables, first), NULL });
        if (stream->shard_paths[index - 1])
            report(m, &m->problems->conflicts, "shard %zu/%zu is doubled: in %s and in %s", index, count,
                   stream->shard_paths[index - 1], path);
        stream->shard_paths[index - 1] = path;
    }
}

static void move_records(struct merge *m, const char *path, struct records *records,
                         const size_t *new_numbers)
{
    m->arrivals = reallocate(m->arrivals, m->arrival_count + records->count, sizeof *m->arrivals);
    FOR_EACH_RECORD(record, records) {
        record->device = new_numbers[record->device];
        records_add(&m->results.records, record);
        if (!is_driver_record(record->test)) /* every shard may meet the same one */
            m->arrivals[m->arrival_count++] = (struct arrival){ record->device, record->test, path };
    }
    records->count = 0;
}

static void start_from(struct merge *m, const char *path, const cJSON *first_run)
{
    m->first_path = path;
    m->results = results_new("", "", "", 0);
    cJSON *run = cJSON_Duplicate(first_run, true);
    cJSON_DeleteItemFromObjectCaseSensitive(run, "shard");
    json_set_number(run, "seconds", 0);
    json_set(run, "merged", cJSON_CreateTrue());
    cJSON_Delete(m->results.run);
    m->results.run = run;
}

/* A run that judged nothing, or was killed, leaves an earlier run's file beside its own journal. */
static bool is_of_another_run(const char *journal, const cJSON *run)
{
    char *text = read_file(journal, (size_t)MAX_RESULTS_MIB << 20, NULL);
    const bool other = text && *text && !strstr(text, json_text(run, "started"));
    free(text);
    return other;
}

static void add_run(struct merge *m, const char *path, const struct results *part)
{
    cJSON *whole = m->results.run;
    const cJSON *run = part->run;
    agree(m, path, run, m->first_path, whole, (const char *[]){ "version", NULL });
    agree(m, path, run, m->first_path, whole, run_condition_fields(run));
    char *journal = format_text("%s.journal", path);
    if (!json_flag(run, "complete"))
        report(m, &m->problems->gaps, "%s is from a run that did not finish", path);
    else if (is_of_another_run(journal, run))
        report(m, &m->problems->gaps, "%s may be stale: %s is of a run that did not finish", path, journal);
    else if (!part->devices->child)
        report(m, &m->problems->gaps, "%s is from a run that found no device", path);
    free(journal);

    json_set_seconds(whole, json_number(whole, "seconds") + json_number(run, "seconds"));
    json_raise(whole, "worker_peak_mib", json_number(run, "worker_peak_mib"));
    if (*json_text(run, "started") && strcmp(json_text(run, "started"), json_text(whole, "started")) < 0)
        json_set_text(whole, "started", "%s", json_text(run, "started"));
    if (!cJSON_GetArraySize(json_member(run, "patterns"))) /* none means all */
        json_set(whole, "patterns", cJSON_CreateArray());
    else if (cJSON_GetArraySize(json_member(whole, "patterns")))
        add_distinct(json_member(whole, "patterns"), json_member(run, "patterns"));
    add_distinct(m->results.driver_problems, part->driver_problems);
}

static void add_file(struct merge *m, const char *path)
{
    struct results part = results_load(path);
    const cJSON *run = part.run, *devices = part.devices, *device;
    if (!m->results.run)
        start_from(m, path, run);
    add_run(m, path, &part);

    size_t *new_numbers = allocate((size_t)cJSON_GetArraySize(devices), sizeof *new_numbers), position = 0;
    cJSON_ArrayForEach(device, devices) {
        size_t number = new_numbers[position++] = find_stream(m, path, run, device);
        struct stream *stream = &m->streams[number];
        agree(m, path, device, stream->first_path, stream->device, driver_identity_fields);
        check_shard(m, stream, path, run);
    }
    move_records(m, path, &part.records, new_numbers);
    free(new_numbers);
    results_free(&part);
}

static int compare_arrivals(const void *left, const void *right)
{
    const struct arrival *a = left, *b = right;
    return a->device != b->device ? (a->device < b->device ? -1 : 1) : strcmp(a->test, b->test);
}

static void find_doubled_tests(struct merge *m)
{
    qsort(m->arrivals, m->arrival_count, sizeof *m->arrivals, compare_arrivals);
    for (size_t i = 1; i < m->arrival_count; i++) {
        const struct arrival *a = &m->arrivals[i - 1], *b = a + 1;
        if (compare_arrivals(a, b) == 0)
            report(m, &m->problems->conflicts, "%s on %s is doubled: in %s and in %s", a->test,
                   json_text(m->streams[a->device].device, "id"), a->path, b->path);
    }
}

static void close_stream(struct merge *m, struct stream *stream)
{
    for (size_t i = 0; i < stream->shard_count; i++)
        if (!stream->shard_paths[i])
            report(m, &m->problems->gaps, "shard %zu/%zu of %s is missing", i + 1, stream->shard_count,
                   json_text(stream->device, "id"));
    free(stream->shard_paths);
    cJSON_Delete(stream->first_run);
}

struct results results_merge(char *const *paths, size_t count, struct merge_problems *problems)
{
    *problems = (struct merge_problems){ 0 };
    struct merge m = { .problems = problems };
    for (size_t i = 0; i < count; i++)
        add_file(&m, paths[i]);
    if (!problems->conflicts && m.arrivals) /* a doubled shard would only be named again, test by test */
        find_doubled_tests(&m);
    for (size_t i = 0; i < m.stream_count; i++)
        close_stream(&m, &m.streams[i]);
    if (problems->conflicts + problems->gaps > MAX_COMPLAINTS)
        complain("and %zu more", problems->conflicts + problems->gaps - MAX_COMPLAINTS);
    json_set(m.results.run, "complete", cJSON_CreateBool(!problems->gaps));
    free(m.streams);
    free(m.arrivals);
    return m.results;
}

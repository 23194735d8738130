#include "harness/results/journal.h"

#include "harness/base/output.h"
#include "harness/results/host.h"
#include "harness/results/record_json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { JOURNAL_FORMAT = 1 };

static void append(struct journal *journal, cJSON *entry)
{
    if (journal->path && !journal->broken &&
        (!json_write_line(journal->descriptor, entry) || fdatasync(journal->descriptor) != 0)) {
        complain("cannot write %s: %s; --resume continues the run once that is mended", journal->path,
                 strerror(errno));
        journal->broken = true;
    }
    cJSON_Delete(entry);
}

static cJSON *entry_with(const char *name, cJSON *value)
{
    cJSON *entry = cJSON_CreateObject();
    json_set(entry, name, value);
    return entry;
}

static char *task_key(size_t device, const char *test)
{
    return format_text("%zu %s", device, test);
}

static void require_same(const char *path, const cJSON *old, const cJSON *now, const char *const *fields,
                         const char *of)
{
    const char *field = json_first_difference(old, now, fields);
    if (field)
        die(EXIT_USAGE, "%s:1: this journal is from %s: its %s. Run without --resume to start again", path,
            of, json_describe_difference(old, now, field));
}

static void check_header(const char *path, const cJSON *header, struct results *results)
{
    double format = json_number(header, "journal");
    if (format != JOURNAL_FORMAT)
        die(EXIT_USAGE, "%s:1: %s", path,
            format > JOURNAL_FORMAT ? "a newer clvet wrote this journal" : "not a journal of clvet");
    const cJSON *old_run = json_member(header, "run");
    cJSON *run = results->run;
    require_same(path, old_run, run, run_condition_fields(run), "other options");
    require_same(path, old_run, run, run_selection_fields, "other options");
    require_same(path, old_run, run, (const char *[]){ "shard", "timeout", NULL }, "other options");
    const cJSON *old_variables = json_member(old_run, "environment"),
                *variables = json_member(run, "environment");
    require_same(path, old_variables, variables,
                 (const char *[]){ environment_difference(old_variables, variables), NULL },
                 "another environment");

    const cJSON *old_devices = json_member(header, "devices"), *devices = results->devices;
    int count = cJSON_GetArraySize(devices);
    if (cJSON_GetArraySize(old_devices) != count)
        die(EXIT_USAGE, "%s:1: this journal is of %d devices, not %d", path, cJSON_GetArraySize(old_devices),
            count);
    for (int i = 0; i < count; i++)
        require_same(path, cJSON_GetArrayItem(old_devices, i), cJSON_GetArrayItem(devices, i),
                     driver_identity_fields, "another device or driver build");
    json_set_text(run, "started", "%s", json_text(old_run, "started"));
}

struct replay {
    struct journal *journal;
    struct results *results;
    cJSON *in_flight; /* an object used as a set of task keys */
    char *boot;
};

/*
 * A killed clvet leaves tests in flight too, through no fault of theirs. Only a restart of the host counts
 * against them.
 */
static void begin_invocation(struct replay *replay, const char *boot)
{
    const cJSON *task;
    cJSON *outages = replay->journal->outages;
    if (replay->boot && strcmp(replay->boot, boot) != 0)
        cJSON_ArrayForEach(task, replay->in_flight)
            json_set_number(outages, task->string, json_number(outages, task->string) + 1);
    cJSON_Delete(replay->in_flight);
    replay->in_flight = cJSON_CreateObject();
    free(replay->boot);
    replay->boot = format_text("%s", boot);
}

static bool replay_entry(struct replay *replay, const cJSON *entry)
{
    struct record *record =
        record_from_json(json_member(entry, "result"), (size_t)cJSON_GetArraySize(replay->results->devices));
    if (record) {
        char *key = task_key(record->device, record->test);
        cJSON_DeleteItemFromObjectCaseSensitive(replay->in_flight, key);
        free(key);
        replay->journal->earlier_seconds = json_number(entry, "elapsed");
        records_add(&replay->results->records, record);
    } else if (json_member(entry, "boot")) {
        begin_invocation(replay, json_text(entry, "boot"));
    } else if (json_member(entry, "start")) {
        json_set(replay->in_flight, json_text(entry, "start"), cJSON_CreateTrue());
    } else if (json_member(entry, "stop")) {
        cJSON_Delete(replay->in_flight);
        replay->in_flight = cJSON_CreateObject();
    } else {
        return false;
    }
    return true;
}

/* Returns how many bytes hold whole lines. What follows them is a write that was cut short. */
static size_t replay_file(struct journal *journal, struct results *results, const char *boot)
{
    size_t size, at = 0;
    char *text = read_file(journal->path, (size_t)MAX_RESULTS_MIB << 20, &size);
    if (!text)
        die(EXIT_USAGE, "cannot read %s: %s", journal->path, strerror(errno));
    struct replay replay = { .journal = journal, .results = results, .in_flight = cJSON_CreateObject() };
    size_t line = 1;
    bool has_header = false;
    for (char *end; (end = memchr(text + at, '\n', size - at)); at = (size_t)(end + 1 - text), line++) {
        if (text + at + strspn(text + at, " \t\r") == end)
            continue;
        *end = '\0';
        cJSON *entry = cJSON_ParseWithOpts(text + at, NULL, true);
        if (!entry && has_header && end + 1 == text + size)
            break;
        if (!has_header)
            check_header(journal->path, entry, results);
        else if (!replay_entry(&replay, entry))
            die(EXIT_USAGE, "%s:%zu: this line is damaged; delete it to run its test again", journal->path,
                line);
        has_header = true;
        cJSON_Delete(entry);
    }
    static const char opening[] = "{\"journal\"";
    if (!has_header && strncmp(text + at, opening, MIN(size - at, strlen(opening))) != 0 && text[at])
        die(EXIT_USAGE, "%s:%zu: not a journal of clvet", journal->path, line);
    begin_invocation(&replay, boot);
    cJSON_Delete(replay.in_flight);
    free(replay.boot);
    free(text);
    return has_header ? at : 0;
}

static void open_locked(struct journal *journal)
{
    journal->descriptor = open(journal->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (journal->descriptor < 0)
        die(EXIT_USAGE, "cannot write %s: %s", journal->path, strerror(errno));
    /* A lock of this kind is not inherited, so it ends with the supervisor even if a worker lingers. */
    if (lockf(journal->descriptor, F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN))
        die(EXIT_USAGE, "%s is in use by another run", journal->path);
}

static void set_aside(struct journal *journal)
{
    char *aside = format_text("%s.old", journal->path);
    if (rename(journal->path, aside) != 0)
        die(EXIT_USAGE, "cannot write %s: %s", aside, strerror(errno));
    complain("an unfinished run's journal is kept as %s; --resume would have continued it", aside);
    free(aside);
}

void journal_open(struct journal *journal, const char *output, struct results *results, bool resume)
{
    *journal = (struct journal){ .opened_at = monotonic_seconds(), .outages = cJSON_CreateObject() };
    if (!output || output_is_special(output))
        return;
    journal->path = format_text("%s.journal", output);
    char *boot = host_boot_id();
    size_t kept = 0;
    open_locked(journal);
    if (lseek(journal->descriptor, 0, SEEK_END) > 0) {
        if (resume)
            kept = replay_file(journal, results, boot);
        else
            set_aside(journal);
        close(journal->descriptor); /* reading the file has dropped the lock anyway */
        open_locked(journal);
    }
    if (ftruncate(journal->descriptor, (off_t)kept) != 0)
        die(EXIT_INCOMPLETE, "cannot write %s: %s", journal->path, strerror(errno));

    if (!kept) {
        cJSON *header = entry_with("journal", cJSON_CreateNumber(JOURNAL_FORMAT));
        cJSON_AddItemReferenceToObject(header, "run", results->run);
        cJSON_AddItemReferenceToObject(header, "devices", results->devices);
        append(journal, header);
    }
    append(journal, entry_with("boot", cJSON_CreateString(boot)));
    free(boot);
}

void journal_start(struct journal *journal, size_t device, const char *test)
{
    char *key = task_key(device, test);
    append(journal, entry_with("start", cJSON_CreateString(key)));
    free(key);
}

void journal_result(struct journal *journal, const struct record *record)
{
    cJSON *entry = entry_with("result", record_to_json(record));
    json_set_number(entry, "elapsed", journal->earlier_seconds + monotonic_seconds() - journal->opened_at);
    append(journal, entry);
}

unsigned journal_outages(const struct journal *journal, size_t device, const char *test)
{
    char *key = task_key(device, test);
    unsigned outages = (unsigned)json_number(journal->outages, key);
    free(key);
    return outages;
}

void journal_close(struct journal *journal, bool done)
{
    if (journal->path) {
        if (done)
            unlink(journal->path);
        else
            append(journal, entry_with("stop", cJSON_CreateTrue()));
        close(journal->descriptor);
    }
    free(journal->path);
    cJSON_Delete(journal->outages);
}

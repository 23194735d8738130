#include "harness/results/gate.h"

#include "harness/base/output.h"
#include "harness/results/baseline_match.h"
#include "harness/results/baseline_update.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <unistd.h>

static void read_baseline(struct gate *gate)
{
    baseline_free(&gate->baseline);
    const bool is_new = gate->update_baseline && access(gate->baseline_path, F_OK) != 0;
    char *error = is_new ? NULL : baseline_read(&gate->baseline, gate->baseline_path);
    if (error)
        die(EXIT_USAGE, "%s", error);
    gate->likeness = header_likeness(&gate->baseline.header, &gate->conditions);
}

/* Whether an update could delete entries that are true of other inputs. Unsaid conditions are the defaults.
 */
static bool may_be_of_other_inputs(const struct gate *gate, bool has_choices)
{
    const struct baseline_header *header = &gate->baseline.header, *run = &gate->conditions;
    if (gate->likeness > OTHER_PROCESSOR)
        return true;
    return gate->baseline.count && has_choices &&
           ((!header->has_level && run->level != LEVEL_STANDARD) || (!header->has_seed && run->seed != 1) ||
            (!header->has_via && run->via != VIA_SOURCE) ||
            (!header->options && *run->options && strcmp(run->options, "bench") != 0));
}

static void refuse_other_inputs(const struct gate *gate, const cJSON *run)
{
    if (!may_be_of_other_inputs(gate, strcmp(json_text(run, "kind"), "libclc") != 0))
        return;
    complain(
        "%s is of another level, seed, route or options. Update it under its own, or use another file. If "
        "it is meant for this run's, make it start with:",
        gate->baseline_path);
    header_print_conditions(stderr, &gate->conditions, "\n");
    exit(EXIT_USAGE);
}

void gate_open(struct gate *gate, const cJSON *run)
{
    gate->conditions = header_of_run(run);
    if (gate->update_baseline && !gate->baseline_path)
        die(EXIT_USAGE, "--update-baseline needs --baseline FILE");
    if (gate->update_baseline) {
        output_check(gate->baseline_path);
        read_baseline(gate);
        refuse_other_inputs(gate, run);
    } else if (gate->baseline_path) {
        if (access(gate->baseline_path, F_OK) != 0 && errno == ENOENT)
            die(EXIT_USAGE, "cannot read %s: there is no such file; --update-baseline makes it",
                gate->baseline_path);
        read_baseline(gate);
    }
}

void gate_check_device(const struct gate *gate, const cJSON *device)
{
    const char *own = gate->baseline.header.device;
    char *name = header_device_name(device);
    if (gate->update_baseline && own && strcasecmp(own, name) != 0)
        die(EXIT_USAGE,
            "%s is the baseline of \"%s\", and this run is on \"%s\". Use another file, or change its "
            "\"# clvet device:\" line",
            gate->baseline_path, own, name);
    free(name);
}

void gate_close(struct gate *gate)
{
    baseline_free(&gate->baseline);
    header_free(&gate->conditions);
    filter_free(&gate->flakes);
    filter_free(&gate->skips);
}

/* ---- Verdicts ---- */

static enum verdict weightier(enum verdict a, enum verdict b)
{
    static const int weights[VERDICT_COUNT] = {
        [VERDICT_EXPECTED_FAILURE] = 1, [VERDICT_KNOWN_FLAKE] = 2, [VERDICT_UNEXPECTED_PASS] = 3,
        [VERDICT_UNEXPECTED_SKIP] = 4,  [VERDICT_FLAKY] = 5,       [VERDICT_NEW_FAILURE] = 6,
        [VERDICT_CHANGED_FAILURE] = 7,
    };
    return weights[a] >= weights[b] ? a : b;
}

static enum verdict judge_unlisted(const struct gate *gate, const struct record *record, const char *name,
                                   bool flaky)
{
    if ((flaky && gate->allow_flaky) || filter_matches(&gate->flakes, record->test) ||
        filter_matches_case(&gate->flakes, record->test, name))
        return VERDICT_KNOWN_FLAKE;
    if (flaky)
        return VERDICT_FLAKY;
    return status_blames_driver(record->baseline) ? VERDICT_CHANGED_FAILURE : VERDICT_NEW_FAILURE;
}

/* The test, or every case that the entry names. */
static bool entry_is_flaky(const struct gate *gate, const struct baseline_entry *entry)
{
    char *copy = format_text("%s", or_empty(entry->cases)), *rest = copy;
    bool flaky = true;
    for (const char *name; flaky && (name = strsep(&rest, "|"));)
        flaky = *name && filter_matches_case(&gate->flakes, entry->test, name);
    free(copy);
    return flaky || filter_matches(&gate->flakes, entry->test);
}

static enum verdict judge_entries(const struct gate *gate, const struct match *match)
{
    static const enum verdict verdicts[] = { [ENTRY_HOLDS] = VERDICT_OK,
                                             [ENTRY_DIFFERS] = VERDICT_CHANGED_FAILURE,
                                             [ENTRY_PASSES] = VERDICT_UNEXPECTED_PASS,
                                             [ENTRY_SKIPS] = VERDICT_UNEXPECTED_SKIP };
    enum verdict verdict = VERDICT_OK;
    for (size_t e = 0; e < match->count; e++) {
        const enum agreement agreement = match->agreements[e];
        const bool excused =
            agreement && agreement != ENTRY_SKIPS && entry_is_flaky(gate, &match->entries[e]);
        verdict = weightier(verdict, excused ? VERDICT_KNOWN_FLAKE : verdicts[agreement]);
    }
    return verdict;
}

void gate_judge(const struct gate *gate, struct record *record)
{
    const enum status status = record->outcome.status;
    struct match match = baseline_match(&gate->baseline, gate->likeness, &gate->flakes, record);
    record->baseline = STATUS_COUNT;
    bool skip_is_listed = false;
    for (size_t e = 0; e < match.count; e++) {
        record->baseline = e ? MAX(record->baseline, match.entries[e].status) : match.entries[e].status;
        skip_is_listed |= match.entries[e].status == STATUS_SKIP && !match.entries[e].cases;
    }

    enum verdict verdict = judge_entries(gate, &match);
    for (size_t i = 0; i < record->case_count; i++) {
        struct case_result *c = &record->cases[i];
        if (!status_blames_driver(c->outcome.status))
            continue;
        const struct baseline_entry *entry = match.covers[i];
        const enum verdict own =
            entry ? VERDICT_EXPECTED_FAILURE : judge_unlisted(gate, record, c->name, c->flaky);
        c->known =
            entry ? match.agreements[entry - match.entries] != ENTRY_DIFFERS : own == VERDICT_KNOWN_FLAKE;
        verdict = weightier(verdict, own);
    }
    if (status_blames_driver(status) && !record->case_count)
        verdict = match.covers_record ? VERDICT_EXPECTED_FAILURE
                                      : judge_unlisted(gate, record, MAIN_CASE, record->flaky);
    if (status == STATUS_SKIP && gate->strict_skips && !skip_is_listed && !record->excluded)
        verdict = VERDICT_UNEXPECTED_SKIP;
    record->verdict = status == STATUS_ERROR ? VERDICT_NEW_FAILURE : verdict;

    free(record->difference);
    record->difference = record_is_unexpected(record) ? copy_text(match.difference) : NULL;
    match_free(&match);
}

static void judge_all(const struct gate *gate, const struct results *results)
{
    FOR_EACH_RECORD(record, &results->records)
        gate_judge(gate, record);
}

/* Shards may update one file at once, so each reads it again under a lock on its folder. */
static bool update_baseline(struct gate *gate, const struct results *results)
{
    char *path = format_text("%s", gate->baseline_path);
    int folder = open(dirname(path), O_RDONLY | O_CLOEXEC);
    free(path);
    flock(folder, LOCK_EX);
    read_baseline(gate);
    judge_all(gate, results);
    bool written = baseline_update(&(struct update){ &gate->baseline, &gate->conditions, results,
                                                     &gate->flakes, .with_skips = gate->strict_skips },
                                   gate->baseline_path);
    read_baseline(gate);
    close(folder);
    return written;
}

bool gate_finish(struct gate *gate, struct results *results)
{
    bool written = true;
    if (gate->update_baseline && json_flag(results->run, "complete") && results_judged_any(results))
        written = update_baseline(gate, results);
    else if (gate->update_baseline)
        complain("%s is not updated, as the run %s", gate->baseline_path,
                 json_flag(results->run, "complete") ? "judged nothing" : "is not complete");
    struct record *lost =
        results->devices->child ? header_lost_capabilities(&gate->baseline.header, results) : NULL;
    if (lost) {
        records_add(&results->records, lost);
        records_sort(&results->records);
    }
    judge_all(gate, results);
    return written;
}

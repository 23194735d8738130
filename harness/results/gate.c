#include "harness/results/gate.h"

#include "harness/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static void read_baseline(struct gate *gate, const cJSON *run)
{
    char *error = baseline_read(&gate->baseline, gate->baseline_path, run);
    if (error)
        die(EXIT_USAGE, "%s", error);
}

static void reread_baseline(struct gate *gate, const cJSON *run)
{
    baseline_free(&gate->baseline);
    if (access(gate->baseline_path, F_OK) == 0)
        read_baseline(gate, run);
}

void gate_open(struct gate *gate, const cJSON *run)
{
    if (gate->update_baseline && !gate->baseline_path)
        die(EXIT_USAGE, "--update-baseline needs --baseline FILE");
    if (gate->update_baseline) {
        output_check(gate->baseline_path);
        reread_baseline(gate, run);
    } else if (gate->baseline_path) {
        if (access(gate->baseline_path, F_OK) != 0 && errno == ENOENT)
            die(EXIT_USAGE, "cannot read %s: there is no such file; --update-baseline makes it",
                gate->baseline_path);
        read_baseline(gate, run);
    }
    if (gate->update_baseline && gate->baseline.other_conditions)
        die(EXIT_USAGE,
            "%s is of another level, seed or route; update it under those, or change its \"# clvet:\" line",
            gate->baseline_path);
}

void gate_close(struct gate *gate)
{
    baseline_free(&gate->baseline);
    filter_free(&gate->flakes);
    filter_free(&gate->skips);
}

static enum verdict judge_failure(const struct gate *gate, const cJSON *record, enum status expected)
{
    enum status status = record_status(record);
    bool milder = status == STATUS_FAIL && status_blames_driver(expected);
    if (status == expected || (milder && gate->baseline.other_conditions))
        return VERDICT_EXPECTED_FAILURE;
    if (filter_matches(&gate->flakes, json_text(record, "test")))
        return VERDICT_KNOWN_FLAKE;
    if (json_flag(record, "flaky"))
        return VERDICT_FLAKY;
    return status_blames_driver(expected) ? VERDICT_CHANGED_FAILURE : VERDICT_NEW_FAILURE;
}

static enum verdict judge(const struct gate *gate, const cJSON *record, enum status expected)
{
    enum status status = record_status(record);
    if (status == STATUS_ERROR)
        return VERDICT_NEW_FAILURE;
    if (status_blames_driver(status))
        return judge_failure(gate, record, expected);
    if (json_flag(record, "excluded"))
        return VERDICT_OK;
    if (status == STATUS_SKIP && gate->strict_skips && expected != STATUS_SKIP)
        return VERDICT_UNEXPECTED_SKIP;
    if (!status_blames_driver(expected) || gate->baseline.other_conditions)
        return VERDICT_OK;
    if (status == STATUS_SKIP)
        return VERDICT_UNEXPECTED_SKIP;
    return filter_matches(&gate->flakes, json_text(record, "test")) ? VERDICT_KNOWN_FLAKE
                                                                    : VERDICT_UNEXPECTED_PASS;
}

void gate_judge(const struct gate *gate, cJSON *record)
{
    const struct baseline_entry *entry = baseline_find(&gate->baseline, json_text(record, "test"));
    enum verdict verdict = judge(gate, record, entry ? entry->status : STATUS_PASS);
    json_set(record, "verdict", cJSON_CreateString(verdict_names[verdict]));
    cJSON_DeleteItemFromObjectCaseSensitive(record, "baseline");
    if (entry)
        json_set(record, "baseline", cJSON_CreateString(status_names[entry->status]));
}

static void judge_all(const struct gate *gate, cJSON *results)
{
    cJSON *record;
    cJSON_ArrayForEach(record, json_member(results, "results"))
        gate_judge(gate, record);
}

bool gate_finish(struct gate *gate, cJSON *results)
{
    judge_all(gate, results);
    const cJSON *run = json_member(results, "run");
    if (!gate->update_baseline || !json_flag(run, "complete") || !json_member(results, "results")->child)
        return true;

    /* Shards may update one file at once, so each reads it again under a lock on its folder. */
    char *path = format_text("%s", gate->baseline_path);
    int folder = open(dirname(path), O_RDONLY | O_CLOEXEC);
    free(path);
    flock(folder, LOCK_EX);
    reread_baseline(gate, run);
    bool written = baseline_update(&gate->baseline, gate->baseline_path, results, gate->strict_skips);
    reread_baseline(gate, run);
    close(folder);
    judge_all(gate, results);
    return written;
}

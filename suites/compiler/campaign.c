#include "suites/compiler/campaign.h"

#include "harness/base/output.h"
#include "reference/program/export.h"
#include "suites/compiler/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_ERRORS_IN_A_ROW = 3, SECONDS_FOR_A_REDUCTION = 120, MOST_PUT_OFF = 8 };

struct fuzzer {
    struct campaign *campaign;
    struct trials trials;
    struct waiting_find {
        struct trial trial;
        struct fuzzed_test *test;
        char *file;
    } waiting[MOST_PUT_OFF + 1];
    unsigned waiting_count;
    const char *pending; /* the file of the find in hand */
};

/*
 * Each test gets the same time, not the same number of programs. A family that keeps meeting one defect, or
 * that this driver compiles slowly, then holds up no other.
 */
static struct fuzzed_test *next_test(struct campaign *campaign)
{
    struct fuzzed_test *next = campaign->tests;
    for (struct fuzzed_test *test = next; test < campaign->tests + campaign->test_count; test++)
        next = test->microseconds < next->microseconds ? test : next;
    return next;
}

static void charge(struct fuzzed_test *test, double seconds)
{
    test->microseconds += (uint64_t)(1e6 * seconds);
}

static void print_text(FILE *out, const void *text)
{
    fputs(text, out);
}

static void save(void *context, const struct trial *find)
{
    struct fuzzer *f = context;
    char *text = trial_test_file(&f->trials, find);
    if (!output_replace(f->pending, print_text, text))
        f->campaign->broken = true;
    free(text);
}

/* A wrong result is known by what its reduced program has, and any other failure by its cause. */
static char *name_of(const struct trial *find)
{
    const char *kind = failure_kind_names[find->outcome.kind];
    if (find->outcome.kind == KIND_WRONG_RESULT)
        return format_text("%s-%.150s", kind, program_features(find->program));
    char *cause = trial_cause(find),
         *name = format_text("%s-%08" PRIx32, kind, (uint32_t)hash_bytes(0, cause, strlen(cause)));
    free(cause);
    return name;
}

/* NULL if there is none and `add` is false. Once the table is full, its last entry counts the rest. */
static struct find *entry_for(struct campaign *campaign, const char *name, bool add)
{
    const uint64_t key = hash_bytes(0, name, strlen(name)) | 1;
    for (struct find *entry = campaign->finds; entry < campaign->finds + MAX_FINDS; entry++) {
        uint64_t found = add ? 0 : entry->key;
        if (add && atomic_compare_exchange_strong(&entry->key, &found, key)) {
            snprintf(entry->name, sizeof entry->name, "%s", name);
            return entry;
        }
        if (found == key)
            return entry;
    }
    return add ? &campaign->finds[MAX_FINDS - 1] : NULL;
}

static unsigned count_lines(const char *text)
{
    unsigned lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

/* Of two files with one name, the shorter stays. Returns whether that is the pending one. */
static bool settle(struct fuzzer *f, const char *name)
{
    char *path = format_text("%s/%s.cl", f->campaign->folder, name);
    struct stat old, new;
    const bool shorter = stat(f->pending, &new) == 0 && (stat(path, &old) != 0 || new.st_size < old.st_size);
    if (shorter)
        rename(f->pending, path);
    else
        unlink(f->pending);
    free(path);
    return shorter;
}

static void reduce_and_file(struct fuzzer *f, struct trial *find)
{
    struct campaign *campaign = f->campaign;
    char *name = name_of(find);
    const bool known_by_cause = find->outcome.kind != KIND_WRONG_RESULT;
    struct find *entry = known_by_cause ? entry_for(campaign, name, true) : NULL;
    campaign->reducing++;
    trial_reduce(&f->trials, find,
                 MIN(monotonic_seconds() + SECONDS_FOR_A_REDUCTION, campaign->last_reduction_end), save, f);
    campaign->reducing--;
    save(f, find);
    if (!known_by_cause) {
        free(name);
        name = name_of(find);
        entry = entry_for(campaign, name, true);
    }
    if (settle(f, name) || !entry->lines)
        entry->lines = count_lines(program_for_driver(find->program));
    entry->count++;
    entry->written = true;
    free(name);
}

/* Takes `find` over if it is new. */
static void keep_find(struct fuzzer *f, struct trial *find, struct fuzzed_test *test, uint64_t seed)
{
    struct campaign *campaign = f->campaign;
    char *name = name_of(find);
    struct find *known = find->outcome.kind != KIND_WRONG_RESULT ? entry_for(campaign, name, false) : NULL;
    free(name);
    campaign->failed++;
    if (known) {
        known->count++;
        return;
    }
    char *file = format_text("%s/unconfirmed-%016" PRIx64 ".cl", campaign->folder, seed);
    f->pending = file;
    save(f, find);
    f->waiting[f->waiting_count++] = (struct waiting_find){ *find, test, file };
    *find = (struct trial){ 0 };
}

static void handle_latest_find(struct fuzzer *f)
{
    struct waiting_find *find = &f->waiting[--f->waiting_count];
    const double begin = monotonic_seconds();
    f->pending = find->file;
    f->trials.test = find->test->name;
    if (!interrupted() && trial_confirm(&f->trials, &find->trial)) {
        reduce_and_file(f, &find->trial);
        f->campaign->reductions++;
        f->campaign->reduction_milliseconds += (uint64_t)(1000 * (monotonic_seconds() - begin));
    } else {
        f->campaign->unconfirmed++;
    }
    charge(find->test, monotonic_seconds() - begin);
    trial_free(&find->trial);
    free(find->file);
}

/*
 * New programs go first, as long as what waits could be reduced in half of the time after their end. Only
 * wrong results wait: once another failure has a name, its repeats cost nothing.
 */
static bool can_wait(const struct fuzzer *f)
{
    const struct campaign *c = f->campaign;
    return c->reductions && f->waiting_count <= MOST_PUT_OFF &&
           f->waiting[f->waiting_count - 1].trial.outcome.kind == KIND_WRONG_RESULT &&
           f->waiting_count * (c->reduction_milliseconds / 1000.0) / c->reductions <
               (c->last_reduction_end - c->end) / 2;
}

void campaign_work(struct campaign *campaign)
{
    struct fuzzer f = { campaign, .trials.recipe = &campaign->recipe };
    for (unsigned errors = 0; monotonic_seconds() < campaign->end && !interrupted() && !campaign->broken;) {
        struct fuzzed_test *test = next_test(campaign);
        const uint64_t seed =
            random_mix(hash_bytes(campaign->seed, test->name, strlen(test->name)) + test->programs++);
        const double begin = monotonic_seconds();
        f.trials.test = test->name;
        struct trial trial = trial_of_seed(&f.trials, seed);
        const enum status status = trial.outcome.status;
        const bool device_lacks_family = status == STATUS_SKIP && !trial.program;
        charge(test, device_lacks_family ? SECONDS_FOR_A_REDUCTION : monotonic_seconds() - begin);
        const bool judged = status == STATUS_PASS || trial_failed(&trial);
        campaign->judged += judged;
        campaign->skipped += status == STATUS_SKIP;
        errors = judged || status == STATUS_SKIP ? 0 : errors + 1;
        if (errors == MAX_ERRORS_IN_A_ROW && !interrupted() && !atomic_exchange(&campaign->broken, true))
            complain("cannot go on: %s", or_empty(trial.outcome.message));
        if (trial_failed(&trial))
            keep_find(&f, &trial, test, seed);
        trial_free(&trial);
        while (f.waiting_count && !can_wait(&f))
            handle_latest_find(&f);
    }
    while (f.waiting_count)
        handle_latest_find(&f);
    trials_end_worker(&f.trials);
    processes_finish();
}

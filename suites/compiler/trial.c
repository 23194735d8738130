#include "suites/compiler/trial.h"

#include "harness/runner/attempt.h"
#include "reference/program/export.h"
#include "reference/program/reduce.h"
#include "suites/compiler/message.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/* Drivers' compilers leak. */
enum { TRIALS_FOR_A_WORKER = 500 };
static const double hang_seconds_while_reducing = 6, seconds_for_a_case = 180;

void trial_free(struct trial *trial)
{
    program_free(trial->program);
    outcome_free(&trial->outcome);
}

bool trial_failed(const struct trial *trial)
{
    return trial->program && status_blames_driver(trial->outcome.status);
}

void trials_end_worker(struct trials *trials)
{
    process_kill(trials->worker);
    trials->worker = NULL;
    trials->served = 0;
}

/* Takes `request` over. */
static struct trial run_request(struct trials *trials, cJSON *request, const char *only_case, double timeout)
{
    if (!trials->worker)
        trials->worker = process_start(trials->recipe->driver, trials->recipe->arguments);
    struct attempt attempt = { .test = trials->test,
                               .only_cases = only_case,
                               .request = request,
                               .threads = 1,
                               .device_open = trials->served > 0 };
    const enum attempt_end end = attempt_run(&attempt, trials->worker, trials->recipe->target, timeout);
    struct trial trial = { attempt.reply ? program_from_json(attempt.reply) : NULL, attempt.record->outcome };
    attempt.record->outcome = (struct outcome){ 0 };
    trials->unusable = end == ATTEMPT_UNUSABLE;
    if (trials->unusable || end == ATTEMPT_RUNNING)
        trial.outcome.status = STATUS_ERROR;
    if (end != ATTEMPT_ANSWERED || ++trials->served == TRIALS_FOR_A_WORKER)
        trials_end_worker(trials);
    attempt_free(&attempt);
    cJSON_Delete(request);
    return trial;
}

struct trial trial_of_seed(struct trials *trials, uint64_t seed)
{
    cJSON *request = cJSON_CreateObject();
    json_set_text(request, "seed", "%" PRIu64, seed);
    return run_request(trials, request, NULL, trials->recipe->timeout);
}

static struct trial trial_of_program(struct trials *trials, const struct program *program, double timeout)
{
    struct trial trial = run_request(trials, program_to_json(program), NULL, timeout);
    trial.program = program_parse(program->source, &program->setup, NULL);
    return trial;
}

char *trial_cause(const struct trial *find)
{
    char *cause = format_text("%s", or_empty(find->outcome.cause)), *end = cause;
    for (const char *word = cause; *word;) {
        size_t length = 1;
        while (isalnum((unsigned char)*word) && isalnum((unsigned char)word[length]))
            length++;
        if (strcspn(word, "0123456789") >= length)
            end = (char *)memmove(end, word, length) + length;
        word += length;
    }
    *end = '\0';
    return cause;
}

static bool fails_alike(const struct trial *a, const struct trial *b)
{
    if (!trial_failed(a) || a->outcome.kind != b->outcome.kind)
        return false;
    char *causes[] = { trial_cause(a), trial_cause(b) };
    const bool alike = a->outcome.kind == KIND_WRONG_RESULT || strcmp(causes[0], causes[1]) == 0;
    free(causes[0]);
    free(causes[1]);
    return alike;
}

/* Code that writes where it should not may crash anywhere, so any failure of that kind will do. */
bool trial_confirm(struct trials *trials, const struct trial *find)
{
    trials_end_worker(trials);
    struct trial again = trial_of_program(trials, find->program, trials->recipe->timeout);
    const bool confirmed = trial_failed(&again) && again.outcome.kind == find->outcome.kind;
    trial_free(&again);
    return confirmed;
}

struct reduction {
    struct trials *trials;
    const struct trial *find;
    struct trial smallest;
    double deadline;
    reduction_listener *listener;
    void *context;
};

static enum judgement judge(void *context, struct program *candidate)
{
    struct reduction *r = context;
    if (interrupted() || monotonic_seconds() > r->deadline)
        return STOP_REDUCING;
    const double patience =
        r->find->outcome.kind == KIND_HANG ? hang_seconds_while_reducing : 4 * hang_seconds_while_reducing;
    struct trial trial = trial_of_program(r->trials, candidate, MIN(patience, r->trials->recipe->timeout));
    if (!fails_alike(&trial, r->find)) {
        trial_free(&trial);
        return DOES_NOT_FAIL;
    }
    trial_free(&r->smallest);
    r->smallest = trial;
    if (r->listener)
        r->listener(r->context, &trial);
    return FAILS_TOO;
}

void trial_reduce(struct trials *trials, struct trial *find, double deadline, reduction_listener *listener,
                  void *context)
{
    struct reduction r = { trials, find, .deadline = deadline, .listener = listener, .context = context };
    program_free(
        program_reduce(program_parse(find->program->source, &find->program->setup, NULL), judge, &r));
    if (r.smallest.program && (interrupted() || trial_confirm(trials, &r.smallest))) {
        const struct trial original = *find;
        *find = r.smallest;
        r.smallest = original;
    }
    trial_free(&r.smallest);
}

char *trial_test_file(const struct trials *trials, const struct trial *find)
{
    const cJSON *device = trials->recipe->target->identity;
    const struct outcome *outcome = &find->outcome;
    const char *message = or_empty(outcome->message),
               *cause = outcome->kind == KIND_WRONG_RESULT ? "" : or_empty(outcome->cause);
    char *remarks = format_text("Found by clvet " CLVET_VERSION " on %s (%s, driver %s):\n%s: %.*s\n%s",
                                json_text(device, "name"), json_text(device, "platform"),
                                json_text(device, "driver"), failure_kind_names[outcome->kind],
                                (int)strcspn(message, "\n"), message, strstr(message, cause) ? "" : cause);
    char *text = format_text("%s", program_test_file(find->program, remarks));
    free(remarks);
    return text;
}

char *reduce_case(const struct test_definition *test, const char *case_name,
                  const struct worker_recipe *recipe)
{
    struct trials trials = { recipe, .test = test->name };
    struct trial find = run_request(&trials, cJSON_CreateObject(), case_name, recipe->timeout);
    char *text = NULL;
    if (trial_failed(&find)) {
        trial_reduce(&trials, &find, monotonic_seconds() + seconds_for_a_case, NULL, NULL);
        text = trial_test_file(&trials, &find);
    }
    trial_free(&find);
    trials_end_worker(&trials);
    return text;
}

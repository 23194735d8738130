/* Judges a trial, cell by cell, on what holds in whichever order its steps ran. */
#include "reference/serial_order.h"
#include "suites/atomic/trial.h"

struct cell {
    struct test *t;
    const struct trial_log *log;
    enum scalar type;
    size_t number;
    const size_t *steps;
    size_t step_count;
    uint64_t initial, final;
    struct transition *transitions;
    void *scratch;
    struct matches *matches;
};

static const char *value_text(const struct cell *cell, uint64_t bits)
{
    return test_format(cell->t, "%s", scalar_format(cell->type, bits).text);
}

static const char *step_text(const struct cell *cell, size_t n)
{
    const struct trial_log *log = cell->log;
    const struct call *call = call_of(log, n);
    struct text text = { 0 };
    test_append(cell->t, &text, "%s by work-item %zu on cell %zu", call->text, n % log->items, cell->number);
    if (call->operation->signature != TAKES_NOTHING)
        test_append(cell->t, &text, ", value %s",
                    value_text(cell, scalar_load(cell->type, log->operands, 2 * n)));
    if (call->operation->signature >= COMPARES)
        test_append(cell->t, &text, ", compared with %s",
                    value_text(cell, scalar_load(cell->type, log->operands, 2 * n + 1)));
    return text.data;
}

static const char *cell_text(const struct cell *cell)
{
    return test_format(cell->t, "cell %zu, at first %s, after %s", cell->number,
                       value_text(cell, cell->initial),
                       cell->step_count == 1 ? step_text(cell, cell->steps[0])
                                             : test_format(cell->t, "%zu calls", cell->step_count));
}

static _Noreturn void report_value(const struct cell *cell, const char *input, const void *array,
                                   size_t index, uint64_t expected)
{
    const size_t size = scalars[cell->type].size;
    test_report(
        cell->t,
        (struct finding){
            .input = input,
            .got = value_text(cell, scalar_load(cell->type, array, index)),
            .allowed = value_text(cell, expected),
            .evidence = { .at = (const char *)array + index * size, .bytes = &expected, .size = size },
        });
}

/* A compare-exchange that returns a truth value must tell the truth, though a weak one may refuse. */
static bool did_exchange(const struct cell *cell, size_t n, uint64_t found)
{
    const enum signature signature = call_of(cell->log, n)->operation->signature;
    const bool matched = found == scalar_load(cell->type, cell->log->operands, 2 * n + 1);
    const bool claimed = signature == COMPARES ? matched : cell->log->notes[n] & 1;
    if (claimed != matched && (claimed || signature == COMPARES_STRONGLY))
        test_report(cell->t, (struct finding){
                                 .input = step_text(cell, n),
                                 .got = test_format(cell->t, "%s, with %s left in the expected value",
                                                    claimed ? "true" : "false", value_text(cell, found)),
                                 .allowed = matched ? "true" : "false",
                                 .evidence = trial_evidence(cell->t, cell->log),
                             });
    cell->matches->exchanged += claimed;
    cell->matches->refused += matched && !claimed;
    return claimed;
}

/* A step that does not tell what it found is taken to have found the initial value. */
static struct transition transition_of(const struct cell *cell, size_t n)
{
    const struct call *call = call_of(cell->log, n);
    const uint64_t found =
        tells_nothing(call) ? cell->initial : scalar_load(cell->type, cell->log->returned, n);
    if (call->operation->signature >= COMPARES && !did_exchange(cell, n, found))
        return (struct transition){ found, found };
    const uint64_t operand = scalar_load(cell->type, cell->log->operands, 2 * n);
    return (struct transition){ found, combine(call->operation->combiner, cell->type, found, operand) };
}

/* Where the order of the steps cannot matter, there is one right final value. */
static bool predict_final(const struct cell *cell, uint64_t *final)
{
    *final = cell->step_count == 1 ? cell->transitions[0].left : cell->initial;
    if (cell->step_count <= 1)
        return true;
    const struct operation *operation = call_of(cell->log, cell->steps[0])->operation;
    if (operation->combiner == COMBINE_REPLACE && operation->signature != TAKES_NOTHING)
        return false;
    for (size_t i = 0; i < cell->step_count; i++) {
        if (call_of(cell->log, cell->steps[i])->operation != operation)
            return false;
        const uint64_t operand = scalar_load(cell->type, cell->log->operands, 2 * cell->steps[i]);
        *final = combine(operation->combiner, cell->type, *final, operand);
    }
    return true;
}

static void expect_last_store(const struct cell *cell)
{
    for (size_t i = 0; i < cell->step_count; i++)
        if (tells_nothing(call_of(cell->log, cell->steps[i])) && cell->transitions[i].left == cell->final)
            return;
    test_report(cell->t, (struct finding){ .input = cell_text(cell),
                                           .got = value_text(cell, cell->final),
                                           .allowed = "one of the values that were stored" });
}

static void expect_serial_order(const struct cell *cell, bool complete)
{
    const struct history history = { cell->initial, cell->final, cell->transitions, cell->step_count };
    struct serial_flaws flaws;
    serial_order_exists(&history, cell->scratch, &flaws);
    if (flaws.overdrawn && complete)
        test_report(cell->t, (struct finding){
                                 .input = cell_text(cell),
                                 .got = test_format(cell->t, "%s was returned or left at the end %zu times",
                                                    value_text(cell, flaws.value), flaws.taken),
                                 .allowed = test_format(cell->t,
                                                        "%zu times, as often as it was put there, or "
                                                        "the calls fit no serial order",
                                                        flaws.put),
                                 .evidence = trial_evidence(cell->t, cell->log),
                             });
    if (flaws.stranded < cell->step_count)
        test_report(cell->t, (struct finding){
                                 .input = step_text(cell, cell->steps[flaws.stranded]),
                                 .got = value_text(cell, cell->transitions[flaws.stranded].found),
                                 .allowed = "a value that the other calls can have left in the cell",
                             });
}

static void judge_cell(const struct cell *cell)
{
    bool complete = true;
    for (size_t i = 0; i < cell->step_count; i++) {
        cell->transitions[i] = transition_of(cell, cell->steps[i]);
        complete &= !tells_nothing(call_of(cell->log, cell->steps[i]));
    }
    if (cell->step_count == 1 && cell->transitions[0].found != cell->initial)
        report_value(cell, step_text(cell, cell->steps[0]), cell->log->returned, cell->steps[0],
                     cell->initial);

    uint64_t final;
    if (predict_final(cell, &final)) {
        if (cell->final != final)
            report_value(cell, cell_text(cell), cell->log->final, cell->number, final);
    } else if (!complete) {
        expect_last_store(cell);
    }
    if (cell->step_count > 1)
        expect_serial_order(cell, complete);
}

static void expect_valid_notes(struct test *t, const struct trial_log *log)
{
    for (size_t n = 0; n < log->step_count; n++)
        if (log->notes[n] / 2 >= log->group_size)
            test_fail(t, "work-item %zu did not run, or gave its sub-group as %u", n % log->items,
                      log->notes[n] / 2);
}

/* A counting sort. The steps of cell c end up from starts[c] to starts[c + 1]. */
static size_t *sort_steps_by_cell(struct test *t, const struct trial_log *log, size_t *starts)
{
    size_t *sorted = test_alloc(t, log->step_count * sizeof *sorted);
    for (size_t n = 0; n < log->step_count; n++)
        starts[cell_of_step(log, n)]++;
    for (size_t c = 1; c <= log->items; c++)
        starts[c] += starts[c - 1];
    for (size_t n = log->step_count; n-- > 0;)
        sorted[--starts[cell_of_step(log, n)]] = n;
    return sorted;
}

void judge_log(struct test *t, const struct trial_log *log, struct matches *matches)
{
    expect_valid_notes(t, log);
    size_t *starts = test_alloc(t, (log->items + 1) * sizeof *starts), busiest = 0;
    const size_t *sorted = sort_steps_by_cell(t, log, starts);
    for (size_t c = 0; c < log->items; c++)
        busiest = MAX(busiest, starts[c + 1] - starts[c]);

    struct cell cell = { t, log, log->performer->target.scalar, .matches = matches };
    cell.transitions = test_alloc(t, busiest * sizeof *cell.transitions);
    cell.scratch = test_alloc(t, serial_scratch_size(busiest));
    for (; cell.number < log->items; cell.number++) {
        cell.steps = sorted + starts[cell.number];
        cell.step_count = starts[cell.number + 1] - starts[cell.number];
        cell.initial = scalar_load(cell.type, log->initial, cell.number);
        cell.final = scalar_load(cell.type, log->final, cell.number);
        if (log->performer->target.type->set == FLAG)
            cell.final = cell.final != 0; /* any other value is "set" too */
        judge_cell(&cell);
    }
    test_checked(t, log->step_count);
}

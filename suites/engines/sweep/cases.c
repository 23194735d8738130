/* Makes a step of each form of a test, and a case of each of its widths. */
#include "suites/engines/sweep/engine.h"

#include <inttypes.h>

struct width_case {
    const struct form_run *run;
    unsigned k;
};

static const char *case_name(struct test *t, const struct sweep_form *form, const char *name)
{
    return form->name ? test_format(t, "%s/%s", form->name, name) : name;
}

static struct form_run *new_run(struct test *t, const struct sweep *sweep, uint64_t seed,
                                struct totals *totals)
{
    struct form_run *run = test_alloc(t, sizeof *run);
    *run = (struct form_run){ sweep, seed, totals, .compiled = form_choose(t, sweep) };
    for (unsigned k = 0; k < run->compiled.width_count; k++)
        run->findings[k].case_name =
            case_name(t, run->compiled.form, test_format(t, "v%u", run->compiled.widths[k]));
    return run;
}

static void report_width(struct test *t, const void *context)
{
    const struct width_case *width = context;
    const struct width_findings *findings = &width->run->findings[width->k];
    if (!findings->first.found)
        return;
    struct finding finding = describe_failure(t, findings->partition, &findings->first);
    finding.wrong = findings->wrong + findings->strayed;
    if (findings->stopped_early || test_reproducing(t))
        finding.count = COUNT_VARIES;
    test_report(t, finding);
}

static void run_and_report(struct test *t, const struct sweep *sweep, const struct form_run *model)
{
    struct form_run *run = new_run(t, sweep, model->seed, model->totals);
    form_run_all(t, run);
    report_width(t, &(struct width_case){ run, 0 });
}

static void run_only_width(struct test *t, const void *context)
{
    const struct form_run *run = context;
    run_and_report(t, run->sweep, run);
}

/* In a program that holds no other form or width. */
static void run_width_alone(struct test *t, const void *context)
{
    const struct width_case *width = context;
    struct sweep_form *form = test_alloc(t, sizeof *form);
    *form = *width->run->compiled.form;
    form->widths = WIDTH(width->run->compiled.widths[width->k]);
    struct sweep *sweep = test_alloc(t, sizeof *sweep);
    *sweep = *width->run->sweep;
    sweep->program.forms = form;
    sweep->program.form_count = 1;
    sweep->form = 0;
    run_and_report(t, sweep, width->run);
}

static void run_widths_together(struct test *t, void *run)
{
    form_run_all(t, run);
}

static const char *step_name(struct test *t, const struct form_run *run)
{
    const unsigned widths = run->sweep->widths;
    return case_name(t, run->compiled.form,
                     !widths              ? "all_widths"
                     : widths == WIDTH(1) ? "scalar"
                                          : "vectors");
}

static bool is_any_selected(struct test *t, const struct form_run *run)
{
    for (unsigned k = 0; k < run->compiled.width_count; k++)
        if (test_case_selected(t, run->findings[k].case_name))
            return true;
    return test_case_selected(t, step_name(t, run));
}

static void run_cases(struct test *t, struct form_run *run)
{
    if (!is_any_selected(t, run)) {
        run->totals->incomplete = true;
        return;
    }
    if (__builtin_popcount(run->compiled.form->widths) == 1) { /* there is nothing to share */
        test_case(t, run_only_width, run, "%s", run->findings[0].case_name);
        return;
    }
    bool together = true; /* a width in the skips file may be one that hangs */
    for (unsigned k = 0; k < run->compiled.width_count; k++)
        together &= !test_case_excluded(t, run->findings[k].case_name);
    const bool ran = together && test_step(t, run_widths_together, run, "%s", step_name(t, run));
    form_run_settle(run);
    run->totals->incomplete |= !ran;
    for (unsigned k = 0; k < run->compiled.width_count; k++)
        test_case(t, ran ? report_width : run_width_alone, &(struct width_case){ run, k }, "%s",
                  run->findings[k].case_name);
}

void sweep_run(struct test *t, const struct sweep *sweeps, size_t count)
{
    struct totals totals = { .inputs = 0 };
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < SWEEP_MAX_PARTS; k++)
            totals.inputs += sweeps[i].parts[k].count;

    for (const struct sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        struct form_run *run = new_run(t, sweep, test_seed(t), &totals);
        run_cases(t, run);
        if (form_run_has_reproduced(t, run))
            return;
    }
    if (!totals.incomplete && totals.inputs_done == totals.inputs)
        test_metric_text(t, "hash", "%016" PRIx64, totals.hash);
}

#include "suites/api/themes/theme.h"

#include "harness/test/expect.h"
#include "suites/api/themes/excerpt.h"

struct theme_source {
    const char *file;
};

struct performance {
    const struct scenario *scenario, *check;
    int variant;
    struct scene *scene; /* that the checks share */
    uint64_t seed;
};

static unsigned effort(const struct test *t)
{
    return (unsigned)test_size(t, 1, 4, 40);
}

static void write_reproducer(struct test *t, const struct performance *p)
{
    if (!test_reproducing(t))
        return;
    const char *function = p->scenario->function;
    struct text main = { 0 };
    test_append(t, &main, "int main(int argc, char **argv)\n{\n");
    if (test_definition(t)->fresh)
        test_append(t, &main, "    if (argc == 3)\n        return scene_serve(%s, argv[2]);\n", function);
    test_append(t, &main, "    BEGIN(argc, argv);\n    struct scene s = scene_here(%u, %#llx);\n", effort(t),
                (unsigned long long)p->seed);
    if (test_definition(t)->fresh)
        test_append(t, &main,
                    "    scene_run_fresh(&s, (const char *[]){ \"repro\", \"fresh\", NULL }, %d);\n",
                    p->variant);
    else if (p->check)
        test_append(t, &main, "    if (scene_run(&s, %s, %d))\n        scene_run(&s, %s, %d);\n", function,
                    p->variant, p->check->function, p->variant);
    else
        test_append(t, &main, "    scene_run(&s, %s, %d);\n", function, p->variant);
    test_append(t, &main, "    return scene_verdict(&s);\n}\n");
    const char *file = strrchr(TEST_PARAMETERS(t, struct theme_source)->file, '/') + 1;
    trace_program(source_with_includes(t, "standalone.h"), source_needed_by(t, file, main.data));
}

static void report_outcome(struct test *t, const struct scene_outcome *outcome)
{
    struct finding finding = { outcome->what, outcome->got, outcome->allowed, .kind = KIND_WRONG_RESULT };
    test_checked(t, outcome->checked);
    if (*outcome->metric)
        test_metric(t, outcome->metric, outcome->value);
    if (outcome->kind > ENDS_UNABLE && *outcome->doing)
        test_doing(t, "%s", outcome->doing);
    switch (outcome->kind) {
    case ENDS_WELL: return;
    case ENDS_SKIPPED: test_skip(t, "needs %s", outcome->what);
    case ENDS_UNABLE: test_error(t, "cannot %s", outcome->what);
    case ENDS_CALL_FAILED: test_check_call(t, outcome->error, outcome->what, NULL, 0); return;
    case ENDS_WRONG_CODE: expect_refusal(t, outcome->what, outcome->error, outcome->expected); return;
    case ENDS_CRASHED: finding.kind = KIND_CRASH; break;
    case ENDS_HUNG: finding.kind = KIND_HANG; break;
    case ENDS_WRONG: break;
    }
    test_report(t, finding);
}

static void close_scene(void *scene)
{
    scene_close(scene);
}

static void tell_alive(void *test)
{
    test_progress(test, -1);
}

static void open_scene(struct test *t, struct performance *p)
{
    const struct device *device = test_device(t);
    p->seed = test_seed(t);
    p->scene = test_alloc(t, sizeof *p->scene);
    *p->scene = (struct scene){ device->platform,           device->id,          device->context,
                                .version = device->version, .effort = effort(t), .random = p->seed,
                                .alive = tell_alive,        .listener = t };
    test_defer(t, close_scene, p->scene); /* the harness itself ends a case at a call that the loader lacks */
    write_reproducer(t, p);
}

static void perform(struct test *t, const void *context)
{
    struct performance p = *(const struct performance *)context;
    open_scene(t, &p);
    if (test_definition(t)->fresh)
        scene_run_fresh(p.scene, test_fresh_command(t), p.variant);
    else
        scene_run(p.scene, p.scenario->run, p.variant);
    scene_close(p.scene);
    report_outcome(t, &p.scene->outcome);
}

static void prepare(struct test *t, void *context)
{
    struct performance *p = context;
    open_scene(t, p);
    if (!scene_run(p->scene, p->scenario->run, p->variant))
        scene_close(p->scene);
    report_outcome(t, &p->scene->outcome);
}

static void perform_check(struct test *t, const void *context)
{
    const struct performance *p = context;
    write_reproducer(t, p);
    p->scene->outcome = (struct scene_outcome){ 0 };
    scene_run(p->scene, p->check->run, p->variant);
    report_outcome(t, &p->scene->outcome);
}

static void release(struct test *t, void *context)
{
    const struct performance *p = context;
    write_reproducer(t, p);
    p->scene->outcome = (struct scene_outcome){ 0 };
    scene_close(p->scene);
    report_outcome(t, &p->scene->outcome);
}

static void perform_checks(struct test *t, struct performance *p, const char *name)
{
    const char *first = test_format(t, "%s/make", name), *last = test_format(t, "%s/release", name);
    bool wanted = test_case_selected(t, first) || test_case_selected(t, last);
    for (const struct scenario *check = p->scenario->checks; check->run; check++)
        wanted |= test_case_selected(t, test_format(t, "%s/%s", name, check->name));
    if (!wanted || !test_step(t, prepare, p, "%s", first))
        return;
    for (p->check = p->scenario->checks; p->check->run; p->check++)
        test_case(t, perform_check, p, "%s/%s", name, p->check->name);
    p->check = NULL;
    test_step(t, release, p, "%s", last);
}

static void run_scenarios(struct test *t)
{
    const struct theme_test *test = test_definition(t)->row;
    for (const struct scenario *scenario = test->scenarios;
         scenario < test->scenarios + COUNT_OF(test->scenarios) && scenario->run; scenario++) {
        for (size_t i = 0; i < MAX(scenario->row_count, 1); i++) {
            const char *row =
                scenario->rows ? *(const char *const *)((const char *)scenario->rows + i * scenario->row_size)
                               : "";
            const char *name = test_format(t, "%s%s", scenario->name, row);
            struct performance p = { scenario, .variant = (int)i };
            if (scenario->checks)
                perform_checks(t, &p, name);
            else
                test_case(t, perform, &p, "%s", name);
        }
    }
}

static int serve_fresh(const struct test_definition *definition, const char *argument)
{
    return scene_serve(((const struct theme_test *)definition->row)->scenarios[0].run, argument);
}

void theme_add(const char *theme, const char *file, const struct theme_test *test)
{
    struct test_definition definition = test->definition;
    definition.run = run_scenarios;
    definition.row = test;
    definition.parameters = PARAMETERS(struct theme_source, file);
    definition.fresh = test->fresh ? serve_fresh : NULL;
    definition.host_bound = true;
    catalog_add(definition, "api/%s/%s", theme, definition.name);
}

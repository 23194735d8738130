/* api/command_buffer/mutable/...: changing a recorded launch between runs. */
#include "suites/api/features/command_buffer.h"

#include <string.h>

#define MUTABLE "cl_khr_command_buffer_mutable_dispatch"

enum { DEVICE_MUTABLE_DISPATCH_CAPABILITIES = 0x12B0, UPDATABLE_FIELDS = 0x12B1, DISPATCH_CONFIG = 0 };
enum { GLOBAL_OFFSET = 1 << 0, GLOBAL_SIZE = 1 << 1, LOCAL_SIZE = 1 << 2, ARGUMENTS = 1 << 3 };
enum {
    COMMAND_QUEUE = 0x12A0,
    COMMAND_BUFFER,
    PROPERTIES_ARRAY,
    DISPATCH_KERNEL,
    DIMENSIONS,
    WORK_OFFSET,
    WORK_SIZE,
    LOCAL_WORK_SIZE,
    COMMAND_TYPE = 0x12AD
};

/* Two launches, of which the first is the one to change. */
struct fixture {
    struct recording *r;
    struct command *launch;
    cl_kernel kernel; /* of that one */
    void *handles[2];
    cl_ulong properties[3];
    size_t size;
};

static struct fixture *record_launches(struct test *t, cl_bitfield fields, bool on_svm)
{
    if (extension_revision(t, MUTABLE) < REVISION(2))
        test_skip(t, "needs revision 0.9.2 of " MUTABLE);
    static const char *const names[] = { "GLOBAL_OFFSET", "GLOBAL_SIZE", "LOCAL_SIZE", "ARGUMENTS" };
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++)
        require_bits(t, DEVICE_MUTABLE_DISPATCH_CAPABILITIES, "CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR",
                     fields & 1U << bit, test_format(t, "CL_MUTABLE_DISPATCH_%s_KHR", names[bit]));
    struct fixture *f = test_alloc(t, sizeof *f);
    *f = (struct fixture){ start_recording(t, (struct recording){ .flags = FLAG_MUTABLE, .reruns = true }),
                           .properties = { UPDATABLE_FIELDS, fields } };
    for (size_t i = 0; i < COUNT_OF(f->handles); i++) {
        struct command launch = random_command(f->r, KERNEL);
        launch.properties = f->properties;
        launch.handle = &f->handles[i];
        launch.from = on_svm ? SVM_A : launch.from;
        record(f->r, launch);
        f->kernel = i ? f->kernel : f->r->kernel;
    }
    f->launch = f->r->list;
    return f;
}

static struct fixture *finalized_launches(struct test *t, cl_bitfield fields)
{
    struct fixture *f = record_launches(t, fields, false);
    finalize(f->r);
    return f;
}

static cl_int update(void *commands, struct dispatch_update change)
{
    return clUpdateMutableCommandsKHR_0_9_2(commands, 1, &(cl_uint){ DISPATCH_CONFIG },
                                            &(const struct dispatch_update *){ &change });
}

/* ---- Updates ---- */

enum change { OFFSET, ITEMS, GROUP, VALUE, BUFFER, SVM_POINTER, BOTH_COMMANDS, CHANGE_COUNT };
static const struct {
    const char *name;
    cl_bitfield field;
} changes[CHANGE_COUNT] = {
    { "global_offset", GLOBAL_OFFSET }, { "global_size", GLOBAL_SIZE },   { "local_size", LOCAL_SIZE },
    { "value_argument", ARGUMENTS },    { "buffer_argument", ARGUMENTS }, { "svm_argument", ARGUMENTS },
    { "two_commands", GLOBAL_OFFSET },
};

/* Changes the model, and describes that for the driver in memory from test_alloc(). */
static struct dispatch_update *choose_change(struct fixture *f, size_t index, enum change change)
{
    struct {
        struct dispatch_update update;
        struct dispatch_setting setting;
        size_t size;
        cl_uint factor;
    } *given = test_alloc(f->r->t, sizeof *given);
    struct command *c = &f->r->list[index];
    const struct command other = random_command(f->r, KERNEL);
    struct dispatch_update *u = &given->update;
    u->command = f->handles[index];
    u->dimensions = 1; /* early revisions do not say that 0 leaves them as they are */
    switch (change) {
    case ITEMS: given->size = c->items = other.items, u->global = &given->size; break;
    case GROUP:
        given->size = c->group = c->group == other.group ? 1 : other.group, u->local = &given->size;
        break;
    case VALUE:
        given->factor = c->factor = other.factor;
        given->setting = (struct dispatch_setting){ 2, sizeof(cl_uint), &given->factor };
        break;
    case BUFFER:
        memory_at(f->r, c->to = 3 - c->from - c->to);
        given->setting = (struct dispatch_setting){ 0, sizeof(cl_mem), &f->r->memory[c->to] };
        break;
    case SVM_POINTER:
        c->from = c->from == SVM_A ? SVM_B : SVM_A;
        given->setting = (struct dispatch_setting){ 1, 0, memory_at(f->r, c->from) };
        u->svm_count = 1, u->svm_arguments = &given->setting;
        break;
    default: given->size = c->offset = other.offset, u->offset = &given->size;
    }
    if (change == VALUE || change == BUFFER)
        u->argument_count = 1, u->arguments = &given->setting;
    return u;
}

static void change_between_runs(struct test *t, const void *context)
{
    const enum change change = *(const enum change *)context;
    struct fixture *f = record_launches(t, changes[change].field, change == SVM_POINTER);
    finalize(f->r);
    run_and_compare(f->r);
    for (unsigned round = 1; round <= test_size(t, 2, 3, 20); round++) {
        const cl_uint count = change == BOTH_COMMANDS ? 2 : 1, types[] = { DISPATCH_CONFIG, DISPATCH_CONFIG };
        const struct dispatch_update *updates[2];
        for (cl_uint i = 0; i < count; i++)
            updates[i] = choose_change(f, i, change);
        CHECK_CL(t, clUpdateMutableCommandsKHR_0_9_2(f->r->commands, count, types, updates));
        for (unsigned run = 1; run <= 2; run++) { /* an update lasts */
            test_doing(t, "run %u after update %u", run, round);
            run_and_compare(f->r);
        }
    }
}

static void updates_take_effect(struct test *t)
{
    for (enum change change = 0; change < CHANGE_COUNT; change++)
        test_case(t, change_between_runs, &change, "%s", changes[change].name);
}

/* ---- Queries ---- */

static cl_int ask_command(const void *command, cl_uint name, size_t room, void *value, size_t *size)
{
    return clGetMutableCommandInfoKHR_0_9_0((void *)command, name, room, value, size);
}

static void ask_about_range(struct test *t, const void *context)
{
    const enum change change = *(const enum change *)context;
    struct fixture *f = finalized_launches(t, changes[change].field);
    const struct question question = { ask_command, f->handles[0], WORK_OFFSET + change };
    const size_t *expected = change == OFFSET  ? &f->launch->offset
                             : change == ITEMS ? &f->launch->items
                                               : &f->launch->group;
    expect_answer(t, question, expected, sizeof *expected);
    CHECK_CL(t, update(f->r->commands, *choose_change(f, 0, change)));
    test_doing(t, "after an update");
    expect_answer(t, question, expected, sizeof *expected);
}

static void ask_about(struct test *t, const void *context)
{
    const struct fixture *f = finalized_launches(t, 0);
    const struct question question = { ask_command, f->handles[0], *(const cl_uint *)context };
    switch (question.name) {
    case COMMAND_QUEUE: expect_handle(t, question, f->r->queues[0]); break;
    case COMMAND_BUFFER: expect_handle(t, question, f->r->commands); break;
    case PROPERTIES_ARRAY: expect_answer(t, question, f->properties, sizeof f->properties); break;
    case DISPATCH_KERNEL: expect_handle(t, question, f->kernel); break;
    case DIMENSIONS: EXPECT_ANSWER(t, question, cl_uint, 1); break;
    default: EXPECT_ANSWER(t, question, cl_command_type, CL_COMMAND_NDRANGE_KERNEL);
    }
}

static void queries_describe_it(struct test *t)
{
    static const char *const names[] = { "command_queue", "command_buffer", "properties_array", "kernel",
                                         "dimensions" };
    for (cl_uint name = COMMAND_QUEUE; name <= DIMENSIONS; name++)
        test_case(t, ask_about, &name, "%s", names[name - COMMAND_QUEUE]);
    test_case(t, ask_about, &(cl_uint){ COMMAND_TYPE }, "command_type");
    for (enum change change = OFFSET; change <= GROUP; change++)
        test_case(t, ask_about_range, &change, "%s", changes[change].name);
}

/* ---- Errors. The fixture's launches may change their offsets alone. ---- */

static cl_int update_recording(struct fixture *f)
{
    struct fixture *other = record_launches(f->r->t, GLOBAL_OFFSET, false);
    return update(other->r->commands,
                  (struct dispatch_update){ other->handles[0], .dimensions = 1, .offset = &f->size });
}

/* The valid one before it must not be kept. */
static cl_int update_with_second(struct fixture *f, const struct dispatch_update *second, cl_uint type)
{
    const struct dispatch_update *updates[] = {
        &(struct dispatch_update){ f->handles[0], .dimensions = 1, .offset = &(size_t){ 0 } }, second
    };
    return clUpdateMutableCommandsKHR_0_9_2(f->r->commands, 2, (cl_uint[]){ DISPATCH_CONFIG, type }, updates);
}

/* clang-format off */
#define CHANGE(...) ((struct dispatch_update){ f->handles[0], .dimensions = 1, __VA_ARGS__ })
#define UPDATE(...) update(f->r->commands, CHANGE(__VA_ARGS__))
#define ROWS(as) \
    as(null_buffer,        INVALID_COMMAND_BUFFER_KHR,  update(NULL, CHANGE(.offset = &f->size))) \
    as(recording,          CL_INVALID_OPERATION,        update_recording(f)) \
    as(immutable,          CL_INVALID_OPERATION,        clUpdateMutableCommandsKHR_0_9_2(finalized_sample(f->r->t, (struct recording){ 0 })->commands, 0, NULL, NULL)) \
    as(null_types,         CL_INVALID_VALUE,            clUpdateMutableCommandsKHR_0_9_2(f->r->commands, 1, NULL, &(const struct dispatch_update *){ &CHANGE(.offset = &f->size) })) \
    as(null_configs,       CL_INVALID_VALUE,            clUpdateMutableCommandsKHR_0_9_2(f->r->commands, 1, &(cl_uint){ DISPATCH_CONFIG }, NULL)) \
    as(second_null,        CL_INVALID_VALUE,            update_with_second(f, NULL, DISPATCH_CONFIG)) \
    as(second_unknown,     CL_INVALID_VALUE,            update_with_second(f, &CHANGE(.offset = &f->size), 1000)) \
    as(null_command,       INVALID_MUTABLE_COMMAND_KHR, update(f->r->commands, (struct dispatch_update){ .dimensions = 1, .offset = &f->size })) \
    as(foreign_command,    INVALID_MUTABLE_COMMAND_KHR, update(finalized_launches(f->r->t, GLOBAL_OFFSET)->r->commands, CHANGE(.offset = &f->size))) \
    as(other_dimensions,   CL_INVALID_OPERATION,        update(f->r->commands, (struct dispatch_update){ f->handles[0], .dimensions = 2, .offset = (size_t[2]){ 0 } })) \
    as(fixed_global_size,  CL_INVALID_OPERATION,        UPDATE(.global = &f->size)) \
    as(fixed_local_size,   CL_INVALID_OPERATION,        UPDATE(.local = &(size_t){ 1 })) \
    as(fixed_arguments,    CL_INVALID_OPERATION,        UPDATE(.argument_count = 1, .arguments = &(struct dispatch_setting){ 2, sizeof(cl_uint), &(cl_uint){ 0 } })) \
    as(info_null,          INVALID_MUTABLE_COMMAND_KHR, ask_command(NULL, DIMENSIONS, sizeof f->size, &f->size, NULL)) \
    as(info_unknown,       CL_INVALID_VALUE,            ask_command(f->handles[0], 0, sizeof f->size, &f->size, NULL)) \
    as(info_short,         CL_INVALID_VALUE,            ask_command(f->handles[0], DIMENSIONS, sizeof(cl_uint) - 1, &f->size, NULL))
/* clang-format on */
REFUSALS(refusals, ROWS);

static void runs_unchanged(struct fixture *f)
{
    run_and_compare(f->r);
}

static void refuse(struct test *t, const void *refusal)
{
    struct fixture *f = finalized_launches(t, GLOBAL_OFFSET);
    f->size = f->launch->group;
    expect_refused(t, refusal, f, runs_unchanged);
}

static void invalid_updates_are_refused(struct test *t)
{
    REFUSAL_CASES(t, refuse, refusals);
}

/* clang-format off */
#define MUTATING(path, function, text) \
    { .name = "command_buffer/mutable/" path, .run = function, .spec = "API, Mutable Commands", .needs = MUTABLE, .group = "api/features", .why = text }

SUITE(api,
    MUTATING("updates", updates_take_effect, "An update changes that field of that command, in every later run."),
    MUTATING("queries", queries_describe_it, "A command's queries tell how it was recorded, or last updated."),
    MUTATING("errors", invalid_updates_are_refused, "An invalid update returns its error, and none of it is kept."))
/* clang-format on */

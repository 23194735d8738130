/* Running a scenario, judging, and ownership. */
#include "suites/api/themes/scene.h"
#include "harness/calls/calls.h"

#include <inttypes.h>
#include <sched.h>
#include <stdarg.h>

#define PRINT_INTO(array, format)                                                                            \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        vsnprintf(array, sizeof(array), format, arguments);                                                  \
        va_end(arguments);                                                                                   \
    } while (0)

bool scene_run(struct scene *s, scenario_function *run, int variant)
{
    jmp_buf end;
    s->end = &end;
    if (!setjmp(end))
        run(s, variant);
    s->end = NULL;
    return s->outcome.kind == ENDS_WELL;
}

void scene_doing(struct scene *s, const char *format, ...)
{
    PRINT_INTO(s->outcome.doing, format);
}

void scene_metric(struct scene *s, const char *name, double value)
{
    snprintf(s->outcome.metric, sizeof s->outcome.metric, "%s", name);
    s->outcome.value = value;
}

void scene_fail(struct scene *s, enum outcome_kind kind, const char *what, const char *allowed,
                const char *got, ...)
{
    s->outcome.kind = kind;
    snprintf(s->outcome.what, sizeof s->outcome.what, "%s", what);
    snprintf(s->outcome.allowed, sizeof s->outcome.allowed, "%s", allowed);
    PRINT_INTO(s->outcome.got, got);
    longjmp(*s->end, 1);
}

void scene_needs(struct scene *s, bool is_there, const char *capability)
{
    if (!is_there)
        scene_fail(s, ENDS_SKIPPED, capability, "", "none");
}

void must_succeed(struct scene *s, const char *call, cl_int error)
{
    if (s->alive && s->returns++ % 16 == 0)
        s->alive(s->listener);
    if (!error)
        return;
    s->outcome.error = error;
    scene_fail(s, ENDS_CALL_FAILED, call, "CL_SUCCESS", "error %d", error);
}

void must_give(struct scene *s, const char *what, cl_int error, cl_int expected)
{
    s->outcome.checked++;
    if (error == expected)
        return;
    s->outcome.error = error;
    s->outcome.expected = expected;
    scene_fail(s, ENDS_WRONG_CODE, what, scene_text(s, "error %d", expected), "error %d", error);
}

void must_equal(struct scene *s, const char *what, int64_t got, int64_t expected)
{
    must_lie_in(s, what, got, expected, expected);
}

void must_lie_in(struct scene *s, const char *what, int64_t got, int64_t least, int64_t most)
{
    s->outcome.checked++;
    if (got < least || got > most)
        scene_fail(s, ENDS_WRONG, what,
                   least == most        ? scene_text(s, "%" PRId64, least)
                   : most == INT64_MAX  ? scene_text(s, "at least %" PRId64, least)
                   : least == INT64_MIN ? scene_text(s, "at most %" PRId64, most)
                                        : scene_text(s, "from %" PRId64 " to %" PRId64, least, most),
                   "%" PRId64, got);
}

void must_be(struct scene *s, const char *what, const void *got, const void *expected, const char *its_name)
{
    s->outcome.checked++;
    if (got != expected)
        scene_fail(s, ENDS_WRONG, what, its_name, "%s",
                   !got       ? "NULL"
                   : expected ? "another object"
                              : "an object");
}

void must_say(struct scene *s, const char *what, const char *got, const char *expected)
{
    enum { SHOWN = 120 };
    s->outcome.checked++;
    if (strcmp(got, expected) != 0)
        scene_fail(s, ENDS_WRONG, what,
                   scene_text(s, "\"%.*s\" (%zu characters)", SHOWN, expected, strlen(expected)),
                   "\"%.*s\" (%zu characters)", SHOWN, got, strlen(got));
}

void must_match(struct scene *s, const char *what, const cl_uint *got, const cl_uint *expected, size_t count)
{
    s->outcome.checked += count;
    for (size_t i = 0; i < count; i++)
        if (got[i] != expected[i])
            scene_fail(s, ENDS_WRONG, scene_text(s, "word %zu of %s", i, what),
                       scene_text(s, "0x%08x", expected[i]), "0x%08x", got[i]);
}

struct possession {
    enum object_kind kind;
    void *object;
};

static const char *const release_calls[] = { "clReleaseDevice",       "clReleaseContext",
                                             "clReleaseCommandQueue", "clReleaseMemObject",
                                             "clReleaseSampler",      "clReleaseProgram",
                                             "clReleaseKernel",       "clReleaseEvent",
                                             "clSetUserEventStatus",  "free" };

static cl_int release_of_kind(enum object_kind kind, void *object)
{
    switch (kind) {
    case A_DEVICE: return clReleaseDevice(object);
    case A_CONTEXT: return clReleaseContext(object);
    case A_QUEUE: return clReleaseCommandQueue(object);
    case A_MEMORY: return clReleaseMemObject(object);
    case A_SAMPLER: return clReleaseSampler(object);
    case A_PROGRAM: return clReleaseProgram(object);
    case A_KERNEL: return clReleaseKernel(object);
    case AN_EVENT: return clReleaseEvent(object);
    default: free(object); return CL_SUCCESS;
    }
}

void *scene_own(struct scene *s, enum object_kind kind, void *object)
{
    if (s->owned_count == s->owned_room) {
        struct possession *grown = realloc(s->owned, (2 * s->owned_room + 64) * sizeof *grown);
        if (!grown)
            scene_fail(s, ENDS_UNABLE, "allocate memory", "", "none");
        s->owned = grown;
        s->owned_room = 2 * s->owned_room + 64;
    }
    if (object)
        s->owned[s->owned_count++] = (struct possession){ kind, object };
    return object;
}

void *scene_created(struct scene *s, enum object_kind kind, const char *call, void *object)
{
    must_succeed(s, call, s->error);
    if (!object)
        scene_fail(s, ENDS_WRONG, call, "an object", "NULL and CL_SUCCESS");
    return scene_own(s, kind, object);
}

static enum object_kind take_out(struct scene *s, void *object)
{
    for (size_t i = s->owned_count; i-- > 0;) {
        const struct possession found = s->owned[i];
        if (found.object == object) {
            memmove(s->owned + i, s->owned + i + 1, (--s->owned_count - i) * sizeof found);
            s->queue = s->queue == object ? NULL : s->queue;
            return found.kind;
        }
    }
    scene_fail(s, ENDS_UNABLE, "release what the scene does not own", "", "none");
}

void *scene_disown(struct scene *s, void *object)
{
    take_out(s, object);
    return object;
}

void scene_release(struct scene *s, void *object)
{
    const enum object_kind kind = take_out(s, object);
    must_succeed(s, release_calls[kind], release_of_kind(kind, object));
}

void scene_release_since(struct scene *s, size_t owned_count)
{
    while (s->owned_count > owned_count)
        scene_release(s, s->owned[s->owned_count - 1].object);
}

static void note_closing(struct scene *s, const char *call, cl_int error)
{
    if (!error || s->terminated || s->outcome.kind > ENDS_SKIPPED)
        return;
    s->outcome = (struct scene_outcome){ ENDS_CALL_FAILED, error, .allowed = "CL_SUCCESS",
                                         .checked = s->outcome.checked };
    snprintf(s->outcome.what, sizeof s->outcome.what, "%s", call);
    snprintf(s->outcome.got, sizeof s->outcome.got, "error %d", error);
}

static cl_int join_gate(struct gate *gate)
{
    gate->hurried = true;
    if (!gate->joined)
        pthread_join(gate->opener, NULL);
    gate->joined = true;
    return gate->error;
}

void scene_open_gate(struct scene *s, struct gate *gate)
{
    if (!atomic_exchange(&gate->opened, true))
        gate->error = clSetUserEventStatus(gate->event, gate->status);
    must_succeed(s, "clSetUserEventStatus", join_gate(gate));
}

/* Nothing but an event may be released while a command waits for a user event. */
bool scene_close(struct scene *s)
{
    if (s->abandoned)
        s->owned_count = 0;
    for (size_t i = 0; i < s->owned_count; i++)
        if (s->owned[i].kind == A_GATE)
            note_closing(s, release_calls[A_GATE], join_gate(s->owned[i].object));
    for (int finishing = 0; finishing <= 1 && !s->terminated; finishing++)
        for (size_t i = 0; i < s->owned_count; i++)
            if (s->owned[i].kind == A_QUEUE)
                note_closing(s, finishing ? "clFinish" : "clFlush",
                             (finishing ? clFinish : clFlush)(s->owned[i].object));
    /* After a failure, a command that nothing waits for may yet write to the host's memory. */
    const bool keeps_memory = s->outcome.kind > ENDS_SKIPPED;
    while (s->owned_count) {
        const struct possession last = s->owned[--s->owned_count];
        if (last.kind == HOST_BYTES && keeps_memory)
            scene_calls(s)->data[0] = last.object;
        else
            note_closing(s, release_calls[last.kind], release_of_kind(last.kind, last.object));
    }
    free(s->owned);
    s->owned = NULL;
    s->owned_room = 0;
    return s->outcome.kind == ENDS_WELL;
}

void *scene_memory(struct scene *s, size_t size)
{
    const size_t alignment = size >= 4096 ? 4096 : sizeof(cl_long16);
    void *memory = aligned_alloc(alignment, (size / alignment + 1) * alignment);
    if (!memory)
        scene_fail(s, ENDS_UNABLE, "allocate memory", "", "none");
    return scene_own(s, HOST_BYTES, memset(memory, 0, size));
}

char *scene_text(struct scene *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = scene_memory(s, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

uint32_t scene_random(struct scene *s, uint32_t bound)
{
    s->random = s->random * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((s->random >> 32) * bound >> 32);
}

struct crew {
    void (*work)(struct scene *s, unsigned thread, void *shared);
    void *shared;
    atomic_uint arrivals;
    atomic_bool failed;
    struct scene scenes[CREW];
};

/* Spinning lets the threads leave closer together than a condition variable does. */
void scene_meet(struct scene *s)
{
    enum { SPINS = 200 };
    s->crew->arrivals++;
    s->meetings++;
    for (unsigned tries = 0; s->crew->arrivals < CREW * s->meetings; tries++) {
        if (s->crew->failed)
            longjmp(*s->end, 1);
        if (tries < SPINS)
            sched_yield();
        else
            scene_sleep(1);
    }
}

static void meet_and_work(struct scene *s, int thread)
{
    scene_meet(s);
    s->crew->work(s, (unsigned)thread, s->crew->shared);
}

static void *run_member(void *scene)
{
    struct scene *s = scene;
    if (!scene_run(s, meet_and_work, (int)(s - s->crew->scenes)))
        s->crew->failed = true;
    return NULL;
}

void scene_together(struct scene *s, void (*work)(struct scene *s, unsigned thread, void *shared),
                    void *shared)
{
    struct crew *crew = scene_memory(s, sizeof *crew);
    crew->work = work;
    crew->shared = shared;
    pthread_t threads[CREW];
    unsigned started = 0;
    for (; started < CREW; started++) {
        crew->scenes[started] =
            (struct scene){ s->platform,           s->device,           s->context,
                            .version = s->version, .effort = s->effort, .random = scene_random(s, UINT32_MAX),
                            .subject = s->subject, .alive = s->alive,   .listener = s->listener,
                            .crew = crew };
        if (pthread_create(&threads[started], NULL, run_member, &crew->scenes[started]) != 0) {
            crew->failed = true;
            break;
        }
    }
    for (unsigned i = 0; i < started; i++)
        pthread_join(threads[i], NULL);

    uint64_t checked = s->outcome.checked;
    for (struct scene *member = crew->scenes; member < crew->scenes + started; member++) {
        for (size_t i = 0; i < member->owned_count; i++)
            scene_own(s, member->owned[i].kind, member->owned[i].object);
        free(member->owned);
        checked += member->outcome.checked;
        if (s->outcome.kind <= ENDS_SKIPPED && member->outcome.kind)
            s->outcome = member->outcome;
    }
    s->outcome.checked = checked;
    if (started < CREW)
        scene_fail(s, ENDS_UNABLE, "start a thread", "", "none");
    if (s->outcome.kind)
        longjmp(*s->end, 1);
}

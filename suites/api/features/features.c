#include "suites/api/features/features.h"

#include <string.h>
#include <unistd.h>

cl_version extension_revision(struct test *t, const char *extension)
{
    test_require(t, "OpenCL 3.0 or cl_khr_extended_versioning");
    size_t size;
    const cl_name_version *listed =
        whole_answer(t, device_question(t, CL_DEVICE_EXTENSIONS_WITH_VERSION), &size);
    for (size_t i = 0; i < size / sizeof *listed; i++)
        if (strncmp(listed[i].name, extension, sizeof listed->name) == 0)
            return listed[i].version;
    test_skip(t, "needs the revision of %s in CL_DEVICE_EXTENSIONS_WITH_VERSION", extension);
}

void require_bits(struct test *t, cl_device_info query, const char *query_name, cl_bitfield bits,
                  const char *name)
{
    cl_bitfield offered = 0;
    test_query(t, query, query_name, &offered, sizeof offered);
    if ((offered & bits) != bits)
        test_skip(t, "needs %s in %s", name, query_name);
}

cl_kernel words_kernel(struct test *t, const char *name)
{
    return test_kernel(t, test_program(t, (struct source){ .files = { "api/features/words.cl" } }), name);
}

static void release_queue(void *queue)
{
    RELEASE(clReleaseCommandQueue, queue);
}

void own_unfinished_queue(struct test *t, cl_command_queue queue)
{
    test_defer(t, release_queue, queue);
}

void require_svm_flags(struct test *t, cl_svm_mem_flags flags)
{
    test_require(t, "OpenCL 2.0");
    REQUIRE_BITS(t, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    if (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)
        REQUIRE_BITS(t, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
    if (flags & CL_MEM_SVM_ATOMICS)
        REQUIRE_BITS(t, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_ATOMICS);
}

struct allocation {
    cl_context context;
    void *pointer;
};

static void free_svm(void *object)
{
    const struct allocation *allocation = object;
    clSVMFree(allocation->context, allocation->pointer);
}

void *svm_allocation(struct test *t, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    require_svm_flags(t, flags);
    struct allocation *allocation = test_alloc(t, sizeof *allocation);
    allocation->context = test_device(t)->context;
    allocation->pointer = clSVMAlloc(allocation->context, flags, size, alignment);
    if (!allocation->pointer)
        test_fail_as(t, KIND_REFUSED, "clSVMAlloc returned NULL for %zu bytes, aligned to %u", size,
                     alignment);
    test_defer(t, free_svm, allocation);
    return allocation->pointer;
}

cl_uint largest_type_size(struct test *t)
{
    return device_has(test_device(t), "int64") ? sizeof(cl_long16) : sizeof(cl_int16);
}

/* ---- Queries ---- */

static cl_int ask_device(const void *device, cl_uint name, size_t room, void *value, size_t *size)
{
    return clGetDeviceInfo((cl_device_id)device, name, room, value, size);
}

struct question device_question(struct test *t, cl_device_info name)
{
    return (struct question){ ask_device, test_device(t)->id, name };
}

static cl_int ask_platform(const void *platform, cl_uint name, size_t room, void *value, size_t *size)
{
    return clGetPlatformInfo((cl_platform_id)platform, name, room, value, size);
}

struct question platform_question(struct test *t, cl_platform_info name)
{
    return (struct question){ ask_platform, test_device(t)->platform, name };
}

static cl_int ask_queue(const void *queue, cl_uint name, size_t room, void *value, size_t *size)
{
    return clGetCommandQueueInfo((cl_command_queue)queue, name, room, value, size);
}

struct question queue_question(cl_command_queue queue, cl_command_queue_info name)
{
    return (struct question){ ask_queue, queue, name };
}

static size_t answer_size(struct test *t, struct question question)
{
    size_t size = SIZE_MAX;
    CHECK_CREATED(t, test_format(t, "the query 0x%X of its size", question.name),
                  question.ask(question.subject, question.name, 0, NULL, &size));
    if (size == SIZE_MAX)
        test_fail(t, "the query 0x%X succeeded and gave no size", question.name);
    return size;
}

static const void *answer_of_size(struct test *t, struct question question, size_t size)
{
    unsigned char *answer = memset(test_alloc(t, size + GUARD_SIZE), POISON_BYTE, size + GUARD_SIZE);
    if (size)
        CHECK_CREATED(t, test_format(t, "the query 0x%X", question.name),
                      question.ask(question.subject, question.name, size, answer, NULL));
    expect_poison(t, "what follows the answer", answer + size, GUARD_SIZE);
    return answer;
}

const void *whole_answer(struct test *t, struct question question, size_t *size)
{
    return answer_of_size(t, question, *size = answer_size(t, question));
}

const void *expect_answer(struct test *t, struct question question, const void *expected, size_t size)
{
    expect_number(t, "the size of the answer", (int64_t)answer_size(t, question), (int64_t)size);
    const void *answer = answer_of_size(t, question, size);
    if (expected && size % sizeof(cl_uint) == 0)
        expect_values(t, "the answer", U32, answer, expected, size / sizeof(cl_uint));
    else if (expected)
        expect_bytes(t, "the answer", answer, expected, size);
    return answer;
}

void expect_handle(struct test *t, struct question question, const void *expected)
{
    void *const *answer = expect_answer(t, question, NULL, sizeof *answer);
    if (*answer != expected)
        test_report(t, (struct finding){ .input = "the answer",
                                         .got = *answer ? "another handle or address" : "NULL",
                                         .allowed = expected ? "the one that it was made with" : "NULL",
                                         .evidence = { .code = "return check_address(*(void **)$0, $1);",
                                                       .arrays = { answer, expected } } });
}

/* ---- Events ---- */

static cl_int ask_event(const void *event, cl_uint name, size_t room, void *value, size_t *size)
{
    return clGetEventInfo((cl_event)event, name, room, value, size);
}

void expect_event(struct test *t, cl_event event, cl_command_type type, cl_command_queue queue)
{
    if (!test_own_event(t, event))
        test_fail(t, "the command was enqueued and gave no event");
    CHECK_CL(t, clWaitForEvents(1, &event));
    test_doing(t, "CL_EVENT_COMMAND_TYPE");
    EXPECT_ANSWER(t, ((struct question){ ask_event, event, CL_EVENT_COMMAND_TYPE }), cl_command_type, type);
    test_doing(t, "CL_EVENT_COMMAND_QUEUE");
    expect_handle(t, (struct question){ ask_event, event, CL_EVENT_COMMAND_QUEUE }, queue);
}

void expect_rising_times(struct test *t, cl_event event, cl_profiling_info last)
{
    static const char *const moments[] = { "QUEUED", "SUBMIT", "START", "END", "COMPLETE" };
    cl_ulong *times = test_alloc(t, COUNT_OF(moments) * sizeof *times);
    for (cl_uint i = 0; i <= last - CL_PROFILING_COMMAND_QUEUED; i++) {
        CHECK_CL(t, clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + i, sizeof *times, &times[i],
                                            NULL));
        test_checked(t, 1);
        if (i && times[i] < times[i - 1])
            test_report(t, (struct finding){
                               .input = test_format(t, "CL_PROFILING_COMMAND_%s", moments[i]),
                               .got = "an earlier time",
                               .allowed = test_format(t, "that of %s, or later", moments[i - 1]),
                               .evidence = { .code = "return verdict(*(cl_ulong *)$0 <= *(cl_ulong *)$1);",
                                             .arrays = { &times[i - 1], &times[i] } } });
    }
}

struct timed_event *close_gate(struct test *t)
{
    enum { WATCHDOG_MS = 5000 };
    return create_timed_event(t, WATCHDOG_MS);
}

void open_gate(struct test *t, struct timed_event *gate)
{
    CHECK_CL(t, complete_timed_event(gate));
}

void expect_held_back(struct test *t, struct timed_event *gate, cl_command_queue queue, cl_event event)
{
    enum { PAUSE_MS = 20 };
    cl_int *status = test_alloc(t, sizeof *status);
    CHECK_CL(t, clFlush(queue));
    trace_statement(NULL, "pause_for(%d);", PAUSE_MS);
    usleep(PAUSE_MS * 1000);
    CHECK_CL(t, ask_event(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL));
    const bool was_closed = !gate->completed;
    open_gate(t, gate);
    test_checked(t, 1);
    if (was_closed && *status <= CL_COMPLETE)
        test_report(t, (struct finding){
                           .input = "the status of a command that must still be waiting",
                           .got = test_format(t, "%d", *status),
                           .allowed = "one before CL_COMPLETE",
                           .evidence = { .at = status, .type = I32, .low = CL_RUNNING, .high = CL_QUEUED } });
}

/* ---- Calls that must be refused ---- */

void expect_refused(struct test *t, const struct refusal *refusal, struct fixture *f,
                    void (*still_works)(struct fixture *f))
{
    trace_refusal(refusal->error, 0);
    const cl_int error = refusal->attempt(f);
    if (error != CL_SUCCESS && (error == refusal->error || !test_reproducing(t))) {
        trace_rightly_refused();
        still_works(f);
    }
    expect_refusal(t, "the error code", error, refusal->error);
}

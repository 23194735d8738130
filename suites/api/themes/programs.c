/* Every state that a program can be in, and sources and links of unusual size. The suite `program` has
 * ordinary builds. */
#include "suites/api/themes/theme.h"

enum { VALUE = 41 };

static const char value_source[] = "kernel void value(global uint *out) { *out = NUMBER; }\n";
static const char bad_source[] = "kernel void value(global uint *out) { *out = NUMBER + ; }\n";
static const char caller_source[] =
    "uint missing(void);\nkernel void value(global uint *out) { *out = missing(); }\n";

#define OPTIONS "-D NUMBER=41"

static void must_store(struct scene *s, cl_program program, const char *name, cl_uint value)
{
    cl_mem out = scene_buffer(s, 1);
    cl_kernel kernel = scene_kernel(s, program, name);
    SET_ARGUMENT(s, kernel, 0, out);
    OK(s, clEnqueueNDRangeKernel(scene_queue(s), kernel, 1, NULL, &(size_t){ 1 }, NULL, 0, NULL, NULL));
    cl_uint *expected = scene_words(s, 1);
    *expected = value;
    must_hold(s, "the kernel's output", scene_queue(s), out, expected);
}

static cl_program compiled(struct scene *s, cl_program program, const char *options)
{
    OK(s, clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    return program;
}

static cl_program linked(struct scene *s, const char *options, cl_uint count, const cl_program *inputs)
{
    return CREATE(s, A_PROGRAM, clLinkProgram, s->context, 0, NULL, options, count, inputs, NULL, NULL);
}

static cl_program reloaded(struct scene *s, cl_program program)
{
    const size_t size = ASK(s, size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    unsigned char *binary = scene_memory(s, size);
    OK(s, clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    return CREATE(s, A_PROGRAM, clCreateProgramWithBinary, s->context, 1, &s->device, &size,
                  (const unsigned char **)&binary, NULL);
}

struct module {
    const cl_uint *words;
    size_t size;
};

/* The kernel `value` in SPIR-V 1.0. */
static struct module value_module(struct scene *s)
{
    scene_needs(s,
                s->version >= 210 &&
                    strstr(ASK_TEXT(s, clGetDeviceInfo, s->device, CL_DEVICE_IL_VERSION), "SPIR-V_1.0"),
                "SPIR-V 1.0 and OpenCL 2.1");
    const cl_uint addressing = ASK_DEVICE(s, cl_uint, CL_DEVICE_ADDRESS_BITS) == 64 ? 2 : 1;
    /* clang-format off */
    const cl_uint words[] = {
        0x07230203, 0x00010000, 0, 9, 0,
        2 << 16 | 17, 4,                      /* OpCapability Addresses */
        2 << 16 | 17, 6,                      /* OpCapability Kernel */
        3 << 16 | 14, addressing, 2,          /* OpMemoryModel Physical OpenCL */
        5 << 16 | 15, 6, 1, 0x756C6176, 0x65, /* OpEntryPoint Kernel %1 "value" */
        2 << 16 | 19, 2,                      /* %2 = OpTypeVoid */
        4 << 16 | 21, 3, 32, 0,               /* %3 = OpTypeInt 32 0 */
        4 << 16 | 32, 4, 5, 3,                /* %4 = OpTypePointer CrossWorkgroup %3 */
        4 << 16 | 33, 5, 2, 4,                /* %5 = OpTypeFunction %2 %4 */
        4 << 16 | 43, 3, 6, VALUE,            /* %6 = OpConstant %3 */
        5 << 16 | 54, 2, 1, 0, 5,             /* %1 = OpFunction %2 None %5 */
        3 << 16 | 55, 4, 7,                   /* %7 = OpFunctionParameter %4 */
        2 << 16 | 248, 8,                     /* %8 = OpLabel */
        3 << 16 | 62, 7, 6,                   /* OpStore %7 %6 */
        1 << 16 | 253,                        /* OpReturn */
        1 << 16 | 56,                         /* OpFunctionEnd */
    };
    /* clang-format on */
    return (struct module){ memcpy(scene_memory(s, sizeof words), words, sizeof words), sizeof words };
}

enum {
    NO_BINARY = CL_PROGRAM_BINARY_TYPE_NONE,
    OBJECT = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
    LIBRARY = CL_PROGRAM_BINARY_TYPE_LIBRARY,
    EXECUTABLE = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
    UNSAID = -1
};

/* `steps` are, in turn: build, compile, link, make a library (a), reload the binary. A capital must fail. */
struct state {
    const char *name;
    const char *source; /* NULL for SPIR-V */
    const char *steps;
    int binary_type;
};

static const struct state states[] = {
    { "source", value_source, "", NO_BINARY },
    { "built", value_source, "b", EXECUTABLE },
    { "build_failed", bad_source, "B", NO_BINARY },
    { "compiled", value_source, "c", OBJECT },
    { "compile_failed", bad_source, "C", NO_BINARY },
    { "compiled_then_built", value_source, "cb", EXECUTABLE },

    { "library", value_source, "ca", LIBRARY },
    { "linked", value_source, "cl", EXECUTABLE },
    { "library_linked", value_source, "cal", EXECUTABLE },
    { "link_failed", caller_source, "cL", NO_BINARY },
    { "binary", value_source, "br", UNSAID },
    { "binary_built", value_source, "brb", EXECUTABLE },
    { "linked_binary_built", value_source, "clrb", EXECUTABLE },
    { "object_binary", value_source, "cr", OBJECT },
    { "library_binary", value_source, "car", LIBRARY },
    { "il", NULL, "", UNSAID },
    { "il_built", NULL, "b", EXECUTABLE },
    { "il_compiled", NULL, "c", OBJECT },
    { "il_linked", NULL, "cl", EXECUTABLE },
    { "il_binary_built", NULL, "brb", EXECUTABLE },
};

struct subject {
    cl_program program;
    cl_build_status status;
    const char *options; /* of the last step; NULL where the driver may give the binary's own */
    bool is_original;    /* made from the source or the module itself */
};

static void take_step(struct scene *s, struct subject *now, char step, const char *options)
{
    now->status = step >= 'a' ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    now->options = options;
    switch (step) {
    case 'b':
        now->options = now->is_original ? options : NULL;
        OK(s, clBuildProgram(now->program, 0, NULL, now->options, NULL, NULL));
        return;
    case 'B':
        must_give(s, "clBuildProgram of bad source",
                  clBuildProgram(now->program, 0, NULL, options, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
        return;
    case 'c': compiled(s, now->program, options); return;
    /* program/error/compile judges the code. */
    case 'C':
        must_equal(s, "whether bad source compiles",
                   clCompileProgram(now->program, 0, NULL, options, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS,
                   false);
        return;
    case 'r': *now = (struct subject){ reloaded(s, now->program), CL_BUILD_NONE, "", false }; return;
    case 'L':
        now->program = scene_own(
            s, A_PROGRAM,
            clLinkProgram(s->context, 0, NULL, now->options = "", 1, &now->program, NULL, NULL, &s->error));
        must_equal(s, "whether a call of a missing function links", s->error == CL_SUCCESS, false);
        if (!now->program)
            scene_fail(s, ENDS_WRONG, "what clLinkProgram returns when a link begins and fails",
                       "a program, whose log can be read", "NULL");
        break;
    default: now->program = linked(s, now->options = step == 'a' ? "-create-library" : "", 1, &now->program);
    }
    now->is_original = false;
}

static void reach_state(struct scene *s, int variant)
{
    const struct state *state = &states[variant];
    struct subject *now = s->subject = scene_memory(s, sizeof *now);
    *now = (struct subject){ NULL, CL_BUILD_NONE, "", true };
    if (state->source) {
        now->program = scene_source(s, state->source);
    } else {
        const struct module module = value_module(s);
        now->program = CREATE(s, A_PROGRAM, clCreateProgramWithIL, s->context, module.words, module.size);
        memset((void *)module.words, 0, module.size); /* the driver must have taken a copy */
    }
    for (const char *step = state->steps; *step; step++)
        take_step(s, now, *step, state->source ? OPTIONS : "");
}

#define ASK_BUILD(s, type, query)                                                                            \
    ASK(s, type, clGetProgramBuildInfo, ((struct subject *)(s)->subject)->program, (s)->device, query)

static void status_is_of_last_step(struct scene *s, int unused)
{
    (void)unused;
    must_equal(s, "CL_PROGRAM_BUILD_STATUS", ASK_BUILD(s, cl_build_status, CL_PROGRAM_BUILD_STATUS),
               ((struct subject *)s->subject)->status);
}

static void options_are_of_last_step(struct scene *s, int unused)
{
    (void)unused;
    const struct subject *now = s->subject;
    const char *options =
        ASK_TEXT(s, clGetProgramBuildInfo, now->program, s->device, CL_PROGRAM_BUILD_OPTIONS);

    if (now->options)
        must_say(s, "CL_PROGRAM_BUILD_OPTIONS", options, now->options);
    else
        scene_metric(s, "built_binary_tells_options", *options != 0);
}

static void log_is_text(struct scene *s, int unused)
{
    (void)unused;
    const struct subject *now = s->subject;
    size_t size;
    const char *text =
        ASK_ARRAY(s, &size, clGetProgramBuildInfo, now->program, s->device, CL_PROGRAM_BUILD_LOG);
    must_equal(s, "the size of CL_PROGRAM_BUILD_LOG, against its length and a NUL", (int64_t)size,
               (int64_t)strlen(text) + 1);
    if (now->status == CL_BUILD_NONE)
        must_say(s, "the log before any build", text, "");
    if (now->status == CL_BUILD_ERROR)
        must_lie_in(s, "the length of the log after a failure", (int64_t)strlen(text), 1, INT64_MAX);
}

static void binary_is_of_last_step(struct scene *s, int variant)
{
    const struct subject *now = s->subject;
    const int expected = states[variant].binary_type;
    const cl_uint type = ASK_BUILD(s, cl_uint, CL_PROGRAM_BINARY_TYPE);
    if (expected == UNSAID)
        scene_metric(s, scene_text(s, "binary_type_of_%s", states[variant].name), type);
    else
        must_equal(s, "CL_PROGRAM_BINARY_TYPE", type, expected);
    if (expected > NO_BINARY)
        must_lie_in(s, "CL_PROGRAM_BINARY_SIZES",
                    (int64_t)ASK(s, size_t, clGetProgramInfo, now->program, CL_PROGRAM_BINARY_SIZES), 1,
                    INT64_MAX);
}

static void origin_is_kept(struct scene *s, int variant)
{
    const struct subject *now = s->subject;
    const char *source = states[variant].source;
    must_be(s, "CL_PROGRAM_CONTEXT", ASK(s, cl_context, clGetProgramInfo, now->program, CL_PROGRAM_CONTEXT),
            s->context, "its context");
    must_be(s, "CL_PROGRAM_DEVICES", ASK(s, cl_device_id, clGetProgramInfo, now->program, CL_PROGRAM_DEVICES),
            s->device, "its device");
    if (now->is_original && source) {
        must_say(s, "CL_PROGRAM_SOURCE", ASK_TEXT(s, clGetProgramInfo, now->program, CL_PROGRAM_SOURCE),
                 source);
    } else if (now->is_original) {
        const struct module module = value_module(s);
        size_t size;
        const cl_uint *words = ASK_ARRAY(s, &size, clGetProgramInfo, now->program, CL_PROGRAM_IL);
        must_equal(s, "the size of CL_PROGRAM_IL", (int64_t)size, (int64_t)module.size);
        must_match(s, "CL_PROGRAM_IL", words, module.words, size / sizeof *words);
    }
}

/* Whether a loaded executable counts as built is left open. */
static bool may_count_as_built(int variant)
{
    return states[variant].binary_type == UNSAID && *states[variant].steps;
}

static void only_executable_lists_kernels(struct scene *s, int variant)
{
    cl_program program = ((struct subject *)s->subject)->program;
    size_t count = 0;
    const cl_int code = clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL);
    if (states[variant].binary_type != EXECUTABLE && (code || !may_count_as_built(variant))) {
        must_give(s, "CL_PROGRAM_NUM_KERNELS without an executable", code, CL_INVALID_PROGRAM_EXECUTABLE);
        return;
    }
    must_succeed(s, "clGetProgramInfo", code);
    must_equal(s, "CL_PROGRAM_NUM_KERNELS", (int64_t)count, 1);
    must_say(s, "CL_PROGRAM_KERNEL_NAMES", ASK_TEXT(s, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES),
             "value");
}

static void only_executable_runs(struct scene *s, int variant)
{
    cl_program program = ((struct subject *)s->subject)->program;
    if (states[variant].binary_type != EXECUTABLE) {
        scene_own(s, A_KERNEL, clCreateKernel(program, "value", &s->error));
        if (s->error || !may_count_as_built(variant)) {
            must_give(s, "clCreateKernel without an executable", s->error, CL_INVALID_PROGRAM_EXECUTABLE);
            return;
        }
    }
    must_store(s, program, "value", VALUE);
}

static const struct scenario state_checks[] = { ONE("status", status_is_of_last_step),
                                                ONE("options", options_are_of_last_step),
                                                ONE("log", log_is_text),
                                                ONE("binary", binary_is_of_last_step),
                                                ONE("origin", origin_is_kept),
                                                ONE("kernels", only_executable_lists_kernels),
                                                ONE("run", only_executable_runs),
                                                { 0 } };

struct notified_step {
    const char *name;
    const char *source;
    char step; /* as in a state */
};

/* program/build/callback has a build that succeeds. */
static const struct notified_step notified_steps[] = {
    { "build_failed", bad_source, 'B' },   { "compiled", value_source, 'c' },
    { "compile_failed", bad_source, 'C' }, { "linked", value_source, 'l' },
    { "link_failed", caller_source, 'L' },
};

/* data[0] is the device. */
static void CL_CALLBACK note_build_status(cl_program program, void *calls)
{
    cl_build_status status = CL_BUILD_NONE;
    clGetProgramBuildInfo(program, ((struct calls *)calls)->data[0], CL_PROGRAM_BUILD_STATUS, sizeof status,
                          &status, NULL);
    note_call(calls, program, status);
}

static void callback_sees_the_end(struct scene *s, int variant)
{
    enum { SLOWEST_BUILD = 60000 };
    const char step = notified_steps[variant].step;
    cl_program program = scene_source(s, notified_steps[variant].source);
    struct calls *calls = scene_calls(s);
    calls->data[0] = s->device;
    cl_int code;
    if (step == 'B')
        code = clBuildProgram(program, 0, NULL, OPTIONS, note_build_status, calls);
    else if (step == 'c' || step == 'C')
        code = clCompileProgram(program, 0, NULL, OPTIONS, 0, NULL, NULL, note_build_status, calls);
    else
        program = scene_own(s, A_PROGRAM,
                            clLinkProgram(s->context, 0, NULL, "", 1,
                                          (cl_program[]){ compiled(s, program, OPTIONS) }, note_build_status,
                                          calls, &code));
    /* The call may or may not wait, and so may or may not report a failure itself. */
    if (step >= 'a')
        must_succeed(s, step == 'c' ? "clCompileProgram" : "clLinkProgram", code);
    if (!program)
        scene_fail(s, ENDS_WRONG, "what clLinkProgram returns when a link begins",
                   "a program, whose log can be read", "NULL");
    for (int waited = 0; !code && !calls->count && waited < SLOWEST_BUILD; waited++) {
        if (waited >= PATIENCE && ASK(s, cl_build_status, clGetProgramBuildInfo, program, s->device,
                                      CL_PROGRAM_BUILD_STATUS) != CL_BUILD_IN_PROGRESS)
            break;
        scene_sleep(1);
    }
    await_calls(s, "the callback", calls, 1);
    must_be(s, "the callback's program", calls->object, program, "the one that was worked on");
    must_equal(s, "CL_PROGRAM_BUILD_STATUS in the callback", calls->status,
               step >= 'a' ? CL_BUILD_SUCCESS : CL_BUILD_ERROR);
    if (step == 'l')
        must_store(s, program, "value", VALUE);
}

/* Unit N has a function that adds N to what unit N - 1 gives. The last has the kernel. */
static void compile_units(struct scene *s, cl_program *units, cl_uint count)
{
    units[0] = compiled(s, scene_source(s, "uint sum0(void) { return 0; }\n"), "");
    for (cl_uint i = 1; i < count; i++) {
        const char *format =
            i + 1 < count
                ? "uint sum%1$u(void);\nuint sum%2$u(void) { return sum%1$u() + %2$u; }\n"
                : "uint sum%1$u(void);\nkernel void value(global uint *out) { *out = sum%1$u() + %2$u; }\n";
        units[i] = compiled(s, scene_source(s, scene_text(s, format, i - 1, i)), "");
    }
}

enum { UNITS = 4, SUM_OF_UNITS = 1 + 2 + 3 };

static void compile_four_units(struct scene *s, int unused)
{
    (void)unused;
    compile_units(s, s->subject = scene_memory(s, UNITS * sizeof(cl_program)), UNITS);
}

static void units_link_in_both_orders(struct scene *s, int unused)
{
    (void)unused;
    const cl_program *units = s->subject;
    must_store(s, linked(s, "", UNITS, units), "value", SUM_OF_UNITS);
    must_store(s, linked(s, "", UNITS, (cl_program[]){ units[3], units[2], units[1], units[0] }), "value",
               SUM_OF_UNITS);
}

/* The inner library calls a function that it lacks. Each input is released once it has been linked. */
static void libraries_nest(struct scene *s, int unused)
{
    (void)unused;
    const cl_program *units = s->subject;
    cl_program inner = linked(s, "-create-library", 2, units + 1);
    cl_program outer = linked(s, "-create-library", 2, (cl_program[]){ inner, units[0] });
    scene_release(s, inner);
    cl_program whole = linked(s, "", 2, (cl_program[]){ units[3], outer });
    scene_release(s, outer);
    must_store(s, whole, "value", SUM_OF_UNITS);
}

static void failed_link_harms_no_input(struct scene *s, int unused)
{
    (void)unused;
    const cl_program *units = s->subject;
    scene_own(s, A_PROGRAM,
              clLinkProgram(s->context, 0, NULL, "", UNITS - 1, units + 1, NULL, NULL, &s->error));
    must_equal(s, "whether a call of a missing function links", s->error == CL_SUCCESS, false);
    for (size_t i = 0; i < UNITS; i++) {
        must_equal(
            s, "an input's CL_PROGRAM_BUILD_STATUS",
            ASK(s, cl_build_status, clGetProgramBuildInfo, units[i], s->device, CL_PROGRAM_BUILD_STATUS),
            CL_BUILD_SUCCESS);
        must_equal(s, "an input's CL_PROGRAM_BINARY_TYPE",
                   ASK(s, cl_uint, clGetProgramBuildInfo, units[i], s->device, CL_PROGRAM_BINARY_TYPE),
                   OBJECT);
    }
    must_store(s, linked(s, "", UNITS, units), "value", SUM_OF_UNITS);
}

static void kernels_of_two_units_link(struct scene *s, int unused)
{
    (void)unused;
    const cl_program *units = s->subject;
    const char *source = "kernel void value(global uint *out);\nkernel void doubled(global uint *out) { "
                         "value(out); *out *= 2; }\n";
    cl_program whole = linked(
        s, "", UNITS + 1,
        (cl_program[]){ units[0], units[1], units[2], units[3], compiled(s, scene_source(s, source), "") });
    must_equal(s, "CL_PROGRAM_NUM_KERNELS",
               (int64_t)ASK(s, size_t, clGetProgramInfo, whole, CL_PROGRAM_NUM_KERNELS), 2);
    must_store(s, whole, "doubled", 2 * SUM_OF_UNITS);
}

static const struct scenario link_checks[] = { ONE("orders", units_link_in_both_orders),
                                               ONE("nested_libraries", libraries_nest),
                                               ONE("after_failure", failed_link_harms_no_input),
                                               ONE("two_kernels", kernels_of_two_units_link),
                                               { 0 } };

static const char *const link_rows[] = { "four_units" };

static char *repeated(struct scene *s, const char *part, size_t count)
{
    const size_t length = strlen(part);
    char *text = scene_memory(s, length * count + 1);
    for (size_t i = 0; i < count * length; i++)
        text[i] = part[i % length];
    return text;
}

static void source_has_megabytes(struct scene *s, int unused)
{
    (void)unused;
    const char *source = scene_text(
        s, "%s%s", repeated(s, "/* A line of a long source, which says nothing. */\n", 50000), value_source);
    cl_program program = scene_program(s, source, OPTIONS);
    must_say(s, "CL_PROGRAM_SOURCE", ASK_TEXT(s, clGetProgramInfo, program, CL_PROGRAM_SOURCE), source);
    must_store(s, program, "value", VALUE);
}

/* They make one line, and none ends in a NUL. */
static void source_has_many_strings(struct scene *s, int unused)
{
    (void)unused;
    enum { TERMS = 400 };
    const char *source = scene_text(s, "kernel void value(global uint *out) { uint x = 0; %s*out = x; }",
                                    repeated(s, "x += 3u; ", TERMS));
    const cl_uint count = (cl_uint)strlen(source);
    const char **strings = scene_memory(s, count * sizeof *strings);
    size_t *lengths = scene_memory(s, count * sizeof *lengths);
    for (cl_uint i = 0; i < count; i++) {
        strings[i] = source + i;
        lengths[i] = 1;
    }
    cl_program program = CREATE(s, A_PROGRAM, clCreateProgramWithSource, s->context, count, strings, lengths);
    OK(s, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    must_store(s, program, "value", 3 * TERMS);
}

static void options_are_long(struct scene *s, int unused)
{
    (void)unused;
    enum { MACROS = 1000, EACH_LENGTH = 32 };
    char *options = scene_memory(s, MACROS * EACH_LENGTH), *end = options;
    for (int i = 0; i < MACROS - 1; i++)
        end += snprintf(end, EACH_LENGTH, "-D MACRO_%d=%d ", i, i);
    snprintf(end, EACH_LENGTH, "-D NUMBER=MACRO_998");
    must_store(s, scene_program(s, value_source, options), "value", 998);
}

static void program_has_many_kernels(struct scene *s, int unused)
{
    (void)unused;
    enum { KERNELS = 130, EACH_LENGTH = 80 };
    char *source = scene_memory(s, KERNELS * EACH_LENGTH), *end = source;
    for (int i = 0; i < KERNELS; i++)
        end += snprintf(end, EACH_LENGTH, "kernel void kernel_number_%d(global uint *out) { *out = %d; }\n",
                        i, i);
    cl_program program = scene_program(s, source, "");
    const char *names =
        scene_text(s, ";%s;", ASK_TEXT(s, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES));
    must_equal(s, "CL_PROGRAM_NUM_KERNELS",
               (int64_t)ASK(s, size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), KERNELS);
    for (int i = 0; i < KERNELS; i++)
        must_equal(s, "whether CL_PROGRAM_KERNEL_NAMES has a kernel",
                   strstr(names, scene_text(s, ";kernel_number_%d;", i)) != NULL, true);
    must_store(s, program, "kernel_number_129", 129);
}

static void program_has_no_kernel(struct scene *s, int unused)
{
    (void)unused;
    cl_program program = scene_program(s, "uint twice(uint x) { return 2 * x; }\n", "");
    cl_uint count = 9;
    must_equal(s, "CL_PROGRAM_NUM_KERNELS",
               (int64_t)ASK(s, size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 0);
    must_say(s, "CL_PROGRAM_KERNEL_NAMES", ASK_TEXT(s, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES),
             "");
    OK(s, clCreateKernelsInProgram(program, 0, NULL, &count));
    must_equal(s, "the count from clCreateKernelsInProgram", count, 0);
}

struct name_length {
    const char *name;
    size_t length;
};

static const struct name_length name_lengths[] = { { "100", 100 }, { "300", 300 }, { "2000", 2000 } };

static void kernel_has_long_name(struct scene *s, int variant)
{
    const char *name = repeated(s, "n", name_lengths[variant].length);
    cl_program program =
        scene_program(s, scene_text(s, "kernel void %s(global uint *out) { *out = 41; }\n", name), "");
    must_say(s, "CL_PROGRAM_KERNEL_NAMES", ASK_TEXT(s, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES),
             name);
    must_say(s, "CL_KERNEL_FUNCTION_NAME",
             ASK_TEXT(s, clGetKernelInfo, scene_kernel(s, program, name), CL_KERNEL_FUNCTION_NAME), name);
    must_store(s, program, name, VALUE);
}

static void argument_has_long_name(struct scene *s, int unused)
{
    (void)unused;
    const char *name = repeated(s, "a", 2000), *type = repeated(s, "t", 2000);
    const char *source =
        scene_text(s, "typedef struct { uint x; } %s;\nkernel void value(global %s *%s) { %s->x = 41; }\n",
                   type, type, name, name);
    cl_program program = scene_program(s, source, "-cl-kernel-arg-info");
    cl_kernel kernel = scene_kernel(s, program, "value");
    must_say(s, "CL_KERNEL_ARG_NAME", ASK_TEXT(s, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME), name);
    must_say(s, "CL_KERNEL_ARG_TYPE_NAME",
             ASK_TEXT(s, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), scene_text(s, "%s*", type));
    must_store(s, program, "value", VALUE);
}

/* clang-format off */
THEME(programs,
    { { "states", .why = "In each state, a program tells of its last build, compilation or link, and only an executable has kernels.",
        .spec = "API, Program Object Queries; Separate Compilation and Linking of Programs", .needs = "compiler", .cost = 4 },
      .scenarios = { EACH_CHECKED("", reach_state, states, state_checks) } },
    { { "callbacks", .why = "The callback of a build, compilation or link comes once, and sees how it ended.",
        .spec = "API, Building Program Executables; Separate Compilation and Linking of Programs", .needs = "compiler", .cost = 1 },
      .scenarios = { EACH("", callback_sees_the_end, notified_steps) } },
    { { "links", .why = "Objects and libraries link in any order and grouping, and stay as they were.",
        .spec = "API, Separate Compilation and Linking of Programs", .needs = "compiler", .cost = 2 },
      .scenarios = { EACH_CHECKED("", compile_four_units, link_rows, link_checks) } },
    { { "sizes", .why = "A program's source, options and kernels may be as many and as long as memory allows.",
        .spec = "API, Creating Program Objects; Building Program Executables", .needs = "compiler", .cost = 3 },
      .scenarios = { ONE("long_source", source_has_megabytes), ONE("many_strings", source_has_many_strings), ONE("long_options", options_are_long),
                     ONE("many_kernels", program_has_many_kernels), ONE("no_kernel", program_has_no_kernel) } },
    { { "names", .why = "An identifier has no greatest length.",
        .spec = "C99 6.4.2.1, Identifiers; API, Kernel Object Queries", .needs = "compiler", .cost = 2 },
      .scenarios = { EACH("kernel/", kernel_has_long_name, name_lengths), ONE("argument", argument_has_long_name) } })
/* clang-format on */

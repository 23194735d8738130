/* Writes, builds and binds the kernels: as a rule one for each form, with a function for each width. */
#include "harness/base/text.h"
#include "suites/engines/sweep/engine.h"

#include <string.h>

enum {
    GROUP_SIZE = 128,
    FORMS_IN_A_JOINT_KERNEL = 8, /* more would slow a run of only a few of them */
    WIDEST_VECTOR = sizeof(cl_long16),
};

static const char *const pointer_macros[] = {
    [SWEEP_PRIVATE] = "POINTER_PRIVATE",
    [SWEEP_LOCAL] = "POINTER_LOCAL",
    [SWEEP_GLOBAL] = "POINTER_GLOBAL",
    [SWEEP_GENERIC] = "POINTER_GENERIC",
};

/* The first capability that the form needs and the device lacks, or NULL. */
static const char *missing_capability(const struct device *device, const struct sweep_form *form)
{
    for (unsigned i = 0; i < form->argument_count + form_result_count(form); i++) {
        enum scalar type =
            i < form->argument_count ? form->arguments[i] : form->results[i - form->argument_count];
        bool computed = form->in_memory != (i < form->argument_count ? IN_MEMORY_ARGUMENT : IN_MEMORY_RESULT);
        if (computed && scalars[type].needs && !device_has(device, scalars[type].needs))
            return scalars[type].needs;
    }
    if (form->pointer == SWEEP_GENERIC && !device_has(device, "__opencl_c_generic_address_space"))
        return "__opencl_c_generic_address_space";
    return form->needs && !device_has(device, form->needs) ? form->needs : NULL;
}

bool sweep_supports(const struct device *device, const struct sweep_form *form)
{
    return !missing_capability(device, form);
}

static bool holds_width(unsigned widths, unsigned width)
{
    return !widths || (widths & WIDTH(width));
}

static const char *width_suffix(struct test *t, unsigned width)
{
    return width == 1 ? "" : test_format(t, "%u", width);
}

char *form_expression(struct test *t, const struct sweep_form *form, unsigned width)
{
    const char *rest = width == 1 && form->scalar_expression ? form->scalar_expression : form->expression;
    struct text text = { 0 };
    for (const char *mark; (mark = strchr(rest, '$')); rest = mark + 1)
        test_append(t, &text, "%.*s%s", (int)(mark - rest), rest, width_suffix(t, width));
    test_append(t, &text, "%s", rest);
    return text.data;
}

/* A type at one width, spelled for the macros of engines/sweep.cl. */
struct spelling {
    const char *element, *vector, *access;
};

static struct spelling spell(struct test *t, enum scalar type, unsigned width)
{
    const char *element = scalars[type].opencl;
    return (struct spelling){ element, test_format(t, "%s%s", element, width_suffix(t, width)),
                              width == 3 ? "THREE" : "WHOLE" };
}

static void write_arguments(struct test *t, struct text *text, const struct sweep_form *form, unsigned width)
{
    for (unsigned i = 0; i < form->argument_count; i++) {
        struct spelling type = spell(t, form->arguments[i], width);
        if (form->stays_scalar[i])
            test_append(t, text, "    %s %c = LOAD_LANE(%s, memory + at.s%u, %u, 0);\n", type.element,
                        'a' + i, type.element, i, width);
        else
            test_append(t, text, "    %s %c = LOAD_%s(%s, %s, memory + at.s%u);\n", type.vector, 'a' + i,
                        type.access, type.vector, type.element, i);
    }
}

static void write_body(struct test *t, struct text *text, const struct sweep_form *form, unsigned width)
{
    unsigned result_width = width / form_inputs_per_result(form, width);
    struct spelling first = spell(t, form->results[0], result_width),
                    second = spell(t, form->results[1], result_width);
    const char *expression = form_expression(t, form, width);

    if (form->pragma)
        test_append(t, text, "#pragma %s\n", form->pragma);
    if (form->in_memory != IN_MEMORY_ARGUMENT)
        write_arguments(t, text, form, width);
    if (form->pointer) /* The target starts as poison, so that a missing store shows. */
        test_append(t, text, "    %s(%s, %u);\n    *p = LOAD_%s(%s, %s, out + at.s4);\n",
                    pointer_macros[form->pointer], second.vector, result_width, second.access, second.vector,
                    second.element);
    if (form->in_memory == IN_MEMORY_RESULT)
        test_append(t, text, "    %s;\n", expression);
    else
        test_append(t, text, "    %s result = %s;\n    STORE_%s(%s, %s, out, result);\n", first.vector,
                    expression, first.access, first.vector, first.element);
    if (form->pointer)
        test_append(t, text, "    STORE_%s(%s, %s, out + at.s4, *p);\n", second.access, second.vector,
                    second.element);
}

static unsigned kernel_of_width(const struct sweep_form *form, unsigned width)
{
    return form->lengthy ? width / 8 : 0;
}

/* PoCL applies a math option otherwise to a function than to a kernel's own code, such as a user's. */
static bool stays_out_of_line(struct test *t, const struct sweep_program *program)
{
    return test_device(t)->type & CL_DEVICE_TYPE_CPU && !*or_empty(program->options) &&
           !*test_build_options(t);
}

/*
 * Making a kernel of host code, with the host's linker, costs as much as compiling a small form. So such
 * forms share kernels. Each is still a function of its own, and the others' are not run.
 */
static bool joins_kernel(struct test *t, const struct sweep_program *program, size_t number)
{
    const struct sweep_form *form = &program->forms[number];
    return test_device(t)->runs_host_code && stays_out_of_line(t, program) && !form->lengthy &&
           form->pointer != SWEEP_LOCAL;
}

static void write_form(struct test *t, struct text *text, const struct sweep_form *form, size_t number,
                       bool joint)
{
    const char *room = form->pointer == SWEEP_LOCAL ? spell(t, form->results[1], MAX_LANES).vector : "uint";
    struct text calls[MOST_KERNELS] = { 0 };
    for (unsigned k = 0; k < WIDTH_COUNT; k++) {
        unsigned width = vector_widths[k];
        if (!holds_width(form->widths, width))
            continue;
        test_append(t, text, "\nWIDTH_FUNCTION(form%zu_width%u, %s)\n{\n", number, width, room);
        write_body(t, text, form, width);
        test_append(t, text, "}\n");
        test_append(t, &calls[kernel_of_width(form, width)], "    RUN_WIDTH(form%zu_width%u, %u)\n", number,
                    width, k);
    }
    for (unsigned k = 0; k < MOST_KERNELS; k++) {
        if (!calls[k].data)
            continue;
        test_append(t, text, "\nFORM_FUNCTION(form%zu_%u, %s)\n{\n%s}\n", number, k, room, calls[k].data);
        if (!joint)
            test_append(
                t, text,
                "\nkernel void sweep_form%zu_%u(FORM_PARAMETERS(%s))\n{\n    RUN_FORM(form%zu_%u);\n}\n",
                number, k, room, number, k);
    }
}

static const char *joint_kernel_name(struct test *t, size_t number)
{
    return test_format(t, "sweep_from_form%zu", number - number % FORMS_IN_A_JOINT_KERNEL);
}

/* The forms from `first` up to `end` that the device can have. */
static struct source write_program(struct test *t, const struct sweep_program *program, size_t first,
                                   size_t end)
{
    struct text text = { 0 }, cases = { 0 };
    test_append(t, &text, "#define OUT_OF_LINE %s\n%s\n%s\n",
                stays_out_of_line(t, program) ? "__attribute__((noinline))" : "",
                test_kernel_text(t, "engines/sweep.cl"), program->prelude ? program->prelude : "");
    for (size_t i = first; i < end; i++) {
        const bool joint = end - first > 1 && joins_kernel(t, program, i);
        if (sweep_supports(test_device(t), &program->forms[i])) {
            write_form(t, &text, &program->forms[i], i, joint);
            if (joint)
                test_append(t, &cases, "    case %zu: RUN_FORM(form%zu_0); break;\n", i, i);
        }
        if (cases.data && (i + 1 == end || (i + 1) % FORMS_IN_A_JOINT_KERNEL == 0)) {
            test_append(t, &text,
                        "\nkernel void %s(FORM_PARAMETERS(uint))\n{\n    switch (at.s6) {\n%s    }\n}\n",
                        joint_kernel_name(t, i), cases.data);
            cases = (struct text){ 0 };
        }
    }
    return (struct source){ .prelude = text.data, .options = program->options, .modern = program->modern };
}

struct compiled_form form_choose(struct test *t, const struct sweep *sweep)
{
    const struct sweep_form *form = &sweep->program.forms[sweep->form];
    const char *missing = missing_capability(test_device(t), form);
    if (missing)
        test_skip(t, "needs %s", missing);

    struct compiled_form compiled = { .form = form,
                                      .number = sweep->form,
                                      .on_cpu = test_device(t)->type & CL_DEVICE_TYPE_CPU };
    for (unsigned k = 0; k < WIDTH_COUNT; k++)
        if (holds_width(form->widths, vector_widths[k]) && holds_width(sweep->widths, vector_widths[k]))
            compiled.widths[compiled.width_count++] = vector_widths[k];
    if (!compiled.width_count)
        test_error(t, "the sweep of %s has no width to run", form->expression);
    return compiled;
}

struct layout form_layout(const struct compiled_form *compiled, size_t inputs, bool compared_on_device)
{
    const struct sweep_form *form = compiled->form;
    const size_t unit = compared_on_device ? TILE_SIZE : WIDEST_VECTOR;
    struct layout layout = { .inputs = inputs };

    for (unsigned i = 0; i < form_result_count(form); i++) {
        layout.stride += ROUND_UP(inputs * scalars[form->results[i]].size + GUARD_SIZE, unit);
        layout.results[i + 1] = layout.stride;
    }
    if (compared_on_device)
        layout.first_width =
            ROUND_UP((compiled->width_count - 1) * layout.stride / TILE_SIZE * TILE_COLUMNS, unit);
    layout.size = layout.room = layout.first_width + compiled->width_count * layout.stride;
    if (form->pointer == SWEEP_GLOBAL)
        layout.size += ROUND_UP(inputs / 3 * 4 * scalars[form->results[1]].size, unit);
    for (unsigned i = 0; i < form->argument_count; i++) {
        layout.arguments[i] = layout.size;
        layout.size += ROUND_UP(inputs * scalars[form->arguments[i]].size, unit);
    }
    return layout;
}

static struct grid form_grid(const struct compiled_form *compiled, size_t inputs)
{
    /* A GPU needs many work-items. A CPU does best with few, which are then busy in every width. */
    const unsigned width = compiled->widths[compiled->on_cpu ? compiled->width_count - 1 : 0];
    const size_t groups = DIVIDE_UP(inputs / width, compiled->group_size);
    /* Two dimensions keep both short: PoCL compiles a kernel anew for a dimension past 65535. */
    return (struct grid){ .global = { compiled->group_size, groups }, .local = { compiled->group_size, 1 } };
}

static cl_int form_bind(const struct compiled_form *compiled, cl_kernel kernel, cl_mem memory,
                        const struct layout *layout)
{
    const struct sweep_form *form = compiled->form;
    cl_uint8 at = { { layout->arguments[0], layout->arguments[1], layout->arguments[2], layout->room,
                      layout->results[1], layout->inputs, compiled->number } };
    cl_uint8 outs = { { 0 } }, counts = { { 0 } };
    for (unsigned k = 0, run = 0; k < WIDTH_COUNT; k++) {
        if (run < compiled->width_count && compiled->widths[run] == vector_widths[k]) {
            outs.s[k] = layout->first_width + run++ * layout->stride;
            counts.s[k] = layout->inputs / vector_widths[k];
        }
    }

    size_t room = form->pointer == SWEEP_LOCAL
                      ? compiled->group_size * MAX_LANES * scalars[form->results[1]].size
                      : sizeof(cl_uint);
    const struct argument arguments[] = { ARG(memory), ARG_LOCAL(room), ARG(at), ARG(outs), ARG(counts) };
    return set_kernel_arguments(kernel, arguments, COUNT_OF(arguments));
}

struct call_error form_launch(const struct compiled_form *compiled, cl_command_queue queue, cl_mem memory,
                              const struct layout *layout, size_t most_inputs)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* a kernel holds its arguments */
    const struct grid grid = form_grid(compiled, most_inputs);
    struct call_error error = { CL_SUCCESS, NULL };
    pthread_mutex_lock(&lock);
    for (unsigned k = 0; k < MOST_KERNELS && !error.code; k++) {
        cl_kernel kernel = compiled->kernels[k];
        if (kernel)
            error = (struct call_error){ form_bind(compiled, kernel, memory, layout), "clSetKernelArg" };
        if (kernel && !error.code)
            error = (struct call_error){ enqueue_grid(queue, kernel, &grid, NULL), "clEnqueueNDRangeKernel" };
    }
    pthread_mutex_unlock(&lock);
    return error;
}

cl_int set_kernel_arguments(cl_kernel kernel, const struct argument *arguments, size_t count)
{
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < count && error == CL_SUCCESS; i++)
        error = clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
    return error;
}

static struct source with_helpers_added(struct test *t, struct source source)
{
    source.prelude = test_format(t,
                                 "%s\n#define POISON %#xu\n#define TILE_ROWS %d\n#define TILE_COLUMNS %d\n"
                                 "#define ROW %d\n#define VARIANTS %d\n",
                                 source.prelude, POISON_BYTE * 0x01010101u, TILE_ROWS, TILE_COLUMNS,
                                 SWEEP_ROW, SWEEP_VARIANTS);
    source.files[0] = "engines/sweep_stream.cl";
    return source;
}

static void take_kernels(struct test *t, cl_program program, bool joint, struct compiled_form *compiled)
{
    size_t wanted = GROUP_SIZE;
    if (compiled->form->pointer == SWEEP_LOCAL) /* half of local memory is left to the driver */
        wanted = MIN(wanted, test_device(t)->local_memory / 2 / WIDEST_VECTOR);
    for (unsigned i = 0, previous = MOST_KERNELS; i < compiled->width_count; i++) {
        const unsigned k = kernel_of_width(compiled->form, compiled->widths[i]);
        if (k == previous)
            continue;
        compiled->kernels[k] = test_kernel(t, program,
                                           joint ? joint_kernel_name(t, compiled->number)
                                                 : test_format(t, "sweep_form%zu_%u", compiled->number, k));
        wanted = test_group_size(t, compiled->kernels[k], wanted);
        previous = k;
    }
    compiled->group_size = wanted;
}

/* With no inputs. PoCL generates a kernel's code at its first launch, and may crash on another form. */
static bool joint_kernel_starts(struct test *t, const struct compiled_form *compiled)
{
    const cl_int error =
        form_bind(compiled, compiled->kernels[0], test_buffer(t, WIDEST_VECTOR), &(struct layout){ 0 });
    test_check_call(t, error, "clSetKernelArg", __FILE__, __LINE__);
    return test_shared_launch(t, compiled->kernels[0], form_grid(compiled, SWEEP_ROW));
}

/* Returns false if the form is to have a program of its own. */
static bool take_shared_kernels(struct test *t, const struct sweep *sweep, struct compiled_form *compiled)
{
    const struct sweep_program *all = &sweep->program;
    if (test_level(t) == LEVEL_EXHAUSTIVE || all->form_count == 1) /* compiling is not what takes the time */
        return false;
    cl_program program = test_shared_program(t, write_program(t, all, 0, all->form_count));
    if (!program)
        return false;
    const bool joint = joins_kernel(t, all, sweep->form);
    take_kernels(t, program, joint, compiled);
    return !joint || joint_kernel_starts(t, compiled);
}

void form_compile(struct test *t, const struct sweep *sweep, bool with_helpers,
                  struct compiled_form *compiled)
{
    if (!take_shared_kernels(t, sweep, compiled)) {
        const struct source own = write_program(t, &sweep->program, sweep->form, sweep->form + 1);
        compiled->helpers = test_program(t, with_helpers ? with_helpers_added(t, own) : own);
        take_kernels(t, compiled->helpers, false, compiled);
    } else if (with_helpers) {
        compiled->helpers = test_program(t, with_helpers_added(t, (struct source){ .prelude = "" }));
    }
}

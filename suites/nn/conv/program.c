#include "suites/nn/conv/program.h"

#include "suites/engines/pass.h"

static struct steps steps_of(const struct tensor *tensor, int32_t group_channels)
{
    struct dims step = tensor_strides(tensor);
    return (struct steps){ step.n, step.h, step.w, step.c * group_channels, step.c };
}

struct call layer_call(const struct operands *o, bool fixed_shape)
{
    const struct convolution *c = &o->layer.shape;
    int32_t inputs = c->in_channels / c->groups, outputs = c->out_channels / c->groups;
    return (struct call){
        .shape = { .y = c->y,
                   .x = c->x,
                   .in = steps_of(&o->input, inputs),
                   .out = steps_of(&o->output, outputs),
                   .batch = c->batch,
                   .groups = c->groups,
                   .inputs = inputs,
                   .outputs = outputs,
                   .transposed = c->transposed,
                   .biased = o->layer.biased,
                   .low = output_limits(o).low,
                   .high = output_limits(o).high,
                   .in_zero = o->input_scale.zero,
                   .weight_zero = o->weight_zero,
                   .out_zero = o->output_scale.zero,
                   .rounds_once = o->layer.kind == FULLY_CONNECTED },
        .fixed_shape = fixed_shape,
        .element = o->layer.type,
        .sum = sum_type(&o->layer),
        .input = o->input.buffer,
        .weights = o->weights.buffer,
        .biases = o->biases.buffer,
        .rescales = o->rescales.buffer,
        .output = o->output.buffer,
    };
}

static void append_fixed_shape(struct test *t, struct text *prelude, const struct kernel_shape *s)
{
    test_append(t, prelude, "#define FIXED_SHAPE { ");
    const struct axis *axes[] = { &s->y, &s->x };
    const struct steps *steps[] = { &s->in, &s->out };
    for (int i = 0; i < 2; i++)
        test_append(t, prelude, "{ %d, %d, %d, %d, %d, %d, %d }, ", axes[i]->in, axes[i]->kernel,
                    axes[i]->stride, axes[i]->dilation, axes[i]->before, axes[i]->after, axes[i]->out);
    for (int i = 0; i < 2; i++)
        test_append(t, prelude, "{ %d, %d, %d, %d, %d }, ", steps[i]->image, steps[i]->y, steps[i]->x,
                    steps[i]->group, steps[i]->channel);
    /* The least int has no literal. */
    test_append(t, prelude, "%d, %d, %d, %d, %d, %d, %d - 1, %d, %d, %d, %d, %d }\n", s->batch, s->groups,
                s->inputs, s->outputs, s->transposed, s->biased, s->low + 1, s->high, s->in_zero,
                s->weight_zero, s->out_zero, s->rounds_once);
}

cl_program call_program(struct test *t, const struct call *call, const char *file, int lanes,
                        const char *defines)
{
    struct text prelude = { 0 };
    test_append(t, &prelude, "#define ELEMENT %s\n#define SUM %s\n#define QUANTIZED %d\n#define LANES %d\n%s",
                scalars[call->element].opencl, scalars[call->sum].opencl, call->sum == I32, lanes, defines);
    if (call->fixed_shape)
        append_fixed_shape(t, &prelude, &call->shape);
    return test_program(t, (struct source){ .prelude = prelude.data,
                                            .files = { PASS_FILE, "nn/conv_common.cl", file },
                                            .modern = call->modern });
}

cl_mem shape_buffer(struct test *t, const struct call *call)
{
    return test_input_buffer(t, &call->shape, sizeof call->shape);
}

cl_kernel call_kernel(struct test *t, const struct call *call, cl_program program, const char *name)
{
    cl_kernel kernel = test_kernel(t, program, name);
    cl_mem shape = shape_buffer(t, call);
    PASS_ARGS(t, kernel, ARG(shape), ARG(call->input), ARG(call->weights), ARG(call->biases),
              ARG(call->rescales), ARG(call->output));
    return kernel;
}

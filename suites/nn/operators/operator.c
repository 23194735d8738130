#include "suites/nn/operators/operator.h"

#include "suites/engines/fp_options.h"

#include <math.h>
#include <stdlib.h>

static const char *const family_names[] = {
    [POINTWISE] = "pointwise", [REDUCTION] = "reduction", [PERMUTE] = "permute"
};

void operator_add(const char *name, enum family family, enum types types, prepare_workload *prepare,
                  struct operator_parameters parameters, const char *why)
{
    static const enum scalar order[] = { F32, F16, U8, I8 };
    for (const enum scalar *type = order; type < order + COUNT_OF(order); type++) {
        if (!(types & 1 << *type))
            continue;
        char *group = format_text("nn/%s/%s", family_names[family], scalars[*type].name);
        parameters.type = *type;
        struct test_definition about = {
            .why = why,
            .spec = scalars[*type].is_float
                        ? "OpenCL C, Relative Error as ULPs"
                        : "OpenCL C, Integer Functions; TensorFlow Lite's reference kernels",
            .needs = scalars[*type].needs,
            .parameters = parameters_copy("struct operator_parameters", &parameters, sizeof parameters),
            .group = group,
            .cost = 0.25f,
        };
        workload_add(about, prepare, FIGURE_BYTES, "nn/%s/%s", name, scalars[*type].name);
        free(group);
    }
}

const struct operator_parameters *operator_parameters(const struct test *t)
{
    return TEST_PARAMETERS(t, struct operator_parameters);
}

enum scalar operator_type(const struct test *t)
{
    return operator_parameters(t)->type;
}

cl_kernel operator_kernel_calling(struct test *t, enum family family, const char *name, const char *builtin)
{
    const struct scalar_type *type = &scalars[operator_type(t)];
    struct text prelude = { 0 };
    if (builtin)
        test_append(t, &prelude, "#define CALLS_%s\n", builtin);
    test_append(t, &prelude,
                "#define ELEMENT %s\n#define QUANTIZED %d\n#define MOST_GROUP %d\n#define TILE %d\n",
                type->opencl, !type->is_float, WORKLOAD_GROUP, PERMUTE_TILE);
    test_append(t, &prelude,
                "#define LEAKY_SLOPE %af\n#define BATCH_NORM_EPSILON %af\n#define SUM_FRACTION_BITS %d\n",
                LEAKY_SLOPE, BATCH_NORM_EPSILON, SUM_FRACTION_BITS);
    struct source source = { .prelude = prelude.data,
                             .files = { PASS_FILE, "nn/operator_common.cl",
                                        test_format(t, "nn/operator_%s.cl", family_names[family]) } };
    return test_kernel(t, test_program(t, source), name);
}

cl_kernel operator_kernel(struct test *t, enum family family, const char *name)
{
    return operator_kernel_calling(t, family, name, NULL);
}

void require_safe_math(struct test *t)
{
    if (fp_options_of(test_build_options(t)).unsafe)
        test_skip(t, "needs build options without unsafe math, under which its error has no known bound");
}

struct pass pass_of_quads(struct test *t, cl_kernel kernel, size_t runs, size_t length)
{
    return pass_of_items(t, kernel, runs * DIVIDE_UP(length, 4));
}

struct dims draw_feature_map(struct test *t, enum trial trial)
{
    return draw_dims(t, trial, (struct dims){ 64, 112, 112, 32 }, (struct dims){ 2, 13, 17, 70 });
}

struct tensor draw_input(struct test *t, enum scalar type, struct dims dims, enum layout layout)
{
    struct tensor input = tensor_input(t, type, dims, layout);
    double low = type == U8 ? 0 : type == I8 ? -128 : -8, high = scalars[type].is_float ? 8 : low + 255;
    tensor_fill_uniform(t, &input, low, high);
    tensor_upload(t, &input);
    return input;
}

struct quantization draw_quantization(struct test *t, float scale)
{
    if (draw_between(t, 0, 1))
        scale *= (float)(0.5 + random_unit(test_random(t)));
    return (struct quantization){ scale, draw_between(t, -40, 40) + (operator_type(t) == U8 ? 128 : 0) };
}

const char *quantization_text(struct test *t, struct quantization quantization)
{
    return test_format(t, "(scale %a, zero %d)", quantization.scale, quantization.zero);
}

double stored_error_bound(struct precision output, double value, double error)
{
    return error + sum_error_bound(output, 1, fabs(value) + error);
}

#include "suites/nn/operators/operator.h"

#include "suites/engines/fp_options.h"

#include <math.h>
#include <stdlib.h>

static const char *const family_files[] = { [POINTWISE] = "nn/operator_pointwise.cl",
                                            [REDUCTION] = "nn/operator_reduction.cl",
                                            [PERMUTE] = "nn/operator_permute.cl" };

void operator_add(struct test_definition about, enum family family, enum types types,
                  prepare_operation *prepare, const char *name)
{
    static const enum scalar order[] = { F32, F16, U8, I8 };
    for (const enum scalar *type = order; type < order + COUNT_OF(order); type++) {
        if (!(types & 1 << *type))
            continue;
        char *group = format_text("%s %s", family_files[family], scalars[*type].name);
        about.variant[0] = *type;
        about.needs = scalars[*type].needs;
        about.spec = scalars[*type].is_float
                         ? "OpenCL C, Relative Error as ULPs"
                         : "OpenCL C, Integer Functions; TensorFlow Lite's reference kernels";
        about.group = group;
        about.cost = 0.25f;
        operation_add(about, prepare, FIGURE_BYTES, "nn/%s/%s", name, scalars[*type].name);
        free(group);
    }
}

enum scalar operator_type(const struct test *t)
{
    return test_definition(t)->variant[0];
}

cl_kernel operator_kernel(struct test *t, enum family family, const char *name)
{
    const struct scalar_type *type = &scalars[operator_type(t)];
    struct text prelude = { 0 };
    test_append(t, &prelude,
                "#define ELEMENT %s\n#define QUANTIZED %d\n#define MOST_GROUP %d\n#define TILE %d\n",
                type->opencl, !type->is_float, OPERATION_GROUP, PERMUTE_TILE);
    test_append(t, &prelude,
                "#define LEAKY_SLOPE %af\n#define BATCH_NORM_EPSILON %af\n#define SUM_FRACTION_BITS %d\n",
                LEAKY_SLOPE, BATCH_NORM_EPSILON, SUM_FRACTION_BITS);
    struct source source = { .prelude = prelude.data,
                             .files = { "nn/operator_common.cl", family_files[family] } };
    return test_kernel(t, test_program(t, source), name);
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

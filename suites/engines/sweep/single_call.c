/* A wrong result as a test file in piglit's format: one call, with its inputs and result in the header. */
#include "suites/engines/sweep/engine.h"

#include <inttypes.h>
#include <math.h>

/* What the kernel stores, and what the header expects of it. */
struct judgement {
    const char *type, *stored, *expected;
};

static const char *literal(struct test *t, double value)
{
    return isinf(value) ? value < 0 ? "-INFINITY" : "INFINITY" : test_format(t, "%a", value);
}

static const char *in_range(struct test *t, enum scalar type, double low, double high)
{
    const char *suffix = type == F64 ? "" : "f";
    if (isnan(low))
        return "isnan(got)";
    return test_format(t, "(got >= %s%s && got <= %s%s)", literal(t, low), isinf(low) ? "" : suffix,
                       literal(t, high), isinf(high) ? "" : suffix);
}

/* A value with a tolerance where that says it all. Otherwise the kernel stores 1 for an allowed result. */
static struct judgement judge_in_file(struct test *t, enum scalar type, const struct sweep_expectation *e,
                                      double got)
{
    const double exact = scalar_to_double(type, e->bits);
    const double low = e->is_range ? e->low : exact, high = e->is_range ? e->high : exact;
    const uint64_t middle_bits = e->is_range && scalars[type].is_float
                                     ? float_from_double(type, low / 2 + high / 2, ROUND_NEAREST_EVEN)
                                     : e->bits;
    const double middle = scalar_to_double(type, middle_bits), tolerance = fmax(middle - low, high - middle);
    const char *bits_type = type == F16 ? "ushort" : type == F32 ? "uint" : "ulong";
    const char *bits = test_format(t, "0x%0*" PRIx64, 2 * (int)scalars[type].size, e->bits);
    if (!scalars[type].is_float)
        return (struct judgement){ scalars[type].opencl, "got",
                                   test_format(t, "%s", scalar_format(type, e->bits).text) };
    if (!e->other_count && !e->is_range) /* the sign of a zero counts */
        return (struct judgement){ bits_type, test_format(t, "as_%s(got)", bits_type), bits };
    if (!e->other_count && !e->nan && isfinite(tolerance) && !(fabs(got - middle) <= tolerance) &&
        type != F16)
        return (struct judgement){ scalars[type].opencl, "got",
                                   test_format(t, "%a tolerance %a", middle, tolerance) };

    struct text test = { 0 };
    if (e->is_range)
        test_append(t, &test, "%s%s", in_range(t, type, low, high),
                    e->nan && !isnan(low) ? " || isnan(got)" : "");
    else
        test_append(t, &test, "as_%s(got) == %s", bits_type, bits);
    for (size_t i = 0; i < e->other_count; i++) {
        const char *other = in_range(t, type, e->others[i].low, e->others[i].high);
        if (!strstr(test.data, other))
            test_append(t, &test, " || %s", other);
    }
    return (struct judgement){ "int", test.data, "1" };
}

static const char *vector_type(struct test *t, enum scalar type, unsigned lanes)
{
    return lanes > 1 ? test_format(t, "%s%u", scalars[type].opencl, lanes) : scalars[type].opencl;
}

static bool uses_type(const struct sweep_form *form, enum scalar type)
{
    for (unsigned k = 0; k < form->argument_count; k++)
        if (form->arguments[k] == type)
            return true;
    return form->results[0] == type || (form->pointer && form->results[1] == type);
}

static void write_config(struct test *t, struct text *file, struct text *kernel, const struct sweep *sweep,
                         const struct sweep_form *form)
{
    const unsigned version =
        sweep->program.modern || form->pointer == SWEEP_GENERIC ? test_device(t)->c_version : 120;
    const char *options = sweep->program.options ? sweep->program.options : "";
    test_append(t, file, "/*!\n[config]\nname: %s\nbuild_options: -cl-std=CL%u.%u%s%s%s%s\n",
                test_definition(t)->name, version / 100, version / 10 % 10, *options ? " " : "", options,
                *test_build_options(t) ? " " : "", test_build_options(t));
    const char *extensions = test_format(t, "%s%s", uses_type(form, F16) ? " cl_khr_fp16" : "",
                                         uses_type(form, F64) ? " cl_khr_fp64" : "");
    if (*extensions)
        test_append(t, file, "require_device_extensions:%s\n", extensions);
    for (enum scalar type = F16; type <= F64; type++)
        if (type != F32 && uses_type(form, type))
            test_append(t, kernel, "#pragma OPENCL EXTENSION %s : enable\n", scalars[type].needs);
    if (form->pragma)
        test_append(t, kernel, "#pragma %s\n", form->pragma);
}

const char *single_call_file(struct test *t, const struct sweep *sweep, const struct sweep_form *form,
                             const struct failure *failure, const struct sweep_expectation *expectation)
{
    if (form->in_memory)
        return NULL;
    const unsigned width = failure->width, result_width = width / form_inputs_per_result(form, width);
    const enum scalar type = form->results[expectation->result];
    const uint64_t got = scalar_load(type, failure->results[expectation->result], failure->lane);
    const struct judgement judgement = judge_in_file(t, type, expectation, scalar_to_double(type, got));
    struct text file = { 0 }, kernel = { 0 }, loads = { 0 };
    test_append(t, &file, "/* Got %s; allowed: %s. */\n", scalar_format(type, got).text,
                expectation->allowed);
    write_config(t, &file, &kernel, sweep, form);
    test_append(
        t, &file,
        "\n[test]\nkernel_name: repro\ndimensions: 1\nglobal_size: 1 0 0\narg_out: 0 buffer %s[1] %s\n",
        judgement.type, judgement.expected);
    test_append(t, &kernel, "kernel void repro(global %s *out", judgement.type);
    for (unsigned k = 0; k < form->argument_count; k++) {
        const unsigned lanes = form->stays_scalar[k] ? 1 : width;
        const char *vector = vector_type(t, form->arguments[k], lanes);
        test_append(t, &file, "arg_in: %u buffer %s[1]", k + 1, vector);
        for (unsigned i = 0; i < lanes; i++)
            test_append(
                t, &file, " %s",
                scalar_format(form->arguments[k], scalar_load(form->arguments[k], failure->arguments[k], i))
                    .text);
        test_append(t, &file, "\n");
        test_append(t, &kernel, ", global %s *in_%c", vector, 'a' + k);
        test_append(t, &loads, "    %s %c = *in_%c;\n", vector, 'a' + k, 'a' + k);
    }
    const char *stored = vector_type(t, form->results[1], result_width);
    if (form->pointer == SWEEP_GLOBAL) {
        test_append(t, &file, "arg_in: %u buffer %s[1] repeat 0\n", form->argument_count + 1, stored);
        test_append(t, &kernel, ", global %s *p", stored);
    } else if (form->pointer) {
        test_append(t, &loads, "    %s%s p[1];\n", form->pointer == SWEEP_LOCAL ? "local " : "", stored);
    }
    const char *call = form_expression(t, form, width),
               *lane = result_width > 1 ? test_format(t, ".s%x", failure->lane) : "";
    test_append(t, &file, "!*/\n\n%s)\n{\n%s", kernel.data, loads.data);
    if (expectation->result)
        test_append(t, &file, "    %s;\n    %s got = p[0]%s;\n", call, scalars[type].opencl, lane);
    else
        test_append(t, &file, *lane ? "    %s got = (%s)%s;\n" : "    %s got = %s%s;\n", scalars[type].opencl,
                    call, lane);
    test_append(t, &file, "    *out = %s;\n}\n", judgement.stored);
    return file.data;
}

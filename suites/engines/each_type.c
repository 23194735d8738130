#include "suites/engines/each_type.h"

const char *each_type_macro(struct test *t)
{
    struct text text = { 0 };
    test_append(t, &text, "#define EACH_TYPE(macro)");
    for (enum scalar type = 0; type < SCALAR_COUNT; type++)
        if (!scalars[type].needs || device_has(test_device(t), scalars[type].needs))
            test_append(t, &text, " macro(%s)", scalars[type].opencl);
    return text.data;
}

static struct source with_types(struct test *t, struct source source, const char *macro)
{
    source.prelude = test_format(t, "%s%s", source.prelude ? source.prelude : "", macro);
    return source;
}

cl_kernel kernel_for_type_alone(struct test *t, struct source source, const char *name, enum scalar type)
{
    test_require(t, scalars[type].needs);
    const char *macro = test_format(t, "#define EACH_TYPE(macro) macro(%s)", scalars[type].opencl);
    cl_program program = test_program(t, with_types(t, source, macro));
    return test_kernel(t, program, test_format(t, "%s_%s", name, scalars[type].opencl));
}

cl_kernel kernel_for_type(struct test *t, struct source source, const char *name, enum scalar type)
{
    test_require(t, scalars[type].needs);
    cl_program program = test_shared_program(t, with_types(t, source, each_type_macro(t)));
    if (!program)
        return kernel_for_type_alone(t, source, name, type);
    return test_kernel(t, program, test_format(t, "%s_%s", name, scalars[type].opencl));
}

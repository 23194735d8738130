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

cl_kernel kernel_for_type(struct test *t, struct source source, const char *name, enum scalar type)
{
    if (scalars[type].needs)
        test_require(t, scalars[type].needs);
    const char *prelude = source.prelude ? source.prelude : "";
    source.prelude = test_format(t, "%s%s", prelude, each_type_macro(t));
    cl_program program = test_shared_program(t, source);
    if (!program) {
        source.prelude =
            test_format(t, "%s#define EACH_TYPE(macro) macro(%s)", prelude, scalars[type].opencl);
        program = test_program(t, source);
    }
    return test_kernel(t, program, test_format(t, "%s_%s", name, scalars[type].opencl));
}

/* The layer's entry points, and the rewriting of source that all miscompilers share. */
#include "tests/faults/fault.h"

#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const cl_icd_dispatch *driver;
const struct fault *all_faults;
static const struct fault *chosen;

bool kernel_named(cl_kernel kernel, const char *part)
{
    char name[256] = "";
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    return strstr(name, part) != NULL;
}

static void print_rewritten(FILE *out, const char *text, size_t length)
{
    const char *end = text + length;
    for (const char *found;
         chosen->find && (found = memmem(text, (size_t)(end - text), chosen->find, strlen(chosen->find)));) {
        fprintf(out, "%.*s%s", (int)(found - text), text, chosen->replace);
        text = found + strlen(chosen->find);
    }
    fwrite(text, 1, (size_t)(end - text), out);
}

static cl_program CL_API_CALL create_miscompiled(cl_context context, cl_uint count, const char **strings,
                                                 const size_t *lengths, cl_int *error)
{
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    if (chosen->prelude)
        fprintf(out, "%s\n", chosen->prelude);
    for (cl_uint i = 0; i < count; i++)
        print_rewritten(out, strings[i], lengths && lengths[i] ? lengths[i] : strlen(strings[i]));
    fclose(out);
    cl_program program = driver->clCreateProgramWithSource(context, 1, (const char **)&source, NULL, error);
    free(source);
    return program;
}

CL_API_ENTRY cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                               void *param_value, size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                            cl_uint *num_entries_ret,
                                            const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch table;
    const char *name = getenv("CLVET_FAULT");
    for (chosen = all_faults; chosen && name && strcmp(chosen->name, name) != 0;)
        chosen = chosen->next;
    if (!chosen || !name) {
        fprintf(stderr, "CLVET_FAULT names no fault\n");
        abort();
    }
    driver = target_dispatch;
    *num_entries_ret =
        num_entries < sizeof table / sizeof(void *) ? num_entries : sizeof table / sizeof(void *);
    memcpy(&table, driver, *num_entries_ret * sizeof(void *));
    if (chosen->prelude || chosen->find)
        table.clCreateProgramWithSource = create_miscompiled;
    if (chosen->install)
        chosen->install(&table);
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}

/* --via spirv: clang makes bitcode, llvm-spirv makes SPIR-V of it, and the driver takes that. */
#include "harness/device/build_module.h"
#include "harness/device/build_route.h"

#include <stdlib.h>
#include <string.h>

enum {
    OLDEST_LLVM = 14,         /* the first with all of OpenCL C 3.0 */
    NEWEST_SPIRV_MINOR = 4,   /* which all of those can write */
    TYPED_POINTERS_UNTIL = 16 /* up to here llvm-spirv needs typed pointers, no longer clang's default */
};

/* What llvm-spirv may use when the device has the OpenCL extension. */
static const struct {
    const char *opencl, *spirv;
} spirv_extensions[] = {
    { "cl_ext_float_atomics", "+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max" },
    { "cl_intel_subgroups", "+SPV_INTEL_subgroups" },
    { "cl_khr_extended_bit_ops", "+SPV_KHR_bit_instructions" },
    { "cl_khr_integer_dot_product", "+SPV_KHR_integer_dot_product" },
};

struct spirv_tools {
    struct llvm_tool clang, translator;
    char *problem;
};

static void free_tools(struct spirv_tools *tools)
{
    free(tools->clang.path);
    free(tools->translator.path);
    free(tools->problem);
}

/* The translator is the rarer of the two, so it decides which clang to look for. */
static struct spirv_tools find_tools(const struct route *route)
{
    struct spirv_tools tools = { 0 };
    unsigned least = OLDEST_LLVM;
    if (!route->clang) {
        struct llvm_tool any = llvm_tool_find("llvm-spirv", least, NULL);
        least = MAX(least, any.version);
        free(any.path);
    }
    tools.clang = clang_find(route->clang, least, "--via spirv", &tools.problem);
    if (!tools.clang.path)
        return tools;
    unsigned version = tools.clang.version;
    tools.translator = llvm_tool_find("llvm-spirv", version, tools.clang.path);
    if (!tools.translator.path)
        tools.problem = format_text("--via spirv needs llvm-spirv %u or later to go with %s, and PATH has "
                                    "none: install llvm-spirv-%u",
                                    version, tools.clang.path, version);
    return tools;
}

char *spirv_route_problem(const struct route *route)
{
    struct spirv_tools tools = find_tools(route);
    char *problem = tools.problem;
    tools.problem = NULL;
    free_tools(&tools);
    return problem;
}

/* The N of the latest SPIR-V 1.N that both the device and the translator know, or -1. */
static int spirv_minor_version(const struct device *device)
{
    static const char prefix[] = "SPIR-V_1.";
    char *versions = device_text(device->id, CL_DEVICE_IL_VERSION);
    int latest = -1;
    for (const char *at = strstr(versions, prefix); at; at = strstr(at + 1, prefix)) {
        long minor = strtol(at + strlen(prefix), NULL, 10);
        latest = MAX(latest, (int)MIN(minor, NEWEST_SPIRV_MINOR));
    }
    free(versions);
    return latest;
}

static struct tool_output compile(const struct llvm_tool *clang, const struct device *device,
                                  const char *source, const char *options)
{
    struct words command = clang_command(clang->path, device, options);
    words_add(&command, "--target=%s", device->address_bits == 64 ? "spir64" : "spir");
    /* Optimizing is the driver's part, and LLVM's passes make types that SPIR-V cannot express. */
    words_split(&command, "-c -emit-llvm -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers");
    if (clang->version > OLDEST_LLVM && clang->version <= TYPED_POINTERS_UNTIL)
        words_split(&command, "-Xclang -no-opaque-pointers");
    return tool_run(&command, source, strlen(source));
}

static struct tool_output translate(const struct llvm_tool *translator, const struct device *device,
                                    const struct tool_output *bitcode)
{
    char *allowed = format_text("--spirv-ext=-all");
    for (size_t i = 0; i < COUNT_OF(spirv_extensions); i++)
        if (device_has(device, spirv_extensions[i].opencl))
            append_text(&allowed, ",%s", spirv_extensions[i].spirv);

    struct words command = { 0 };
    words_add(&command, "%s", translator->path);
    words_add(&command, "--spirv-max-version=1.%d", spirv_minor_version(device));
    words_add(&command, "%s", allowed);
    words_split(&command, "- -o -");
    free(allowed);
    return tool_run(&command, bitcode->data, bitcode->size);
}

static struct build load(const struct device *device, const struct tool_output *spirv, const char *options)
{
    cl_int error;
    cl_program program = (device->version < 210 ? clCreateProgramWithILKHR : clCreateProgramWithIL)(
        device->context, spirv->data, spirv->size, &error);
    return build_created(device, program, error, "clCreateProgramWithIL", options);
}

/* A builtin that the translator does not know stays an import, which no driver need resolve. */
static struct build load_if_complete(const struct device *device, const struct tool_output *spirv,
                                     const char *options)
{
    struct spirv_module module;
    char *problem = spirv_inspect(spirv->data, spirv->size, &module);
    char *imports = symbols_describe(&module.imports);
    struct build build;
    if (problem)
        build = build_refusal(BUILD_ERROR, "the output of llvm-spirv %s", problem);
    else if (module.imports.count)
        build = build_refusal(BUILD_UNSUPPORTED, "needs an llvm-spirv that translates %s", imports);
    else
        build = load(device, spirv, options);
    free(imports);
    free(problem);
    spirv_module_free(&module);
    return build;
}

struct build build_via_spirv(const struct device *device, const struct route *route, const char *source,
                             const char *options)
{
    if (spirv_minor_version(device) < 0)
        return build_refusal(BUILD_UNSUPPORTED, "needs SPIR-V, which CL_DEVICE_IL_VERSION does not list");

    struct spirv_tools tools = find_tools(route);
    struct tool_output bitcode = { 0 }, spirv = { 0 };
    if (!tools.problem)
        bitcode = compile(&tools.clang, device, source, options);
    if (!tools.problem && !bitcode.problem)
        spirv = translate(&tools.translator, device, &bitcode);

    const char *problem = tools.problem ? tools.problem : bitcode.problem ? bitcode.problem : spirv.problem;
    struct build build =
        problem ? build_refusal(BUILD_ERROR, "%s", problem) : load_if_complete(device, &spirv, options);
    tool_output_free(&spirv);
    tool_output_free(&bitcode);
    free_tools(&tools);
    return build;
}

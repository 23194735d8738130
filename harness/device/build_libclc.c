/* --via libclc: clang links libclc's builtins into PTX, which NVIDIA's driver takes as a binary. */
#include "harness/device/build_module.h"
#include "harness/device/build_route.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_CLANG = 13, NEWEST_ARCHITECTURE = 7 }; /* the driver recompiles PTX for later GPUs */

const char *libclc_installed(void)
{
    static const char *const folders[] = { "/usr/local/share/clc", "/usr/local/lib/clc", "/usr/lib/clc",
                                           "/usr/lib64/clc", "/usr/share/clc" };
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (is_folder(folders[i]))
            return folders[i];
    return NULL;
}

struct libclc_tools {
    char *library;
    struct llvm_tool clang;
    char *problem;
};

static void free_tools(struct libclc_tools *tools)
{
    free(tools->library);
    free(tools->clang.path);
    free(tools->problem);
}

static struct libclc_tools find_tools(const struct route *route, const char *architecture)
{
    const char *folder = route->libclc ? route->libclc : libclc_installed();
    if (!folder)
        return (struct libclc_tools){ .problem = format_text("%s", LIBCLC_NOT_INSTALLED " with --libclc") };

    struct libclc_tools tools = { .library = format_text("%s/%s--nvidiacl.bc", folder, architecture) };
    size_t size;
    char *bitcode = read_file(tools.library, MODULE_SIZE_LIMIT, &size);
    unsigned version = 0;
    char *damage = bitcode ? bitcode_inspect(bitcode, size, &version)
                           : format_text("cannot be read: %s", strerror(errno));
    if (damage)
        tools.problem = format_text("%s %s", tools.library, damage);
    else
        tools.clang = clang_find(route->clang, MAX(version, OLDEST_CLANG), tools.library, &tools.problem);
    free(damage);
    free(bitcode);
    return tools;
}

char *libclc_route_problem(const struct route *route)
{
    struct libclc_tools tools = find_tools(route, "nvptx64");
    char *problem = tools.problem;
    tools.problem = NULL;
    free_tools(&tools);
    return problem;
}

static struct tool_output compile(const struct libclc_tools *tools, const struct device *device,
                                  const char *architecture, const char *source, const char *options)
{
    cl_uint major = NEWEST_ARCHITECTURE;
    clGetDeviceInfo(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major, NULL);

    struct words command = clang_command(tools->clang.path, device, options);
    /* With libclc's own triple, pointer parameters would lose the address space that the driver needs. */
    words_add(&command, "--target=%s-nvidia-nvcl", architecture);
    words_add(&command, "-march=sm_%u0", MIN(major, NEWEST_ARCHITECTURE));
    words_split(&command, "-S -Xclang -target-feature -Xclang +ptx60 -Xclang -mlink-builtin-bitcode -Xclang");
    words_add(&command, "%s", tools->library);
    return tool_run(&command, source, strlen(source));
}

static struct build load_if_complete(const struct device *device, const struct tool_output *ptx,
                                     const char *options)
{
    struct words lacking = ptx_undefined_functions(ptx->data);
    char *names = symbols_describe(&lacking);
    struct build build = lacking.count
                             ? build_refusal(BUILD_UNSUPPORTED, "needs %s, which libclc lacks", names)
                             : build_from_binary(device, ptx->data, ptx->size + 1, options);
    free(names);
    words_free(&lacking);
    return build;
}

struct build build_via_libclc(const struct device *device, const struct route *route, const char *source,
                              const char *options)
{
    if (!device_has(device, "cl_nv_device_attribute_query"))
        return build_refusal(BUILD_UNSUPPORTED,
                             "needs a driver that loads what clang makes from libclc; only NVIDIA's has such "
                             "a route (rusticl uses libclc by itself, without --via)");

    const char *architecture = device->address_bits == 64 ? "nvptx64" : "nvptx";
    struct libclc_tools tools = find_tools(route, architecture);
    struct tool_output ptx = { 0 };
    if (!tools.problem)
        ptx = compile(&tools, device, architecture, source, options);

    const char *problem = tools.problem ? tools.problem : ptx.problem;
    struct build build =
        problem ? build_refusal(BUILD_ERROR, "%s", problem) : load_if_complete(device, &ptx, options);
    tool_output_free(&ptx);
    free_tools(&tools);
    return build;
}

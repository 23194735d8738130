/* --via libclc: clang links libclc's builtins into PTX, which NVIDIA's driver takes as a binary. */
#include "harness/device/build_module.h"
#include "harness/device/build_route.h"
#include "harness/device/libclc_folders.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OLDEST_CLANG = 13, NEWEST_ARCHITECTURE = 7 }; /* the driver recompiles PTX for later GPUs */

/* The first that exists. Failing that, the name that it would have had; or NULL if nothing is installed. */
static char *library_path(const char *root, const char *architecture)
{
    static const char *const endings[] = { "--nvidiacl.bc", "-unknown-nvidiacl/libclc.bc",
                                           "-nvidia-cuda/libclc.bc" };
    struct words folders = libclc_folders(root);
    char *path = NULL;
    for (size_t i = 0; i < folders.count * COUNT_OF(endings) && !path; i++) {
        path = format_text("%s/%s%s", folders.items[i / COUNT_OF(endings)], architecture,
                           endings[i % COUNT_OF(endings)]);
        if (access(path, F_OK) != 0) {
            free(path);
            path = NULL;
        }
    }
    if (!path && (root || folders.count))
        path = format_text("%s/%s%s", folders.count ? folders.items[0] : root, architecture, endings[0]);
    words_free(&folders);
    return path;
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
    struct libclc_tools tools = { .library = library_path(route->libclc, architecture) };
    if (!tools.library)
        return (struct libclc_tools){ .problem = format_text("%s", LIBCLC_NOT_INSTALLED " with --libclc") };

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

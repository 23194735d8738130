#include "libclc/package.h"

#include "harness/base/text.h"
#include "harness/device/libclc_folders.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_DEPTH_LIMIT = 16 };

const char *libclc_triple(const char *name)
{
    static const char *const architectures[] = { "amdgcn-", "r600-",    "nvptx-",  "nvptx64-",
                                                 "spirv-",  "spirv32-", "spirv64-" };
    const char *dash = strchr(name, '-');
    const char *starts[] = { name, dash ? dash + 1 : name }; /* without and with a processor */
    for (size_t s = 0; s < COUNT_OF(starts); s++)
        for (size_t i = 0; i < COUNT_OF(architectures); i++)
            if (starts_with(starts[s], architectures[i]))
                return starts[s];
    return NULL;
}

struct words folder_entries(const char *folder)
{
    struct words names = { 0 };
    DIR *stream = opendir(folder);
    if (!stream)
        return names;
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (entry->d_name[0] != '.')
            words_add(&names, "%s", entry->d_name);
    closedir(stream);
    words_sort(&names);
    return names;
}

/* Vulkan's library is for clspv, which takes bitcode. */
static bool is_spirv(const char *triple)
{
    return starts_with(triple, "spirv") && !strstr(triple, "vulkan");
}

static const char *extension_of(const char *triple)
{
    return is_spirv(triple) ? ".spv" : ".bc";
}

static bool is_target_file(const char *file)
{
    const char *triple = libclc_triple(file), *dot = strrchr(file, '.');
    return triple && dot && !strchr(file, '/') && strcmp(dot, extension_of(triple)) == 0;
}

/* A link that leads nowhere counts. */
static bool subfolder_has(const struct libclc_package *package, const char *name, const char *file)
{
    char *path = format_text("%s/%s/%s", package->folder, name, file);
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    free(path);
    return exists;
}

static struct libclc_target *find_or_add(struct libclc_package *package, const char *name)
{
    size_t place = 0;
    while (place < package->count && strcmp(package->targets[place].name, name) < 0)
        place++;
    if (place < package->count && strcmp(package->targets[place].name, name) == 0)
        return &package->targets[place];

    package->targets = reallocate(package->targets, package->count + 1, sizeof *package->targets);
    struct libclc_target *target = &package->targets[place];
    memmove(target + 1, target, (package->count++ - place) * sizeof *target);
    *target = (struct libclc_target){ .name = format_text("%s", name) };
    target->triple = package->subfolders ? target->name : libclc_triple(target->name);
    target->spirv = is_spirv(target->triple);
    if (package->subfolders)
        target->spirv = subfolder_has(package, name, "libclc.spv") ||
                        (target->spirv && !subfolder_has(package, name, "libclc.bc"));
    target->path = format_text("%s/%s%s%s", package->folder, name, package->subfolders ? "/libclc" : "",
                               target->spirv ? ".spv" : ".bc");
    return target;
}

void libclc_package_expect(struct libclc_package *package, const char *name)
{
    if (libclc_triple(name))
        find_or_add(package, name);
}

/*
 * Follows links by the names of targets' files. It goes by name, so that a link whose file is gone still
 * tells which target is missing, and a link that is absolute in a staging folder still finds its target.
 */
static char *final_name(const char *folder, const char *file)
{
    char *name = format_text("%s", file);
    for (int depth = 0; depth < LINK_DEPTH_LIMIT; depth++) {
        char *path = format_text("%s/%s", folder, name), text[PATH_MAX] = "";
        bool is_link = readlink(path, text, sizeof text - 1) > 0;
        free(path);
        const char *slash = strrchr(text, '/'), *next = slash ? slash + 1 : text;
        if (!is_link || !is_target_file(next))
            break;
        free(name);
        name = format_text("%s", next);
    }
    return name;
}

static void add_files(struct libclc_package *package)
{
    struct words files = folder_entries(package->folder);
    package->switchable_subnormals = words_contain(&files, "subnormal_use_default.bc");
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i];
        if (!is_target_file(file))
            continue;
        char *name = final_name(package->folder, file);
        bool is_alias = strcmp(name, file) != 0;
        *strrchr(name, '.') = '\0';
        struct libclc_target *target = find_or_add(package, name);
        if (is_alias)
            words_add(&target->links, "%s", file);
        free(name);
    }
    words_free(&files);
}

/* Other runtimes of clang's have subfolders there too. */
static void add_subfolders(struct libclc_package *package)
{
    struct words names = folder_entries(package->folder);
    package->subfolders = true;
    for (size_t i = 0; i < names.count; i++)
        if (subfolder_has(package, names.items[i], "libclc.bc") ||
            subfolder_has(package, names.items[i], "libclc.spv"))
            find_or_add(package, names.items[i]);
    words_free(&names);
}

void libclc_package_open(struct libclc_package *package, const char *root)
{
    if (root && access(root, R_OK) != 0)
        die(EXIT_USAGE, "cannot read %s: %s", root, strerror(errno));
    struct words folders = libclc_folders(root);
    *package = (struct libclc_package){ 0 };
    size_t next = 0;
    while (next < folders.count && !package->count) {
        free(package->folder);
        *package = (struct libclc_package){ .folder = format_text("%s", folders.items[next++]) };
        add_files(package);
        if (!package->count)
            add_subfolders(package);
    }
    if (!package->count && !root)
        die(EXIT_USAGE, "%s", LIBCLC_NOT_INSTALLED);
    if (!package->count)
        die(EXIT_USAGE,
            "%s is not a folder with libclc's files, such as nvptx64--nvidiacl.bc or "
            "nvptx64-nvidia-cuda/libclc.bc",
            root);
    for (; next < folders.count; next++)
        fprintf(stderr, "clvet: auditing %s; to audit the libclc in %s, name that folder\n", package->folder,
                folders.items[next]);
    words_free(&folders);
}

void libclc_package_free(struct libclc_package *package)
{
    for (size_t i = 0; i < package->count; i++) {
        free(package->targets[i].name);
        free(package->targets[i].path);
        words_free(&package->targets[i].links);
    }
    free(package->targets);
    free(package->folder);
}

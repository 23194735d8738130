#include "harness/device/libclc_folders.h"

#include "harness/base/text.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* `folder` is taken as it is, and only `pattern` has wildcards. */
static struct words matches(const char *folder, const char *pattern)
{
    char *whole = NULL;
    for (const char *at = folder; *at; at++)
        append_text(&whole, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    append_text(&whole, "%s", pattern);
    struct words paths = { 0 };
    glob_t found = { 0 };
    if (glob(whole, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            words_add(&paths, "%s", found.gl_pathv[i]);
    globfree(&found);
    free(whole);
    return paths;
}

static bool holds_libclc(const char *folder)
{
    static const char *const files[] = { "/*-*-*.bc", "/*-*-*.spv", "/*-*-*/libclc.bc", "/*-*-*/libclc.spv" };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(files) && !count; i++) {
        struct words paths = matches(folder, files[i]);
        count = paths.count;
        words_free(&paths);
    }
    return count > 0;
}

/* Links such as /lib and /usr/lib/clang/23/lib give one folder several names. */
static bool is_among(const struct words *folders, const char *folder)
{
    struct stat own, other;
    for (size_t i = 0; i < folders->count; i++)
        if (stat(folder, &own) == 0 && stat(folders->items[i], &other) == 0 && own.st_dev == other.st_dev &&
            own.st_ino == other.st_ino)
            return true;
    return false;
}

static void add_folders_under(struct words *folders, const char *root, const char *prefix)
{
    static const char *const places[] = { "",
                                          "/share/clc",
                                          "/lib/clc",
                                          "/lib64/clc",
                                          "/lib",
                                          "/lib/llvm-*/lib/clang/*/lib",
                                          "/lib/clang/*/lib",
                                          "/lib64/clang/*/lib" };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *pattern = format_text("%s%s", prefix, places[i]);
        struct words paths = matches(root, pattern);
        for (size_t p = 0; p < paths.count; p++)
            if (holds_libclc(paths.items[p]) && !is_among(folders, paths.items[p]))
                words_add(folders, "%s", paths.items[p]);
        words_free(&paths);
        free(pattern);
    }
}

struct words libclc_folders(const char *root)
{
    struct words folders = { 0 };
    if (root)
        add_folders_under(&folders, root, "");
    add_folders_under(&folders, or_empty(root), "/usr/local");
    add_folders_under(&folders, or_empty(root), "/usr");
    return folders;
}

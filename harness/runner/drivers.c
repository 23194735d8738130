#include "harness/runner/drivers.h"

#include "harness/base/lines.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add(struct drivers *drivers, struct driver driver)
{
    drivers->items = reallocate(drivers->items, drivers->count + 1, sizeof *drivers->items);
    drivers->items[drivers->count++] = driver;
}

static void add_library(struct drivers *drivers, const char *source, const char *library)
{
    for (size_t i = 0; i < drivers->count; i++)
        if (drivers->items[i].library && strcmp(drivers->items[i].library, library) == 0)
            return;
    add(drivers, (struct driver){ format_text("%s", source), format_text("%s", library), NULL });
}

static void add_icd_file(struct drivers *drivers, const char *path)
{
    struct lines lines;
    char *problem = lines_read(&lines, path);
    size_t first = 0;
    while (first < lines.count && !line_has_content(&lines.items[first]))
        first++;
    if (!problem && first == lines.count)
        problem = format_text("the file names no library");
    if (problem)
        add(drivers, (struct driver){ format_text("%s", path), NULL, problem });
    else
        add_library(drivers, path, lines.items[first].text);
    lines_free(&lines);
}

static bool is_icd_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, ".icd") == 0;
}

static void add_in_folder(struct drivers *drivers, const char *folder, const char *name)
{
    char *path = format_text("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    add_icd_file(drivers, path);
    free(path);
}

static bool add_folder(struct drivers *drivers, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        if (is_icd_name(entries[i]->d_name))
            add_in_folder(drivers, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* As the ocl-icd loader reads it: a folder, an .icd file (also by its bare name), or a library. */
static void add_vendors_variable(struct drivers *drivers, const char *value, const char *usual_folder)
{
    if (add_folder(drivers, value))
        return;
    if (!is_icd_name(value))
        add_library(drivers, "OCL_ICD_VENDORS", value);
    else if (strchr(value, '/') || access(value, F_OK) == 0)
        add_icd_file(drivers, value);
    else
        add_in_folder(drivers, usual_folder, value);
}

struct drivers drivers_find(void)
{
    const char *vendors = setting("OCL_ICD_VENDORS"), *folder = setting("OPENCL_VENDOR_PATH");
    const char *libraries = setting("OCL_ICD_FILENAMES");
    if (!folder)
        folder = "/etc/OpenCL/vendors";
    struct drivers drivers = { .folder = format_text("%s", vendors ? vendors : folder) };

    char *list = format_text("%s", libraries ? libraries : ""), *rest = list;
    for (const char *library; (library = strsep(&rest, ":"));)
        if (*library)
            add_library(&drivers, "OCL_ICD_FILENAMES", library);
    free(list);

    if (vendors)
        add_vendors_variable(&drivers, vendors, folder);
    else
        add_folder(&drivers, folder);
    if (!drivers.count)
        add(&drivers, (struct driver){ .source = format_text("libOpenCL.so") });
    return drivers;
}

void drivers_free(struct drivers *drivers)
{
    for (size_t i = 0; i < drivers->count; i++) {
        free(drivers->items[i].source);
        free(drivers->items[i].library);
        free(drivers->items[i].problem);
    }
    free(drivers->items);
    free(drivers->folder);
}

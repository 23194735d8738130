#include "harness/base/cgroup.h"

#include "harness/base/base.h"
#include "harness/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_SIZE = 65536 };

/* The file holds an amount or "max", and may go on with the period in which that amount may be used. */
static double read_limit(const char *folder, const char *name)
{
    char *path = format_text("%s/%s", folder, name), *text = read_file(path, MAX_FILE_SIZE, NULL), *rest;
    double amount = strtod(text ? text : "", &rest), period = strtod(rest, NULL);
    free(text);
    free(path);
    return amount <= 0 ? INFINITY : period > 0 ? amount / period : amount;
}

struct allowance cgroup_allowance(const char *mount, const char *group)
{
    struct allowance allowance = { INFINITY, INFINITY };
    char *folder = format_text("%s%s/", mount, group);
    for (char *slash; (slash = strrchr(folder + strlen(mount), '/'));) {
        *slash = '\0';
        allowance.cores = fmin(allowance.cores, read_limit(folder, "cpu.max"));
        allowance.bytes = fmin(allowance.bytes, read_limit(folder, "memory.max"));
    }
    free(folder);
    return allowance;
}

struct allowance own_allowance(void)
{
    static const char version_2[] = "0::";
    char *groups = read_file("/proc/self/cgroup", MAX_FILE_SIZE, NULL), *rest = groups;
    const char *group = "";
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (starts_with(line, version_2))
            group = line + strlen(version_2);
    struct allowance allowance = cgroup_allowance("/sys/fs/cgroup", group);
    free(groups);
    return allowance;
}

#include "harness/device/vendors.h"

#include "harness/base/base.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *icd_path(const char *folder)
{
    return format_text("%s/driver.icd", folder);
}

char *vendors_folder_make(const char *library)
{
    if (!library)
        return NULL;
    const char *parent = getenv("TMPDIR");
    char *folder = format_text("%s/clvet-XXXXXX", parent && *parent ? parent : "/tmp");
    char *path = mkdtemp(folder) ? icd_path(folder) : NULL;
    FILE *file = path ? fopen(path, "we") : NULL;
    if (!file || fprintf(file, "%s\n", library) < 0 || fclose(file) != 0)
        die(EXIT_INCOMPLETE, "cannot write in %s: %s; set TMPDIR to a writable folder", folder,
            strerror(errno));
    free(path);
    return folder;
}

void vendors_folder_use(const char *folder)
{
    if (!folder)
        return;
    char *value = format_text("%s/", folder); /* CUDA's loader needs the slash */
    setenv("OCL_ICD_VENDORS", value, 1);
    unsetenv("OCL_ICD_FILENAMES");
    free(value);
}

void vendors_folder_remove(void *folder)
{
    if (!folder)
        return;
    char *path = icd_path(folder);
    unlink(path);
    rmdir(folder);
    free(path);
    free(folder);
}

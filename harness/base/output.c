#include "harness/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The descriptor that a link such as /dev/stdout or /dev/fd/3 stands for, or -1. */
static int inherited_descriptor(const char *path)
{
    enum { SHELL_DESCRIPTORS = 10 };
    struct stat link, file, open_file;
    if (lstat(path, &link) != 0 || !S_ISLNK(link.st_mode) || stat(path, &file) != 0)
        return -1;
    for (int descriptor = STDOUT_FILENO; descriptor < SHELL_DESCRIPTORS; descriptor++)
        if (fstat(descriptor, &open_file) == 0 && open_file.st_dev == file.st_dev &&
            open_file.st_ino == file.st_ino && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
            return descriptor;
    return -1;
}

bool output_is_special(const char *path)
{
    struct stat status;
    return inherited_descriptor(path) >= 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool output_holds_data(const char *path)
{
    struct stat status;
    return path && !output_is_special(path) && stat(path, &status) == 0 && status.st_size > 0;
}

/* Opening /dev/stdout anew would empty a log that the shell appends to. */
static FILE *open_in_place(const char *path)
{
    int descriptor = inherited_descriptor(path);
    return descriptor < 0 ? fopen(path, "we") : fdopen(dup(descriptor), "w");
}

/* The file need not exist, but its folder does. The caller frees the result. */
static char *resolved(const char *path)
{
    char *whole = realpath(path, NULL);
    if (whole)
        return whole;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *folder = format_text("%.*s.", (int)(name - path), path);
    whole = realpath(folder, NULL);
    free(folder);
    append_text(&whole, "/%s", name);
    return whole;
}

bool same_file(const char *a, const char *b)
{
    if (!a || !b || output_is_special(a))
        return false;
    char *first = resolved(a), *second = resolved(b);
    bool same = strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}

struct replacement {
    char *target, *temporary;
};

/* Beside what the path leads to, so that a symbolic link stays one. NULL with errno set on failure. */
static FILE *open_replacement(const char *path, struct replacement *names)
{
    names->target = realpath(path, NULL);
    if (!names->target)
        names->target = format_text("%s", path);
    names->temporary = format_text("%s.%ld.tmp", names->target, (long)getpid());

    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!*path || (exists && S_ISDIR(old.st_mode))) {
        errno = *path ? EISDIR : ENOENT;
        return NULL;
    }
    if (exists && access(path, W_OK) != 0)
        return NULL;
    FILE *out = fopen(names->temporary, "we");
    if (out && exists)
        fchmod(fileno(out), old.st_mode & 0777);
    return out;
}

static void discard(struct replacement *names)
{
    if (names->temporary)
        unlink(names->temporary);
    free(names->temporary);
    free(names->target);
}

void output_check(const char *path)
{
    if (!path || output_is_special(path))
        return;
    struct replacement names;
    FILE *out = open_replacement(path, &names);
    int error = errno;
    discard(&names);
    if (!out)
        die(EXIT_USAGE, "cannot write %s: %s", path, strerror(error));
    fclose(out);
}

bool output_replace(const char *path, void (*print)(FILE *out, const void *content), const void *content)
{
    struct replacement names = { 0 };
    bool in_place = output_is_special(path);
    FILE *out = in_place ? open_in_place(path) : open_replacement(path, &names);
    bool written = out != NULL;
    if (out) {
        print(out, content);
        written = fflush(out) == 0 && !ferror(out) && (in_place || fsync(fileno(out)) == 0);
        written = fclose(out) == 0 && written;
    }
    written = written && (in_place || rename(names.temporary, names.target) == 0);
    if (!written)
        complain("cannot write %s: %s", path, strerror(errno));
    discard(&names);
    return written;
}

#include "harness/device/build_tool.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NEWEST_LLVM = 60, DIAGNOSTICS_LIMIT = 4000 };

/* Unlike a pipe it cannot fill up, and unlike a temporary file it needs no writable folder. */
static int memory_file(const void *data, size_t size)
{
    int file = memfd_create("clvet-tool", MFD_CLOEXEC);
    if (file < 0 || (size && pwrite(file, data, size, 0) != (ssize_t)size))
        die(EXIT_INCOMPLETE, "cannot make a file in memory: %s", strerror(errno));
    return file;
}

static char *contents(int file, size_t *size)
{
    off_t end = lseek(file, 0, SEEK_END);
    char *data = allocate((size_t)MAX(end, 0) + 1, 1);
    if (end < 0 || pread(file, data, (size_t)end, 0) != end)
        die(EXIT_INCOMPLETE, "cannot read a tool's output: %s", strerror(errno));
    *size = (size_t)end;
    return data;
}

/* NULL if the command succeeded. */
static char *spawn_and_wait(char **command, const int streams[3], bool *started)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child;
    int error = posix_spawnp(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    *started = !error;
    if (error)
        return format_text("cannot run %s: %s", command[0], strerror(error));

    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return format_text("cannot wait for %s: %s", command[0], strerror(errno));
    if (WIFSIGNALED(status))
        return format_text("%s died of signal %d", command[0], WTERMSIG(status));
    return WEXITSTATUS(status) ? format_text("%s exited with %d", command[0], WEXITSTATUS(status)) : NULL;
}

struct tool_output tool_run(struct words *command, const void *input, size_t size)
{
    const int streams[3] = { memory_file(input, size), memory_file(NULL, 0), memory_file(NULL, 0) };
    struct tool_output output = { 0 };
    output.problem = spawn_and_wait(command->items, streams, &output.started);
    output.data = contents(streams[1], &output.size);

    size_t length;
    char *diagnostics = contents(streams[2], &length);
    while (length && isspace((unsigned char)diagnostics[length - 1]))
        length--;
    if (output.problem && length)
        append_text(&output.problem, ": %.*s", (int)MIN(length, DIAGNOSTICS_LIMIT), diagnostics);

    free(diagnostics);
    for (int i = 0; i < 3; i++)
        close(streams[i]);
    words_free(command);
    return output;
}

void tool_output_free(struct tool_output *output)
{
    free(output->data);
    free(output->problem);
    *output = (struct tool_output){ 0 };
}

unsigned llvm_tool_version(const char *path)
{
    struct words command = { 0 };
    words_add(&command, "%s", path);
    words_add(&command, "--version");
    struct tool_output output = tool_run(&command, NULL, 0);
    static const char *const banners[] = { "clang version ", "LLVM version " };
    unsigned version = 0;
    for (size_t i = 0; i < COUNT_OF(banners) && !version; i++) {
        const char *banner = strstr(output.data, banners[i]);
        if (banner)
            version = (unsigned)strtoul(banner + strlen(banners[i]), NULL, 10);
    }
    tool_output_free(&output);
    return version;
}

/* The first executable of that name in the folders, which have colons between them. */
static char *find_executable(const char *folders, const char *name)
{
    for (const char *folder = folders; *folder;) {
        int length = (int)strcspn(folder, ":");
        char *path = format_text("%.*s/%s", length, folder, name);
        if (length && access(path, X_OK) == 0)
            return path;
        free(path);
        folder += length + (folder[length] == ':');
    }
    return NULL;
}

/* PATH, after the folder that `neighbour` really is in: LLVM's tools sit together behind their links. */
static char *search_folders(const char *neighbour)
{
    const char *path = getenv("PATH");
    char *real = neighbour && strchr(neighbour, '/') ? realpath(neighbour, NULL) : NULL;
    if (real)
        *strrchr(real, '/') = '\0';
    char *folders = format_text("%s:%s", real ? real : "", path ? path : "/usr/bin:/bin");
    free(real);
    return folders;
}

struct llvm_tool llvm_tool_find(const char *name, unsigned least, const char *neighbour)
{
    char *folders = search_folders(neighbour);
    struct llvm_tool plain = { .path = find_executable(folders, name) }, found = { 0 };
    plain.version = plain.path ? llvm_tool_version(plain.path) : 0;

    for (unsigned version = MAX(least, 1); version <= NEWEST_LLVM && !found.path; version++) {
        char *versioned = format_text("%s-%u", name, version);
        found.path =
            version == plain.version ? format_text("%s", plain.path) : find_executable(folders, versioned);
        found.version = found.path ? version : 0;
        free(versioned);
    }
    free(plain.path);
    free(folders);
    return found;
}

struct llvm_tool clang_find(const char *chosen, unsigned least, const char *purpose, char **problem)
{
    if (!chosen) {
        struct llvm_tool clang = llvm_tool_find("clang", least, NULL);
        if (!clang.path)
            *problem = format_text("%s needs clang %u or later, and PATH has none: install clang-%u, or "
                                   "name it with --clang",
                                   purpose, least, least);
        return clang;
    }
    unsigned version = llvm_tool_version(chosen);
    if (version >= least)
        return (struct llvm_tool){ format_text("%s", chosen), version };
    *problem = version ? format_text("%s needs clang %u or later, but --clang %s is version %u", purpose,
                                     least, chosen, version)
                       : format_text("--clang %s does not run, or is not clang", chosen);
    return (struct llvm_tool){ 0 };
}

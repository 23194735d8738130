/* --tests PATH: finding a user's test files, and naming them. */
#include "harness/base/case_name.h"
#include "harness/base/text.h"
#include "harness/base/words.h"
#include "suites/file/names.h"
#include "suites/file/run.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILES = 20000, MAX_FOLDERS = 100000 };

/* Only this much is kept of a file until its test runs. */
struct found_file {
    char *path, *real_path, *name;
    struct test_definition definition;
    uint64_t hash;
    bool has_settings;
};

static struct {
    struct found_file *files;
    size_t count, folders;
    struct words programs; /* the real paths of the files that hold a .program_test's program */
} found;

struct folder {
    const char *path, *name; /* the name that its tests begin with */
    struct stat status;
    const struct folder *parent;
};

static char *real_path_of(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : format_text("%s", path);
}

static char *name_within(const struct folder *folder, const char *entry, size_t length)
{
    char *part = format_text("%.*s", (int)length, entry);
    char *name = format_text("%s/%s", folder ? folder->name : "file", *make_case_name(part) ? part : "_");
    free(part);
    return name;
}

static char *add_file(const struct folder *folder, const char *path)
{
    if (found.count == MAX_FILES)
        return format_text("--tests: more than the limit of %d files", MAX_FILES);
    const char *slash = strrchr(path, '/'), *entry = slash ? slash + 1 : path;
    struct test_file *file = test_file_read(path);
    struct test_definition definition = test_file_definition(file);
    definition.why = copy_text(definition.why);
    definition.spec = copy_text(definition.spec);
    definition.needs = copy_text(definition.needs);
    if (found.count % 256 == 0)
        found.files = reallocate(found.files, found.count + 256, sizeof *found.files);
    found.files[found.count++] = (struct found_file){
        .path = format_text("%s", path),
        .real_path = real_path_of(path),
        .name = name_within(folder, entry, (size_t)(strrchr(entry, '.') - entry)),
        .definition = definition,
        .hash = file->hash,
        .has_settings = file->config.line > 0,
    };
    if (file->program_path) {
        char *real = real_path_of(file->program_path);
        words_add(&found.programs, "%s", real);
        free(real);
    }
    test_file_free(file);
    return NULL;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* Unlike alphasort(), the same in every locale. */
static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static char *add_folder(const struct folder *folder);

static char *add_entry(const struct folder *parent, const char *entry)
{
    const bool has_slash = parent->path[strlen(parent->path) - 1] == '/';
    char *path = format_text("%s%s%s", parent->path, has_slash ? "" : "/", entry), *problem = NULL;
    char *name = name_within(parent, entry, strlen(entry));
    struct folder folder = { .path = path, .name = name, .parent = parent };
    if (stat(path, &folder.status) == 0 && S_ISDIR(folder.status.st_mode))
        problem = add_folder(&folder);
    else if (is_test_file_name(entry))
        problem = add_file(parent, path);
    free(name);
    free(path);
    return problem;
}

static char *add_folder(const struct folder *folder)
{
    for (const struct folder *outer = folder->parent; outer; outer = outer->parent)
        if (outer->status.st_dev == folder->status.st_dev && outer->status.st_ino == folder->status.st_ino)
            return NULL; /* a link back to it */
    if (++found.folders > MAX_FOLDERS)
        return format_text("--tests: more than the limit of %d folders", MAX_FOLDERS);
    struct dirent **entries;
    const int count = scandir(folder->path, &entries, is_visible, by_bytes);
    if (count < 0)
        return format_text("--tests: cannot read %s: %s", folder->path, strerror(errno));
    char *problem = NULL;
    for (int i = 0; i < count; i++) {
        if (!problem)
            problem = add_entry(folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return problem;
}

static char *add_path(const char *path)
{
    struct folder folder = { .path = path, .name = "file" };
    if (stat(path, &folder.status) != 0)
        return format_text("--tests: cannot read %s: %s", path, strerror(errno));
    if (!S_ISDIR(folder.status.st_mode))
        return is_test_file_name(path)
                   ? add_file(NULL, path)
                   : format_text("--tests: %s is neither a .cl nor a .program_test file", path);
    const size_t before = found.count;
    char *problem = add_folder(&folder);
    if (!problem && found.count == before)
        return format_text("--tests: %s holds no .cl or .program_test file", path);
    return problem;
}

static uint64_t hash_files(void)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < found.count; i++)
        hash = hash_bytes(hash ^ found.files[i].hash, found.files[i].name, strlen(found.files[i].name));
    return hash;
}

SUITE_OPTION(tests, .name = "tests", .argument = "PATH",
             .help = "a test file in piglit's format, or a folder of them; may be repeated",
             .parse = add_path, .adds = "file", .hash = hash_files)

static void run_found_file(struct test *t)
{
    test_file_run(t, test_file_read(test_definition(t)->row));
}

/* Whether two paths have led to the same file under the same name. */
static bool is_repeat(struct name_set *seen, const struct found_file *file)
{
    char *key = format_text("%s %s", file->name, file->real_path), *claimed = name_set_claim(seen, key);
    const bool repeat = strcmp(key, claimed) != 0;
    free(claimed);
    free(key);
    return repeat;
}

TESTS(files)
{
    struct name_set names = { 0 }, seen = { 0 };
    words_sort(&found.programs);
    for (size_t i = 0; i < found.count; i++) {
        struct found_file *file = &found.files[i];
        /* Such a program may well not build without the options of the file that names it. */
        if ((!file->has_settings && words_contain(&found.programs, file->real_path)) ||
            is_repeat(&seen, file))
            continue;
        char *name = name_set_claim(&names, file->name);
        file->definition.run = run_found_file;
        file->definition.row = file->path;
        catalog_add(file->definition, "%s", name);
        free(name);
    }
    name_set_free(&names);
    name_set_free(&seen);
}

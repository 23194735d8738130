/* Test files in piglit's format: a .cl file with settings in a comment, or a .program_test file. */
#pragma once

#include "harness/test/test.h"
#include "reference/scalar.h"

enum {
    MAX_FILE_MIB = 16,
    MAX_SECTIONS = 10000,
    MAX_ARGUMENTS = 1024,
    MAX_ARGUMENT_MIB = 256,
    MAX_SECTION_MIB = 1024,
    MAX_KERNEL_NAME_LENGTH = 4096,
};

enum argument_kind { ARGUMENT_VALUE, ARGUMENT_BUFFER, ARGUMENT_IMAGE, ARGUMENT_SAMPLER };
enum contents { CONTENTS_LISTED, CONTENTS_RANDOM, CONTENTS_NULL };

struct tolerance {
    enum { TOLERANCE_ABSOLUTE, TOLERANCE_ULP } unit;
    uint64_t whole; /* for integers, and in ULP */
    double absolute;
};

/* One line of arg_in or arg_out. */
struct file_argument {
    size_t line;
    unsigned index;
    bool is_output;
    enum argument_kind kind;

    enum scalar type;
    unsigned width;
    size_t count; /* of vectors */
    enum contents contents;
    void *values; /* packed, and repeated until the argument is full */
    size_t value_count;
    struct tolerance tolerance;

    cl_image_format format;
    size_t extent[3]; /* a 2D image has a depth of 1 */

    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

/* A 3-vector takes the room of four. */
static inline size_t argument_stride(const struct file_argument *argument)
{
    return argument->width == 3 ? 4 : argument->width;
}

static inline size_t argument_size(const struct file_argument *argument)
{
    return argument->count * argument_stride(argument) * scalars[argument->type].size;
}

/* The capability that a device must have for it, or NULL. Any device can keep halves in memory. */
static inline const char *argument_needs(const struct file_argument *argument)
{
    if (argument->kind == ARGUMENT_IMAGE || argument->kind == ARGUMENT_SAMPLER)
        return "images";
    return argument->type == F16 && argument->kind == ARGUMENT_BUFFER ? NULL : scalars[argument->type].needs;
}

/* [test], or the defaults for it that [config] gives. */
struct section {
    size_t line;
    char *name; /* of its case */
    char *kernel;
    unsigned dimensions;
    struct grid grid; /* as enqueue_grid() takes it */
    bool driver_chooses_groups, expect_mismatch;
    struct file_argument *arguments;
    size_t argument_count;
    size_t settings_start, settings_end; /* in test_file.settings */
};

struct test_file {
    char *path;
    char *problem; /* "PATH:LINE: CAUSE". With one, the rest is incomplete. */
    uint64_t hash; /* of the text and the program, however their lines end */

    char *rule, *clause, *hangs;       /* from comments, or NULL */
    unsigned version_min, version_max; /* of OpenCL C, like 120; 0 for none */
    char *platform_regex, *device_regex, *platform_extensions, *device_extensions, *options;
    char *needs; /* the device's extensions and images, as test_definition has them */
    bool needs_images, expect_build_failure;

    char *program;
    size_t program_size;
    bool is_binary;
    char *program_path;              /* where another file holds it */
    size_t header_start, header_end; /* the comment with the settings, if it is in `program` */

    struct section config, *sections;
    size_t section_count;
    char *settings; /* one to a line, without comments and the program's file */
};

bool is_test_file_name(const char *path);
/* Both always return a file. `path` gives the text's kind, and the folder of any file that it names. */
struct test_file *test_file_read(const char *path);
struct test_file *test_file_parse(const char *path, const char *text, size_t size);
void test_file_free(struct test_file *file);

/* A .cl file with the program and at most one section, or NULL if there can be none. The caller frees it. */
char *test_file_excerpt(const struct test_file *file, const struct section *section);
/* Whether an expression of a file that was read without a problem is found in `text`. */
bool regex_is_found(const char *expression, const char *text);

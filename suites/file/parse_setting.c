/* The keys of [config] and [test]. */
#include "suites/file/parser.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

static void take_text(struct parser *p, char **text)
{
    free(*text);
    *text = format_text("%s", p->rest);
    p->rest += strlen(p->rest);
}

static pcre2_code *compile_regex(const char *expression, int *error)
{
    PCRE2_SIZE offset;
    return pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED, 0, error, &offset, NULL);
}

bool regex_is_found(const char *expression, const char *text)
{
    int error;
    pcre2_code *code = compile_regex(expression, &error);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    const bool found = pcre2_match(code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL) >= 0;
    pcre2_match_data_free(match);
    pcre2_code_free(code);
    return found;
}

static void take_regex(struct parser *p, char **expression)
{
    take_text(p, expression);
    int error;
    pcre2_code *code = compile_regex(*expression, &error);
    if (!code) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(error, cause, sizeof cause);
        parse_fail(p, "cannot use the regular expression: %s", cause);
    }
    pcre2_code_free(code);
}

static unsigned take_version(struct parser *p)
{
    const unsigned version = (unsigned)take_whole(p, "the version, like 12 for OpenCL C 1.2,", 0, 99);
    if (version && version < 10)
        parse_fail(p, "OpenCL C %u.0 is written as %u0", version, version);
    return 10 * version;
}

/* Those that are not given are 0. */
static void take_sizes(struct parser *p, const char *key, size_t sizes[3])
{
    for (int i = 0; i < 3; i++)
        sizes[i] = i && at_end(p) ? 0 : take_whole(p, key, 0, SIZE_MAX);
}

static void take_program_path(struct parser *p, bool is_binary)
{
    struct test_file *file = p->file;
    claim_program(p, is_binary);
    const char *name = p->rest, *slash = strrchr(file->path, '/');
    int length = (int)strlen(name);
    p->rest += length;
    if (length > 2 && name[0] == '"' && name[length - 1] == '"') {
        name++;
        length -= 2;
    }
    const int folder = slash && name[0] != '/' ? (int)(slash + 1 - file->path) : 0;
    file->program_path = format_text("%.*s%.*s", folder, file->path, length, name);
}

static bool take_file_setting(struct parser *p, const char *key)
{
    struct test_file *file = p->file;
    if (strcmp(key, "clc_version_min") == 0)
        file->version_min = take_version(p);
    else if (strcmp(key, "clc_version_max") == 0)
        file->version_max = take_version(p);
    else if (strcmp(key, "platform_regex") == 0)
        take_regex(p, &file->platform_regex);
    else if (strcmp(key, "device_regex") == 0)
        take_regex(p, &file->device_regex);
    else if (strcmp(key, "require_platform_extensions") == 0)
        take_text(p, &file->platform_extensions);
    else if (strcmp(key, "require_device_extensions") == 0)
        take_text(p, &file->device_extensions);
    else if (strcmp(key, "build_options") == 0)
        take_text(p, &file->options);
    else if (strcmp(key, "need_image_support") == 0)
        file->needs_images = take_bool(p);
    else if (strcmp(key, "expect_build_fail") == 0)
        file->expect_build_failure = take_bool(p);
    else if (strcmp(key, "program_source_file") == 0)
        take_program_path(p, false);
    else if (strcmp(key, "program_binary_file") == 0)
        take_program_path(p, true);
    else
        return false;
    if (file->version_max && file->version_max < file->version_min)
        parse_fail(p, "clc_version_max is less than clc_version_min");
    return true;
}

static void take_kernel(struct parser *p, struct section *section)
{
    const char *name = take_keyword(p, "null") ? NULL : take_word(p, "the kernel's name");
    if (name && strlen(name) > MAX_KERNEL_NAME_LENGTH)
        parse_fail(p, "the kernel's name is longer than the limit of %d bytes", MAX_KERNEL_NAME_LENGTH);
    free(section->kernel);
    section->kernel = name ? format_text("%s", name) : NULL;
}

static bool take_section_setting(struct parser *p, struct section *section, const char *key)
{
    struct grid *grid = &section->grid;
    if (strcmp(key, "name") == 0) {
        take_text(p, &section->name);
    } else if (strcmp(key, "kernel_name") == 0) {
        take_kernel(p, section);
    } else if (strcmp(key, "expect_test_fail") == 0) {
        section->expect_mismatch = take_bool(p);
    } else if (strcmp(key, "dimensions") == 0) {
        section->dimensions = (unsigned)take_whole(p, key, 1, 3);
    } else if (strcmp(key, "global_size") == 0) {
        take_sizes(p, key, grid->global);
    } else if (strcmp(key, "local_size") == 0) {
        if (!(section->driver_chooses_groups = take_keyword(p, "null")))
            take_sizes(p, key, grid->local);
    } else if (strcmp(key, "global_offset") == 0) {
        memset(grid->offset, 0, sizeof grid->offset);
        if (!take_keyword(p, "null"))
            take_sizes(p, key, grid->offset);
    } else {
        return false;
    }
    return true;
}

void parse_setting(struct parser *p, struct section *section, const char *key)
{
    const bool in_config = section == &p->file->config;
    if (at_end(p))
        parse_fail(p, "%.40s has no value", key);
    if (!in_config && (strcmp(key, "arg_in") == 0 || strcmp(key, "arg_out") == 0))
        parse_argument(p, section, strcmp(key, "arg_out") == 0);
    else if (!take_section_setting(p, section, key) && !(in_config && take_file_setting(p, key)))
        parse_fail(p, "[%s] has no key \"%.40s\"", in_config ? "config" : "test", key);
    expect_end(p);
}

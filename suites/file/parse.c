/* A test file's lines and sections, and where its program is. */
#include "harness/base/case_name.h"
#include "harness/base/text.h"
#include "suites/file/names.h"
#include "suites/file/parser.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { CASE_NAME_LENGTH = 200 };

enum heading { HEADING_CONFIG, HEADING_TEST, HEADING_SOURCE, HEADING_BINARY, NO_HEADING };

struct reader {
    struct parser parser;
    char *text;           /* the whole file, with plain line ends */
    const char *at, *end; /* the settings that are still to be read */
    size_t next_line;
    char *joined;            /* the current line with those that continue it; as large as the text */
    struct section *section; /* NULL before the first, and after a program */
    FILE *settings;
    size_t settings_size;
};

static bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

bool is_test_file_name(const char *path)
{
    return has_ending(path, ".cl") || has_ending(path, ".program_test");
}

static size_t line_of(const char *text, const char *place)
{
    size_t line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

/* In place, up to the first NUL: drops a BOM, and ends every line with LF. Returns the new length. */
static size_t make_plain_lines(char *text)
{
    char *end = text;
    for (const char *c = after_bom(text); *c; c++)
        if (*c != '\r' || c[1] != '\n')
            *end++ = *c == '\r' ? '\n' : *c;
    *end = '\0';
    return (size_t)(end - text);
}

/* As read_file(), but it returns the cause of a failure, and never waits for a pipe. */
static const char *read_plain_file(const char *path, char **data, size_t *size)
{
    _Static_assert(MAX_FILE_MIB == 16, "the message below");
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return "not a plain file";
    if ((*data = read_file(path, (size_t)MAX_FILE_MIB << 20, size)))
        return NULL;
    return errno == EFBIG ? "larger than the limit of 16 MiB" : strerror(errno);
}

static const char *skip_blanks(const char *c)
{
    return c + strspn(c, " \t");
}

/* Of the line that starts here. */
static enum heading heading_at(const char *c)
{
    static const char *const names[] = { "config", "test", "program source", "program binary" };
    if (*(c = skip_blanks(c)) != '[')
        return NO_HEADING;
    c = skip_blanks(c + 1);
    for (enum heading heading = 0; heading < NO_HEADING; heading++) {
        const size_t length = strlen(names[heading]);
        const char *close = strncasecmp(c, names[heading], length) == 0 ? skip_blanks(c + length) : "";
        if (*close == ']' && strchr("#\n!", *skip_blanks(close + 1)))
            return heading;
    }
    return NO_HEADING;
}

static const char *line_after(const char *c)
{
    c = strchrnul(c, '\n');
    return c + (*c != '\0');
}

/* The first line from `c` on that is a heading, or the end of the text. */
static const char *next_heading(const char *c)
{
    while (*c && heading_at(c) == NO_HEADING)
        c = line_after(c);
    return c;
}

/* piglit passes over comments, so a file with these still runs there. */
static void read_comment(struct test_file *file, const char *comment, const char *end)
{
    const char *word = skip_blanks(comment + 1);
    char **note = starts_with(word, "rule:")     ? &file->rule
                  : starts_with(word, "clause:") ? &file->clause
                  : starts_with(word, "hangs:")  ? &file->hangs
                                                 : NULL;
    const char *text = note ? skip_blanks(strchr(word, ':') + 1) : end;
    if (text < end) {
        set_text(note, "%.*s", (int)MIN(end - text, 1000), text);
        trim(*note);
    }
}

/* Without comments, and with the lines that a final backslash joins to it. */
static char *take_line(struct reader *r)
{
    r->parser.line = r->next_line;
    size_t length = 0;
    for (bool continues = true; continues && r->at < r->end; r->next_line++) {
        const char *line_end = strchrnul(r->at, '\n'), *end = MIN(line_end, r->end);
        const char *comment = memchr(r->at, '#', (size_t)(end - r->at)), *last = comment ? comment : end;
        if (comment == skip_blanks(r->at))
            read_comment(r->parser.file, comment, end);
        while (last > r->at && isspace((unsigned char)last[-1]))
            last--;
        continues = last > r->at && last[-1] == '\\';
        const size_t kept = (size_t)(last - r->at) - continues;
        memcpy(r->joined + length, r->at, kept);
        length += kept;
        r->at = end + (end < r->end);
    }
    r->joined[length] = '\0';
    return trim(r->joined);
}

void claim_program(struct parser *p, bool is_binary)
{
    if (!has_ending(p->file->path, ".program_test"))
        parse_fail(p, "a .cl file is its own program");
    if (p->program_line)
        parse_fail(p, "line %zu already gives the program", p->program_line);
    p->program_line = p->line;
    p->file->is_binary = is_binary;
}

static void take_program(struct reader *r, bool is_binary)
{
    struct test_file *file = r->parser.file;
    claim_program(&r->parser, is_binary);
    const char *end = next_heading(r->at);
    file->program_size = (size_t)(end - r->at);
    file->program = format_text("%.*s", (int)file->program_size, r->at);
    r->next_line += line_of(r->at, end) - 1;
    r->at = end;
}

static struct section *add_section(struct parser *p)
{
    struct test_file *file = p->file;
    if (!file->config.line)
        parse_fail(p, "[config] must come before [test]");
    if (file->expect_build_failure)
        parse_fail(p, "a program that must not build has no [test]");
    if (file->section_count == MAX_SECTIONS)
        parse_fail(p, "more than the limit of %d sections", MAX_SECTIONS);
    if (file->section_count % 16 == 0)
        file->sections = reallocate(file->sections, file->section_count + 16, sizeof *file->sections);
    struct section *section = &file->sections[file->section_count++];
    *section = file->config;
    section->name = NULL;
    section->kernel = section->kernel ? format_text("%s", section->kernel) : NULL;
    return section;
}

static void begin_section(struct reader *r, enum heading heading)
{
    struct parser *p = &r->parser;
    if (heading == HEADING_SOURCE || heading == HEADING_BINARY) {
        take_program(r, heading == HEADING_BINARY);
        r->section = NULL;
        return;
    }
    if (heading == HEADING_CONFIG && p->file->config.line)
        parse_fail(p, "line %zu already begins [config]", p->file->config.line);
    r->section = heading == HEADING_CONFIG ? &p->file->config : add_section(p);
    r->section->line = p->line;
    r->section->settings_start = r->section->settings_end = (size_t)ftell(r->settings);
}

static void read_setting(struct reader *r, char *line)
{
    struct parser *p = &r->parser;
    char *colon = strchr(line, ':');
    if (*line == '[')
        parse_fail(p, "%.40s is none of [config], [test], [program source] and [program binary]", line);
    if (!colon)
        parse_fail(p, "\"%.40s\" is not KEY: VALUE; a line that goes on ends with a backslash", line);
    if (!r->section)
        parse_fail(p, "this line is in neither [config] nor [test]");
    *colon = '\0';
    const char *key = make_lower_case(trim(line));
    p->rest = colon + 1;
    if (!starts_with(key, "program_"))
        fprintf(r->settings, "%s:%s\n", key, p->rest);
    r->section->settings_end = (size_t)ftell(r->settings);
    parse_setting(p, r->section, key);
}

static void read_settings(struct reader *r)
{
    const size_t first_line = r->next_line = line_of(r->text, r->at);
    while (r->at < r->end) {
        char *line = take_line(r);
        const enum heading heading = heading_at(line);
        if (heading != NO_HEADING && line[strlen(line) - 1] == ']')
            begin_section(r, heading);
        else if (*line)
            read_setting(r, line);
    }
    r->parser.line = first_line;
    if (!r->parser.file->config.line)
        parse_fail(&r->parser, "[config] is missing");
}

/* A file whose settings went unread would pass as soon as it builds. */
static void refuse_heading(struct reader *r, const char *from, const char *to)
{
    const char *heading = next_heading(from);
    if (heading >= to)
        return;
    r->parser.line = line_of(r->text, heading);
    parse_fail(&r->parser, "this section is not in the file's first comment from /*! to !*/");
}

static void read_source_file(struct reader *r, size_t size)
{
    struct test_file *file = r->parser.file;
    file->program = format_text("%s", r->text);
    file->program_size = size;
    const char *open = r->text, *close = NULL;
    while ((open = strstr(open, "/*!")) && (close = strstr(open + 3, "*/")) &&
           (close == open + 3 || close[-1] != '!'))
        open = close; /* one of Doxygen's */
    if (!open || !close) {
        refuse_heading(r, r->text, r->text + size);
        return;
    }
    refuse_heading(r, r->text, open);
    refuse_heading(r, close, r->text + size);
    file->header_start = (size_t)(open - r->text);
    file->header_end = (size_t)(close + 2 - r->text);
    r->at = open + 3;
    r->end = close - 1;
    read_settings(r);
}

static void read_program_test(struct reader *r, size_t size)
{
    struct parser *p = &r->parser;
    struct test_file *file = p->file;
    r->at = r->text;
    r->end = r->text + size;
    read_settings(r);
    p->line = p->program_line ? p->program_line : file->config.line;
    if (!p->program_line)
        parse_fail(p, "there is no program: give program_source_file or [program source]");
    if (!file->program_path)
        return;
    const char *cause = read_plain_file(file->program_path, &file->program, &file->program_size);
    if (!cause && !file->is_binary && strlen(file->program) < file->program_size)
        cause = "it holds a NUL byte; save it as UTF-8 text";
    if (cause)
        parse_fail(p, "cannot read %.400s: %s", file->program_path, cause);
    if (!file->is_binary)
        file->program_size = make_plain_lines(file->program);
    file->hash = hash_bytes(file->hash, file->program, file->program_size);
}

static void complete_section(struct parser *p, struct section *section)
{
    struct grid *grid = &section->grid;
    p->line = section->line;
    if (!section->kernel)
        parse_fail(p, "neither this section nor [config] has a kernel_name");
    for (unsigned d = 0; d < 3; d++) {
        if (section->driver_chooses_groups)
            grid->local[d] = 0;
        if (d >= section->dimensions)
            grid->global[d] = grid->local[d] = grid->offset[d] = 0;
        else if (!grid->global[d] || (!grid->local[d] && !section->driver_chooses_groups))
            parse_fail(p, "%s needs %u numbers above 0", grid->global[d] ? "local_size" : "global_size",
                       section->dimensions);
    }
}

static void name_cases(struct test_file *file)
{
    struct name_set names = { 0 };
    free(name_set_claim(&names, MAIN_CASE));
    for (struct section *s = file->sections; s && s < file->sections + file->section_count; s++) {
        char *text = format_text("%.*s", CASE_NAME_LENGTH, s->name ? s->name : s->kernel);
        free(s->name);
        s->name = name_set_claim(&names, *make_case_name(text) ? text : "test");
        free(text);
    }
    name_set_free(&names);
}

static void list_needs(struct test_file *file)
{
    char *list = format_text("%s %s", or_empty(file->device_extensions), file->needs_images ? "images" : "");
    char *rest = list, *end = file->needs = allocate(2, strlen(list) + 1);
    for (const char *name; (name = strsep(&rest, " \t,"));)
        if (*name)
            end = stpcpy(stpcpy(end, end > file->needs ? ", " : ""), name);
    free(list);
}

static void read_text(struct reader *r, size_t size)
{
    struct parser *p = &r->parser;
    struct test_file *file = p->file;
    if (setjmp(p->failed))
        return;
    const bool has_nul = strlen(r->text) < size;
    const size_t length = make_plain_lines(r->text);
    file->hash = hash_bytes(0, r->text, length);
    p->line = has_nul ? line_of(r->text, r->text + length) : 1;
    if (has_nul)
        parse_fail(p, "holds a NUL byte; save the file as UTF-8 text");
    (has_ending(file->path, ".program_test") ? read_program_test : read_source_file)(r, length);
    if (!file->program_size || (!file->is_binary && !file->program[strspn(file->program, " \t\n")]))
        parse_fail(p, "the program is empty");
    for (size_t i = 0; i < file->section_count; i++)
        complete_section(p, &file->sections[i]);
    name_cases(file);
    list_needs(file);
}

static struct test_file *new_file(const char *path)
{
    struct test_file *file = allocate(1, sizeof *file);
    file->path = format_text("%s", path);
    /* piglit's manual says that the driver chooses the groups by default, but its program does this. */
    file->config =
        (struct section){ .dimensions = 1, .grid = { .global = { 1, 1, 1 }, .local = { 1, 1, 1 } } };
    return file;
}

struct test_file *test_file_parse(const char *path, const char *text, size_t size)
{
    struct test_file *file = new_file(path);
    struct reader r = { .parser.file = file,
                        .text = memcpy(allocate(size + 1, 1), text, size),
                        .joined = allocate(size + 1, 1) };
    if (!(r.settings = open_memstream(&file->settings, &r.settings_size)))
        die(EXIT_INCOMPLETE, "out of memory");
    read_text(&r, size);
    fclose(r.settings);
    free(r.joined);
    free(r.text);
    return file;
}

struct test_file *test_file_read(const char *path)
{
    char *text = NULL;
    size_t size = 0;
    const char *cause = read_plain_file(path, &text, &size);
    struct test_file *file = text ? test_file_parse(path, text, size) : new_file(path);
    if (cause)
        set_text(&file->problem, "%s: %s", path, cause);
    free(text);
    return file;
}

static void free_section(struct section *section)
{
    for (size_t i = 0; i < section->argument_count; i++)
        free(section->arguments[i].values);
    free(section->arguments);
    free(section->name);
    free(section->kernel);
}

void test_file_free(struct test_file *f)
{
    free_section(&f->config);
    for (size_t i = 0; i < f->section_count; i++)
        free_section(&f->sections[i]);
    void *parts[] = { f->path,
                      f->problem,
                      f->rule,
                      f->clause,
                      f->hangs,
                      f->platform_regex,
                      f->device_regex,
                      f->platform_extensions,
                      f->device_extensions,
                      f->options,
                      f->needs,
                      f->program,
                      f->program_path,
                      f->sections,
                      f->settings,
                      f };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
}

static void append_section(char **text, const struct test_file *file, const struct section *section)
{
    append_text(text, "[%s]\n%.*s", section == &file->config ? "config" : "test",
                (int)(section->settings_end - section->settings_start),
                file->settings + section->settings_start);
}

char *test_file_excerpt(const struct test_file *file, const struct section *section)
{
    if (file->is_binary)
        return NULL;
    char *text = format_text("/*!\n");
    append_section(&text, file, &file->config);
    if (section)
        append_section(&text, file, section);
    if (strstr(text, "*/")) { /* it would end the comment */
        free(text);
        return NULL;
    }
    append_text(&text, "!*/\n%.*s%s", (int)file->header_start, file->program,
                file->program + file->header_end);
    return text;
}

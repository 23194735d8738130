#include "libclc/audit.h"

#include "harness/base/text.h"
#include "harness/device/build_module.h"
#include "libclc/builtins.h"
#include "libclc/uses.h"
#include "reference/random.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OLDEST_CLANG = 13 }; /* the first with -cl-no-stdinc */

/* One target while it is being judged. */
struct subject {
    const struct libclc_package *package;
    const struct libclc_target *target;
    const struct audit_tools *tools;
    struct records records;
    double since; /* when the last record was made */

    char *data;
    size_t size;
    unsigned llvm_version;
    struct libclc_symbols symbols;
    struct words undefined;
};

/* NULL, or what keeps the file from being read. */
static char *load(const struct libclc_target *target, char **data, size_t *size)
{
    struct stat status;
    if (stat(target->path, &status) == 0 && !S_ISREG(status.st_mode))
        return format_text("is not a regular file");
    *data = read_file(target->path, MODULE_SIZE_LIMIT, size);
    return *data ? NULL : format_text("cannot be read: %s", strerror(errno));
}

/* ---- Tools ---- */

static struct llvm_tool companion(const char *name, const struct llvm_tool *clang)
{
    struct llvm_tool tool = llvm_tool_find(name, clang->version, clang->path);
    if (!tool.path)
        die(EXIT_USAGE, "the audit needs %s of LLVM %u to go with %s, and PATH has none: install llvm-%u",
            name, clang->version, clang->path, clang->version);
    return tool;
}

void audit_tools_find(struct audit_tools *tools, const struct libclc_package *package, const char *clang)
{
    unsigned newest = OLDEST_CLANG;
    const char *purpose = "the audit";
    bool has_bitcode = false;
    for (const struct libclc_target *target = package->targets; target < package->targets + package->count;
         target++) {
        char *data = NULL;
        size_t size = 0;
        unsigned version = 0;
        free(load(target, &data, &size));
        char *damage = bitcode_inspect(data, data ? size : 0, &version);
        has_bitcode |= !damage;
        if (!damage && version > newest) {
            newest = version;
            purpose = target->path;
        }
        free(damage);
        free(data);
    }

    char *problem = NULL;
    *tools = (struct audit_tools){ .clang = clang_find(clang, newest, purpose, &problem) };
    if (problem)
        die(EXIT_USAGE, "%s", problem);
    if (has_bitcode) {
        tools->opt = companion("opt", &tools->clang);
        tools->nm = companion("llvm-nm", &tools->clang);
    }
}

void audit_tools_free(struct audit_tools *tools)
{
    free(tools->clang.path);
    free(tools->opt.path);
    free(tools->nm.path);
}

static struct tool_output run_on_file(const struct subject *s, const char *tool, const char *arguments)
{
    struct words command = { 0 };
    words_add(&command, "%s", tool);
    words_split(&command, arguments);
    return tool_run(&command, s->data, s->size);
}

/* ---- Records ---- */

/* A pass if `problem` is NULL, or else `status`. Frees `problem`, and returns whether it was a pass. */
static bool add_counted(struct subject *s, const char *test, enum status status, char *problem,
                        uint64_t wrong)
{
    char *message = status == STATUS_FAIL && problem ? format_text("%s %s", s->target->path, problem)
                                                     : copy_text(problem);
    struct record *record =
        records_add(&s->records, libclc_record(test, problem ? status : STATUS_PASS, message, wrong));
    free(message);
    record->checked = !problem || status == STATUS_FAIL;
    double now = monotonic_seconds();
    record->seconds = now - s->since;
    s->since = now;
    bool passed = !problem;
    free(problem);
    return passed;
}

static bool add_record(struct subject *s, const char *test, enum status status, char *problem)
{
    return add_counted(s, test, status, problem, 0);
}

static struct record *last_record(const struct subject *s)
{
    return s->records.items[s->records.count - 1];
}

/* A tool that refuses the file blames the file; one that does not run blames nobody. */
static bool add_validity(struct subject *s, const struct tool_output *validator)
{
    const char *problem = validator->problem;
    return add_record(s, "libclc/file/valid", validator->started ? STATUS_FAIL : STATUS_ERROR,
                      problem ? format_text("%s%s", validator->started ? "is not valid: " : "", problem)
                              : NULL);
}

static void check_links(struct subject *s)
{
    const struct libclc_target *target = s->target;
    char *problem = NULL;
    for (size_t i = 0; i < target->links.count; i++) {
        const char *link = target->links.items[i], *triple = libclc_triple(link);
        char *path = format_text("%s/%s", s->package->folder, link);
        struct stat linked, own;
        const char *fault = NULL;
        if (stat(path, &linked) != 0)
            fault = "does not resolve";
        else if (stat(target->path, &own) != 0 || own.st_dev != linked.st_dev || own.st_ino != linked.st_ino)
            fault = "leads out of the package";
        else if (!starts_with(triple, target->triple) || triple[strlen(target->triple)] != '.')
            fault = "is of another target";
        if (fault)
            append_text(&problem, "%s%s %s", problem ? "; " : "has bad links: ", link, fault);
        free(path);
    }
    if (target->links.count)
        add_record(s, "libclc/file/links", STATUS_FAIL, problem);
}

/* ---- Bitcode ---- */

/* The text in a line like: target triple = "..." */
static char *target_property(const char *assembly, const char *property)
{
    char *start = format_text("target %s = \"", property);
    const char *found = strstr(assembly, start), *value = found ? found + strlen(start) : "";
    free(start);
    return format_text("%.*s", (int)strcspn(value, "\""), value);
}

/* `same_everywhere` is false for a property that LLVM changes between releases. */
static bool check_property(struct subject *s, const char *test, const char *property, bool same_everywhere,
                           const char *library, const struct tool_output *compiler)
{
    if (compiler->problem)
        return add_record(s, test, STATUS_ERROR, format_text("%s", compiler->problem));
    char *got = target_property(library, property), *wanted = target_property(compiler->data, property);
    const unsigned clang = s->tools->clang.version;
    const bool comparable = same_everywhere || !s->llvm_version || s->llvm_version == clang;
    char *problem = NULL;
    if (strcmp(got, wanted) != 0)
        problem = comparable ? format_text("has the %s \"%s\", but clang %u has \"%s\" for %s", property, got,
                                           clang, wanted, s->target->triple)
                             : format_text("needs clang %u, which made the file; clang %u has another %s",
                                           s->llvm_version, clang, property);
    free(got);
    free(wanted);
    return add_record(s, test, comparable ? STATUS_FAIL : STATUS_SKIP, problem);
}

static bool read_symbols(struct subject *s)
{
    struct tool_output table = run_on_file(s, s->tools->nm.path, "--extern-only --portability -");
    char *rest;
    for (char *line = strtok_r(table.data, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        int length = (int)strcspn(line, " "); /* NAME KIND VALUE SIZE */
        bool undefined = line[length] && strchr("Uwv", line[length + 1]);
        words_add(undefined ? &s->undefined : &s->symbols.defined, "%.*s", length, line);
    }
    bool read = !table.problem ||
                add_record(s, "libclc/file/undefined", STATUS_ERROR, format_text("%s", table.problem));
    tool_output_free(&table);
    return read;
}

/* Whether the file is sound and of its target, so that its symbols mean something. */
static bool check_bitcode(struct subject *s)
{
    char *damage = bitcode_inspect(s->data, s->size, &s->llvm_version);
    if (damage)
        return add_record(s, "libclc/file/valid", STATUS_FAIL, damage);

    /* opt verifies all that it reads. Dropping every function then leaves only the header to print. */
    struct tool_output header = run_on_file(s, s->tools->opt.path, "-passes=internalize,globaldce -S -");
    bool sound = add_validity(s, &header);
    if (sound) {
        struct words command = libclc_clang_command(s->tools->clang.path, s->target);
        words_split(&command, "-S -emit-llvm -o -");
        struct tool_output compiler = tool_run(&command, NULL, 0);
        sound = check_property(s, "libclc/file/triple", "triple", true, header.data, &compiler);
        check_property(s, "libclc/file/data_layout", "datalayout", false, header.data, &compiler);
        tool_output_free(&compiler);
    }
    tool_output_free(&header);
    return sound && read_symbols(s);
}

/* ---- SPIR-V ---- */

static bool check_spirv(struct subject *s)
{
    struct spirv_module module;
    char *damage = spirv_inspect(s->data, s->size, &module);
    s->symbols.defined = module.exports;
    s->undefined = module.imports;
    if (damage)
        return add_record(s, "libclc/file/valid", STATUS_FAIL, damage);

    struct tool_output verdict = run_on_file(s, "spirv-val", "-");
    if (!verdict.started)
        append_text(&verdict.problem, "; install spirv-tools");
    bool sound = add_validity(s, &verdict) || !verdict.started;
    tool_output_free(&verdict);

    unsigned bits = starts_with(s->target->triple, "spirv64") ? 64 : 32;
    return sound && add_record(s, "libclc/file/triple", STATUS_FAIL,
                               module.address_bits == bits
                                   ? NULL
                                   : format_text("is not an OpenCL module with the %u-bit addresses of %s",
                                                 bits, s->target->triple));
}

/* ---- Symbols ---- */

/* Returns NULL, or why it could not. */
static char *find_broken(struct subject *s, const struct words *unsupplied)
{
    struct tool_output assembly =
        s->target->spirv ? (struct tool_output){ 0 } : run_on_file(s, s->tools->opt.path, "-S -");
    struct uses uses = s->target->spirv ? uses_in_spirv(s->data, s->size) : uses_in_assembly(assembly.data);
    s->symbols.broken = uses_reaching(&uses, unsupplied);
    char *problem = copy_text(assembly.problem);
    uses_free(&uses);
    tool_output_free(&assembly);
    return problem;
}

static void check_undefined(struct subject *s)
{
    struct words unsupplied = { 0 };
    for (size_t i = 0; i < s->undefined.count; i++) {
        const char *symbol = s->undefined.items[i];
        bool is_switch =
            s->package->switchable_subnormals && strcmp(symbol, "__clc_subnormals_disabled") == 0;
        if (!is_switch && !libclc_user_supplies(s->target, symbol))
            words_add(&unsupplied, "%s", symbol);
    }
    char *names = symbols_describe(&unsupplied);
    char *tool_problem = unsupplied.count ? find_broken(s, &unsupplied) : NULL;
    if (tool_problem)
        add_record(s, "libclc/file/undefined", STATUS_ERROR, tool_problem);
    else
        add_counted(s, "libclc/file/undefined", STATUS_FAIL,
                    unsupplied.count ? format_text("uses what neither it nor its users define: %s", names)
                                     : NULL,
                    unsupplied.count);
    free(names);
    words_free(&unsupplied);
}

/* A driver overrides these to say what its device flushes. One that is called and missing fails above. */
static void check_subnormal_helpers(struct subject *s)
{
    static const char *const helpers[][2] = {
        { "libclc/subnormals/f16", "__clc_fp16_subnormals_supported" },
        { "libclc/subnormals/f32", "__clc_fp32_subnormals_supported" },
        { "libclc/subnormals/f64", "__clc_fp64_subnormals_supported" },
        { "libclc/subnormals/disabled", "__clc_subnormals_disabled" },
    };
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        bool defined =
            add_record(s, helpers[i][0], STATUS_SKIP,
                       words_contain(&s->symbols.defined, helpers[i][1])
                           ? NULL
                           : format_text("needs %s, which the library does not define", helpers[i][1]));
        last_record(s)->measurement = defined;
    }
}

cJSON *libclc_device(const struct libclc_target *target)
{
    cJSON *device = cJSON_CreateObject();
    json_set_text(device, "id", "libclc-%s", target->name);
    json_set_text(device, "platform", "libclc");
    json_set_text(device, "name", "%s", target->name);
    return device;
}

static cJSON *describe(const struct subject *s)
{
    cJSON *device = libclc_device(s->target);
    if (s->llvm_version)
        json_set_text(device, "driver", "LLVM %u", s->llvm_version);
    else
        json_set_text(device, "driver", "%s", s->target->spirv ? "SPIR-V" : "unknown");
    json_set_text(device, "library", "%s", s->target->path);
    if (s->data)
        json_set_text(device, "build_id", "%016" PRIx64, hash_bytes(0, s->data, s->size));
    return device;
}

struct libclc_audit libclc_audit(const struct libclc_package *package, const struct libclc_target *target,
                                 const struct audit_tools *tools)
{
    struct subject s = { package, target, tools, .since = monotonic_seconds() };
    check_links(&s);
    char *problem = load(target, &s.data, &s.size);
    if (problem) {
        add_record(&s, "libclc/file/valid", STATUS_FAIL, problem);
    } else if (target->spirv ? check_spirv(&s) : check_bitcode(&s)) {
        words_sort(&s.symbols.defined);
        check_undefined(&s);
        check_subnormal_helpers(&s);
        libclc_audit_builtins(&s.records, target, tools->clang.path, &s.symbols);
    }
    struct libclc_audit audit = { describe(&s), s.records };
    words_free(&s.symbols.defined);
    words_free(&s.symbols.broken);
    words_free(&s.undefined);
    free(s.data);
    return audit;
}

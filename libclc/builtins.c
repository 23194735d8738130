#include "libclc/builtins.h"

#include "harness/base/text.h"
#include "harness/device/build_tool.h"
#include "reference/scalar.h"

#include <ctype.h>
#include <stdlib.h>

/* The same for every target, so that every target has the same tests. */
#define EXTENSIONS                                                                                           \
    "-cl-ext=-all,+cl_khr_fp16,+cl_khr_fp64,+cl_khr_3d_image_writes,+cl_khr_global_int32_base_atomics,"      \
    "+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics,"                                \
    "+cl_khr_local_int32_extended_atomics,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"

struct overload {
    char *test;            /* "libclc/sin/f32" */
    char *name;            /* "sin" */
    const char *symbol;    /* "_Z3sinDv4_f" */
    const char *signature; /* "float4 (__private float4)" */
};

struct words libclc_clang_command(const char *clang, const struct libclc_target *target)
{
    struct words command = { 0 };
    words_add(&command, "%s", clang);
    words_split(&command, "-x cl - -cl-std=CL1.2 -cl-no-stdinc -nogpulib -w");
    if (target->spirv) /* which libclc compiles as SPIR, and then translates */
        words_add(&command, "--target=%s", starts_with(target->triple, "spirv64") ? "spir64" : "spir");
    else
        words_add(&command, "--target=%s", target->triple);
    return command;
}

/* ---- Names ---- */

/* "sin" for _Z3sinf. */
static char *function_name(const char *symbol)
{
    char *name;
    if (!starts_with(symbol, "_Z"))
        return format_text("%s", symbol);
    int length = (int)strtol(symbol + 2, &name, 10);
    return format_text("%.*s", length, name);
}

/* Widths, saturation and rounding modes are overloads of one family: "convert_int", "vstore_half". */
static int family_length(const char *name)
{
    if (starts_with(name, "convert_"))
        return (int)(strlen("convert_") + strcspn(name + strlen("convert_"), "_0123456789"));
    if (!starts_with(name, "vload") && !starts_with(name, "vstore"))
        return (int)strlen(name);
    const char *half = strstr(name, "_half");
    return (int)(half ? (size_t)(half - name) + strlen("_half") : strcspn(name, "0123456789"));
}

/* "/f32" or "/image2d" for the first parameter that has a type of data; "" if none has. */
static char *type_part(const char *signature)
{
    const char *at = strstr(signature, "...") ? "" : strchr(signature, '(');
    for (size_t length; *at; at += MAX(length, 1)) {
        for (length = 0; isalnum((unsigned char)at[length]) || at[length] == '_';)
            length++;
        if (starts_with(at, "image"))
            return format_text("/%.*s", (int)(length - strlen("_t")), at);
        size_t letters = MIN(length, strcspn(at, "0123456789"));
        for (enum scalar type = 0; type < SCALAR_COUNT; type++)
            if (letters == strlen(scalars[type].opencl) && starts_with(at, scalars[type].opencl))
                return format_text("/%s", scalars[type].name);
    }
    return format_text("%s", "");
}

/* ---- clang's list ---- */

/* Ends the next string after `key` in place and moves past it, or returns NULL. */
static char *next_string(char **at, char *end, const char *key)
{
    char *value = memmem(*at, (size_t)(end - *at), key, strlen(key));
    char *quote = value ? strchr(value + strlen(key), '"') : NULL;
    if (!quote)
        return NULL;
    *quote = '\0';
    *at = quote + 1;
    return value + strlen(key);
}

static int compare_overloads(const void *left, const void *right)
{
    const struct overload *a = left, *b = right;
    int order = strcmp(a->test, b->test);
    return order ? order : strcmp(a->symbol, b->symbol);
}

/* The syntax tree is 50 MB of JSON, of which two members are wanted, so it is scanned and not parsed. */
static struct overload *read_overloads(struct tool_output *tree, size_t *count)
{
    struct overload *overloads = NULL;
    char *at = tree->data, *end = at + tree->size;
    *count = 0;
    for (const char *symbol; (symbol = next_string(&at, end, "\"mangledName\": \""));) {
        const char *signature = next_string(&at, end, "\"qualType\": \"");
        if (!signature || !strchr(signature, '(') || starts_with(symbol, "__"))
            continue;
        char *name = function_name(symbol), *type = type_part(signature);
        if (*count % 1024 == 0)
            overloads = reallocate(overloads, *count + 1024, sizeof *overloads);
        overloads[(*count)++] =
            (struct overload){ format_text("libclc/%.*s%s", family_length(name), name, type), name, symbol,
                               signature };
        free(type);
    }
    if (*count)
        qsort(overloads, *count, sizeof *overloads, compare_overloads);
    return overloads;
}

/* ---- Verdicts ---- */

/* Globs of triples, and of the functions that their users supply, each with '|' between. */
static const struct {
    const char *triples, *functions;
} supplied[] = {
    /* A generic target has no runtime of its own. */
    { "nvptx*--|nvptx*-unknown-unknown", "get_*|barrier|*mem_fence" },
    /* NVIDIA's libdevice, from libclc 22 on. */
    { "nvptx*", "__nv_*" },
    /* clspv turns these into SPIR-V instructions. */
    { "spirv*-vulkan*", "__clc_mul_hi|vstore_half_[0-9]*|vstorea_half_[0-9]*" },
};

/* Whether it is a conversion that gives what a cast does, which clspv also makes by itself. */
static bool is_cast(const char *name, const char *symbol)
{
    if (!starts_with(name, "convert_") || strstr(name, "_sat"))
        return false;
    const bool from_float = case_is_selected("*f|*d|*Dh", symbol);
    const bool to_float = case_is_selected("convert_half*|convert_float*|convert_double*", name);
    return !strstr(name, "_rt") || (strstr(name, "_rte") && (to_float || !from_float));
}

bool libclc_user_supplies(const struct libclc_target *target, const char *symbol)
{
    char *name = function_name(symbol);
    bool found = strstr(target->triple, "vulkan") && is_cast(name, symbol);
    for (size_t i = 0; i < COUNT_OF(supplied); i++)
        found |= case_is_selected(supplied[i].triples, target->triple) &&
                 case_is_selected(supplied[i].functions, name);
    free(name);
    return found;
}

/* Why a library may lack the builtin altogether, or NULL. */
static const char *excuse(const struct libclc_target *target, const struct overload *o,
                          const struct words *defined)
{
    if (strstr(o->signature, "image"))
        return "images";
    if (strstr(o->signature, "half") && !(o->name[0] == 'v' && strstr(o->name, "_half")))
        return "cl_khr_fp16";
    if (strstr(o->signature, "double") && !words_contain(defined, "_Z3sind") &&
        !words_contain(defined, "_Z3cosd"))
        return "cl_khr_fp64";
    if (starts_with(o->name, "atom_") && strstr(o->signature, "long"))
        return "64-bit atomics";
    const bool partial = starts_with(target->triple, "spirv"); /* it holds only what Mesa or clspv lacks */
    if (partial || strcmp(o->name, "printf") == 0 || libclc_user_supplies(target, o->symbol))
        return "the driver's own implementation";
    return NULL;
}

/* Like "prefetch(const __global char3 *, size_t)". */
static char *declaration(const struct overload *overload)
{
    static const char noise[] = "__private";
    char *text = format_text("%s%s", overload->name, strchr(overload->signature, '('));
    for (char *at; (at = strstr(text, noise));) {
        const char *rest = at + strlen(noise);
        rest += *rest == ' ';
        memmove(at, rest, strlen(rest) + 1);
    }
    return text;
}

struct record *libclc_record(const char *test, enum status status, const char *message, uint64_t wrong)
{
    if (status != STATUS_FAIL)
        return record_new(test, status, message);
    struct record *record = record_new(test, STATUS_PASS, NULL);
    struct outcome outcome = outcome_new(status, KIND_WRONG_RESULT, message, NULL);
    outcome.failure.wrong = wrong;
    record_add_case(record, MAIN_CASE, outcome);
    return record;
}

/* Takes over `lacking`, which may be NULL. */
static void add_counts(struct record *record, size_t overloads, size_t defined, cJSON *lacking)
{
    cJSON *metrics = cJSON_CreateObject();
    json_set_number(metrics, "overloads", (double)overloads);
    json_set_number(metrics, "defined", (double)defined);
    if (lacking)
        json_set(metrics, "lacking", lacking);
    record->metrics = cJSON_PrintUnformatted(metrics);
    cJSON_Delete(metrics);
}

static bool is_usable(const struct libclc_symbols *symbols, const struct overload *overload)
{
    return words_contain(&symbols->defined, overload->symbol) &&
           !words_contain(&symbols->broken, overload->symbol);
}

static struct record *judge_family(const struct libclc_target *target, const struct overload *family,
                                   size_t count, const struct libclc_symbols *symbols)
{
    cJSON *lacking = cJSON_CreateArray();
    size_t usable = 0, broken = 0;
    for (const struct overload *overload = family; overload < family + count; overload++) {
        if (is_usable(symbols, overload)) {
            usable++;
            continue;
        }
        if (words_contain(&symbols->defined, overload->symbol))
            broken++;
        else if (libclc_user_supplies(target, overload->symbol))
            continue;
        char *text = declaration(overload);
        cJSON_AddItemToArray(lacking, json_clean_string(text));
        free(text);
    }
    size_t missing = (size_t)cJSON_GetArraySize(lacking);
    const char *need = usable + broken == 0 ? excuse(target, family, &symbols->defined) : NULL;

    char *message = NULL;
    if (need)
        append_text(&message, "needs %s: the library defines none of %zu overloads", need, count);
    else if (missing)
        append_text(&message, "lacks %zu of %zu overloads, such as %s", missing, count,
                    lacking->child->valuestring);
    if (broken)
        append_text(&message,
                    "; it defines %zu of those, but they can reach a symbol that libclc/file/undefined names",
                    broken);
    const enum status status = need ? STATUS_SKIP : missing ? STATUS_FAIL : STATUS_PASS;
    struct record *record = libclc_record(family->test, status, message, missing);
    free(message);
    record->checked = need ? 0 : count;
    add_counts(record, count, usable, missing && !need ? cJSON_Duplicate(lacking, true) : NULL);
    cJSON_Delete(lacking);
    return record;
}

static struct record *judge_whole(const struct libclc_target *target, size_t count, size_t found,
                                  const char *clang_problem)
{
    enum status status = !count ? STATUS_ERROR : found ? STATUS_PASS : STATUS_FAIL;
    char *message = !count   ? format_text("cannot list the builtins: %s",
                                         clang_problem ? clang_problem : "clang names none")
                    : !found ? format_text("%s defines no builtin", target->path)
                             : NULL;
    struct record *record = libclc_record("libclc/file/builtins", status, message, 0);
    free(message);
    record->checked = count;
    add_counts(record, count, found, NULL);
    return record;
}

void libclc_audit_builtins(struct records *records, const struct libclc_target *target, const char *clang,
                           const struct libclc_symbols *symbols)
{
    static const char source[] = "#include <opencl-c.h>\n";
    struct words command = libclc_clang_command(clang, target);
    words_split(&command, "-Xclang " EXTENSIONS " -fsyntax-only -Xclang -ast-dump=json");
    struct tool_output tree = tool_run(&command, source, strlen(source));
    size_t count = 0, found = 0;
    struct overload *overloads = tree.problem ? NULL : read_overloads(&tree, &count);

    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && strcmp(overloads[end].test, overloads[first].test) == 0; end++)
            found += is_usable(symbols, &overloads[end]);
        records_add(records, judge_family(target, overloads + first, end - first, symbols));
    }

    records_add(records, judge_whole(target, count, found, tree.problem));

    for (size_t i = 0; i < count; i++) {
        free(overloads[i].test);
        free(overloads[i].name);
    }
    free(overloads);
    tool_output_free(&tree);
}

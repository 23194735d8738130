/*
 * Faults that break whatever the environment names, for tests/e2e/test_smoke.py:
 *     CLVET_FAULT=builtin_gives_zero CLVET_FAULT_NAMES='cbrt clz' clvet
 */
#include "tests/faults/replace.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void for_each_name(void (*act)(const char *name, void *context), void *context)
{
    const char *given = getenv("CLVET_FAULT_NAMES");
    char *names = strdup(given ? given : ""), *rest = names;
    for (const char *name; (name = strsep(&rest, " "));)
        if (*name)
            act(name, context);
    free(names);
}

/* ---- Builtins become macros, so it does not matter how a kernel comes to call them ---- */

static const char *before_value;
static char *prelude;

static void redefine(const char *name, void *out)
{
    if (strncmp(name, "as_", 3) == 0) { /* a macro already, which cannot be asked for its type */
        fprintf(out, "#undef %s\n#define %s(x) (%s(%s)0)\n", name, name, before_value, name + 3);
        return;
    }
    /* PoCL's header has a macro that puts _cl_ before most names. */
    for (int renamed = 0; renamed < 2; renamed++) {
        const char *prefix = renamed ? "_cl_" : "";
        fprintf(out, "#ifndef %s%s\n#define %s%s(...) (%s(__typeof__(%s%s(__VA_ARGS__)))0)\n#endif\n", prefix,
                name, prefix, name, before_value, prefix, name);
    }
}

static cl_program CL_API_CALL create_with_prelude(cl_context context, cl_uint count, const char **strings,
                                                  const size_t *lengths, cl_int *error)
{
    bool valid = count > 0 && strings;
    for (cl_uint i = 0; valid && i < count; i++)
        valid = strings[i];
    if (!valid)
        return driver->clCreateProgramWithSource(context, count, strings, lengths, error);
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    fputs(prelude, out);
    for (cl_uint i = 0; i < count; i++)
        fwrite(strings[i], 1, lengths && lengths[i] ? lengths[i] : strlen(strings[i]), out);
    fclose(out);
    cl_program program = driver->clCreateProgramWithSource(context, 1, (const char **)&source, NULL, error);
    free(source);
    return program;
}

static void break_builtins(cl_icd_dispatch *table, const char *first)
{
    size_t size;
    FILE *out = open_memstream(&prelude, &size);
    before_value = first;
    for_each_name(redefine, out);
    fclose(out);
    table->clCreateProgramWithSource = create_with_prelude;
}

static void install_zero(cl_icd_dispatch *table)
{
    break_builtins(table, "");
}

static void install_missing(cl_icd_dispatch *table)
{
    break_builtins(table, "missing_builtin, ");
}

FAULT(builtin_gives_zero, .what = "The named builtins do nothing, and give 0.", .install = install_zero)
FAULT(builtin_is_missing, .what = "No program builds that calls one of the named builtins.",
      .install = install_missing)

/* ---- Calls ---- */

#define ENTRY(name) { #name, offsetof(cl_icd_dispatch, name) },
static const struct {
    const char *name;
    size_t offset;
} entries[] = {
#include "core_calls.inc"
};

static void replace_entry(const char *name, void *table)
{
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (strcmp(entries[i].name, name) == 0) {
            memcpy((char *)table + entries[i].offset, &(void (*)(void)){ segfault }, sizeof(void (*)(void)));
            return;
        }
    }
    fprintf(stderr, "%s is not a core call\n", name);
    abort();
}

static void install_crash(cl_icd_dispatch *table)
{
    for_each_name(replace_entry, table);
}

FAULT(call_crashes, .what = "The named calls crash.", .install = install_crash)

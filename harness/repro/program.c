#include "harness/repro/program.h"

#include "harness/base/embedded.h"
#include "harness/repro/slice.h"
#include "harness/repro/step.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct writer {
    const char *folder;
    FILE *program, *trace_data, *inputs;
    unsigned kernel_count;
};

static FILE *open_in(const char *folder, const char *name, const char *mode)
{
    char *path = format_text("%s/%s", folder, name);
    FILE *file = fopen(path, mode);
    if (!file)
        die(EXIT_INCOMPLETE, "cannot open %s: %s", path, strerror(errno));
    free(path);
    return file;
}

static void close_written(FILE *file, const char *folder)
{
    if (ferror(file) | fclose(file))
        die(EXIT_INCOMPLETE, "cannot write in %s: %s", folder, strerror(errno));
}

static void copy_data(struct writer *w, const cJSON *data, FILE *to)
{
    size_t size = (size_t)data->child->next->valuedouble;
    char *bytes = allocate(size, 1);
    fseeko(w->trace_data, (off_t)data->child->valuedouble, SEEK_SET);
    fwrite(bytes, 1, fread(bytes, 1, size, w->trace_data), to);
    free(bytes);
}

/* Moves the step's data to a file of the reproducer, and returns the C that gives it. */
static char *place_data(struct writer *w, const cJSON *step)
{
    const cJSON *data = json_member(step, "data");
    if (!json_flag(step, "source")) {
        if (!w->inputs)
            w->inputs = open_in(w->folder, "inputs.bin", "wbe");
        char *place = format_text("inputs + %lld", (long long)ftello(w->inputs));
        copy_data(w, data, w->inputs);
        return place;
    }
    char name[32];
    snprintf(name, sizeof name, "kernel%u.cl", ++w->kernel_count);
    FILE *kernel = open_in(w->folder, name, "we");
    copy_data(w, data, kernel);
    close_written(kernel, w->folder);
    return format_text("load(\"%s\")", name);
}

static void print_step(struct writer *w, const cJSON *step)
{
    char *place = json_member(step, "data") ? place_data(w, step) : NULL;
    fputs("    ", w->program);
    for (const char *c = json_text(step, "code"); *c; c++) {
        if (*c == '@' && place)
            fputs(place, w->program);
        else
            fprintf(w->program, *c == '\n' ? "%c    " : "%c", *c);
    }
    fputc('\n', w->program);
    free(place);
}

static bool has_inputs(const struct slice *slice)
{
    for (const struct step *step = slice->steps; step < slice->steps + slice->count; step++)
        if (step->kept && json_member(step->json, "data") && !json_flag(step->json, "source"))
            return true;
    return false;
}

/* `opening` leads up to the call of begin(), and `closing` follows it. */
static void print_head(FILE *out, const struct reproduction *r, const struct slice *slice,
                       const char *opening, const char *closing)
{
    char *device = c_string(json_text(r->device, "name"));
    fprintf(out,
            "/* Shows one failure of an OpenCL driver; README.txt says which. Exits 1 if it is there, 0 if "
            "not. */\n"
            "#define _POSIX_C_SOURCE 200809L\n#include \"replay.h\"\n\n%sbegin(argc, argv, %s, %.0f, %s)%s",
            opening, device, ceil(MIN(r->timeout, 1e6)),
            judges_printing(json_text(slice->check, "code")) ? "true" : "false", closing);
    free(device);
}

static void write_given_program(const struct reproduction *r, const struct slice *slice)
{
    FILE *program = open_in(r->folder, "repro.c", "we");
    print_head(program, r, slice, "#define BEGIN(argc, argv) ", "\n\n");
    fputs(json_text(slice->check, "code"), program);
    close_written(program, r->folder);
}

static void write_program(const struct reproduction *r, const struct slice *slice)
{
    struct writer w = { .folder = r->folder,
                        .program = open_in(r->folder, "repro.c", "we"),
                        .trace_data = open_in(r->folder, TRACE_DATA, "rbe") };
    print_head(w.program, r, slice, "int main(int argc, char **argv)\n{\n    ", ";\n");
    fputs(has_inputs(slice) ? "    const unsigned char *inputs = load(\"inputs.bin\");\n\n" : "\n",
          w.program);
    const char *previous = "";
    for (const struct step *step = slice->steps; step < slice->steps + slice->count; step++) {
        if (!step->kept)
            continue;
        const char *code = json_text(step->json, "code");
        bool repeats =
            json_flag(step->json, "orders") &&
            (strcmp(code, previous) == 0 || (strstr(code, "clFlush") && strstr(previous, "clFinish")));
        if (!repeats) {
            print_step(&w, step->json);
            previous = code;
        }
    }
    if (slice->check)
        print_step(&w, slice->check);
    else
        fprintf(w.program, "    return %s;\n", slice->must_refuse ? "not_refused()" : "verdict(true)");
    fputs("}\n", w.program);
    close_written(w.program, r->folder);
    if (w.inputs)
        close_written(w.inputs, r->folder);
    fclose(w.trace_data);
}

void reproduction_remove_trace(const char *folder)
{
    static const char *const names[] = { TRACE_STEPS, TRACE_DATA };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = format_text("%s/%s", folder, names[i]);
        unlink(path);
        free(path);
    }
}

const char *reproduction_write(const struct reproduction *r)
{
    struct slice slice;
    char *path = format_text("%s/" TRACE_STEPS, r->folder);
    const char *problem = slice_read(&slice, path, r->record->outcome.status != STATUS_FAIL, r->all_calls);
    if (!problem) {
        (json_member(slice.check, "support") ? write_given_program : write_program)(r, &slice);
        FILE *support = open_in(r->folder, "replay.h", "we");
        fputs(embedded_replay_header, support);
        fputs(json_text(slice.check, "support"), support);
        close_written(support, r->folder);
    }
    slice_free(&slice);
    free(path);
    return problem;
}

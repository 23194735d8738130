#include "harness/repro/bug_report.h"

#include "harness/base/output.h"
#include "harness/repro/trace.h"

#include <stdlib.h>
#include <string.h>

static void print_indented(FILE *out, const char *text)
{
    for (size_t length; *text; text += length + (text[length] == '\n'))
        length = strcspn(text, "\n"), fprintf(out, "%s%.*s\n", length ? "    " : "", (int)length, text);
    fputc('\n', out);
}

static void print_stack(FILE *out, const struct bug_report *r)
{
    const cJSON *host = json_member(r->run, "host");
    fprintf(out, "  device:   %s\n  platform: %s\n  driver:   %s, build %s\n  host:     %s, %s, %s\n\n",
            json_text(r->device, "name"), json_text(r->device, "platform_version"),
            json_text(r->device, "driver"), json_text(r->device, "build_id"), json_text(host, "system"),
            json_text(host, "machine"), json_text(host, "cpu"));
}

static void print_kernel(FILE *out, const struct bug_report *r)
{
    enum { LONGEST = 8 << 10 };
    char *path = format_text("%s/" TRACE_KERNEL, r->folder), *text = read_file(path, LONGEST, NULL);
    fputs(TRACE_KERNEL " shows it in one launch. Run it with piglit or with clvet:\n\n"
                       "    cl-program-tester " TRACE_KERNEL "\n    clvet run --tests " TRACE_KERNEL "\n\n",
          out);
    if (text)
        print_indented(out, text);
    free(text);
    free(path);
}

static void print_program(FILE *out, const struct bug_report *r)
{
    fputs("repro.c shows it with OpenCL alone:\n\n"
          "    cc repro.c -o repro -lOpenCL -pthread\n    ./repro [PART OF A DEVICE'S NAME]\n\n"
          "It exits 1 if the driver is wrong, 0 if it is right, and 2 if it cannot run.\n"
          "The calls run in a child process: in gdb, set follow-fork-mode child.\n",
          out);
    fputs(r->program == SHOWN       ? "On that device it prints:\n\n"
          : r->program == NOT_SHOWN ? "It did NOT show the failure when it was run on that device:\n\n"
                                    : "It has NOT been run:\n\n",
          out);
    print_indented(out, or_empty(r->output));
}

static void print_report(FILE *out, const void *content)
{
    const struct bug_report *r = content;
    const struct outcome *outcome = &r->record->outcome;
    char *details = record_report(r->record);
    fprintf(out, "%s: %s (%s)\n\n", json_text(r->device, "platform"),
            outcome->cause ? outcome->cause : status_names[outcome->status], r->record->test);
    print_stack(out, r);
    fprintf(out, "%s", details);
    if (r->cause && r->cause->test_count > 1) {
        char *extent = cause_extent(r->cause);
        fprintf(out, "  alike:    %s\n", extent);
        free(extent);
    }
    fputc('\n', out);
    if (r->kernel == SHOWN)
        print_kernel(out, r);
    if (r->program != NOT_WRITTEN)
        print_program(out, r);
    else if (r->kernel != SHOWN)
        fprintf(out, "There is no reproducer: %s.\n\n", or_empty(r->output));
    if (outcome->failure.backtrace) {
        fputs("The whole stack:\n\n", out);
        print_indented(out, outcome->failure.backtrace);
    }
    fputs("Found by clvet " CLVET_VERSION ".\n", out);
    free(details);
}

void bug_report_write(const struct bug_report *report)
{
    char *path = format_text("%s/README.txt", report->folder);
    if (!output_replace(path, print_report, report))
        exit(EXIT_INCOMPLETE);
    free(path);
}

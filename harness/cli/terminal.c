#include "harness/cli/terminal.h"

#include "harness/base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool bar_shown;

static bool on_terminal(void)
{
    const char *kind = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

void print_in(enum colour colour, const char *format, ...)
{
    static const int codes[] = { [BOLD] = 1, [RED] = 31, [GREEN] = 32, [YELLOW] = 33 };
    FORMAT_ARGUMENTS(text, format);
    make_printable(text);
    const char *no_colour = getenv("NO_COLOR");
    if (colour != PLAIN && on_terminal() && !(no_colour && *no_colour))
        printf("\033[%dm%s\033[0m", codes[colour], text);
    else
        fputs(text, stdout);
    free(text);
}

void hide_progress(void)
{
    if (bar_shown)
        fputs("\r\033[K", stdout);
    bar_shown = false;
}

bool show_status_line(const char *line)
{
    if (!on_terminal())
        return false;
    struct winsize window = { 0 };
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    printf("\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
    fflush(stdout);
    return bar_shown = true;
}

static char *time_left(double fraction, double elapsed)
{
    if (fraction < 0.005 || elapsed < 1)
        return format_text("estimating");
    long seconds = lround(elapsed * (1 - fraction) / fraction);
    return format_text("%ld:%02ld left", seconds / 60, seconds % 60);
}

void show_progress(const struct progress *progress, double elapsed)
{
    enum { BAR_WIDTH = 20 };
    static double drawn_at;
    if (!on_terminal() || (bar_shown && elapsed - drawn_at < 0.1))
        return;
    drawn_at = elapsed;
    char bar[BAR_WIDTH + 1] = { 0 };
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 1 <= progress->fraction * BAR_WIDTH ? '#' : '-';
    char *left = time_left(progress->fraction, elapsed);
    char *line = format_text("[%s] %zu/%zu, %s", bar, progress->done, progress->total, left);
    if (progress->unexpected)
        append_text(&line, ", %zu unexpected", progress->unexpected);
    append_text(&line, "  %s", progress->test ? progress->test : "");
    show_status_line(line);
    free(line);
    free(left);
}

void show_record(const struct results *results, const struct record *record, const struct progress *progress)
{
    enum { FEW_TESTS = 20 };
    const enum status status = record->outcome.status;
    const bool unexpected = record_is_unexpected(record);
    const bool has_figure = record->summary && strcmp(json_text(results->run, "kind"), "bench") == 0;
    if (on_terminal() && !unexpected && !record->note && !has_figure && progress->total > FEW_TESTS)
        return;
    hide_progress();
    print_in(unexpected              ? RED
             : status == STATUS_PASS ? GREEN
                                     : YELLOW,
             "%-7s", record->measurement ? "measure" : status_names[status]);
    if (cJSON_GetArraySize(results->devices) > 1)
        printf(" [%zu]", record->device);
    printf(" %s", record->test);
    if (record->verdict != VERDICT_OK && record->verdict != VERDICT_NEW_FAILURE)
        printf(" (%s)", verdict_names[record->verdict]);
    const char *words = status == STATUS_SKIP ? record->outcome.message : record->summary;
    if (words)
        print_in(PLAIN, "  %s", words);
    if (record->note)
        print_in(YELLOW, "  %.*s", (int)strcspn(record->note, "\n"), record->note);
    putchar('\n');
    fflush(stdout);
}

void show_device(size_t number, const cJSON *device)
{
    print_in(BOLD, "[%zu] %s", number, json_text(device, "name"));
    print_in(PLAIN, " (%s, driver %s)\n", json_text(device, "platform"), json_text(device, "driver"));
}

void show_driver_problems(const cJSON *problems, bool only_failures)
{
    const cJSON *problem;
    cJSON_ArrayForEach(problem, problems) {
        bool failed = json_flag(problem, "failed");
        if (json_flag(problem, "ruled_out") || (only_failures && !failed))
            continue;
        print_in(failed ? RED : YELLOW, "%s", failed ? "failed to load" : "note");
        printf(": %s: %s\n", json_text(problem, "icd"), json_text(problem, "message"));
    }
}

void show_no_device_advice(const struct drivers *drivers)
{
    const struct driver *first = &drivers->items[0];
    if (!first->library && !first->problem)
        complain("no OpenCL device: no driver is named in %s or in OCL_ICD_FILENAMES.", drivers->folder);
    else
        complain("no OpenCL device: no driver that was found offers one.");
    fputs(
        "Install a driver. On Debian or Ubuntu:\n"
        "  pocl-opencl-icd     any CPU\n"
        "  mesa-opencl-icd     Mesa's GPUs, through rusticl; set RUSTICL_ENABLE, as to radeonsi or llvmpipe\n"
        "  intel-opencl-icd    Intel GPUs\n"
        "  nvidia-opencl-icd   NVIDIA GPUs\n"
        "For a driver installed elsewhere, set OCL_ICD_VENDORS to the folder of its .icd file.\n",
        stderr);
}

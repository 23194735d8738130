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
    struct winsize window = { 0 };
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    append_text(&line, "  %s", progress->test ? progress->test : "");
    printf("\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
    fflush(stdout);
    bar_shown = true;
    free(line);
    free(left);
}

/* Like "64.5 TFLOP/s" or "3.21 us". */
static void print_figure(double value, const char *unit)
{
    static const char *const prefixes[] = { "n", "u", "m", "", "k", "M", "G", "T", "P" };
    size_t step = 0;
    for (value *= 1e9; value >= 999.5 && step + 1 < COUNT_OF(prefixes); step++)
        value /= 1000;
    printf("%.3g %s%s", value, prefixes[step], unit);
}

static void print_layer_figures(const cJSON *metrics)
{
    printf(", ");
    print_figure(json_number(metrics, "launch_seconds"), "s");
    printf(", %s", json_text(metrics, "algorithm"));
    if (json_member(metrics, "roofline_share"))
        printf(", %.0f%% of the roofline", 100 * json_number(metrics, "roofline_share"));
}

static void print_metrics(const cJSON *metrics)
{
    double value = json_number(metrics, "value");
    if (value > 0) {
        printf("  ");
        print_figure(value, json_text(metrics, "unit"));
        printf(" +-%.1f%%", 50 * (json_number(metrics, "high") - json_number(metrics, "low")) / value);
        if (json_flag(metrics, "noisy"))
            print_in(YELLOW, " noisy");
        if (json_member(metrics, "algorithm"))
            print_layer_figures(metrics);
        if (json_member(metrics, "clock_note"))
            print_in(YELLOW, " (%s)", json_text(metrics, "clock_note"));
    } else if (cJSON_IsNumber(json_member(metrics, "max_ulp"))) {
        printf("  worst %.3g ULP", json_number(metrics, "max_ulp"));
        if (json_member(metrics, "worst_input"))
            printf(" at %s", json_text(metrics, "worst_input"));
    }
}

void show_record(const cJSON *results, const cJSON *record, const struct progress *progress)
{
    enum { FEW_TESTS = 20 };
    const cJSON *metrics = json_member(record, "metrics");
    enum status status = record_status(record);
    bool unexpected = record_is_unexpected(record);
    const char *note = json_text(record, "note");
    if (on_terminal() && !unexpected && !*note && !json_member(metrics, "value") &&
        progress->total > FEW_TESTS)
        return;
    hide_progress();
    print_in(unexpected ? RED : status == STATUS_PASS ? GREEN : YELLOW, "%-7s", status_names[status]);
    if (cJSON_GetArraySize(json_member(results, "devices")) > 1)
        printf(" [%.0f]", json_number(record, "device"));
    printf(" %s", json_text(record, "test"));
    enum verdict verdict = record_verdict(record);
    if (verdict != VERDICT_OK && verdict != VERDICT_NEW_FAILURE)
        printf(" (%s)", verdict_names[verdict]);
    if (status == STATUS_SKIP)
        printf("  %s", json_text(record, "message"));
    else
        print_metrics(metrics);
    if (*note)
        print_in(YELLOW, "  %.*s", (int)strcspn(note, "\n"), note);
    putchar('\n');
    fflush(stdout);
}

void show_device(size_t number, const cJSON *device)
{
    print_in(BOLD, "[%zu] %s", number, json_text(device, "name"));
    print_in(PLAIN, " (%s, driver %s)\n", json_text(device, "platform"), json_text(device, "driver"));
}

void show_driver_problems(const cJSON *problems)
{
    const cJSON *problem;
    cJSON_ArrayForEach(problem, problems) {
        if (json_flag(problem, "ruled_out"))
            continue;
        bool failed = json_flag(problem, "failed");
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

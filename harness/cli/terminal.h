/* What a person sees while a run goes on and when it has ended. */
#pragma once

#include "harness/runner/run.h"

enum colour { PLAIN, BOLD, RED, GREEN, YELLOW };

/* printf, in colour on a terminal unless NO_COLOR is set. The text itself can send no escape. */
void print_in(enum colour colour, const char *format, ...) PRINTF_LIKE(2);

/* A terminal gets a bar and the unexpected results; anything else gets a line for each result. */
void show_record(const struct results *results, const struct record *record, const struct progress *progress);
void show_progress(const struct progress *progress, double elapsed);
/* In the place of the bar. False, with nothing shown, unless the output is a terminal. */
bool show_status_line(const char *line);
void hide_progress(void);

void show_device(size_t number, const cJSON *device);
/* Those that -d did not rule out. */
void show_driver_problems(const cJSON *problems, bool only_failures);
void show_no_device_advice(const struct drivers *drivers);

/* For sorted results: each unexpected one as a short bug report, a table for each device, and the totals. */
void show_summary(const struct results *results);

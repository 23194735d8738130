#include "harness/device/diagnostics.h"

#include "harness/base/text.h"

#include <string.h>

static const struct {
    const char *name, *opening, *part;
} kinds[DIAGNOSTIC_KINDS] = {
    { "invalid_read", "Invalid read ", "" },
    { "invalid_write", "Invalid write ", "" },
    { "read_write_race", "Read-write data race ", "" },
    { "write_write_race", "Write-write data race ", "" },
    { "divergence", "Work-group divergence detected", "" },
    { "invalid_load", "Invalid memory load ", "" },
    { "invalid_store", "Invalid memory store ", "" },
    { "unaligned", "Unaligned address ", "" },
    { "uninitialized_value", "Uninitialized value ", "" },
    { "uninitialized_address", "Uninitialized address ", "" },
    { "uninitialized_branch", "Controlflow depends on uninitialized ", "" },
    { "unfinished_copy", "Work-item finished without waiting for events", "" },
    { "fatal", "OCLGRIND FATAL ERROR", "" },
    /* After 1,000 in one process, Oclgrind prints no more. */
    { "suppressed", "Oclgrind: ", "suppressing further errors" },
};

const char *diagnostic_name(size_t kind)
{
    return kinds[kind].name;
}

static void end_line(struct diagnostics *d)
{
    d->line[d->length] = '\0';
    for (size_t i = 0; i < DIAGNOSTIC_KINDS; i++)
        if (!*d->first[i] && starts_with(d->line, kinds[i].opening) && strstr(d->line, kinds[i].part))
            memcpy(d->first[i], d->line, sizeof d->line);
    d->length = 0;
}

void diagnostics_scan(struct diagnostics *d, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\n')
            end_line(d);
        else if (d->length + 1 < sizeof d->line)
            d->line[d->length++] = bytes[i];
    }
}

/*
 * Follows host memory through a traced test. What changes in it while no command may write it is the host's
 * doing, and becomes input of the reproducer. What the device wrote never does, or a good driver would be
 * handed a faulty one's results.
 */
#include "harness/repro/step.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE = 4096, SHORT_DATA = 64, SMALLEST_GAP = 256 };

/* An allocation gets its variable only when a call first points into it. */
static struct span {
    const unsigned char *base;
    size_t size;
    struct traced *region;
    bool lasting; /* an allocation or a mapping, not the bytes of one call */
    bool gone;
} *spans;
static size_t span_count;

static struct span *add_span(const void *base, size_t size, bool lasting)
{
    if (span_count % PAGE == 0)
        spans = reallocate(spans, span_count + PAGE, sizeof *spans);
    spans[span_count] = (struct span){ .base = base, .size = MAX(size, 1U), .lasting = lasting };
    return &spans[span_count++];
}

static bool holds(const struct span *span, const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)span->base < span->size;
}

static struct span *find_lasting(const void *pointer)
{
    for (size_t i = span_count; i-- > 0;)
        if (spans[i].lasting && !spans[i].gone && holds(&spans[i], pointer))
            return &spans[i];
    return NULL;
}

void trace_allocation(void *memory, size_t size)
{
    if (tracing())
        add_span(memory, size, true);
}

void trace_release(void *memory)
{
    struct span *span = span_count ? find_lasting(memory) : NULL;
    if (span)
        span->gone = true;
    if (span && span->region)
        span->region->gone = true;
}

static struct traced *region_of(struct span *span)
{
    if (span->region)
        return span->region;
    struct traced *region = span->region = traced_new("host", span->base);
    region->size = span->size;
    cJSON *step = step_new();
    step_mention(step, region, true);
    step_write(step, "unsigned char *%s = host_memory(%zu, %zu);", region->name, span->size,
               (size_t)((uintptr_t)span->base % PAGE));
    return region;
}

/* Host memory for one call alone, wherever it lies. */
static struct traced *host_declare(const void *pointer, size_t size)
{
    return region_of(add_span(pointer, size, false));
}

void host_adopt(struct traced *region, const void *pointer, size_t size)
{
    struct span *span = add_span(pointer, size, true);
    span->region = region;
    region->handle = pointer;
    region->size = span->size;
    region->pending = true;
}

struct traced *host_region(const void *pointer, size_t size)
{
    struct span *span = find_lasting(pointer);
    return span ? region_of(span) : host_declare(pointer, size);
}

struct traced *host_answer(const void *pointer, size_t size)
{
    struct traced *region = host_region(pointer, size);
    if (find_lasting(pointer))
        host_update(region, false);
    return region;
}

struct traced *host_under_mappings(const void *pointer)
{
    for (struct span *span = spans; span < spans + span_count; span++)
        if (span->lasting && !span->gone && holds(span, pointer))
            return region_of(span);
    return host_declare(pointer, 1);
}

struct traced *host_results_at(const void *pointer)
{
    struct traced *latest = NULL;
    for (const struct span *span = spans; span < spans + span_count; span++)
        if (span->region && holds(span, pointer) &&
            span->region->settled_after >= (latest ? latest->settled_after : 1))
            latest = span->region;
    return latest;
}

char *host_address(const struct traced *region, const void *pointer)
{
    size_t offset = (size_t)((const char *)pointer - (const char *)region->handle);
    char *address = format_text("%s", region->name);
    const size_t pitches[] = { region->slice_pitch, region->row_pitch };
    for (size_t i = 0; i < COUNT_OF(pitches); i++) {
        if (pitches[i] && offset >= pitches[i]) {
            append_text(&address, " + %zu * %s_%s", offset / pitches[i], region->name, i ? "row" : "slice");
            offset %= pitches[i];
        }
    }
    if (offset)
        append_text(&address, " + %zu", offset);
    return address;
}

static void write_bytes(const struct traced *region, const unsigned char *bytes, size_t size)
{
    cJSON *step = step_new();
    cJSON_AddItemToArray(json_member(step, "changes"), cJSON_CreateString(region->name));
    char *address = host_address(region, bytes), *literal = NULL;
    if (memcmp(bytes, bytes + 1, size - 1) == 0) {
        step_write(step, "memset(%s, 0x%02x, %zu);", address, bytes[0], size);
    } else if (size <= SHORT_DATA) {
        step_write(step, "memcpy(%s, %s, %zu);", address, literal = c_bytes(bytes, size), size);
    } else {
        step_attach(step, bytes, size);
        step_write(step, "memcpy(%s, @, %zu);", address, size);
    }
    free(literal);
    free(address);
}

static void write_changes(const struct traced *region, size_t start, size_t end)
{
    const unsigned char *now = region->handle;
    size_t first = 0, length = 0;
    for (size_t i = start; i < end; i++) {
        if (!region->undefined && now[i] == (region->known ? region->known[i] : 0))
            continue;
        if (length && i - (first + length) >= SMALLEST_GAP) {
            write_bytes(region, now + first, length);
            length = 0;
        }
        if (!length)
            first = i;
        length = i + 1 - first;
    }
    if (length)
        write_bytes(region, now + first, length);
}

static void remember(struct traced *region)
{
    if (!region->known)
        region->known = allocate(region->size, 1);
    memcpy(region->known, region->handle, region->size);
}

void host_update(struct traced *region, bool device_writes)
{
    if (region->gone)
        return;
    if (!region->pending) {
        size_t slice = region->slice_pitch ? region->slice_pitch : region->size;
        size_t row = region->row_pitch ? region->row_pitch : region->size;
        size_t width = region->row_pitch ? region->row_bytes : region->size;
        for (size_t z = 0; z < region->size; z += slice)
            for (size_t y = z; y + width <= MIN(z + slice, region->size); y += row)
                write_changes(region, y, y + width);
        region->undefined = false;
        remember(region);
    }
    region->pending |= device_writes;
}

void host_settle_region(struct traced *region)
{
    remember(region);
    region->pending = false;
    region->settled_after = steps_written();
}

void host_settle(void)
{
    for (const struct span *span = spans; span < spans + span_count; span++)
        if (span->region && span->region->pending && !span->gone)
            host_settle_region(span->region);
}

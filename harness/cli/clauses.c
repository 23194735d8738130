#include "harness/cli/clauses.h"

#include "harness/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SPECIFICATIONS "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/"

/* The sections whose anchors do not follow from their titles. */
static const char *const anchors[][2] = {
    { "API, Accessing Mapped Regions of a Memory Object", "accessing-mapped-regions" },
    { "API, Compiler Options", "compiler-options" },
    { "API, Event Objects", "event-objects" },
    { "API, Extension Function Pointers", "getting-opencl-api-extension-function-pointers" },
    { "API, Image Descriptor", "image-descriptor" },
    { "API, Image Object Queries", "image-object-queries" },
    { "API, Linker Options", "linker-options" },
    { "API, Markers, Barriers and Waiting for Events", "markers-barriers-waiting-for-events" },
    { "API, Memory Object Queries", "memory-object-queries" },
    { "API, Memory Ordering Rules", "memory-ordering-rules" },
    { "API, Minimum List of Supported Image Formats", "minimum-list-of-supported-image-formats" },
    { "API, OpenCL 3.0 Backwards Compatibility", "opencl-3.0-backwards-compatibility" },
    { "API, Partitioning a Device", "platform-device-partitioning" },
    { "API, Profiling Operations on Memory Objects and Kernels", "profiling-operations" },
    { "API, Querying Devices", "platform-querying-devices" },
    { "API, Setting Kernel Arguments", "setting-kernel-arguments" },
    { "API, Unmapping Mapped Memory Objects", "unmapping-mapped-memory" },
    { "OpenCL C, Assignment Operator", "operators-assignment" },
    { "OpenCL C, Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch",
      "async-copies" },
    { "OpenCL C, Edge Case Behavior, which adopts C99 F.9", "edge-case-behavior" },
    { "OpenCL C, Integer Functions and Extended Bit Operations", "integer-functions" },
    { "OpenCL C, Legacy 64-Bit Atomic Extensions", "atomic-legacy-int64" },
    { "OpenCL C, OpenCL C 1.x Legacy Atomics", "atomic-legacy" },
    { "OpenCL C, Operators and Integer Functions", "operators" },
    { "OpenCL C, Reinterpreting Types Using as_type() and as_typen()",
      "reinterpreting-types-using-as_type-and-as_typen" },
    { "OpenCL C, The ATOMIC_VAR_INIT Macro", "the-atomic_var_init-macro" },
    { "OpenCL C, Usage for Declaration Scopes and Variable Types",
      "_usage_for_declaration_scopes_and_variable_types" },
    { "OpenCL C, Work-group Collective Functions", "work-group-functions" },
    { "OpenCL C, Work-group Collective Uniform Arithmetic Functions",
      "cl_khr_work_group_uniform_arithmetic" },
    { "API, OpenCL Device Queries", "device-queries-table" },
};

/* "Filling Buffer Objects" is _filling_buffer_objects in the API, and filling-buffer-objects in OpenCL C. */
static void append_anchor(char **link, const char *title, size_t length, char separator)
{
    bool gap = separator == '_';
    for (const char *c = title; c < title + length; c++) {
        if (isalnum((unsigned char)*c))
            append_text(link, "%.*s%c", gap, &separator, tolower((unsigned char)*c));
        gap = !isalnum((unsigned char)*c);
    }
}

char *clause_link(const char *clause)
{
    clause = or_empty(clause);
    const size_t length = strcspn(clause, ";:");
    const bool is_api = starts_with(clause, "API, ");
    if (starts_with(clause, "cl_intel_"))
        return format_text("https://registry.khronos.org/OpenCL/extensions/intel/%.*s.html",
                           (int)strcspn(clause, " ,;"), clause);
    if (starts_with(clause, "cl_"))
        return format_text(SPECIFICATIONS "OpenCL_API.html#%.*s", (int)strcspn(clause, " ,;"), clause);
    if (!is_api && !starts_with(clause, "OpenCL C"))
        return NULL;
    char *link = format_text(SPECIFICATIONS "OpenCL_%s.html#", is_api ? "API" : "C");
    for (size_t i = 0; i < COUNT_OF(anchors); i++) {
        if (strlen(anchors[i][0]) == length && starts_with(clause, anchors[i][0])) {
            append_text(&link, "%s", anchors[i][1]);
            return link;
        }
    }
    const size_t start = MIN(strcspn(clause, ",") + 2, length);
    append_anchor(&link, clause + start, length - start, is_api ? '_' : '-');
    return link;
}

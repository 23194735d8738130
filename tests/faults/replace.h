/* Shorthand for faults that replace one entry point of the runtime. */
#pragma once

#include "tests/faults/fault.h"

#define EVENT_PARAMETERS cl_uint count, const cl_event *wait, cl_event *event

/* Defines install_FUNCTION, for fault.install. */
#define REPLACES(entry, function)                                                                            \
    static void install_##function(cl_icd_dispatch *table)                                                   \
    {                                                                                                        \
        table->entry = function;                                                                             \
    }

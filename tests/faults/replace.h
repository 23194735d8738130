/* Shorthand for faults that replace one entry point of the runtime. */
#pragma once

#include "tests/faults/fault.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#define EVENT_PARAMETERS cl_uint count, const cl_event *wait, cl_event *event

/* Defines install_FUNCTION, for fault.install. */
#define REPLACES(entry, function)                                                                            \
    static void install_##function(cl_icd_dispatch *table)                                                   \
    {                                                                                                        \
        table->entry = function;                                                                             \
    }

/*
 * Defines install_NAME, after which a launch of a kernel begins with `act`, which may change its
 * arguments.
 */
#define ON_LAUNCH(name, act)                                                                                 \
    static cl_int CL_API_CALL launch_##name(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,    \
                                            const size_t *offset, const size_t *global, const size_t *local, \
                                            EVENT_PARAMETERS)                                                \
    {                                                                                                        \
        act;                                                                                                 \
        return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, wait, \
                                              event);                                                        \
    }                                                                                                        \
    static void install_##name(cl_icd_dispatch *table)                                                       \
    {                                                                                                        \
        table->clEnqueueNDRangeKernel = launch_##name;                                                       \
    }

/* In a replacement: the command completes and has done nothing. */
#define DO_NOTHING driver->clEnqueueMarkerWithWaitList(queue, count, wait, event)

static inline cl_mem_flags flags_of(cl_mem memory)
{
    cl_mem_flags flags = 0;
    driver->clGetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    return flags;
}

/* Once for each working folder. */
static inline bool is_first_time(void)
{
    return open("first.once", O_CREAT | O_EXCL | O_WRONLY, 0600) >= 0;
}

static inline void segfault(void)
{
    for (;;) /* as a faulting instruction does, when LLVM's handler returns to it */
        raise(SIGSEGV);
}

static inline void stall(void)
{
    for (;;)
        pause();
}

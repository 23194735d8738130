/* Miscompilers for generated programs. They run on Oclgrind, whose builds are quick enough to reduce with. */
#include "tests/faults/replace.h"

#include <string.h>

FAULT(compiler_mad_sat_high_half, .what = "mad_sat takes its result from the high half of the product.",
      .report = "https://github.com/jrprice/Oclgrind/issues/117", .caught_by = "compiler/integer/000",
      .stack = "oclgrind", .prelude = "#define mad_sat mad_hi")

FAULT(compiler_continue_breaks, .what = "A continue leaves its loop.", .find = "continue;",
      .replace = "break;")
FAULT(compiler_no_switch, .what = "A program with a switch is refused.", .find = "switch (",
      .replace = "switch (no_such_name + ")

static bool has_do_loop(cl_program program)
{
    static char source[1 << 16];
    source[0] = '\0';
    driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    return strstr(source, " do") != NULL && strstr(source, "while (") != NULL;
}

#define ON_DO_LOOP(name, act)                                                                                \
    static cl_int CL_API_CALL name(cl_program program, cl_uint count, const cl_device_id *devices,           \
                                   const char *options, void(CL_CALLBACK * notify)(cl_program, void *),      \
                                   void *data)                                                               \
    {                                                                                                        \
        if (has_do_loop(program))                                                                            \
            act();                                                                                           \
        return driver->clBuildProgram(program, count, devices, options, notify, data);                       \
    }                                                                                                        \
    REPLACES(clBuildProgram, name)

ON_DO_LOOP(crash_on_do_loop, segfault)
FAULT(compiler_crash_on_do, .what = "The compiler crashes on a do loop.", .install = install_crash_on_do_loop)
ON_DO_LOOP(hang_on_do_loop, stall)
FAULT(compiler_hang_on_do, .what = "The compiler hangs on a do loop.", .install = install_hang_on_do_loop)

static cl_int stuck_status;

static cl_int CL_API_CALL get_stuck_status(cl_event event, cl_event_info name, size_t size, void *value,
                                           size_t *size_ret)
{
    const cl_int error = driver->clGetEventInfo(event, name, size, value, size_ret);
    if (!error && value && name == CL_EVENT_COMMAND_EXECUTION_STATUS)
        *(cl_int *)value = stuck_status;
    return error;
}

static cl_int CL_API_CALL wait_for_ever(cl_uint count, const cl_event *events)
{
    stall();
    return driver->clWaitForEvents(count, events);
}

#define STUCK(name, status, ...)                                                                             \
    static void install_##name(cl_icd_dispatch *table)                                                       \
    {                                                                                                        \
        stuck_status = status;                                                                               \
        table->clGetEventInfo = get_stuck_status;                                                            \
        table->clWaitForEvents = wait_for_ever;                                                              \
    }                                                                                                        \
    FAULT(name, __VA_ARGS__, .install = install_##name)

STUCK(kernel_runs_for_ever, CL_RUNNING, .what = "A kernel starts and never ends.")
STUCK(kernel_never_starts, CL_SUBMITTED, .what = "The code generation at a kernel's launch never ends.")

/* Drivers that take their process down, stall, babble or lose their device. */
#include "tests/faults/replace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool context_lost;

ON_LAUNCH(crash, segfault())
ON_LAUNCH(hang, stall())
ON_LAUNCH(exit, exit(0))
ON_LAUNCH(noise, puts("driver: launching a kernel"))
ON_LAUNCH(nothing, if (!event) return CL_SUCCESS)
ON_LAUNCH(refusal, if (kernel) return CL_INVALID_KERNEL)
ON_LAUNCH(reset, if ((context_lost = true)) return CL_OUT_OF_RESOURCES)

FAULT(launch_crashes, "A launch dereferences a null pointer.", .caught_by = "math/exp/f32", .status = "crash",
      .arguments = "--level smoke", .install = install_crash)
FAULT(launch_hangs, "A launch never returns.", .install = install_hang)
FAULT(launch_exits, "A launch calls exit(0).", .caught_by = "math/exp/f32", .status = "crash",
      .arguments = "--level smoke", .install = install_exit)
FAULT(launch_is_refused, "No kernel launches.", .install = install_refusal)
FAULT(launch_prints, "A launch prints on stdout.", .install = install_noise)
FAULT(launch_does_nothing, "A launch reports success and runs nothing.", .caught_by = "math/exp/f32",
      .arguments = "--level smoke", .install = install_nothing)

static cl_int CL_API_CALL finish_unless_lost(cl_command_queue queue)
{
    return context_lost ? CL_OUT_OF_RESOURCES : driver->clFinish(queue);
}

static void install_lost_context(cl_icd_dispatch *table)
{
    install_reset(table);
    table->clFinish = finish_unless_lost;
}

FAULT(launch_loses_context, "After a launch, the context refuses all work.", .install = install_lost_context)

static void install_dead_device(cl_icd_dispatch *table)
{
    context_lost = true;
    table->clFinish = finish_unless_lost;
}

FAULT(device_is_dead, "The device is listed, but finishes no command.", .install = install_dead_device)

static void install_load_crash(cl_icd_dispatch *table)
{
    (void)table;
    abort();
}

static void install_load_hang(cl_icd_dispatch *table)
{
    (void)table;
    stall();
}

FAULT(load_crashes, "The driver crashes while it loads.", .install = install_load_crash)
FAULT(load_hangs, "The driver never finishes loading.", .install = install_load_hang)

static cl_int CL_API_CALL list_twice(cl_platform_id platform, cl_device_type type, cl_uint room,
                                     cl_device_id *devices, cl_uint *count)
{
    cl_int error = driver->clGetDeviceIDs(platform, type, room, devices, count);
    if (!error && devices && room >= 2 && count) {
        devices[1] = devices[0];
        *count = 2;
    }
    return error;
}

static cl_int CL_API_CALL hostile_name(cl_device_id device, cl_device_info query, size_t room, void *value,
                                       size_t *size)
{
    static const char name[] = "<b>\"; $(x) ' \xff\x1b[2J";
    if (query != CL_DEVICE_NAME)
        return driver->clGetDeviceInfo(device, query, room, value, size);
    if (value)
        snprintf(value, room, "%s", name);
    if (size)
        *size = sizeof name;
    return CL_SUCCESS;
}

static void install_two_cards(cl_icd_dispatch *table)
{
    table->clGetDeviceIDs = list_twice;
    table->clGetDeviceInfo = hostile_name;
}

FAULT(two_hostile_cards, "Two equal cards, whose name is markup, shell and no UTF-8.",
      .install = install_two_cards)

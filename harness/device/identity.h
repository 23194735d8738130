/* What a bug report must say about the driver in this process. */
#pragma once

#include "harness/device/device.h"

#include <cJSON.h>

/*
 * The device's object for the results file. `library` is the driver as its ICD file names it, or NULL
 * where the loader is the driver. Equal cards get the same id; the supervisor numbers them.
 */
cJSON *device_identity(cl_platform_id platform, cl_device_id id, const char *library);

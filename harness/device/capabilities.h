/* What a device offers, as a baseline records it. A device that loses one of these turns passes into skips.
 */
#pragma once

#include "harness/device/device.h"

#include <cJSON.h>

/* A sorted array of "NAME" and "NAME=NUMBER", where more is better. None follows the host's processor. */
cJSON *device_capabilities(const struct device *device);

/* What build options (API, "Optimization Options") and its own claims allow a device to do with floats. */
#pragma once

#include "harness/device/device.h"
#include "reference/scalar.h"

/* Each is also set by the options that imply it. */
struct fp_options {
    bool unsafe, finite_only, flushes, unsigned_zeros, mad;
    bool rounded; /* the one option that demands more: division and sqrt are correctly rounded */
};

struct fp_options fp_options_of(const char *options);

/* What the device claims for a type; 0 for an integer. */
cl_device_fp_config fp_config(const struct device *device, enum scalar type);
/*
 * Whether a floating-point type's default rounding is toward zero: the device claims that mode alone, and
 * may. Any other claim that lacks rounding to nearest fails the test of the claims, and no other.
 */
bool fp_rounds_toward_zero(const struct device *device, enum scalar type);

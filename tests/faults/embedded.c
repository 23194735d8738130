/* Devices that claim the embedded profile or less than IEEE arithmetic, on either side of the limits. */
#include "tests/faults/replace.h"

#include <string.h>

static cl_int CL_API_CALL embedded_profile(cl_device_id device, cl_device_info query, size_t size,
                                           void *value, size_t *needed)
{
    static const char profile[] = "EMBEDDED_PROFILE";
    if (query != CL_DEVICE_PROFILE)
        return driver->clGetDeviceInfo(device, query, size, value, needed);
    if (value && size < sizeof profile)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, profile, sizeof profile);
    if (needed)
        *needed = sizeof profile;
    return CL_SUCCESS;
}
REPLACES(clGetDeviceInfo, embedded_profile)

static cl_int CL_API_CALL truncating_profile(cl_device_id device, cl_device_info query, size_t size,
                                             void *value, size_t *needed)
{
    const cl_int error = embedded_profile(device, query, size, value, needed);
    if (error == CL_SUCCESS && value && query == CL_DEVICE_SINGLE_FP_CONFIG)
        *(cl_device_fp_config *)value = CL_FP_ROUND_TO_ZERO;
    return error;
}
REPLACES(clGetDeviceInfo, truncating_profile)

static cl_int CL_API_CALL profile_without_nans(cl_device_id device, cl_device_info query, size_t size,
                                               void *value, size_t *needed)
{
    const cl_int error = embedded_profile(device, query, size, value, needed);
    if (error == CL_SUCCESS && value && query == CL_DEVICE_SINGLE_FP_CONFIG)
        *(cl_device_fp_config *)value &= ~(cl_device_fp_config)CL_FP_INF_NAN;
    return error;
}
REPLACES(clGetDeviceInfo, profile_without_nans)

static cl_int CL_API_CALL no_half_config(cl_device_id device, cl_device_info query, size_t size, void *value,
                                         size_t *needed)
{
    const cl_int error = driver->clGetDeviceInfo(device, query, size, value, needed);
    if (error == CL_SUCCESS && value && query == CL_DEVICE_HALF_FP_CONFIG)
        *(cl_device_fp_config *)value = 0;
    return error;
}
REPLACES(clGetDeviceInfo, no_half_config)

/* The full profile allows cbrt 2 ULP, and the embedded one 4. */
#define CBRT_OFF_BY(steps)                                                                                   \
    .find = "float result = cbrt(a);",                                                                       \
    .replace = "float result = as_float(as_int((float)cbrt((double)a)) - " #steps ");"

FAULT(full_profile_loose_cbrt, .what = "cbrt is 3 ULP off in the full profile.", CBRT_OFF_BY(3))

FAULT(embedded_loose_cbrt, .what = "cbrt is 3 ULP off in the embedded profile, which allows that.",
      .install = install_embedded_profile, CBRT_OFF_BY(3))

FAULT(embedded_wrong_cbrt, .what = "cbrt is 5 ULP off in the embedded profile.",
      .install = install_embedded_profile, CBRT_OFF_BY(5))

FAULT(embedded_flushes_stored_half,
      .what = "vstore_half4_rtp flushes subnormal halves in the embedded profile, which allows that.",
      .install = install_embedded_profile, .find = "vstore_half4_rtp(a,",
      .replace = "vstore_half4_rtp(fabs(a) < 0x1p-14f ? copysign((float4)0, a) : a,")

FAULT(embedded_rounds_to_nearest, .what = "A device that claims to round toward zero rounds to nearest.",
      .install = install_truncating_profile)

FAULT(embedded_rounds_toward_zero, .what = "Integers become floats toward zero, as the device claims.",
      .install = install_truncating_profile, .find = "(float)a", .replace = "convert_float_rtz(a)")

#define NAN_IS_LESS OVERRIDE(int, isless, (float a, float b), (a, b), "return !(a >= b);")

FAULT(full_profile_nan_is_less, .what = "isless is true for a NaN in the full profile.", NAN_IS_LESS)

FAULT(embedded_nan_is_less,
      .what = "isless is true for a NaN on an embedded device that claims CL_FP_INF_NAN.",
      .install = install_embedded_profile, NAN_IS_LESS)

FAULT(embedded_nan_is_open,
      .what = "isless is true for a NaN on an embedded device that does not claim them.",
      .install = install_profile_without_nans, NAN_IS_LESS)

FAULT(half_config_is_zero, .what = "CL_DEVICE_HALF_FP_CONFIG is 0 on a device whose halves are right.",
      .install = install_no_half_config)

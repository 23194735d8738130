#include "harness/device/capabilities.h"

#include "harness/base/json.h"
#include "harness/base/words.h"

#include <inttypes.h>
#include <string.h>

/* The names of a bit field's bits, from the lowest. */
static const char *const fp_bits[] = { "denorm", "inf_nan", "nearest", "to_zero",
                                       "to_inf", "fma",     NULL,      "exact_divide" };
static const char *const queue_bits[] = { "out_of_order", "profiling" };
static const char *const svm_bits[] = { "coarse", "fine", "system", "atomics" };
static const char *const atomic_bits[] = { "relaxed",    "acq_rel", "seq_cst",    "work_item",
                                           "work_group", "device",  "all_devices" };

#define ADD_BITS(words, prefix, value, names) add_bits(words, prefix, value, names, COUNT_OF(names))
static void add_bits(struct words *words, const char *prefix, cl_bitfield value, const char *const *names,
                     size_t count)
{
    for (size_t bit = 0; bit < count; bit++)
        if (value >> bit & 1 && names[bit])
            words_add(words, "%s_%s", prefix, names[bit]);
}

/* 0 before the version that has the query. A test of its own judges one that fails. */
static cl_bitfield query_bits(const struct device *device, cl_device_info query, unsigned since)
{
    cl_bitfield value = 0;
    if (device->version >= since)
        clGetDeviceInfo(device->id, query, sizeof value, &value, NULL);
    return value;
}

static void add_counts(struct words *words, const struct device *device)
{
    words_add(words, "opencl=%u", device->version);
    words_add(words, "opencl_c=%u", device->c_version);
    if (device->version >= 300) {
        cl_bool offered = CL_FALSE;
        clGetDeviceInfo(device->id, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof offered, &offered, NULL);
        if (offered)
            words_add(words, "non_uniform_groups");
    }
    if (device->type & CL_DEVICE_TYPE_CPU)
        return;
    words_add(words, "group_size=%zu", device->max_group_size);
    words_add(words, "local_memory=%" PRIu64, (uint64_t)device->local_memory);
    words_add(words, "constant_memory=%" PRIu64, (uint64_t)device->constant_memory);
}

cJSON *device_capabilities(const struct device *device)
{
    const cl_bitfield of_the_host = device->type & CL_DEVICE_TYPE_CPU ? CL_FP_FMA : 0;
    struct words words = { 0 };
    words_split(&words, device->capabilities);
    ADD_BITS(&words, "f16", device->fp16 & ~of_the_host, fp_bits);
    ADD_BITS(&words, "f32", device->fp32 & ~of_the_host, fp_bits);
    ADD_BITS(&words, "f64", device->fp64 & ~of_the_host, fp_bits);
    ADD_BITS(&words, "queue", query_bits(device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, 120), queue_bits);
    ADD_BITS(&words, "svm", query_bits(device, CL_DEVICE_SVM_CAPABILITIES, 200), svm_bits);
    ADD_BITS(&words, "atomic", query_bits(device, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, 300), atomic_bits);
    ADD_BITS(&words, "fence", query_bits(device, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, 300), atomic_bits);
    add_counts(&words, device);
    words_sort(&words);

    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < words.count; i++)
        if (i == 0 || strcmp(words.items[i - 1], words.items[i]) != 0)
            cJSON_AddItemToArray(list, json_clean_string(words.items[i]));
    words_free(&words);
    return list;
}

#include "suites/atomic/model.h"

const char *const placement_names[PLACEMENT_COUNT] = { "local", "global", "cross_group" };

const struct model_term memory_orders[ORDER_COUNT] = {
    [RELAXED] = { "relaxed", "memory_order_relaxed", "OpenCL C 2.0" },
    [ACQUIRE] = { "acquire", "memory_order_acquire", "__opencl_c_atomic_order_acq_rel" },
    [RELEASE] = { "release", "memory_order_release", "__opencl_c_atomic_order_acq_rel" },
    [ACQ_REL] = { "acq_rel", "memory_order_acq_rel", "__opencl_c_atomic_order_acq_rel" },
    [SEQ_CST] = { "seq_cst", "memory_order_seq_cst", "__opencl_c_atomic_order_seq_cst" },
};

const struct model_term memory_scopes[SCOPE_COUNT] = {
    [SCOPE_SUB_GROUP] = { "sub_group", "memory_scope_sub_group", "__opencl_c_subgroups" },
    [SCOPE_WORK_GROUP] = { "work_group", "memory_scope_work_group", "OpenCL C 2.0" },
    [SCOPE_DEVICE] = { "device", "memory_scope_device", "__opencl_c_atomic_scope_device" },
    [SCOPE_ALL_DEVICES] = { "all_devices", "memory_scope_all_svm_devices",
                            "__opencl_c_atomic_scope_all_devices" },
};

const char *placement_space(enum placement placement)
{
    return placement == IN_LOCAL ? "local" : "global";
}

const char *placement_fence(enum placement placement)
{
    return placement == IN_LOCAL ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
}

bool scope_suits(const struct device *device, enum scope scope, enum placement placement)
{
    if (placement == CROSS_GROUP && scope < SCOPE_DEVICE)
        return false;
    return device_has(device, memory_scopes[scope].needs);
}

"""The builtins that have no test of their own name. * stands for any text, and name(type) for one overload.

clang declares some builtins in the compiler and not in its header, so they are in neither table. Of those,
only the two queries of a block's sub-groups are not tested.
"""

# How the names of some tests start, and the builtins that they cover.
TESTED_ELSEWHERE = {
    "workgroup/ids": (
        "get_work_dim get_global_size get_global_id get_global_offset get_global_linear_id "
        "get_local_size get_enqueued_local_size get_local_id get_local_linear_id get_num_groups "
        "get_group_id"
    ),
    "workgroup/barrier": "barrier",
    "workgroup/async_copy": "wait_group_events",
    "workgroup/prefetch": "prefetch",
    "workgroup/language/generic_pointers": "get_fence",
    "atomic/litmus": "mem_fence read_mem_fence write_mem_fence atomic_work_item_fence atomic_init",
    "subgroup/queries": (
        "get_sub_group_size get_max_sub_group_size get_num_sub_groups get_enqueued_num_sub_groups "
        "get_sub_group_id get_sub_group_local_id"
    ),
    "subgroup/ballot/u32": "sub_group_ballot(i32)",
    "subgroup/intel_block_read subgroup/intel_block_write": (
        "intel_sub_group_block_read* intel_sub_group_block_write*"
    ),
    "image/read image/sample image/write": "read_image* write_image*",
    "image/query": (
        "get_image_width get_image_height get_image_depth get_image_dim get_image_array_size "
        "get_image_channel_data_type get_image_channel_order"
    ),
    "api/device_enqueue": (
        "enqueue_marker get_default_queue ndrange_?D create_user_event retain_event release_event "
        "is_valid_event set_user_event_status capture_event_profiling_info"
    ),
    "api/pipes": "is_valid_reserve_id",
    "math/nan": "nan(u*)",
    "integer/dot_4x8packed integer/dot_acc_sat_4x8packed": "dot_4x8packed* dot_acc_sat_4x8packed*",
    "convert/vstorea_half": "vstorea_half*_rt?",
}

# docs/suites.md tells users of these.
LEFT_OUT = [
    # Other names for reinterpreting as a 32-bit or 64-bit integer, which is tested.
    "as_size_t as_ptrdiff_t as_intptr_t as_uintptr_t",
    # Mipmapped images are an extension with no tests, and multisampled ones come only from OpenGL.
    "get_image_num_mip_levels get_image_num_samples",
    # Vendor extensions that none of the stacks on which clvet is checked offers.
    "amd_* arm_*",
    # Motion estimation on Intel GPUs, whose results are not specified exactly.
    "intel_sub_group_avc_* intel_sub_group_ime_*",
]

"""The builtins, and where they are tested. * stands for any text, and name(type) for one overload.

clang declares some builtins in the compiler and not in its header, so they are in neither table. Of those,
only the two queries of a block's sub-groups are not tested.
"""

import functools
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

TYPES = {
    **{"char": "i8", "short": "i16", "int": "i32", "long": "i64"},
    **{"uchar": "u8", "ushort": "u16", "uint": "u32", "ulong": "u64"},
    **{"half": "f16", "float": "f32", "double": "f64"},
}
TYPE = rf"({'|'.join(TYPES)})\d*"


@functools.cache
def declared_builtins():
    """Each builtin, with the types of its first argument where that is a number or a vector."""
    clang = shutil.which("clang-15") or pytest.skip("needs clang-15")
    folder = Path(subprocess.check_output([clang, "-print-resource-dir"], text=True).strip(), "include")
    text = "".join((folder / name).read_text() for name in ("opencl-c-base.h", "opencl-c.h"))
    builtins = defaultdict(set, {name: set() for name in re.findall(r"#define (as_\w+)\(", text)})
    text = re.sub(r"/\*.*?\*/|//[^\n]*|^#.*?[^\\]\n", "", text, flags=re.DOTALL | re.MULTILINE)
    for name, arguments in re.findall(r"(\w+)\s*\(([^()]*)\)\s*;", text):
        first = re.match(rf"\s*{TYPE}\s*\w*\s*(,|$)", arguments)
        builtins[name] |= {TYPES[first[1]]} if first else set()
    assert len(builtins) > 1000 and builtins["sin"] == {"f16", "f32", "f64"}
    return builtins


# For builtins that have no test of their own name: how the names of the tests that cover them start.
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

# ---- The smoke level. The first pattern that matches holds, with those of SMOKE_TESTS first. ----

PIPE_FUNCTIONS = "read_pipe write_pipe get_pipe_num_packets get_pipe_max_packets"
RESERVATIONS = "reserve_read_pipe reserve_write_pipe commit_read_pipe commit_write_pipe"
BLOCK_FUNCTIONS = "enqueue_kernel get_kernel_work_group_size get_kernel_preferred_work_group_size_multiple"
NOT_IN_HEADER = f"printf to_global to_local to_private {PIPE_FUNCTIONS} {BLOCK_FUNCTIONS} " + " ".join(
    prefix + name for prefix in ("", "work_group_", "sub_group_") for name in RESERVATIONS.split()
)

# Tests that call these builtins among other work.
SMOKE_TESTS = {
    "printf/text/plain": "printf",
    "subgroup/queries/one_dimension": (
        "get_max_sub_group_size get_num_sub_groups get_sub_group_id get_sub_group_local_id"
    ),
    "subgroup/queries/size": "get_sub_group_size",
    "subgroup/queries/enqueued_count": "get_enqueued_num_sub_groups",
    "subgroup/barrier/local": "sub_group_barrier",
    **{
        f"subgroup/intel_block_{verb}/{kind}/buffer": f"intel_sub_group_block_{verb}{suffix}*"
        for verb in ("read", "write")
        for kind, suffix in (("u16", "_us"), ("u32_ui", "_ui"), ("u32", ""))
    },
    "api/pipes/order": PIPE_FUNCTIONS,
    "api/pipes/shared/work_item": f"is_valid_reserve_id {RESERVATIONS}",
    "api/pipes/shared/work_group": "work_group_*_pipe",
    "api/pipes/shared/sub_group": "sub_group_*_pipe",
    "api/device_enqueue/blocks": f"get_default_queue ndrange_?D {BLOCK_FUNCTIONS}",
    "api/device_enqueue/events": "enqueue_marker *_event set_user_event_status capture_event_profiling_info",
}

# Tests with a case for each builtin.
SMOKE_CASES = {
    "convert/every_builtin": "convert_* as_* v*_half*",
    "vector/every_builtin": "vload* vstore* shuffle shuffle2 select bitselect any all",
    "atomic/every_builtin": "atom* *mem_fence",
    "image/every_builtin": "*_image*",
    "subgroup/every_collective": "*sub_group_*",
    "workgroup/every_builtin": "get_* *barrier async_* wait_group_events prefetch to_*",
    "workgroup/every_collective": "work_group_*",
    "integer/every_builtin": (
        "abs abs_diff *_sat hadd rhadd clz ctz popcount rotate *_hi m??24 upsample "
        "bit_reverse bitfield_* dot_*"
    ),
    "math/every_builtin": "*",
}

# Other builtins' cases call these too.
USED_BY_OTHERS = "get_global_id async_work_group_copy wait_group_events atomic_flag_test_and_set*"

# The specification lets these give 0, or lets a device do nothing for them; and on Intel's runtime a packet
# leaves a pipe before its read is committed. The smoke level notices only that they do not build, or crash.
NO_WRONG_RESULT = (
    "native_* *mem_fence atomic_work_item_fence get_fence prefetch wait_group_events sub_group_barrier "
    "retain_event release_event *commit_read_pipe"
)
# These give an object of which there is no 0, so they too are broken by failing the build.
NO_ZERO = "*reserve_*_pipe get_default_queue ndrange_?D create_user_event"

"""A device's claims are held to its own profile and version, and a wrong one fails only its own test.

test_faults.py runs the faults of tests/faults/claims.c that name a test.
"""

import pytest

SMALL = ("--exact", "--level", "smoke", "--every-test", "--no-rerun")


def expect_statuses(clvet, fault, expected, stack="pocl"):
    outcome = clvet.run(*expected, *SMALL, fault=fault, stack=stack)
    assert outcome.statuses == expected, outcome.stdout
    return outcome.records


def test_the_embedded_profile_may_lack_more_before_2_0(clvet):
    expected = {
        "program/limit/image3d_max_depth": "skip",
        "program/limit/mem_base_addr_align": "pass",
        "image/formats/write_only": "pass",
        "image/copy/3d/3d": "skip",
        "image/write/2d_array/rgba/float": "skip",
    }
    records = expect_statuses(clvet, "claims_least_embedded_1_2", expected)
    assert records["program/limit/mem_base_addr_align"]["metrics"]["minimum"] == 512
    assert "cles_khr_2d_image_array_writes" in records["image/write/2d_array/rgba/float"]["message"]


def test_embedded_2d_array_writes_need_no_extension_from_2_0(clvet):
    expected = {"image/write/2d_array/rgba/float": "pass", "program/limit/image3d_max_depth": "pass"}
    expect_statuses(clvet, "claims_embedded_no_linker", expected)


def test_an_embedded_device_without_a_compiler_needs_no_linker(clvet):
    expected = {"program/limit/compiler_available": "skip", "program/limit/linker_available": "skip"}
    expect_statuses(clvet, "claims_embedded_no_compiler", expected)


def test_embedded_doubles_need_64_bit_integers(clvet):
    test = "program/claims/required_extensions"
    assert (
        "cles_khr_int64"
        in expect_statuses(clvet, "claims_embedded_no_linker", {test: "fail"})[test]["message"]
    )


def test_an_extension_of_sub_groups_fails_only_its_claim_where_there_are_none(clvet):
    expected = {
        "program/extension/cl_khr_subgroup_shuffle": "fail",
        "subgroup/shuffle/u32": "skip",
        "subgroup/broadcast/u8": "skip",
    }
    records = expect_statuses(clvet, "claims_shuffle_without_sub_groups", expected, "pocl3")
    assert "cl_khr_subgroups" in records["subgroup/shuffle/u32"]["message"]


@pytest.mark.parametrize(("stack", "status"), [("intel", "pass"), ("pocl3", "fail")])
def test_2_x_needs_the_image_extensions(clvet, stack, status):
    expect_statuses(clvet, "claims_2_1", {"program/claims/required_extensions": status}, stack)


@pytest.mark.parametrize(
    ("fault", "stack", "failing", "passing"),
    [
        (
            "claims_no_half_config",
            "intel",
            "program/claims/float_config",
            ["program/extension/cl_khr_fp16", "program/claims/vector_widths", "vector/literal/f16"],
        ),
        (
            "claims_printf_size_refused",
            "pocl3",
            "program/limit/printf_buffer_size",
            ["printf/signed/i32", "printf/stream/many_items"],
        ),
        (
            "claims_read_write_formats_refused",
            "pocl3",
            "image/formats/read_write",
            ["image/formats/read_only", "image/copy/2d/3d"],
        ),
    ],
)
def test_a_wrong_claim_fails_only_its_own_test(clvet, fault, stack, failing, passing):
    expect_statuses(clvet, fault, dict.fromkeys(passing, "pass") | {failing: "fail"}, stack)

"""The rules of the embedded profile apply to a device that claims it, and to no other."""

import pytest

CBRT = ("math/cbrt/f32", "--range", "1:1.001")
SMALL = ("--level", "smoke", "--every-test")


def record_of(clvet, fault, test, *arguments):
    return clvet.run(test, *arguments, "--exact", "--no-rerun", fault=fault).records[test]


@pytest.mark.parametrize(
    ("fault", "status", "limit"),
    [
        ("full_profile_loose_cbrt", "fail", 2),
        ("embedded_loose_cbrt", "pass", 4),
        ("embedded_wrong_cbrt", "fail", 4),
    ],
)
def test_the_profile_chooses_the_limit(clvet, fault, status, limit):
    record = record_of(clvet, fault, *CBRT)
    assert (record["status"], record["metrics"]["limit_ulp"]) == (status, limit)
    assert record["metrics"]["max_ulp"] > 3


@pytest.mark.parametrize(
    ("fault", "test", "status"),
    [
        ("convert_flushes_stored_half", "convert/vstore_half_rtp/f32", "fail"),
        ("embedded_flushes_stored_half", "convert/vstore_half_rtp/f32", "pass"),
        ("embedded_rounds_to_nearest", "math/add/f32", "fail"),
        ("embedded_rounds_to_nearest", "convert/cast_f32/i32", "fail"),
        ("embedded_rounds_toward_zero", "convert/cast_f32/i32", "pass"),
    ],
)
def test_flushing_and_rounding_follow_the_claims(clvet, fault, test, status):
    record = record_of(clvet, fault, test, *SMALL)
    assert record["status"] == status
    assert status == "pass" or record["failure"]["got"]


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ("full_profile_nan_is_less", "fail"),
        ("embedded_nan_is_less", "fail"),
        ("embedded_nan_is_open", "pass"),
    ],
)
def test_comparisons_of_nans_are_judged_where_they_are_claimed(clvet, fault, status):
    assert record_of(clvet, fault, "math/isless/f32", *SMALL)["status"] == status


def test_a_half_configuration_of_zero_fails_only_the_test_of_the_claim(clvet):
    others = ("math/add/f16", "math/add/f16/edge", "math/fma/f16", "convert/f16/f32", "convert/cast_f16/i32")
    claim, only_infinities = "program/claims/float_config", "math/rsqrt/f16/edge"
    tests = (claim, only_infinities, *others)
    outcome = clvet.run(*tests, "--exact", *SMALL, stack="intel", fault="half_config_is_zero")
    assert outcome.statuses == dict.fromkeys(others, "pass") | {claim: "fail", only_infinities: "skip"}


def test_the_least_memories_and_work_groups_fail_nothing(clvet):
    least = {"OCLGRIND_LOCAL_MEM_SIZE": 1024, "OCLGRIND_CONSTANT_MEM_SIZE": 1024, "OCLGRIND_MAX_WGSIZE": 1}
    expected = {
        "convert/vload_half/f16/constant": "skip",
        "vision/motion/16x16": "skip",
        "vision/motion/8x8": "pass",
        "vector/vload/u64/constant": "pass",
        "workgroup/argument/constant_buffers": "pass",
        "workgroup/local/largest": "pass",
    }
    assert clvet.run(*expected, *SMALL, stack="oclgrind", env=least).statuses == expected

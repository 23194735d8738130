"""The buffer and image suites: what their failures say, and that their kernels stay in bounds."""

import re

KINDS = ["1d", "1d_buffer", "1d_array", "2d", "2d_array", "3d"]


def failure_of(clvet, test, fault):
    return clvet.run(test, "--exact", "--no-rerun", fault=fault).records[test]


def test_every_pair_of_image_types_has_a_copy(clvet):
    names = set(clvet("list", "image/copy").stdout.split())
    assert {f"image/copy/{a}/{b}" for a in KINDS for b in KINDS} <= names


def test_a_wrong_pixel_is_named_with_its_format_and_place(clvet):
    record = failure_of(clvet, "image/copy/2d/3d", "image_copy_slice")
    assert "CL_RGBA, CL_SIGNED_INT16" in record["failure"]["case"]
    assert re.fullmatch(
        r"pixel \(\d+, \d+, 0\) of the destination, outside the region: "
        r"got r = -?\d+, .*, allowed r = -?\d+, .* \(\d+ wrong\)",
        record["message"],
    )


def test_a_wrong_byte_lies_just_past_the_overrun_fill(clvet):
    record = failure_of(clvet, "buffer/fill/pattern2", "buffer_fill_overrun")
    size, offset = map(
        int, re.match(r"fill of (\d+) bytes at offset (\d+)", record["failure"]["case"]).groups()
    )
    assert f"byte {offset + size} " in record["message"]


def test_a_broken_command_fails_only_its_own_tests(clvet):
    tests = ["image/fill/3d/r", "image/copy/3d/3d", "image/map/3d/write", "image/host_write/3d/pitched"]
    statuses = clvet.run(*tests, "--no-rerun", fault="image_fill_spill").statuses
    assert statuses == dict.fromkeys(tests, "pass") | {"image/fill/3d/r": "fail"}


def test_kernels_are_clean_on_oclgrind(clvet):
    tests = [
        "buffer/flags/no_host_ptr/kernel",
        "image/read/3d/rgba/float",
        "image/write/2d_array/rgba/signed",
        "image/sample/2d/nearest/clamp_to_edge/unnormalized",
        "image/query/2d/kernel",
    ]
    outcome = clvet.run(*tests, "--level", "smoke", "--every-test", stack="oclgrind")
    assert outcome.statuses == dict.fromkeys(tests, "pass"), outcome.stdout

"""--tests: a user's files in piglit's format. tests/unit/file_format.c has the grammar."""

import os
import shlex
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import pytest

# One program for most files, so that PoCL compiles it once.
PROGRAM = """
kernel void add(global int *out, global int *in, int n) { for (int i = 0; i < n; i++) out[i] = in[i] + 1; }
kernel void spill(global int *a, global int *b) { a[1] = b[1]; }
kernel void scale(global float3 *out, float3 by) { *out *= by; }
kernel void stage(global long *out, local long *room, global int *none)
{
    room[get_local_id(0)] = get_global_id(0) + (none != 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = room[3 - get_local_id(0)];
}
kernel void far(global uint *out, read_only image3d_t from) { *out = read_imageui(from, (int4)(1)).x; }
kernel void shift(write_only image2d_t to, read_only image2d_t from, sampler_t s)
{
    write_imageui(to, (int2)(get_global_id(0), 0), read_imageui(from, s, (int2)(get_global_id(0) + 1, 0)));
}
"""
PIXELS = "image_type 2d image_width 2 image_height 1"
PIXELS += " image_channel_order RGBA image_channel_data_type UNSIGNED_INT8"


def add(name="add", out="int[2] 2 3", count=2):
    return f"name: {name}\narg_out: 0 buffer {out}\narg_in: 1 buffer int[2] 1 2\narg_in: 2 int {count}"


def scale(name, out):
    return (
        f"name: {name}\nkernel_name: scale\narg_in: 0 buffer float3[1] 1 2 3\narg_in: 1 float3 2 2 2\n"
        f"arg_out: 0 buffer float3[1] {out}"
    )


def shift(name, items):
    return (
        f"name: {name}\nkernel_name: shift\nglobal_size: {items} 0 0\n"
        f"arg_out: 0 image uchar4 repeat 5 6 7 8 {PIXELS}\narg_in: 1 image uchar4 1 2 3 4 5 6 7 8 {PIXELS}\n"
        "arg_in: 2 sampler normalized_coords 0 addressing_mode clamp_to_edge filter_mode nearest"
    )


def write(clvet, path, *sections, config="kernel_name: add", program=PROGRAM):
    settings = "\n[test]\n".join((f"[config]\n{config}", *sections))
    path = clvet.folder / path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"/*!\n{settings}\n!*/{program}" if path.suffix == ".cl" else settings)
    return path


def test_files_are_named_by_their_place_and_alone_selected(clvet):
    for path in ("a/Deep Folder/My Test.cl", "a/x.cl", "a/.hidden.cl", "b/x.cl"):
        write(clvet, path)
    write(clvet, "a/y.program_test", config="program_source_file: part.cl")
    (clvet.folder / "a/part.cl").write_text("NEEDS_AN_OPTION")
    (clvet.folder / "a/loop").symlink_to(".")
    listed = clvet("list", "--tests", "a/", "--tests", "b/x.cl", "--tests", "a/x.cl").stdout.split()
    assert sorted(listed) == ["file/deep_folder/my_test", "file/x", "file/x.2", "file/y"]
    assert clvet("list", "--tests", "b", "regression/load_before_barrier", "file").stdout.count("\n") == 2


@pytest.mark.parametrize(
    ("path", "message"), [("none", "cannot read none"), ("empty", "holds no"), ("a.txt", "neither a .cl")]
)
def test_path_without_tests_is_a_usage_error(clvet, path, message):
    (clvet.folder / "empty").mkdir()
    (clvet.folder / "a.txt").touch()
    outcome = clvet("run", "--tests", path)
    assert outcome.code == 2 and message in outcome.stderr


def test_each_section_is_judged(clvet):
    right = (
        add(),
        add("near", "int[2] 3 2 tolerance 1"),
        add("other", "int[2] 2 4") + "\nexpect_test_fail: true",
        scale("triple", "2 4 0x1.800004p2 tolerance 2 ulp"),
        shift("image", 2),
        "kernel_name: far\narg_out: 0 buffer uint[1] 8\narg_in: 1 image uchar 1 2 3 4 5 6 7 8 "
        "image_type 3d image_width 2 image_height 2 image_depth 2 "
        "image_channel_order R image_channel_data_type UNSIGNED_INT8",
        "kernel_name: stage\nglobal_size: 4 0 0\nlocal_size: 4 0 0\nglobal_offset: 10 0 0\n"
        "arg_out: 0 buffer long[4] 13 12 11 10\narg_in: 1 buffer long[4] NULL\narg_in: 2 buffer int[9] NULL",
    )
    wrong = {
        "value": (add("value", "int[2] 2 4"), "element 1 of argument 0: got 3 "),
        "unwritten": (add("unwritten", "int[2] 2 0", 1), "the poison"),
        "overrun": (add("overrun", "int[1] 2"), "the guard"),
        "spill": ("kernel_name: spill\narg_in: 0 buffer int[1] 0\narg_in: 1 buffer int[1] 0", "the guard"),
        "lane": (scale("lane", "2 4 0x1.800004p2 tolerance 1 ulp"), "component 2 of element 0"),
        "pixel": (shift("pixel", 1), "pixel (1, 0, 0) of argument 0: got 123 (0x7b), the poison"),
        "same": (add("same") + "\nexpect_test_fail: true", "expect_test_fail"),
        "lacking": ("name: lacking\narg_out: 0 buffer int[1] 0", "argument 1 of the kernel add is not given"),
        "extra": (add("extra") + "\narg_in: 3 int 0", "the kernel add has no argument 3"),
        "huge": (add("huge") + "\nglobal_size: 1048576\nlocal_size: 1048576", "needs work-groups of"),
        "uneven": (add("uneven") + "\nglobal_size: 3\nlocal_size: 2", "needs non-uniform"),
    }
    write(clvet, "a.cl", *right, *(section for section, _ in wrong.values()))
    record = clvet.run("--tests", "a.cl", "--no-rerun").records["file/a"]
    messages = {case["name"]: case["message"] for case in record["cases"]}
    assert (record["cases_passed"], list(messages)) == (len(right), list(wrong))
    assert all(part in messages[name] for name, (_, part) in wrong.items()), messages


def test_bad_files_cost_no_other(clvet):
    write(clvet, "t/good.cl", add())
    write(clvet, "t/count.cl", add(out="int[2] 2"))
    write(clvet, "t/refused.cl", program="no program")
    write(clvet, "t/must_fail.cl", config="expect_build_fail: true", program="no program")
    write(clvet, "t/accepted.cl", config="expect_build_fail: true")
    write(clvet, "t/binary.program_test", config="expect_build_fail: true\n[program binary]\nno binary")
    for index, need in enumerate(
        ("device_regex: ^none$", "platform_regex: ^none$", "require_device_extensions: cl_khr_fp64 cl_none")
        + ("require_platform_extensions: cl_khr", "clc_version_min: 90", "build_options: -cl-std=CL9.0")
    ):
        write(clvet, f"t/skip/{index}.cl", config=need)
    (clvet.folder / "t/wide.cl").write_text(PROGRAM, encoding="utf-16")
    (clvet.folder / "t/large.cl").touch()
    os.truncate(clvet.folder / "t/large.cl", (16 << 20) + 1)
    os.mkfifo(clvet.folder / "t/pipe.cl")

    outcome = clvet.run("--tests", "t", "--no-rerun")
    seen = {name[5:]: (r.get("kind", r["status"]), r.get("message")) for name, r in outcome.records.items()}
    assert [seen.pop(f"skip/{index}")[0] for index in range(6)] == ["skip"] * 6
    assert [seen.pop(name)[0] for name in ("good", "must_fail", "binary")] == ["pass"] * 3
    assert [seen.pop(name)[0] for name in ("refused", "accepted")] == ["refused", "accepted"]
    assert seen == {
        "count": ("error", "t/count.cl:6: the argument takes 2 values, and has 1"),
        "wide": ("error", "t/wide.cl:2: holds a NUL byte; save the file as UTF-8 text"),
        "large": ("error", "t/large.cl: larger than the limit of 16 MiB"),
        "pipe": ("error", "t/pipe.cl: not a plain file"),
    }


def test_baseline_junit_and_rerun_line(clvet):
    write(clvet, "my files/a.cl", add(), add("known", "int[2] 2 4"))
    gate = ("--tests", "my files", "--baseline", "known.csv", "--no-rerun")
    failed = clvet.run("--tests", "my files", "--junit", "junit.xml", "--no-rerun")
    assert (failed.code, failed.results["run"]["options"]) == (1, {"tests": ["my files"]})
    assert "element 1" in ElementTree.parse(clvet.folder / "junit.xml").find(".//failure").get("message")
    again = clvet.run(*shlex.split(failed.records["file/a"]["rerun"])[2:], "--no-rerun")
    assert again.cases("file/a") == {"known": "wrong_result"}

    assert clvet.run(*gate, "--update-baseline").code == 0
    assert clvet.run(*gate).code == 0
    write(clvet, "my files/a.cl", add(), add("known", "int[2] 1 4"))
    assert clvet.run(*gate).records["file/a"]["verdict"] == "changed_failure"


def test_shards_merge_only_if_their_files_agree(clvet):
    first = write(clvet, "t/a.cl", add())
    write(clvet, "t/b.program_test", add(), config="kernel_name: add\nprogram_source_file: b.inc")
    (clvet.folder / "t/b.inc").write_text(PROGRAM)

    def shard(index):
        return clvet.run("--tests", "t", "--shard", f"{index}/2", output=f"{index}.json").statuses

    statuses = shard(1)
    first.write_bytes(b"\xef\xbb\xbf" + first.read_bytes().replace(b"\n", b"\r\n"))
    assert statuses | shard(2) == {"file/a": "pass", "file/b": "pass"}
    assert clvet("merge", "1.json", "2.json", "-o", "all.json").code == 0
    (clvet.folder / "t/b.inc").write_text(PROGRAM + "\n// changed")
    shard(2)
    assert clvet("merge", "1.json", "2.json", "-o", "all.json").code == 2


@pytest.mark.parametrize("route", ["binary", "spirv"])
def test_routes(clvet, route):
    if route == "spirv" and not shutil.which("llvm-spirv-15"):
        pytest.skip("needs llvm-spirv-15")
    write(clvet, "a.cl", add(), add("wrong", "int[2] 2 4"), config="kernel_name: add\nclc_version_max: 12")
    outcome = clvet.run("--tests", "a.cl", "--via", route, "--no-rerun", stack="intel")
    assert outcome.cases("file/a") == {"wrong": "wrong_result"}


@pytest.mark.parametrize(
    "section",
    [add("it"), scale("it", "2 4 6 tolerance 1 ulp"), shift("it", 2)],
    ids=["int", "float", "image"],
)
def test_reproducer_is_a_program_and_a_test_file(clvet, section):
    write(clvet, "a.program_test", add(), section, config="kernel_name: add\nprogram_source_file: a.inc")
    (clvet.folder / "a.inc").write_text(PROGRAM)
    fault = {"fault": "file_idle_launch"}
    assert clvet.run("--tests", "a.program_test", "--no-rerun", **fault).code == 1
    reproducer = clvet.reproducer("file/a:it", **fault)
    assert (reproducer(**fault).code, reproducer().code) == (1, 0)
    excerpt = clvet.run("--tests", "repro/repro.cl", "--no-rerun", **fault)
    assert excerpt.cases("file/repro") == {"it": "wrong_result"}


def test_only_a_large_group_may_lack_resources(clvet):
    sections = (add(size) + f"\nglobal_size: {size}\nlocal_size: {size}" for size in (256, 512))
    write(clvet, "a.cl", *sections)
    outcome = clvet.run("--tests", "a.cl", "--no-rerun", fault="file_no_resources")
    assert outcome.cases("file/a") == {"256": "refused", "512": "skip"}


SAVE_BINARY = """
import sys
from ctypes import *
cl = CDLL("libOpenCL.so.1")
cl.clCreateContext.restype = cl.clCreateProgramWithSource.restype = c_void_p
platform, device, size = c_void_p(), c_void_p(), c_size_t()
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, c_uint64(0xFFFFFFFF), 1, byref(device), None)
context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
source = c_char_p(sys.argv[1].encode())
program = c_void_p(cl.clCreateProgramWithSource(context, 1, byref(source), None, None))
assert cl.clBuildProgram(program, 0, None, None, None, None) == 0
SIZES, BINARIES = 0x1165, 0x1166
cl.clGetProgramInfo(program, SIZES, c_size_t(sizeof(size)), byref(size), None)
binary = create_string_buffer(size.value)
cl.clGetProgramInfo(program, BINARIES, c_size_t(sizeof(c_void_p)), byref(pointer(binary)), None)
sys.stdout.buffer.write(binary.raw)
"""


def test_program_may_be_a_binary(clvet):
    command = [sys.executable, "-c", SAVE_BINARY, PROGRAM.splitlines()[1]]
    (clvet.folder / "a.bin").write_bytes(subprocess.check_output(command, env=clvet.environment()))
    config = "kernel_name: add\nprogram_binary_file: a.bin"
    write(clvet, "a.program_test", add(), add("wrong", "int[2] 2 4"), config=config)
    assert clvet.run("--tests", "a.program_test", "--no-rerun").cases("file/a") == {"wrong": "wrong_result"}


def test_a_file_that_is_known_to_hang_is_not_waited_for(clvet):
    (clvet.folder / "spin.cl").write_text(
        "/*!\n# hangs: every driver\n[config]\nkernel_name: spin\n[test]\narg_out: 0 buffer int[1] 0\n!*/\n"
        "kernel void spin(volatile global int *out) { while (*out) {} }\n"
    )
    record = clvet.run("--tests", "spin.cl", "--no-rerun", "--timeout", 48, stack="oclgrind").records[
        "file/spin"
    ]
    assert record["kind"] == "hang"
    assert 2 <= float(record["message"].split("no progress for ")[1].split()[0]) < 48

"""--via binary, spirv and libclc."""

import shutil
from pathlib import Path

import pytest
from conftest import LLVM

TEST = "printf/stream/event"
LIBCLC = Path("/usr/lib/clc/nvptx64--nvidiacl.bc")
needs_translator = pytest.mark.skipif(not shutil.which(f"llvm-spirv-{LLVM}"), reason="needs llvm-spirv")
needs_libclc = pytest.mark.skipif(not LIBCLC.exists(), reason="needs libclc")


def fake_clang(folder, version):
    """It tells its version, and refuses all work."""
    path = folder / "fake clang"
    path.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && echo "clang version {version}.0.0" && exit\n'
        "echo refused >&2; exit 1\n"
    )
    path.chmod(0o755)
    return path


def test_binary_route_passes_and_is_recorded(clvet):
    outcome = clvet.run(TEST, "--via", "binary")
    assert (outcome.code, outcome.results["run"]["via"]) == (0, "binary")


@needs_translator
def test_spirv_route_runs_a_kernel(clvet):
    assert clvet.run("printf/signed/i32", "--via", "spirv", stack="intel").code == 0


@needs_translator
def test_device_without_spirv_skips(clvet):
    outcome = clvet.run(TEST, "--via", "spirv", stack="pocl3")
    assert outcome.code == 3
    assert "needs SPIR-V" in outcome.records[TEST]["message"]


@needs_translator
def test_failing_clang_is_not_blamed_on_the_driver(clvet, tmp_path):
    outcome = clvet.run(TEST, "--via", "spirv", "--clang", fake_clang(tmp_path, LLVM), stack="intel")
    assert (outcome.code, outcome.statuses[TEST]) == (4, "error")
    assert "refused" in outcome.records[TEST]["message"]


def test_missing_tools_are_named_once(clvet, tmp_path):
    outcome = clvet("run", TEST, "--via", "spirv", env={"PATH": tmp_path})
    assert outcome.code == 2
    assert "install clang-14" in outcome.stderr

    outcome = clvet("run", TEST, "--via", "spirv", "--clang", fake_clang(tmp_path, 55))
    assert outcome.code == 2
    assert "install llvm-spirv-55" in outcome.stderr


def test_missing_libclc_is_named(clvet, tmp_path):
    outcome = clvet("run", TEST, "--via", "libclc", "--libclc", tmp_path)
    assert outcome.code == 2
    assert "nvptx64--nvidiacl.bc cannot be read" in outcome.stderr


def test_libclc_23_is_found_under_a_prefix(clvet, tmp_path):
    library = tmp_path / "usr/lib/llvm-23/lib/clang/23/lib/nvptx64-nvidia-cuda/libclc.bc"
    library.parent.mkdir(parents=True)
    library.touch()
    assert f"{library} is empty" in clvet("run", TEST, "--via", "libclc", "--libclc", tmp_path).stderr


@needs_libclc
def test_device_without_a_libclc_route_says_so(clvet):
    outcome = clvet.run(TEST, "--via", "libclc")
    assert outcome.code == 3
    assert "only NVIDIA's has such a route" in outcome.records[TEST]["message"]


@needs_libclc
def test_lacking_builtin_is_reported_as_lacking(clvet, tmp_path):
    outcome = clvet.run(TEST, "--via", "libclc", fault="route_takes_ptx")
    assert outcome.statuses[TEST] == "skip"
    assert "needs printf, which libclc lacks" in outcome.records[TEST]["message"]
    assert not (tmp_path / "loaded.ptx").exists()


@needs_libclc
def test_driver_gets_ptx_with_libclc_linked_in(clvet, tmp_path):
    clvet.run("math/log/f32", "--exact", "--no-rerun", "--via", "libclc", fault="route_takes_ptx")
    ptx = (tmp_path / "loaded.ptx").read_text()
    assert ".entry" in ptx
    assert ".ptr .global" in ptx
    assert "fma.rn.f32" in ptx  # libclc's polynomial; the kernel has no arithmetic of its own

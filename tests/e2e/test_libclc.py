"""clvet libclc, on tiny libraries that clang makes here and on Debian's package."""

import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import LLVM

CLANG, OPT = f"clang-{LLVM}", f"opt-{LLVM}"
INSTALLED = Path("/usr/lib/clc")
TARGET = "nvptx64--nvidiacl"
pytestmark = pytest.mark.skipif(
    not (shutil.which(CLANG) and shutil.which(OPT) and INSTALLED.is_dir()),
    reason=f"needs clang, llvm and libclc {LLVM}",
)

OVERLOAD = "__attribute__((overloadable))"
WIDTHS = ("", 2, 3, 4, 8, 16)
SIN = "".join(f"{OVERLOAD} float{n} sin(float{n} x) {{ return x; }}\n" for n in WIDTHS)
HALF_OF_COS = "".join(f"{OVERLOAD} float{n} cos(float{n} x) {{ return x; }}\n" for n in WIDTHS[:3])
ATOMIC = "".join(
    f"{OVERLOAD} long atom_inc(volatile {space} long *p) {{ return *p; }}\n" for space in ("global", "local")
)
HELPER = "bool __clc_fp32_subnormals_supported(void) { return false; }\n"


def compile_library(folder, source=SIN, name=TARGET, triple=TARGET):
    path = folder / f"{name}.bc"
    path.parent.mkdir(parents=True, exist_ok=True)
    command = [CLANG, "-xcl", "-", "-nogpulib", f"--target={triple}", "-c", "-emit-llvm", "-o", path]
    subprocess.run(command, input=source, text=True, check=True)
    return path


def audit(clvet, *arguments, **options):
    return clvet.run(*arguments, command="libclc", **options)


def test_builtins_are_defined_lacking_or_optional(clvet, tmp_path):
    compile_library(tmp_path / "stage/usr/share/clc", SIN + HALF_OF_COS + ATOMIC + HELPER)
    outcome = audit(
        clvet, tmp_path / "stage", "--junit", "audit.xml", env={"OCL_ICD_VENDORS": "/nonexistent/"}
    )
    assert (outcome.code, outcome.results["run"]["kind"]) == (1, "libclc")
    assert [device["name"] for device in outcome.results["devices"]] == [TARGET]
    expected = {
        "pass": "file/valid file/triple file/data_layout file/undefined file/builtins "
        "sin/f32 atom_inc/i64 subnormals/f32",
        "fail": "cos/f32 tan/f32 convert_int/f32 vload_half/f16 get_work_dim",
        "skip": "sin/f16 sin/f64 atom_add/i64 read_imagef/image2d printf subnormals/f64",
    }
    for status, names in expected.items():
        assert {outcome.statuses[f"libclc/{name}"] for name in names.split()} == {status}
    assert outcome.records["libclc/subnormals/f32"]["measurement"]
    assert outcome.records["libclc/cos/f32"]["metrics"] == {
        "overloads": 6,
        "defined": 3,
        "lacking": ["cos(float16)", "cos(float4)", "cos(float8)"],
    }
    assert len(ElementTree.parse(tmp_path / "audit.xml").findall(".//testcase")) == len(outcome.records)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[: len(data) // 2], "is truncated"),
        (lambda data: data[:-1], "is truncated"),
        (lambda data: b"version https://git-lfs\n", "is not LLVM bitcode"),
        (lambda data: data[:60] + bytes(600) + data[660:], "is not valid"),
    ],
    ids=["empty", "half", "last byte", "text", "zeroed"],
)
def test_damaged_file_fails_by_name(clvet, tmp_path, damage, message):
    path = compile_library(tmp_path / "clc")
    path.write_bytes(damage(path.read_bytes()))
    outcome = audit(clvet, "clc")
    assert (outcome.code, outcome.statuses) == (1, {"libclc/file/valid": "fail"})
    assert f"clc/{TARGET}.bc {message}" in outcome.stdout


def test_file_of_another_target_fails(clvet, tmp_path):
    compile_library(tmp_path / "clc", triple="nvptx--nvidiacl")
    outcome = audit(clvet, "clc")
    assert outcome.statuses["libclc/file/triple"] == outcome.statuses["libclc/file/data_layout"] == "fail"
    assert f'{TARGET}.bc has the triple "nvptx-unknown-nvidiacl"' in outcome.stdout


def test_only_a_generic_target_may_leave_work_items_to_its_users(clvet, tmp_path):
    source = "int missing(void); int f(void) { return get_local_id(0) + missing(); }"
    compile_library(tmp_path / "clc", source)
    compile_library(tmp_path / "clc", source, "nvptx64--", "nvptx64--")
    results = audit(clvet, "clc").results["results"]
    generic, nvidia = (record["message"] for record in results if record["test"] == "libclc/file/undefined")
    assert generic.endswith("define: missing")
    assert "get_local_id" in nvidia
    assert {record["status"] for record in results if record["test"] == "libclc/file/builtins"} == {"fail"}


def test_bad_links_fail_their_target(clvet, tmp_path):
    (tmp_path / "clc").mkdir()
    (tmp_path / "clc/cedar-r600--.bc").touch()
    links = {
        "palm-r600--": "cedar-r600--",
        "oland-amdgcn--": "cedar-r600--",
        "fiji-amdgcn--": "tahiti-amdgcn--",
    }
    for link, target in (links | {"nvptx--": "nvptx--"}).items():
        (tmp_path / f"clc/{link}.bc").symlink_to(f"{target}.bc")
    outcome = audit(clvet, "clc")
    assert [device["name"] for device in outcome.results["devices"]] == [
        "cedar-r600--",
        "nvptx--",
        "tahiti-amdgcn--",
    ]
    assert "has bad links: oland-amdgcn--.bc is of another target\n" in outcome.stdout
    assert "fiji-amdgcn--.bc does not resolve" in outcome.stdout
    assert "nvptx--.bc cannot be read" in outcome.stdout


def test_upgrade_that_loses_a_builtin_or_a_target_shows(clvet, tmp_path):
    path = compile_library(tmp_path / "clc", SIN + ATOMIC)
    assert audit(clvet, "clc", "--baseline", "known/", "--update-baseline", output="old.json").code == 0
    assert audit(clvet, "clc", "--baseline", f"known/{TARGET}.csv").code == 0

    compile_library(tmp_path / "clc", SIN.replace("float3 sin", "float3 gone"))
    outcome = audit(clvet, "clc", "--baseline", "known", output="new.json")
    unexpected = {
        n: r["verdict"] for n, r in outcome.records.items() if r["verdict"] not in ("ok", "expected_failure")
    }
    assert unexpected == {"libclc/sin/f32": "new_failure", "libclc/atom_inc/i64": "unexpected_skip"}
    comparison = clvet("compare", "old.json", "new.json")
    assert comparison.code == 1
    assert "libclc/sin/f32" in comparison.stdout
    assert clvet("report", "old.json", "new.json", "--no-plots", "-o", "page.html").code == 0

    path.rename(tmp_path / "clc/nvptx--.bc")
    outcome = audit(clvet, "clc", "--baseline", "known", "-d", TARGET)
    assert (outcome.code, outcome.statuses) == (1, {"libclc/file/valid": "fail"})


def test_wrong_usage_is_explained(clvet, tmp_path):
    compile_library(tmp_path / "clc")
    (tmp_path / "clc/nvptx--.bc").touch()
    (tmp_path / "known.csv").touch()
    old_clang = tmp_path / "clang"
    old_clang.write_text("#!/bin/sh\necho clang version 14.0.6\n")
    old_clang.chmod(0o755)
    for arguments, code, message in [
        (["missing"], 2, "cannot read missing"),
        (["."], 2, "is not a folder with libclc's files"),
        (["clc", "-d", "amdgcn"], 3, 'matches "amdgcn"'),
        (["clc", "--baseline", "known.csv"], 2, "belongs to one target"),
        (["clc", "--baseline", "known/"], 2, "known/nvptx--.csv: there is no such file; --update-baseline"),
        (["clc", "--clang", old_clang], 2, f"needs clang {LLVM} or later, but --clang"),
        (["clc", "--clang", "known.csv"], 2, "does not run, or is not clang"),
    ]:
        outcome = clvet("libclc", *arguments)
        assert (outcome.code, message in outcome.stderr) == (code, True), outcome.stderr
    assert f"install clang-{LLVM}" in clvet("libclc", "clc", env={"PATH": tmp_path / "clc"}).stderr


def test_interrupted_audit_blames_no_file(clvet, tmp_path):
    compile_library(tmp_path / "clc")
    clang = tmp_path / "clang"
    clang.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo clang version {LLVM} && exit\nkill $PPID $$\n')
    clang.chmod(0o755)
    outcome = audit(clvet, "clc", "--clang", clang)
    assert (outcome.code, outcome.results) == (4, None)


def test_spirv_of_the_wrong_size_or_cut_short_fails(clvet, tmp_path):
    module = (INSTALLED / "spirv-mesa3d-.spv").read_bytes()
    (tmp_path / "spirv64-mesa3d-.spv").write_bytes(module)
    (tmp_path / "spirv-mesa3d-.spv").write_bytes(module[:100_000])
    outcome = audit(clvet, ".")
    assert "spirv-mesa3d-.spv is truncated" in outcome.stdout
    assert "spirv64-mesa3d-.spv is not an OpenCL module with the 64-bit addresses" in outcome.stdout


def test_installed_package_is_sound(clvet):
    outcome = audit(clvet, "-d", "cedar")
    assert {status for name, status in outcome.statuses.items() if name.startswith("libclc/file/")} == {
        "pass"
    }
    assert (outcome.statuses["libclc/file/links"], outcome.statuses["libclc/sin/f32"]) == ("pass", "pass")


def failures(outcome, device):
    index = [entry["name"] for entry in outcome.results["devices"]].index(device)
    records = (record for record in outcome.results["results"] if record["device"] == index)
    return {record["test"]: record for record in records if record["status"] not in ("pass", "skip")}


def test_nvptx_alone_may_leave_functions_to_libdevice(clvet, tmp_path):
    source = "float __nv_sinf(float);\n" + SIN.replace("return x;", "return __nv_sinf(1);")
    compile_library(tmp_path / "clc", source)
    compile_library(tmp_path / "clc", source, "amdgcn--", "amdgcn--")
    outcome, tests = audit(clvet, "clc"), {"libclc/file/undefined", "libclc/sin/f32"}
    assert not tests & set(failures(outcome, TARGET))
    assert tests <= set(failures(outcome, "amdgcn--"))


def test_a_builtin_that_reaches_an_undefined_symbol_fails(clvet, tmp_path):
    helpers = "float absent(void); static __attribute__((noinline)) float helper(void) { return absent(); }\n"
    optional = ATOMIC.replace("return *p;", "return helper();")
    source = helpers + optional + SIN.replace("(float3 x) { return x;", "(float3 x) { return helper();")
    compile_library(tmp_path / "clc", source)
    failed = failures(audit(clvet, "clc"), TARGET)
    assert failed["libclc/sin/f32"]["metrics"] == {"overloads": 6, "defined": 5, "lacking": ["sin(float3)"]}
    assert failed["libclc/atom_inc/i64"]["failure"]["wrong"] == 2
    assert failed["libclc/file/undefined"]["failure"]["wrong"] == 1


@pytest.mark.skipif(LLVM != 15, reason="needs libclc 15")
def test_a_spirv_builtin_that_reaches_an_undefined_symbol_fails(clvet):
    """In libclc 15, the scalar ldexp of a half calls a helper that is not there."""
    failed = failures(audit(clvet, INSTALLED, "-d", "spirv64"), "spirv64-mesa3d-")
    assert "__clc_ldexp" in failed["libclc/file/undefined"]["message"]
    assert "ldexp(half, int)" in failed["libclc/ldexp/f16"]["metrics"]["lacking"]
    assert "libclc/ldexp/f32" not in failed


def test_a_subfolder_for_each_target_as_in_libclc_23(clvet, tmp_path):
    folder, cuda = tmp_path / "stage[1]/usr/lib/llvm-23/lib/clang/23/lib", "nvptx64-nvidia-cuda"
    library = compile_library(folder / cuda, name="libclc", triple=cuda)
    (folder / "x86_64-pc-linux-gnu").mkdir()
    (folder / "spirv32-unknown-unknown").mkdir()
    shutil.copy(INSTALLED / "spirv64-mesa3d-.spv", folder / "spirv32-unknown-unknown/libclc.spv")
    outcome = audit(clvet, "stage[1]")
    assert [device["name"] for device in outcome.results["devices"]] == [cuda, "spirv32-unknown-unknown"]
    assert not [test for test in failures(outcome, cuda) if "/file/" in test or "/sin/" in test]
    assert list(failures(outcome, "spirv32-unknown-unknown")) == ["libclc/file/triple"]

    assert audit(clvet, folder.parent, "-d", cuda, "--baseline", "known/", "--update-baseline").code == 0
    library.unlink()
    outcome = audit(clvet, folder, "-d", cuda, "--baseline", "known/")
    assert (outcome.code, outcome.statuses) == (1, {"libclc/file/valid": "fail"})


def test_a_second_libclc_is_named(clvet, tmp_path):
    for path in ("usr/lib/clc/nvptx64--.bc", "usr/lib/clang/23/lib/nvptx64-nvidia-cuda/libclc.bc"):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).touch()
    (tmp_path / "lib").symlink_to("usr/lib")
    note = "clvet: auditing ./lib/clc; to audit the libclc in ./lib/clang/23/lib, name that folder\n"
    assert audit(clvet, ".").stderr == note


@pytest.mark.skipif(LLVM == 19, reason="needs a clang that takes the triple spirv64-unknown-vulkan")
def test_vulkan_leaves_plain_conversions_and_half_stores_to_clspv(clvet, tmp_path):
    def conversions(*modes):
        return "".join(
            f"{OVERLOAD} float{n} convert_float{n}_{mode}(int{n} x) {{ return vstore_half_4(); }}\n"
            for n in WIDTHS
            for mode in modes
        )

    vulkan = "spirv64-unknown-vulkan"
    for modes, expected in [(("rtz", "rtp", "rtn"), []), (("rtz", "rtp"), ["libclc/convert_float/i32"])]:
        source = "float vstore_half_4(void);\n" + conversions(*modes)
        compile_library(tmp_path / "lib" / vulkan, source, "libclc", vulkan)
        assert list(failures(audit(clvet, "lib"), vulkan)) == expected


def test_only_the_clang_that_made_a_file_judges_its_data_layout(clvet, tmp_path):
    path = compile_library(tmp_path / "clc")
    assembly = subprocess.check_output([OPT, "-S", path], text=True)
    subprocess.run([OPT, "-o", path], input=assembly.replace("-v16:16", ""), text=True, check=True)
    assert audit(clvet, "clc", "--clang", CLANG).statuses["libclc/file/data_layout"] == "fail"
    for name, tool in (("clang", CLANG), ("opt-55", OPT), ("llvm-nm-55", f"llvm-nm-{LLVM}")):
        script = f'#!/bin/sh\n[ "$1" = --version ] && echo clang version 55 && exit\nexec {tool} "$@"\n'
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    record = audit(clvet, "clc", "--clang", tmp_path / "clang").records["libclc/file/data_layout"]
    assert record["status"] == "skip" and record["message"].startswith(f"needs clang {LLVM}")

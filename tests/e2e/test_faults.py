"""Every fault is caught by the test that it names, which passes without it. See docs/developing.md."""

import csv
import os
import re
import shlex
import subprocess
import zlib
from types import SimpleNamespace

import pytest
import test_libclc as libclc
from conftest import BUILD, ROOT, gate_of, version_of

LISTING = subprocess.check_output(BUILD / "tests/list_faults", text=True).splitlines()
FAULTS = [
    SimpleNamespace(**row)
    for row in csv.DictReader(LISTING[:1] + sorted(LISTING[1:]), delimiter="\t", quoting=csv.QUOTE_NONE)
    if row["test"]
]
PACKAGE_FAULTS = [fault for fault in FAULTS if fault.test.startswith("libclc/")]
DRIVER_FAULTS = [fault for fault in FAULTS if fault not in PACKAGE_FAULTS]
LONG = "CLVET_LONG_TESTS" in os.environ
NEED_EARLIER_CALLS = {"program_binaries_confused", "workgroup_stale_offset"}
passes_without_fault = {}


def each(faults):
    return pytest.mark.parametrize("fault", faults, ids=lambda fault: fault.name)


def suite_of(test):
    return test.split("/")[0]


def test_real_defects_are_modelled_in_every_suite(clvet):
    reported = [fault for fault in FAULTS if fault.report]
    assert len({fault.report for fault in reported}) >= 60
    assert all(fault.report.startswith("https://") for fault in reported)
    tests = clvet("list").stdout.split()
    suites = {*map(suite_of, tests), "libclc", "peak"} - {"matrix"}  # test_matrix.py has its faults
    assert {suite_of(fault.test) for fault in reported} == suites


def expect_caught(clvet, fault, arguments):
    arguments = (fault.test, "--exact", "--no-rerun", *arguments)
    options = {"command": fault.command, "stack": fault.stack}
    key = (arguments, fault.command, fault.stack)
    if key not in passes_without_fault:
        passes_without_fault[key] = clvet.run(*arguments, **options).code == 0
    assert passes_without_fault[key]

    gate = gate_of(fault.stack) if fault.command == "run" else ()
    faulty = clvet.run(*arguments, *gate, *patience(fault), fault=fault.name, **options)
    record = faulty.records[fault.test]
    assert (faulty.code, record["status"]) == (1, fault.status), faulty.stdout
    assert "value" not in record.get("metrics", {})
    assert "error:" not in record["message"], "the fault broke the build instead of a result"


def patience(fault):
    return ("--timeout", 6) if fault.status == "timeout" else ()


def needs_reproducer(fault):
    if fault.command != "run" or fault.costly:
        return False
    # CI has time for a fixed fifth of them, and for the first of each suite.
    first = next(other for other in FAULTS if suite_of(other.test) == suite_of(fault.test))
    return LONG or fault is first or (not fault.report and zlib.crc32(fault.name.encode()) % 5 == 0)


@each(DRIVER_FAULTS)
def test_fault_is_caught(clvet, fault):
    if fault.costly and not LONG:
        pytest.skip("too costly for CI; set CLVET_LONG_TESTS=1")
    if version_of(fault.stack) in OUT_OF_REACH.get(fault.name, ()):
        pytest.skip(f"needs a version of {fault.stack} that passes {fault.test}")
    expect_caught(clvet, fault, shlex.split(fault.arguments))

    if needs_reproducer(fault):
        more = ("--all-calls",) if fault.name in NEED_EARLIER_CALLS else patience(fault)
        reproducer = clvet.reproducer(fault.test, *more, fault=fault.name, stack=fault.stack)
        shown, clean = reproducer(fault=fault.name, stack=fault.stack), reproducer(stack=fault.stack)
        assert (shown.code, clean.code) == (1, 0), shown.stderr + clean.stderr


def names_in(path):
    return {re.split("[:,]", line)[0] for line in path.read_text().splitlines()}


# On a CPU, most cases that these list would pass, which fails a run with or without a fault.
ONLY_FOR_A_GPU = ("pocl7-cuda", "zink26")
BASELINES = (path for path in (ROOT / "ci/baselines").glob("*.csv") if path.stem not in ONLY_FOR_A_GPU)
LISTED = {path.stem: names_in(path) for path in BASELINES}


# The stack has the very defect that the fault plants, so there is nothing more to catch.
OWN_DEFECTS = {
    "api_command_buffer_forgets_queue": {"pocl3"},
    "buffer_finish_after_flush": {"rusticl22"},
    "buffer_sibling_overlap": {"intel", "nvidia"},
    "integer_mad_sat_no_carry": {"intel", "nvidia"},
    "math_gamma_sign_by_width": {"nvidia"},
    "math_lost_gamma_sign": {"nvidia"},
    "printf_returns_count": {"intel", "nvidia"},
    "printf_string_precision": {"pocl3", "pocl6", "pocl7"},
    "workgroup_loop_limit": {"rusticl22"},
}
# The stack lacks the call, or the one case that makes it is wrong there already and has no steady count.
OUT_OF_REACH = {
    "api_command_buffer_fills_short": {"pocl3"},
    "compiler_mad_sat_high_half": {"intel"},
    "subgroup_shuffle_up_wraps": {"pocl6"},
    "workgroup_all_is_none": {"pocl6"},
    "workgroup_rounded_stride": {"pocl6"},
}


# Where a baseline does not list a fault's test, it excuses nothing, and the test above holds for it too.
@pytest.mark.parametrize(
    ("fault", "stack"),
    [
        pytest.param(fault, stack, id=f"{fault.name}-{stack}")
        for fault in DRIVER_FAULTS
        for stack in sorted(LISTED)
        if stack not in (OWN_DEFECTS | OUT_OF_REACH).get(fault.name, ())
        if fault.test in LISTED[stack] and fault.command == "run" and (LONG or not fault.costly)
    ],
)
def test_fault_is_caught_where_a_baseline_lists_its_test(clvet, fault, stack):
    own = shlex.split(fault.arguments.replace("--level smoke", ""))  # a baseline pins the standard level
    arguments = (fault.test, "--exact", "--no-rerun", *own, *patience(fault))
    here = fault.stack if stack == "nvidia" else stack  # a GPU's baseline is tried on a CPU
    _, baseline, *flakes = gate_of(stack)  # held as tightly as on its own processor
    (clvet.folder / "known.csv").write_text(re.sub("# clvet processor.*", "", baseline.read_text()))
    outcome = clvet.run(*arguments, "--baseline", "known.csv", *flakes, stack=here, fault=fault.name)
    assert (outcome.code, outcome.records[fault.test]["verdict"]) == (1, "changed_failure"), outcome.stdout


@pytest.mark.skipif(not LONG, reason="takes minutes; set CLVET_LONG_TESTS=1")
@each([fault for fault in DRIVER_FAULTS if "--level smoke" in fault.arguments])
def test_fault_of_the_smoke_level_is_caught_at_the_standard_level(clvet, fault):
    expect_caught(clvet, fault, [])


def build_package(folder, fault):
    """A library with one builtin and one link, sound unless `fault` names a defect."""
    helper = "inline" if fault == "libclc_inline_helper" else "static inline"
    second = "" if fault == "libclc_lost_parameter" else ", int{n} y"
    builtin = f"{libclc.OVERLOAD} uint{{n}} abs_diff(int{{n}} x{second}) {{{{ return helper(); }}}}\n"
    source = f"{helper} __attribute__((noinline)) uint helper(void) {{ return 1; }}\n"
    source += "".join(builtin.format(n=n) for n in libclc.WIDTHS)
    compile_it = [
        libclc.CLANG,
        "-xcl",
        "-",
        "-O0",
        "-nogpulib",
        "--target=amdgcn--",
        "-S",
        "-emit-llvm",
        "-o-",
    ]
    code = subprocess.check_output(compile_it, input=source, text=True)
    if fault == "libclc_old_data_layout":
        code = code.replace("-p6:32:32", "")
    folder.mkdir()
    name = "tahiti-amdgcn--.bc"
    subprocess.run([libclc.OPT, "-o", folder / name], input=code, text=True, check=True)
    (folder / "verde-amdgcn--.bc").symlink_to(
        folder.parent / "sound" / name if fault == "libclc_link_to_build" else name
    )


@libclc.pytestmark
def test_broken_packages_are_caught(clvet, tmp_path):
    def passing(name):
        build_package(tmp_path / name, name)
        statuses = libclc.audit(clvet, name).statuses
        return {test for test, status in statuses.items() if status == "pass"}

    sound = passing("sound")
    for fault in PACKAGE_FAULTS:
        assert fault.test in sound - passing(fault.name), fault.name

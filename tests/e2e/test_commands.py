"""The command line, the discovery of drivers, and the terminal."""

import json
import os
import pty
import re
import shlex
import subprocess

import pytest
from conftest import STACKS, vendors_of

NO_DRIVERS = {"OCL_ICD_VENDORS": "empty/"}


@pytest.fixture
def vendors(tmp_path):
    """A vendors folder that holds PoCL, to which a test adds."""
    folder = tmp_path / "vendors"
    folder.mkdir()
    (tmp_path / "empty").mkdir()
    with open("/etc/OpenCL/vendors/pocl.icd") as icd:
        (folder / "pocl.icd").write_text(icd.read())
    return folder


def test_help_and_version(clvet):
    assert "Examples:" in clvet("--help").stdout
    assert "--baseline FILE" in clvet("run", "--help").stdout
    assert clvet("--version").stdout.startswith("clvet 0.")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("frobnicate", "unknown command"),
        ("run --frobnicate", "--frobnicate is not an option"),
        ("run --seed", "--seed needs a value"),
        ("run --seed -1", "--seed takes"),
        ("run --seed 4294967296", "--seed takes"),
        ("run --level quick", "smoke, standard or exhaustive"),
        ("run -j 0", "--jobs takes"),
        ("run --timeout nan", "--timeout takes"),
        ("run --shard 3/2", "from 1 to 2"),
        ("run --shard 0/2", "from 1 to 2"),
        ("run --resume", "needs -o"),
        ("run --update-baseline", "needs --baseline"),
        ("run toy/plain toy/nothing", '"toy/nothing" selects no test'),
        ("run toy/plain --exact", "selects no test"),
        ("run -o missing/results.json", "cannot write missing/results.json"),
        ("run --junit .", "Is a directory"),
        ("run -o same --junit ./same", "different files"),
        ("run --baseline absent.csv", "cannot read absent.csv"),
        ("run --baseline absent.csv", "--update-baseline makes it"),
        ("run --build-options '-DA\r'", "--build-options holds a control character"),
    ],
)
def test_wrong_usage_is_refused_before_any_test(toy, arguments, complaint):
    outcome = toy(*shlex.split(arguments))
    assert (outcome.code, outcome.stdout) == (2, "")
    assert complaint in outcome.stderr


def test_list_needs_no_device_and_respects_parts_of_names(clvet, vendors):
    names = clvet("list", "math/sin", env=NO_DRIVERS).stdout.split()
    assert {"math/sin/f32", "math/sin/f32/edge"} <= set(names)
    assert all(name.startswith("math/sin/") for name in names)
    assert clvet("list", "math/sin/f32", "--exact").stdout == "math/sin/f32\n"


def test_smoke_level_has_every_suite_and_no_edge_test(clvet):
    def suites(names):
        return {name.split("/")[0] for name in names}

    smoke = clvet("list", "--level", "smoke").stdout.split()
    assert suites(smoke) == suites(clvet("list").stdout.split())
    assert not [name for name in smoke if name.endswith("/edge")]


def test_no_arguments_run_the_smoke_level(toy):
    outcome = toy()
    assert outcome.code == 0
    assert "2 passed, 0 failed" in outcome.stdout


def test_results_identify_the_stack(toy):
    results = toy.run("toy/plain/00", env={"POCL_EXAMPLE": "1", "GPU_API_TOKEN": "secret"}).results
    device = results["devices"][0]
    assert "libpocl" in device["library"] and "libOpenCL" in device["loader"]
    assert len(device["build_id"]) >= 16 and "cl_khr_fp64" in device["extensions"]
    assert results["run"]["environment"]["POCL_EXAMPLE"] == "1"
    assert results["run"]["worker_peak_mib"] > 0
    assert "GPU_API_TOKEN" not in results["run"]["environment"]
    assert json.loads(toy("devices", "--json").stdout)["devices"] == results["devices"]


def test_inputs_follow_the_name_and_seed_alone(toy):
    def first_input(*arguments):
        return toy.run(*arguments).records["toy/plain/05"]["metrics"]["first_input"]

    alone = first_input("toy/plain/05")
    assert alone == first_input("toy/plain", "-j2")
    assert alone != first_input("toy/plain/05", "--seed", "4294967295")


def test_no_device_says_what_to_install(toy, vendors):
    outcome = toy.run(env=NO_DRIVERS)
    assert outcome.code == 3 and outcome.results["devices"] == []
    assert "pocl-opencl-icd" in outcome.stderr and "RUSTICL_ENABLE" in outcome.stderr


def test_run_that_tested_nothing_does_not_read_as_a_success(toy):
    assert "0 failed" not in toy("run", "-d", "absent").stdout
    assert toy("run", "toy/plain/00", env={"TOY": "toy/plain/00=skip"}).stdout.endswith("No test ran.\n")


def test_rusticl_without_its_variable_is_explained(toy):
    outcome = toy("devices", stack="rusticl", env={"RUSTICL_ENABLE": None})
    assert outcome.code == 3 and "set RUSTICL_ENABLE" in outcome.stdout


def test_pocl_without_a_cache_folder_is_explained(toy):
    (toy.folder / "file").touch()
    outcome = toy("devices", env={"POCL_CACHE_DIR": "file/cache"})
    assert outcome.code == 3 and "POCL_CACHE_DIR can name" in outcome.stdout


@pytest.mark.parametrize(
    ("content", "reason"),
    [("libabsent.so\n", "No such file"), ("libm.so.6\n", "not an OpenCL driver"), ("\n", "names no library")],
)
def test_broken_driver_is_reported_and_stops_no_other(toy, vendors, content, reason):
    (vendors / "broken.icd").write_text(content)
    env = {"OCL_ICD_VENDORS": vendors}
    outcome = toy.run("toy/plain/00", env=env)
    assert (outcome.code, outcome.statuses) == (1, {"toy/plain/00": "pass"})
    assert reason in outcome.results["driver_problems"][0]["message"]
    assert toy.run("toy/plain/00", "-d", "portable", env=env).code == 0
    assert toy.run("toy/plain/00", "-d", "0", env=env).code == 1
    assert toy.run("toy/plain/00", "-d", "broken", env=env).code == 3


def test_driver_without_its_hardware_is_a_note_unless_asked_for(toy, vendors):
    source = """
        int clIcdGetPlatformIDsKHR(unsigned room, void *ids, unsigned *count) { *count = 0; return -1001; }
        void *clGetExtensionFunctionAddress(const char *name) { return clIcdGetPlatformIDsKHR; }
    """
    library = toy.folder / "libunplugged.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", library], input=source, text=True, check=True)
    (vendors / "unplugged.icd").write_text(f"{library}\n")
    env = {"OCL_ICD_VENDORS": vendors}
    outcome = toy.run("toy/plain/00", env=env)
    assert outcome.code == toy("devices", env=env).code == 0 and "offers no platform" in outcome.stdout
    asked = toy.run("toy/plain/00", "-d", "unplugged", env=env)
    assert asked.code == 3 and asked.results["driver_problems"][0]["failed"]


@pytest.mark.parametrize(("fault", "reason"), [("load_crashes", "signal 6"), ("load_hangs", "within 2 s")])
def test_driver_that_dies_while_loading(toy, fault, reason):
    outcome = toy.run("--timeout", "2", fault=fault)
    assert outcome.code == 3 and reason in outcome.stdout


def test_one_library_named_twice_is_one_device(toy, vendors):
    library = json.loads(toy("devices", "--json").stdout)["devices"][0]["library"]
    (vendors / "windows.icd").write_bytes(b"\xef\xbb\xbf" + library.encode() + b" \r\n")
    outcome = toy("devices", "--json", env={"OCL_ICD_VENDORS": vendors, "OCL_ICD_FILENAMES": library})
    assert outcome.code == 0 and len(json.loads(outcome.stdout)["devices"]) == 1


def test_equal_cards_are_told_apart_and_their_name_stays_text(toy):
    both = toy.run("toy/plain/00", fault="two_hostile_cards")
    first, second = (device["id"] for device in both.results["devices"])
    assert first != second and "\x1b" not in both.stdout
    assert both.results["devices"][0]["name"] == "<b>\"; $(x) ' ??[2J"
    for selector, wanted in [(first, first), (second, second), ("1", second)]:
        chosen = toy.run("toy/plain/00", "-d", selector, fault="two_hostile_cards").results["devices"]
        assert [device["id"] for device in chosen] == [wanted]
    (toy.folder / "known.csv").touch()
    assert toy("run", "--baseline", "known.csv", fault="two_hostile_cards").code == 2


def test_all_stacks_are_found_together(toy):
    for stack in ("pocl", "pocl7", "intel", "rusticl", "oclgrind"):
        vendors_of(stack)
    outcome = toy.run("toy/kernel/right", env={"OCL_ICD_VENDORS": STACKS / "all"})
    assert outcome.code == 0
    assert len({device["id"] for device in outcome.results["devices"]}) == 5
    assert [record["status"] for record in outcome.results["results"]] == ["pass"] * 5


def on_terminal(toy, env):
    ours, theirs = pty.openpty()
    with toy.start("run", "toy/plain/00", stdout=theirs, env={"TERM": "xterm", "NO_COLOR": None} | env):
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            shown = b""
            while b" passed," not in shown:
                shown += terminal.read(4096)
    return shown.decode()


def test_terminal_gets_a_bar_and_colour(toy):
    shown = on_terminal(toy, {"TOY": "toy/plain/00=slow"})
    assert "[####" in shown and " left" in shown and "\x1b[32m" in shown
    assert "\x1b[32m" not in on_terminal(toy, {"NO_COLOR": "1"})
    assert not {"\x1b", "\r"} & set(toy("run", "toy/plain/00").stdout)


def test_loader_with_only_the_symbols_of_opencl_1_2(clvet):
    """A library that passes 1.2's calls on to the system's loader, and has no others."""
    system = subprocess.check_output(["cc", "-print-file-name=libOpenCL.so"], text=True).strip()
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", system], text=True)
    names = re.findall(r" (cl\w+)@+OPENCL_1\.[012]$", symbols, re.MULTILINE)
    source = f'#include <dlfcn.h>\n#define REAL(name) dlsym(dlopen("{system}", RTLD_NOW), name)\n'
    parameters, arguments = (", ".join(f"{kind}a{i}" for i in range(14)) for kind in ("long ", ""))
    for name in names:
        body = f'long (*f)({parameters}) = REAL("{name}"); return f({arguments});'
        source += f"long {name}({parameters}) {{ {body} }}\n"
    library = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", clvet.folder / "libOpenCL.so.1"]
    subprocess.run(library, input=source, text=True, check=True)
    (svm, *_) = clvet("list", "buffer/svm/coarse").stdout.split()
    outcome = clvet.run("buffer/fill/pattern4", svm, env={"LD_LIBRARY_PATH": clvet.folder})
    assert outcome.code == 0 and "clSVMAlloc, which this OpenCL loader lacks" in outcome.stdout

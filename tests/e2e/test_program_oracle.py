"""The interpreter of generated programs, against the host's C compiler under UBSan and against Oclgrind."""

import ctypes
import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD

LONG = "CLVET_LONG_TESTS" in os.environ
MODES = {"rte": "FE_TONEAREST", "rtz": "FE_TOWARDZERO", "rtp": "FE_UPWARD", "rtn": "FE_DOWNWARD"}
NOT_IN_C = re.compile(r"half|sub_group|\b(u?(char|short|int|long)|float|double)\d|vload|vstore")


def scalar_programs(seeds):
    if ctypes.sizeof(ctypes.c_long) != 8:
        pytest.skip("needs a 64-bit host")
    bridge = ctypes.CDLL(BUILD / "tests/libbridge_program.so")
    bridge.bridge_test_file.restype = ctypes.c_char_p
    bridge.bridge_test_file.argtypes = [ctypes.c_size_t, ctypes.c_uint64]
    families = range(bridge.bridge_family_count())
    files = (bridge.bridge_test_file(family, seed).decode() for seed in seeds for family in families)
    return [file for file in files if not NOT_IN_C.search(file)]


def conversion_as_macro(match):
    kind, to, saturates, mode = match.groups()
    if kind == "as":
        return f"AS({to}, "
    if to in ("float", "double"):
        return f"TO_FLOAT({to}, {MODES[mode or 'rte']}, "
    return f"{'TO_SATURATED' if saturates else 'TO_INTEGER'}({to}, {MODES[mode or 'rtz']}, "


def declaration(name, words):
    """C for one argument of a test file."""
    if words[0] != "buffer":
        return f"{words[0]} {name} = {words[1]};"
    scalar, count = re.fullmatch(r"(\w+)\[(\d+)\]", words[1]).groups()
    values = ["0"] if words[2] == "NULL" else words[3:] * int(count) if words[2] == "repeat" else words[2:]
    return f"_Alignas(16) {scalar} {name}[{count}] = {{ {', '.join(values)} }};"


def as_c(number, file):
    """The program, and a function that runs it and returns whether its outputs differ."""
    header, source = file.replace("\\\n", "").split("!*/")
    settings = re.findall(r"^(\w+): (.*)", header, re.MULTILINE)
    source = re.sub(r"\b(f|s|table)\d+\b|\bk_\w+", rf"\g<0>_{number}", source)
    source = re.sub(r"\b(as|convert)_([a-z]+)(_sat)?(?:_(rt.))?\(", conversion_as_macro, source)
    lines, arguments, checks = [], [], []
    for key, value in settings:
        index, *words = value.split()
        if key == "arg_in":
            lines.append(declaration(f"in{index}", words))
            arguments.append(f"(void *)in{index}" if words[0] == "buffer" else f"in{index}")
        elif key == "arg_out":
            lines.append(declaration(f"out{index}", words))
            checks.append(f"memcmp(in{index}, out{index}, sizeof in{index})")
    launch = {"global_offset": "0 0 0"} | dict(settings)
    for d in range(3):
        lines.append(f"groups[{d}] = {int(launch['global_size'].split()[d]) or 1};")
        lines.append(f"offset[{d}] = {launch['global_offset'].split()[d]};")
    lines.append(f"LAUNCH({launch['kernel_name']}_{number}({', '.join(arguments)}));")
    return f"{source}static int differs{number}(void) {{ {' '.join(lines)} return {' || '.join(checks)}; }}\n"


def run_as_c(folder, files):
    """What the compiled programs print: the number of each that differs, and what UBSan finds."""
    text = "".join(as_c(number, file) for number, file in enumerate(files))
    calls = "".join(f'if (differs{n}()) puts("{n}");\n' for n in range(len(files)))
    (folder / "programs.c").write_text(f"{text}int main(void) {{ {calls} }}\n")
    options = ["-w", "-fsanitize=undefined,float-cast-overflow", "-fsigned-char", "-ftrack-macro-expansion=0"]
    prelude = Path(__file__).with_name("opencl_on_host.h")
    subprocess.run(["gcc", *options, "-include", prelude, "programs.c", "-lm"], cwd=folder, check=True)
    return subprocess.check_output(folder / "a.out", stderr=subprocess.STDOUT, text=True)


@pytest.mark.parametrize("first", range(0, 100 if LONG else 5, 5))
def test_the_c_compiler_agrees_and_ubsan_finds_nothing(tmp_path, first):
    files = scalar_programs(range(first, first + 5))
    assert len(files) >= 15
    assert run_as_c(tmp_path, files) == ""


def test_that_comparison_can_fail(tmp_path):
    file = scalar_programs([0])[0]
    assert run_as_c(tmp_path, [file.replace("out[gid] +=", "out[gid] += 1 +")]) == "0\n"
    assert "overflow" in run_as_c(
        tmp_path, [file.replace("uint lid", "int i = count; i += 2147483647; uint lid")]
    )


def test_oclgrind_finds_no_race_or_stray_access(clvet):
    patterns = ["compiler"] if LONG else [f"compiler/{name}/000" for name in ("barrier", "local", "parallel")]
    outcome = clvet.run(*patterns, "--no-rerun", stack="oclgrind")
    reports = {
        case for test in outcome.records for case in outcome.cases(test) if case.startswith("diagnostic/")
    }
    assert reports <= {"diagnostic/fatal"}  # what the simulator itself cannot run
    assert sum(record.get("cases_passed", 0) for record in outcome.records.values()) >= 20

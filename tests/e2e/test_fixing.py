"""The loop of fixing: causes, hints, describe, and the options that narrow a run."""

import os
import re
import shutil
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest
from conftest import ROOT

FEW = "toy/plain/0[0-5]"
ORDERS = {
    "TOY": "toy/plain/01=crash toy/plain/02=fail toy/plain/03=crash toy/plain/04=fail toy/plain/05=refuse"
}


def test_summary_and_junit_have_one_example_for_each_cause_weightiest_first(toy):
    outcome = toy.run(FEW, "--junit", "junit.xml", "--quiet", env=ORDERS)
    kinds = [line.split()[1] for line in outcome.stdout.splitlines() if line.startswith("  kind:")]
    assert kinds == ["wrong_result", "crash", "refused"] and "3 likely causes" in outcome.stdout
    assert "2 tests: toy/plain/01, toy/plain/03" in outcome.stdout and "toy/plain/00" not in outcome.stdout
    summary = ElementTree.parse(toy.folder / "junit.xml").find(".//system-out").text
    assert [line.split(":")[0] for line in summary.splitlines()[::2]] == kinds


def test_cause_from_a_compilers_last_words_has_no_address(toy):
    outcome = toy.run("toy/plain/0[12]", env={"TOY": "toy/plain/01=give-up toy/plain/02=give-up"})
    causes = [record["cause"] for record in outcome.records.values()]
    assert causes == ["LLVM ERROR: Cannot select: ch = store"] * 2


@pytest.mark.parametrize(
    ("typed", "meant"), [("math/sni", "math/sin"), ("cbrt", "math/cbrt"), ("Buffer/fil", "buffer/fill")]
)
def test_name_that_selects_nothing_gets_the_nearest(clvet, typed, meant):
    outcome = clvet("list", typed)
    assert outcome.code == 2 and f"the nearest: {meant}" in outcome.stderr


def test_failed_runs_what_failed_as_it_ran(toy):
    before = toy.run(FEW, "--seed", 7, "--build-options", "-DX", env=ORDERS, output="red.json")
    again = toy.run("--failed", "red.json", env={"TOY": "toy/plain/02=fail"})
    assert list(again.statuses.values()) == ["pass", "fail", "pass", "pass", "pass"]
    assert again.records["toy/plain/02"]["failure"] == before.records["toy/plain/02"]["failure"]
    assert again.results["run"]["build_options"] == "-DX"
    narrowed = toy.run("--failed", "red.json", "toy/plain/0[01]", "--seed", 8, output="green.json")
    assert (list(narrowed.records), narrowed.results["run"]["seed"]) == (["toy/plain/01"], 8)
    assert "No test failed" in toy("run", "--failed", "green.json").stdout
    toy.run(FEW, fault="load_crashes", output="no_device.json")
    assert toy("run", "--failed", "no_device.json").code == 2
    assert toy("run", "--failed", "red.json", "-o", "red.json").code == 2


def test_max_fails_ends_the_run_as_a_failure_that_can_be_resumed(toy):
    outcome = toy.run(FEW, "-j1", "--max-fails", 2, env=ORDERS)
    assert (outcome.code, len(outcome.records), outcome.results["run"]["complete"]) == (1, 2, False)
    assert len(toy.run(FEW, "-j1", "--max-fails", 1, "--resume", env=ORDERS).records) > 2
    assert len(toy.run(FEW, "--resume", env=ORDERS).records) == 6


def test_fraction_is_a_cross_section_that_shards_split(clvet):
    def listed(*arguments):
        return clvet("list", *arguments).stdout.split()

    def by_suite(names):
        return Counter(name.split("/")[0] for name in names)

    part = listed("--fraction", 50)
    assert by_suite(part) == {suite: -(-count // 50) for suite, count in by_suite(listed()).items()}
    assert (
        sorted(listed("--fraction", 50, "--shard", "1/2") + listed("--fraction", 50, "--shard", "2/2"))
        == part
    )


def test_foreground_gives_the_same_records_from_one_process(toy):
    arguments, env = ("toy/cases/0", "toy/grouped"), {"TOY": "toy/cases/0:b=fail"}
    apart, here = toy.run(*arguments, env=env), toy.run(*arguments, "--foreground", env=env)
    assert here.code == 1 and here.statuses == apart.statuses
    assert here.records["toy/cases/0"]["cases"] == apart.records["toy/cases/0"]["cases"]
    assert toy("run", "toy/plain/01", "--foreground", env=ORDERS).code == -6
    assert toy("run", "toy/kernel/right", "--foreground", fault="launch_exits").code == 1


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_at_the_drivers_crash(toy):
    command = ["gdb", "-batch", "-nx", "-ex", "run", "-ex", "bt", "--args", toy.binary]
    command += ["run", "toy/kernel/right", "--foreground"]
    output = subprocess.run(
        command, env=toy.environment(fault="launch_crashes"), capture_output=True, text=True
    )
    assert "SIGSEGV" in output.stdout and "launch_crash" in output.stdout


def test_describe_gives_rule_limit_clause_and_cases(clvet):
    text = clvet("describe", "math/sin/f64", "--level", "smoke").stdout
    for part in ("4 ULP", "OpenCL_C.html#relative-error-as-ulps", "cl_khr_fp64", "v1 v2 v3 v4 v8 v16"):
        assert part in text
    without_device = clvet("describe", "buffer/fill/pattern4", env={"OCL_ICD_VENDORS": "/nonexistent/"})
    assert without_device.code == 0 and "OpenCL_API.html#_filling_buffer_objects" in without_device.stdout


def test_describe_gives_the_source_as_compiled(toy):
    text = toy("describe", "toy/kernel/option", "--source", "--build-options", "-DFACTOR=1").stdout
    assert "Options: -cl-std=CL1.2 -DFACTOR=1" in text and "out[i] = i * FACTOR;" in text


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_guide_leads_from_a_red_job_to_two_reports(clvet):
    section = (ROOT / "docs/guide.md").read_text().split("## Debugging a failure")[1].split("\n## ")[0]
    commands = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL)).splitlines()
    env = clvet.environment(stack="pocl3", env={"PATH": f"{clvet.binary.parent}:{os.environ['PATH']}"})
    run, describe, source, gdb, repro, report, again = (
        subprocess.run(line, shell=True, cwd=clvet.folder, env=env, capture_output=True, text=True)
        for line in commands
    )
    assert run.returncode == 1 and "2 likely causes" in run.stdout and "in clEnqueueFillImage" in run.stdout
    assert "4 ULP" in describe.stdout and "sin(a)" in source.stdout
    assert "SIGSEGV" in gdb.stdout and "libpocl" in gdb.stdout
    assert repro.returncode == 0 and "2 of 2 causes" in repro.stdout
    assert "cl-program-tester repro.cl" in report.stdout and "    WRONG" in report.stdout
    assert again.returncode == 1 and "not complete" in again.stdout

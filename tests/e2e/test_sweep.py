"""The sweep engine's promises, and the script that times it."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

COUNTED = ("integer/mad_hi/u8", "--level", "exhaustive", "--no-rerun")


def on_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def record_of(outcome):
    (record,) = outcome.results["results"]
    return record


def wrong_counts(record):
    return {case["name"]: case["failure"].get("wrong") for case in record["cases"]}


def test_hash_and_count_do_not_depend_on_threads(clvet):
    many, one = record_of(clvet.run(*COUNTED)), record_of(clvet.run(*COUNTED, preexec_fn=on_one_core))
    assert many["checked"] == one["checked"] >= 2**24
    assert many["metrics"]["hash"] == one["metrics"]["hash"]


def test_one_wrong_result_is_named_counted_and_changes_the_hash(clvet):
    right, wrong = record_of(clvet.run(*COUNTED)), record_of(clvet.run(*COUNTED, fault="sweep_one_input"))
    assert wrong["failure"]["input"].startswith(
        "lane 5 of mad_hi((uchar8)(168, 169, 170, 171, 172, 173, 174,"
    )
    assert (wrong["failure"]["got"], wrong["failure"]["allowed"], wrong["failure"]["wrong"]) == ("9", "8", 1)
    assert wrong["metrics"]["hash"] != right["metrics"]["hash"]


@pytest.mark.skipif("CLVET_LONG_TESTS" not in os.environ, reason="takes minutes; set CLVET_LONG_TESTS=1")
def test_one_wrong_result_among_all_floats_is_found(clvet):
    arguments = ("math/exp/f32", "--exact", "--level", "exhaustive", "--no-rerun")
    failure = record_of(clvet.run(*arguments, fault="math_one_input"))["failure"]
    assert failure["input"].startswith("lane 5 of exp((float8)(")
    assert "0x1.02468ap+0" in failure["input"]


def test_a_driver_that_is_wrong_everywhere_stops_the_sweep_at_the_same_input(clvet):
    many = record_of(clvet.run(*COUNTED, fault="sweep_wrong_everywhere"))
    one = record_of(clvet.run(*COUNTED, fault="sweep_wrong_everywhere", preexec_fn=on_one_core))
    assert many["failure"]["input"] == one["failure"]["input"]
    assert many["checked"] < 2**23
    assert many["failure"]["count"] == "varies"
    assert "hash" not in many.get("metrics", {})


def test_each_width_is_a_case_with_its_own_count(clvet):
    record = record_of(clvet.run("integer/clz/u8", "--no-rerun", fault="sweep_two_widths"))
    assert wrong_counts(record).keys() == {"v2", "v8"}
    assert wrong_counts(record)["v8"] > wrong_counts(record)["v2"] > 0


def test_a_width_that_is_named_alone_has_the_same_count(clvet):
    def counts(pattern):
        return wrong_counts(record_of(clvet.run(pattern, "--no-rerun", fault="sweep_two_widths")))

    assert counts("integer/clz/u8:v8") == {"v8": counts("integer/clz/u8")["v8"]}


def test_counts_do_not_depend_on_threads_or_on_a_shared_program(clvet):
    test, options = "math/tan/f32", ("--exact", "--no-rerun")
    shared = clvet.run(test, "math/tanh/f32", *options, fault="tan_is_zero").records[test]
    alone = clvet.run(test, *options, fault="tan_is_zero", preexec_fn=on_one_core).records[test]
    assert wrong_counts(shared) == wrong_counts(alone)
    assert wrong_counts(alone).keys() == {"v1", "v2", "v3", "v4", "v8", "v16"}
    assert min(wrong_counts(alone).values()) > 0.99 * 2**24
    assert "count" not in alone["failure"]


def test_a_broken_fill_fails_no_sweep(clvet):
    sweeps = ("math/exp/f32", "integer/mul_hi/i32", "convert/f32/i32", "vector/bitselect/u8")
    fill = "buffer/fill/pattern128"
    small = ("--exact", "--level", "smoke", "--every-test", "--no-rerun")
    outcome = clvet.run(fill, *sweeps, *small, fault="sweep_fill_exits")
    assert outcome.statuses == dict.fromkeys(sweeps, "pass") | {fill: "crash"}


def test_a_width_that_does_not_compile_fails_alone(clvet):
    outcome = clvet.run("convert/vstore_half_rt[ez]/f32", "--no-rerun", fault="sweep_missing_builtin")
    assert outcome.statuses == {
        "convert/vstore_half_rte/f32": "pass",
        "convert/vstore_half_rtz/f32": "fail",
        "driver/shared_program/convert/half": "fail",
    }
    cases = outcome.records["convert/vstore_half_rtz/f32"]["cases"]
    assert {case["name"]: case["kind"] for case in cases} == {"all_widths": "refused", "v8": "refused"}


def test_an_update_lists_the_shared_program_that_its_lines_will_have_built(clvet):
    known = ("convert/vstore_half_rtz/f32", "--exact", "--baseline", "known.csv")
    assert clvet.run(*known, "--update-baseline", fault="sweep_missing_builtin").code == 0
    assert clvet.run(*known, fault="sweep_missing_builtin").code == 0


@pytest.mark.parametrize(("fault", "status"), [("crashes", "crash"), ("is_refused", "fail")])
def test_a_joint_kernel_that_does_not_start_fails_none_of_its_tests(clvet, fault, status):
    tests = ("convert/vstore_half_rte/f32", "convert/vstore_half_rtz/f32")
    alone = len(clvet("describe", tests[0], "--source").stdout)
    planted = {"fault": f"large_program_{fault}_at_launch", "env": {"CLVET_FAULT_BYTES": str(alone + 1000)}}
    outcome = clvet.run(*tests, "--exact", "--no-rerun", **planted)
    assert outcome.statuses == dict.fromkeys(tests, "pass") | {"driver/shared_program/convert/half": status}


def test_math_options_meet_a_kernels_own_code(clvet):
    """Out of line, PoCL 3.1's relaxed quotients are right, though those of a user's kernel are not."""
    assert "noinline" in clvet("describe", "math/divide/f32", "--source").stdout
    assert "noinline" not in clvet("describe", "math/divide/f32/relaxed", "--source").stdout
    relaxed = "--build-options=-cl-fast-relaxed-math"
    assert "noinline" not in clvet("describe", "math/divide/f32", "--source", relaxed).stdout


def test_the_kernels_stay_inside_their_buffer_without_races(clvet):
    tests = ("integer/shift_left/i16/scalar", "convert/vstore_half/f32", "convert/vloada_half/f16/local")
    outcome = clvet.run(*tests, "--level", "smoke", "--every-test", stack="oclgrind")
    assert set(outcome.statuses.values()) == {"pass"}, outcome.stdout


def write_program(path, text):
    path.write_text(f"#!{sys.executable}\nimport sys\n{text}\n")
    path.chmod(0o755)
    return path


def measure(*arguments):
    command = [sys.executable, ROOT / "scripts/measure/exhaustive", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(("status", "code"), [("pass", 0), ("fail", 1)])
def test_measure_exhaustive_compares_only_runs_that_passed(tmp_path, status, code):
    record = {
        "device": 0,
        "test": "math/sin/f32",
        "status": status,
        "checked": 7,
        "metrics": {"max_ulp": 1.499},
    }
    results = json.dumps(
        {"run": {"worker_peak_mib": 9}, "devices": [{"name": "a device"}], "results": [record]}
    )
    stand_in = write_program(
        tmp_path / "clvet", f"open(sys.argv[sys.argv.index('-o') + 1], 'w').write({results!r})"
    )
    cts = write_program(tmp_path / "cts", "print(' 1: sin ....passed\\t    1.51 @ 0x1p+0')")

    done = measure("sin", "--clvet", stand_in, "--cts", cts, "--runs", "2")
    names, _, cells = ([cell.strip() for cell in line.split("|")] for line in done.stdout.splitlines())
    row = dict(zip(names, cells, strict=True))
    assert (done.returncode, row["Status"], row["Worst ULP"], row["CTS worst ULP"]) == (
        code,
        status,
        "1.50",
        "1.51",
    )
    assert bool(row["Times as fast"]) == (status == "pass")


def test_measure_exhaustive_says_what_is_wrong(clvet):
    assert "could not run math/nothing/f32" in measure("nothing", "--clvet", clvet.binary).stderr
    assert "is not a program" in measure("--clvet", shutil.which("true"), "--cts", "/no/such/file").stderr

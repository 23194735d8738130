"""The math suite as a user sees it: --range, the metrics, and what belongs to which test."""

import math

import pytest

EXP = ("math/exp/f32", "--exact")


def test_range_is_swept_completely_and_the_worst_error_is_real(clvet):
    record = clvet.run(*EXP, "--range", " -0x1.001p0f : -1 ").records["math/exp/f32"]
    metrics = record["metrics"]
    assert (record["status"], record["checked"]) == ("pass", 2**11 + 1)

    x, got = float.fromhex(metrics["worst_input"]), float.fromhex(metrics["worst_result"])
    assert -1 - 2**-12 <= x <= -1
    assert metrics["max_ulp"] == pytest.approx(abs(got - math.exp(x)) / 2**-25, abs=1e-6)
    assert metrics["limit_ulp"] == 3
    assert metrics["binades"] == [[-1, 0, pytest.approx(metrics["max_ulp"], abs=0.01)]]


def test_one_wrong_result_is_named_and_changes_the_hash(clvet):
    arguments = (*EXP, "--range", "1:1.01", "--no-rerun")
    good = clvet.run(*arguments).records["math/exp/f32"]
    bad = clvet.run(*arguments, fault="math_one_input").records["math/exp/f32"]
    assert bad["failure"]["wrong"] == 1
    assert bad["failure"]["input"].startswith("lane 5 of exp((float8)")
    assert bad["metrics"]["worst_input"] == "0x1.02468ap+0"
    assert bad["metrics"]["hash"] != good["metrics"]["hash"]


def test_a_wrong_zero_fails_only_the_edge_test(clvet):
    tests = ("math/trunc/f32", "math/trunc/f32/edge", "--exact", "--level", "smoke", "--every-test")
    outcome = clvet.run(*tests, "--no-rerun", fault="math_zero_sign")
    assert outcome.statuses == {"math/trunc/f32": "pass", "math/trunc/f32/edge": "fail"}


def test_a_range_that_cannot_be_swept_is_a_skip(clvet):
    outcome = clvet.run("math/exp/f64", "--exact", "--range", "1:2")
    assert outcome.code == 3
    assert "at most 2^32" in outcome.records["math/exp/f64"]["message"]


@pytest.mark.parametrize(
    "text", ["", "1", "1:", ":1", "2:1", "1:2:3", "nan:1", "1,5:2", "1:1e999", "one:two"]
)
def test_a_malformed_range_is_refused(clvet, text):
    outcome = clvet("list", "math", "--range", text)
    assert outcome.code == 2
    assert "--range" in outcome.stderr


def test_only_a_test_without_any_limit_is_a_measurement(clvet):
    measured = ("math/native_exp/f32", "math/lgamma/f32", "math/mix/f64")
    judged = ("math/exp/f32", "math/lgamma/f32/edge", "math/lgamma_r/f32", "math/mix/f32")
    records = clvet.run(*measured, *judged, "--exact", "--level", "smoke", "--every-test").records
    assert {name for name, record in records.items() if record.get("measurement")} == set(measured)


def test_a_range_without_any_input_of_the_function_is_a_skip(clvet):
    record = clvet.run("math/half_sin/f32", "--exact", "--range", "1e9:1.0001e9").records["math/half_sin/f32"]
    assert (record["status"], record["message"]) == ("skip", "needs a --range that holds one of its inputs")

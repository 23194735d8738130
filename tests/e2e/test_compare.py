"""clvet compare: which changes it finds, which fail it, and how it pairs devices."""

import html
import re

import pytest
from conftest import ROOT
from results_samples import (
    HOSTILE_NAMES,
    accuracy,
    benchmark,
    case,
    changes,
    device,
    result,
    run_here,
    with_cases,
    write,
)

NEW_FAILURE, WORSE = "New failures (regression)", "Failures that got worse (regression)"
CURRENT = {"version": "0.2.0", "devices": [device(capabilities=["images"])]}


@pytest.fixture
def compare(capfd, tmp_path):
    def run(old, new, *arguments, old_run=None, new_run=None):
        old_path = write(tmp_path / "old.json", old, **(old_run or {}))
        new_path = write(tmp_path / "new.json", new, **(new_run or {}))
        return run_here(capfd, "compare", old_path, new_path, *arguments)

    return run


@pytest.fixture
def compare_current(compare):
    """For two files that record cases and capabilities."""

    def run(old, new, *arguments, old_run=None, new_run=None):
        return compare(
            old, new, *arguments, old_run=CURRENT | (old_run or {}), new_run=CURRENT | (new_run or {})
        )

    return run


def test_every_change_of_status(compare):
    expected = {
        ("pass", "fail"): NEW_FAILURE,
        ("pass", "crash"): NEW_FAILURE,
        ("pass", "timeout"): NEW_FAILURE,
        ("pass", "error"): NEW_FAILURE,
        ("skip", "fail"): NEW_FAILURE,
        (None, "fail"): NEW_FAILURE,
        ("error", "fail"): NEW_FAILURE,
        ("fail", "crash"): WORSE,
        ("crash", "error"): WORSE,
        ("crash", "fail"): "Failures that changed",
        ("pass", "skip"): "Now skipped (regression)",
        ("fail", "skip"): "Now skipped (regression)",
        ("pass", None): "Vanished (regression)",
        ("fail", None): "Vanished (regression)",
        ("fail", "pass"): "Fixed",
        ("skip", "pass"): "New or no longer skipped",
        (None, "pass"): "New or no longer skipped",
        ("pass", "pass"): None,
        ("fail", "fail"): None,
        ("skip", "skip"): None,
    }
    old, new = ([result("s/{}-{}".format(*p), p[side]) for p in expected if p[side]] for side in (0, 1))
    done = compare(old, new)
    assert changes(done) == {
        "s/{}-{}".format(*pair): heading for pair, heading in expected.items() if heading
    }
    assert done.stdout.splitlines()[-1] == "13 regressions; 4 other changes; 16 results compared"
    assert done.code == 1


def test_improvements_do_not_fail(compare):
    old = [result("a/b", "fail"), accuracy("a/c", 3), accuracy("a/d", 1, hash="1"), benchmark("a/e", 1)]
    new = [result("a/b"), accuracy("a/c", 2), accuracy("a/d", 1, hash="2"), benchmark("a/e", 2)]
    done = compare(old, new)
    assert list(changes(done).values()) == [
        "Fixed",
        "Worst errors that shrank",
        "Outputs that changed",
        "Faster",
    ]
    assert done.code == 0


def test_a_new_failure_is_a_bug_report(compare):
    failure = {"input": "sin(0x1p+0)", "got": "0x0p+0", "allowed": "0x1.aed548p-1"}
    done = compare([result("a/b")], [result("a/b", "fail", failure=failure, rerun="clvet run a/b --seed 1")])
    assert "pass -> fail: sin(0x1p+0): got 0x0p+0, allowed 0x1.aed548p-1" in done.stdout
    assert "rerun: clvet run a/b --seed 1" in done.stdout


def test_a_baseline_excuses_only_flakes_and_new_tests(compare):
    new = [
        result("a/flake", "fail", verdict="known_flake"),
        result("a/new", "fail", verdict="expected_failure"),
        result("a/broke", "fail", verdict="expected_failure"),
        result("a/error", "error", verdict="known_flake"),
    ]
    found = changes(compare([result("a/flake"), result("a/broke"), result("a/error")], new))
    assert {test for test, heading in found.items() if "regression" in heading} == {"a/broke", "a/error"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ([case("x", wrong=1)], [case("x", wrong=1)], {}),
        ([case("x")], [case("x"), case("y")], {"a/b:y": NEW_FAILURE}),
        ([case("x")], [case("y")], {"a/b:x": "Fixed", "a/b:y": NEW_FAILURE}),
        ([case("x", "crash")], [case("x", "crash"), case("y", "wrong_code")], {"a/b:y": NEW_FAILURE}),
        ([case("x")], [case("x"), case("main", "crash")], {"a/b": NEW_FAILURE}),
        ([case("x"), case("y")], [case("y")], {"a/b:x": "Fixed"}),
        ([case("x"), case("y")], [], {"a/b": "Fixed"}),
        ([case("x", "wrong_code")], [case("x", "accepted")], {"a/b:x": WORSE}),
        ([case("x", "crash")], [case("x")], {"a/b:x": WORSE}),
        ([case("x", wrong=1)], [case("x", "refused")], {"a/b:x": WORSE}),
        ([case("x"), case("y")], [case("x"), case("y", "error")], {"a/b:y": WORSE}),
        ([case("x", "crash")], [case("x", "refused")], {"a/b:x": "Failures that changed"}),
        ([case("x", wrong=1)], [case("x", wrong=2)], {"a/b:x": WORSE}),
        ([case("x", wrong=2)], [case("x", wrong=1)], {"a/b:x": "Failures with fewer wrong"}),
        ([case("x", wrong=100, count="rough")], [case("x", wrong=127, count="rough")], {}),
        ([case("x", wrong=100, count="rough")], [case("x", wrong=128, count="rough")], {"a/b:x": WORSE}),
        ([case("x", wrong=1, count="varies")], [case("x", wrong=900, count="varies")], {}),
        ([case("x"), case("x", "crash", flaky=True)], [case("x")], {}),
        ([], [case("x", "skip")], {"a/b:x": "Now skipped (regression)"}),
        ([case("x")], [case("x", "skip")], {"a/b:x": "Now skipped (regression)"}),
        ([case("x", "skip")], [], {"a/b:x": "New or no longer skipped"}),
    ],
)
def test_every_change_of_a_case(compare_current, old, new, expected):
    done = compare_current([with_cases("a/b", *old)], [with_cases("a/b", *new)])
    assert changes(done) == expected
    assert done.code == any("regression" in heading for heading in expected.values())


def test_a_case_is_rerun_by_its_own_name(compare_current):
    new = with_cases("a/b", case("x", wrong=1), case("y", wrong=4000), rerun="clvet run a/b:x --seed 1")
    done = compare_current([with_cases("a/b", case("x", wrong=1), case("y", wrong=1))], [new])
    assert "a/b:y 1 -> 4,000 wrong: of y rerun: clvet run a/b:y --seed 1" in " ".join(done.stdout.split())


def test_counts_are_compared_only_on_the_same_inputs(compare_current):
    old, new = with_cases("a/b", case("x", wrong=1)), with_cases("a/b", case("x", wrong=9), case("y"))
    assert changes(compare_current([old], [new], new_run={"seed": 2})) == {"a/b:y": NEW_FAILURE}


def test_a_race_is_known_by_its_kind_alone(compare_current):
    def race(*cases):
        return [with_cases("a/b", *cases, races=True)]

    old = race(case("x", wrong=1))
    assert changes(compare_current(old, race(case("x", wrong=70)))) == {}
    assert changes(compare_current(old, race(case("y", wrong=70), case("z")))) == {}
    assert changes(compare_current(old, race(case("x"), case("y", "crash")))) == {"a/b:y": NEW_FAILURE}


def test_a_flaky_case_is_a_regression_unless_the_run_allows_it(compare_current):
    old, new = [with_cases("a/b", case("x"))], [with_cases("a/b", case("x"), case("y", flaky=True), total=5)]
    assert changes(compare_current(old, new)) == {"a/b:y": NEW_FAILURE}
    assert compare_current(old, new, new_run={"allow_flaky": True}).code == 0
    assert changes(compare_current(new, old)) == {"a/b:y": "Fixed"}


def test_a_case_that_did_not_run_is_not_fixed(compare_current):
    old = [with_cases("a/b", case("x"))]
    for new in (with_cases("a/b", total=3), with_cases("a/b", total=1, only_cases="y")):
        assert changes(compare_current(old, [new])) == {"a/b": "Vanished (regression)"}
    stopped = with_cases("a/b", case("main", "refused"), total=0)
    assert changes(compare_current(old, [stopped])) == {"a/b": NEW_FAILURE}


def test_a_failure_without_cases_is_compared_by_what_it_recorded(compare):
    """clvet 0.1 ended a test at its first failure."""
    zero = {"input": "sinpi(-1)", "got": "0", "allowed": "-0", "wrong": 1}
    old = [result("a/b", "fail", checked=500, failure=zero)]
    went_on = with_cases("a/b", case("x", failure=zero), case("y", "crash"), checked=900)
    assert changes(compare(old, [went_on], new_run=CURRENT)) == {}
    no_launch = with_cases("a/b", case("main", "refused"), total=0, checked=0)
    assert changes(compare(old, [no_launch], new_run=CURRENT)) == {"a/b": WORSE}
    assert changes(compare(old, [result("a/b", "fail", checked=0)])) == {"a/b": WORSE}
    assert changes(compare(old, [with_cases("a/b", case("x", "crash"))], new_run=CURRENT)) == {"a/b": WORSE}


def test_one_wrong_zero_and_then_no_launch(clvet):
    """PoCL 3.1 gives sinpi a zero of the wrong sign. The sample is from clvet 0.1.0."""
    arguments = ["math/sinpi/f32/edge", "--exact"]
    assert clvet.run(*arguments, output="zero.json").code == 1
    assert clvet.run(*arguments, output="nothing.json", fault="launch_is_refused").code == 1
    sample = ROOT / "tests/samples/0.1.0/sinpi.json"
    assert (
        clvet("compare", sample, "zero.json", "--allow", "skips").code == 0
    )  # another CPU has other extensions
    for old in (sample, "zero.json"):
        done = clvet("compare", old, "nothing.json", "--allow", "skips,vanished")
        assert done.code == 1 and "refused" in done.stdout


def test_a_lost_capability_is_a_regression(compare):
    def offered(**lists):
        return {"devices": [device(**lists)]}

    old = offered(capabilities=["fp64", "images", "queues=2", "samplers=16"], extensions=["cl_a", "cl_b"])
    new = offered(capabilities=["fp16", "fp64", "queues=10", "samplers=8"], extensions=["cl_a", "cl_b"])
    same, lost = [result("a/b")], "Lost capabilities (regression)"
    assert changes(compare(same, same, old_run=old, new_run=new)) == {
        "images": lost,
        "samplers=16": lost,
        "fp16": "New capabilities",
        "queues=10": "New capabilities",
    }
    older = offered(extensions=["cl_a", "cl_b", "cl_c"])
    assert changes(compare(same, same, old_run=older, new_run=new)) == {"cl_c": lost}


def test_a_capability_that_a_test_finds_is_compared_where_both_ran_it(compare_current):
    old = [result("a/b"), result("a/formats", capabilities="image_formats=42")]
    new = [result("a/b"), result("a/formats", capabilities="image_formats=41")]
    assert list(changes(compare_current(old, new))) == ["image_formats=42"]
    assert list(changes(compare_current(old, new[:1]))) == ["a/formats"]


@pytest.mark.parametrize("name", ["startup", "teardown", "queries", "capabilities", "shared_program/math"])
def test_a_record_of_the_driver_exists_only_when_it_fails(compare, compare_current, name):
    test = f"driver/{name}"
    clean, failing = [result("a/b")], [result("a/b"), with_cases(test, case("main", "crash"), total=0)]
    assert changes(compare_current(clean, failing)) == {test: NEW_FAILURE}
    assert changes(compare(clean, failing, new_run=CURRENT)) == {test: NEW_FAILURE}
    assert changes(compare_current(failing, clean)) == {test: "Fixed"}
    assert changes(compare_current(failing, clean, new_run={"complete": False})) == {}


def test_a_shared_program_that_was_not_built_is_not_fixed(compare_current):
    clean = [result("a/b")]
    failing = [*clean, with_cases("driver/shared_program/math", case("main", "refused"), total=0)]
    for narrower in ({"shared_programs": False}, {"patterns": ["a/b"]}):
        assert changes(compare_current(failing, clean, new_run=narrower)) == {}


def test_measurements_are_counted_apart(compare_current):
    old = [result("a/b"), result("a/c"), accuracy("a/native", 2) | {"measurement": True}]
    new = [result("a/b"), result("a/c", measurement=True), accuracy("a/native", 1) | {"measurement": True}]
    done = compare_current(old, new)
    assert "pass -> measured" in done.stdout
    assert "2 -> 1 ULP (a measurement)" in done.stdout
    assert done.stdout.endswith("1 regression; 1 other change; 1 result and 2 measurements compared\n")


def test_a_builtin_that_already_lacked_overloads_and_loses_more(compare):
    def audit(**defined):
        return [result(f"libclc/{name}", "fail", metrics={"defined": n}) for name, n in defined.items()]

    done = compare(audit(cos=3, sin=3, tan=3), audit(cos=2, sin=3, tan=4))
    assert changes(done) == {"libclc/cos": "Failures that got worse (regression)"}
    assert "lost 1 overload" in done.stdout


def test_errors_that_grew(compare):
    errors = {"a/more": 1.6, "a/inf": "inf", "a/nan": "nan", "a/noise": 1.505}
    old = [accuracy(test, 1.5) for test in errors] + [accuracy("a/same", "inf")]
    done = compare(old, [accuracy(*item) for item in errors.items()] + [accuracy("a/same", "inf")])
    assert changes(done) == dict.fromkeys(["a/more", "a/inf", "a/nan"], "Worst errors that grew (regression)")
    assert "1.5 -> 1.6 ULP (limit 4)" in done.stdout


@pytest.mark.parametrize("setting", [{"seed": 2}, {"level": "smoke"}, {"version": "0.2.0"}])
def test_unlike_runs_compare_only_statuses(compare, setting):
    old = [accuracy("a/b", 1, hash="1"), result("a/c", "fail")]
    done = compare(old, [accuracy("a/b", 2, hash="2"), result("a/c")], new_run=setting)
    assert f"The runs are unlike ({next(iter(setting))} " in done.stdout
    assert changes(done) == {"a/c": "Fixed"}


def test_a_lost_figure_is_a_regression(compare):
    done = compare([benchmark("a/b", 1)], [result("a/b", message="the device's timer is wrong")])
    assert changes(done) == {"a/b": "Benchmarks that lost their figure (regression)"}


@pytest.mark.parametrize(
    ("before", "after", "difference"),
    [
        ({"batch": 64}, {"batch": 2}, "batch 64 -> 2"),
        ({"shape": "64x56x56x8"}, {"shape": "4x56x56x8"}, "shape 64x56x56x8 -> 4x56x56x8"),
        ({"batch": 1, "layer": "f32"}, {"batch": 1, "layer": "u8"}, "layer f32 -> u8"),
    ],
)
@pytest.mark.parametrize("value", [10, 100, 1000])
def test_figures_for_other_work_are_not_comparable(compare, before, after, difference, value):
    done = compare([benchmark("nn/a", 100, **before)], [benchmark("nn/a", value, **after)])
    assert changes(done) == {"nn/a": "Benchmarks that are not comparable, since their work changed"}
    assert f"{difference}: 100 FLOP/s" in done.stdout
    assert "0 other changes; 1 benchmark not comparable;" in done.stdout and done.code == 0


def test_a_searched_shape_or_a_new_metric_hides_no_slowdown(compare):
    old = [benchmark("peak/bandwidth/global/read", 100, shape="groups of 64"), benchmark("nn/a", 100)]
    new = [benchmark("peak/bandwidth/global/read", 50, shape="groups of 256"), benchmark("nn/a", 50, batch=2)]
    found = changes(compare(old, new))
    assert [found[record["test"]] for record in new] == ["Slower (regression)"] * 2


def test_failures_are_grouped_by_cause_with_the_weightiest_kind_first(compare_current):
    new = [with_cases(f"a/code{i}", case("x", "wrong_code", cause="clFoo gave -30")) for i in range(40)]
    new += [with_cases(f"b/fill{i}", case("x", "crash", cause="SIGSEGV in fill")) for i in range(9)]
    new += [
        with_cases("b/copy", case("x", "crash", cause="SIGBUS")),
        with_cases("c/sin", case("x", cause="sin")),
    ]
    old = [with_cases(record["test"]) for record in new]
    done = compare_current(old, new)
    assert list(changes(done)) == ["c/sin", "b/fill0", "b/copy", "a/code0"]
    remarks = "cause (crash, 9 failures): SIGSEGV in fill\n      also: b/fill1, b/fill2, b/fill3 and 5 more\n"
    assert remarks in done.stdout and "51 regressions" in done.stdout
    assert len(changes(compare_current(old, new, "--all"))) == 51
    assert changes(compare_current(new, old)) == dict.fromkeys(changes(done), "Fixed")


def test_one_cause_in_a_test_hides_no_other(compare_current):
    cases = [
        case("x", "refused", cause="one"),
        case("y", "refused", cause="one"),
        case("z", "crash", cause="two"),
    ]
    assert list(changes(compare_current([with_cases("a/b")], [with_cases("a/b", *cases)]))) == [
        "a/b:z",
        "a/b:x",
    ]


def test_allow_accepts_only_what_it_names(compare):
    old, new = [result("a/b"), result("a/c")], [result("a/b", "skip")]
    assert compare(old, new, "--allow", "vanished").code == 1
    done = compare(old, new, "--allow", "vanished,skips")
    assert (done.code, changes(done)["a/c"]) == (0, "Vanished (allowed)")


def test_long_lists_are_cut_unless_all_is_given(compare):
    old, new = ([result(f"a/{i}", status) for i in range(30)] for status in ("pass", "fail"))
    assert "and 5 more" in compare(old, new).stdout
    assert len(changes(compare(old, new, "--all"))) == 30


def test_devices_are_paired_across_order_and_updates(compare):
    old_devices = [device("card", id="0"), device("card", id="1"), device("llvmpipe 15", "rusticl")]
    new_devices = [device("llvmpipe 16", "rusticl", "2.0"), device("card", id="1"), device("card", id="0")]
    old = [result(f"a/{index}", device=index) for index in range(3)]
    new = [result(f"a/{2 - index}", device=index) for index in range(3)]
    done = compare(old, new, old_run={"devices": old_devices}, new_run={"devices": new_devices})
    assert (done.code, changes(done)) == (0, {})
    assert "3 results compared" in done.stdout


def test_a_lost_device_and_a_broken_driver_are_regressions(compare):
    both = {"devices": [device(), device("other", "Other CL")]}
    broken = {"driver_problems": [{"icd": "other.icd", "failed": True, "message": "no such library"}]}
    done = compare([result("a/b"), result("a/b", device=1)], [result("a/b")], old_run=both, new_run=broken)
    assert changes(done) == {
        "other.icd": "New failures (regression)",
        "other (Other CL, 1.0)": "Vanished (regression)",
    }
    assert compare([result("a/b")], [result("a/b")], "-d", "GPU", old_run=both, new_run=broken).code == 0


def test_two_devices_of_one_file(compare):
    results = [result("a/b"), result("a/b", "fail", device=1)]
    both = {"devices": [device(), device("other", "Other CL")]}
    options = ("-d", "0", "--new-device", "OTHER", "--view", "changes")
    done = compare(results, results, *options, old_run=both, new_run=both)
    assert "Different devices are compared" in done.stdout
    assert done.code == 1


@pytest.mark.parametrize(
    ("old", "new"), [("rtx-ab12cd", "rtx-ab12cd-2"), ("3090", "4090"), ("old", "libNew")]
)
def test_devices_are_chosen_as_for_a_run(compare, old, new):
    results = [result("a/b"), result("a/b", "fail", device=1)]
    first = device("RTX 3090", id="rtx-ab12cd", icd="/vendors/old.icd")
    both = {"devices": [first, device("RTX 4090", id="rtx-ab12cd-2", library="/old/libnew.so")]}
    done = compare(results, results, "-d", old, "--new-device", new, old_run=both, new_run=both)
    assert "A: RTX 3090 (Vendor CL, 1.0)\nB: RTX 4090 (Vendor CL, 1.0)\n" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "new_run", "message"),
    [
        ([], {"kind": "bench"}, "cannot be compared"),
        ([], {"devices": [device("x", "X"), device("y", "Y")]}, "no device in common"),
        (["-d", "absent"], {}, "no device matches 'absent'; 0 is GPU"),
        (["--threshold", "nan"], {}, "--threshold"),
        (["--allow", "everything"], {}, "'everything' is not one of"),
    ],
)
def test_refusals(compare, arguments, new_run, message):
    done = compare([result("a/b")], [result("a/b")], *arguments, new_run=new_run)
    assert done.code == 2
    assert message in done.stderr


def test_markdown_keeps_text_as_text(compare, tmp_path):
    name = " ".join(HOSTILE_NAMES)
    run = {"devices": [device(name)]}
    new = [result("a/b", "fail", message=f"{name}\n# x")]
    compare([result("a/b")], new, "-o", tmp_path / "out.md", old_run=run, new_run=run)
    lines = (tmp_path / "out.md").read_text().splitlines()
    heading, row = next(line for line in lines if line.startswith("### ")), lines[-1]
    assert name in html.unescape(heading) and f"{name} # x" in html.unescape(row)
    assert not re.search(r"[<>`*\[\]\\@]", heading + row)
    assert row.count("|") == 3


def test_a_driver_cannot_send_escapes_to_the_terminal(compare):
    done = compare([result("a/b")], [result("a/b", "fail", message="\x1b[2Jgone\nNo regressions")])
    assert "\x1b" not in done.stdout and "\nNo regressions" not in done.stdout

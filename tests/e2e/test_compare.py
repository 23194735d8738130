"""clvet compare: which changes it finds, which fail it, and how it pairs devices."""

import html
import re

import pytest
from results_samples import HOSTILE_NAMES, accuracy, benchmark, device, result, run_here, write


@pytest.fixture
def compare(capfd, tmp_path):
    def run(old, new, *arguments, old_run=None, new_run=None):
        old_path = write(tmp_path / "old.json", old, **(old_run or {}))
        new_path = write(tmp_path / "new.json", new, **(new_run or {}))
        return run_here(capfd, "compare", old_path, new_path, *arguments)

    return run


def changes(done):
    """The text output as {subject: heading}."""
    found, heading = {}, None
    for line in done.stdout.splitlines():
        if re.match(r"  \S", line):
            heading = re.sub(r"\(\d+(, )?", "(", line.strip()).removesuffix(" ()")
        elif re.match(r"    \S", line):
            found[line.strip().split("  ")[0]] = heading
    return found


def test_every_change_of_status(compare):
    new_failure, worse = "New failures (regression)", "Failures that got worse (regression)"
    expected = {
        ("pass", "fail"): new_failure,
        ("pass", "crash"): new_failure,
        ("pass", "timeout"): new_failure,
        ("pass", "error"): new_failure,
        ("skip", "fail"): new_failure,
        (None, "fail"): new_failure,
        ("error", "fail"): new_failure,
        ("fail", "crash"): worse,
        ("crash", "error"): worse,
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


def test_speed_must_pass_both_the_noise_and_the_threshold(compare):
    cases = {
        "a/slower": ("B/s", 90, 0.01),
        "a/longer": ("s", 111, 0.01),
        "a/shorter": ("s", 80, 0.01),
        "a/small": ("B/s", 97, 0.001),
        "a/noisy": ("B/s", 80, 0.3),
    }
    old = [benchmark(test, 100, unit, spread) for test, (unit, _, spread) in cases.items()]
    new = [benchmark(test, value, unit, spread) for test, (unit, value, spread) in cases.items()]
    slower = "Slower (regression)"
    assert changes(compare(old, new)) == {"a/slower": slower, "a/longer": slower, "a/shorter": "Faster"}
    assert changes(compare(old, new, "--threshold", "2"))["a/small"] == slower
    assert compare(old, new, "--threshold", "15%").code == 0


def test_what_the_host_times_has_a_wider_threshold(compare):
    old = [benchmark(test, 100, "B/s", clock="host") for test in ("a/drifts", "a/slower")]
    new = [benchmark("a/drifts", 75, "B/s", clock="host"), benchmark("a/slower", 60, "B/s", clock="host")]
    assert list(changes(compare(old, new))) == ["a/slower"]
    assert len(changes(compare(old, new, "--threshold", "5"))) == 2


def test_a_cpu_has_the_hosts_threshold(compare):
    cpu = {"devices": [device(type="cpu")]}
    old, new = (
        [benchmark("a/drifts", 100), benchmark("a/slower", 100)],
        [benchmark("a/drifts", 75), benchmark("a/slower", 60)],
    )
    assert list(changes(compare(old, new, old_run=cpu, new_run=cpu))) == ["a/slower"]
    assert len(changes(compare(old, new))) == 2


def test_a_few_microseconds_a_launch_are_no_change(compare):
    launches = {"a/short": (20e-6, 85), "a/short_halved": (2e-6, 50), "a/long": (200e-6, 85)}
    old = [benchmark(test, 100, launch_seconds=seconds) for test, (seconds, _) in launches.items()]
    new = [
        benchmark(test, value, launch_seconds=seconds * 100 / value)
        for test, (seconds, value) in launches.items()
    ]
    assert set(changes(compare(old, new))) == {"a/short_halved", "a/long"}


def test_a_lost_figure_is_a_regression(compare):
    done = compare([benchmark("a/b", 1)], [result("a/b", message="the device's timer is wrong")])
    assert changes(done) == {"a/b": "Benchmarks that lost their figure (regression)"}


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
    done = compare(results, results, "-d", "0", "--new-device", "OTHER", old_run=both, new_run=both)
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
    assert changes(done) == {"a/b": "New failures (regression)"}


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

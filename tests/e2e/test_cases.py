"""A failed case ends and the next runs, and a baseline excuses only the failure that it lists."""

import re
import shlex

import pytest

TEST = "toy/cases/0"


def run(toy, orders, *arguments, test=TEST, **options):
    name = test.split(":")[0]
    env = {"TOY": " ".join(f"{name}{'' if o.startswith('=') else ':'}{o}" for o in orders.split())}
    return toy.run(test, *arguments, env=env, **options)


def gated(toy, orders, *arguments, **options):
    return run(toy, orders, "--baseline", "known.csv", *arguments, **options)


def listed(toy, orders, **options):
    """Updates the baseline, and returns its entries."""
    assert gated(toy, orders, "--update-baseline", **options).code == 0
    lines = (toy.folder / "known.csv").read_text().splitlines()
    return [re.sub(r" of=\d+", "", line) for line in lines if line and not line.startswith("# clvet")]


def test_every_case_is_judged_whatever_the_others_do(toy):
    outcome = run(toy, "a=refuse b=crash c=fail d=hang", "--timeout", 3, "--no-rerun")
    record = outcome.records[TEST]
    assert outcome.cases(TEST) == {"a": "refused", "b": "crash", "c": "wrong_result", "d": "hang"}
    assert (record["status"], record["kind"], record["cases_passed"]) == ("timeout", "wrong_result", 1)
    assert record["message"] == record["cases"][0]["message"]
    assert record["checked"] == 3 * 8  # the step counts once, though each worker ran it


def test_case_that_loses_the_context_costs_no_other(toy):
    outcome = run(toy, "b=launch", fault="launch_loses_context")
    assert outcome.cases(TEST) == {"b": "refused"} and outcome.records[TEST]["cases_passed"] == 4


@pytest.mark.parametrize("act", ["fail", "crash"])
def test_failed_step_costs_only_what_needs_it(toy, act):
    outcome = run(toy, f"prepare={act} b=crash")
    assert list(outcome.cases(TEST)) == ["prepare", "b"] and outcome.records[TEST]["cases_passed"] == 3


def test_hangs_in_a_row_end_the_test_as_a_failure_of_its_own(toy):
    outcome = run(toy, "a=hang b=hang c=hang d=hang", "--timeout", 2, "--no-rerun")
    assert list(outcome.cases(TEST)) == ["a", "b", "c", "untried"]


def test_case_has_the_same_inputs_alone_and_its_rerun_line_names_it(toy):
    record = run(toy, "c=fail").records[TEST]
    name, *rest = shlex.split(record["rerun"])[2:]
    again = run(toy, "b=crash c=fail", *rest, test=name)
    assert name == f"{TEST}:c" and again.records[TEST]["cases"] == record["cases"]


def test_patterns_select_cases(toy):
    assert run(toy, "c=fail", test=f"{TEST}:[ab]").records[TEST]["cases_passed"] == 2
    assert run(toy, "", f"{TEST}:a", test=f"{TEST}:B").records[TEST]["cases_passed"] == 2
    assert run(toy, "", test=f"{TEST}:typo").code == 3


def test_skipped_cases_are_named_and_fail_nothing(toy):
    outcome = run(toy, "b=skip")
    assert (outcome.code, outcome.statuses[TEST], outcome.cases(TEST)) == (0, "pass", {"b": "skip"})


def test_error_in_one_case_hides_no_failure_in_another(toy):
    assert run(toy, "a=error").code == 4
    assert run(toy, "a=error b=fail").code == 1


def test_skips_and_flakes_files_name_cases(toy):
    (toy.folder / "list.txt").write_text("cases/0:b$\n")
    assert run(toy, "b=crash", "--skips", "list.txt").records[TEST]["cases_passed"] == 4
    assert run(toy, "b=crash", "--flakes", "list.txt").code == 0
    assert run(toy, "b=crash c=fail", "--flakes", "list.txt").code == 1


def test_update_pins_case_kind_and_count(toy):
    assert listed(toy, "a=fail b=crash d=fail d=fail-more") == [
        f"{TEST}:a|d,Fail,kind=wrong_result wrong=3",
        f"{TEST}:b,Crash,kind=crash",
    ]
    everything = " ".join(f"{name}=refuse" for name in "abcde")
    assert listed(toy, everything) == [f"{TEST}:*,Fail,kind=refused"]
    assert gated(toy, "a=refuse b=refuse").code == 1
    assert gated(toy, "=crash").code == 1
    assert listed(toy, "") == []


@pytest.mark.parametrize(
    ("orders", "verdict", "difference"),
    [
        ("a=fail b=fail", "expected_failure", ""),
        ("a=fail b=fail c=fail", "changed_failure", "the case c is not listed"),
        ("a=fail b=fail b=fail-more", "changed_failure", "3 results are wrong, where it lists 2"),
        ("a=fail b=refuse", "changed_failure", "b is listed as wrong_result"),
        ("=crash", "changed_failure", "the case main is not listed"),
        ("a=fail b=fail c=crash-once", "flaky", ""),
        ("a=fail", "unexpected_pass", "b no longer fails"),
        ("a=fail b=skip", "unexpected_skip", "b no longer fails"),
    ],
)
def test_baseline_excuses_only_what_it_lists(toy, orders, verdict, difference):
    listed(toy, "a=fail b=fail")
    outcome = gated(toy, orders)
    record = outcome.records[TEST]
    assert (record["verdict"], outcome.code) == (verdict, verdict != "expected_failure")
    assert difference in record.get("difference", "") and difference in outcome.stdout


def test_some_cases_alone_agree_with_the_baseline_and_delete_nothing(toy):
    before = listed(toy, "a=fail b=fail")
    assert gated(toy, "a=fail", test=f"{TEST}:a").code == gated(toy, "", test=f"{TEST}:c").code == 0
    assert listed(toy, "", test=f"{TEST}:c") == before


def test_bare_name_covers_the_test_until_an_update_pins_it(toy):
    (toy.folder / "known.csv").write_text(f"# why\n{TEST},Fail,bug 7\n")
    assert gated(toy, "a=fail c=refuse d=crash").code == 0
    assert listed(toy, "a=fail") == ["# why", f"{TEST}:a,Fail,kind=wrong_result wrong=1,bug 7"]


def test_update_keeps_what_was_loosened_by_hand(toy):
    for line in (f"{TEST}:a,Fail,kind=wrong_result wrong=1..2", f"{TEST},Fail,kind=any"):
        (toy.folder / "known.csv").write_text(line)
        assert listed(toy, "a=fail a=fail-more") == [line]


def test_count_that_differs_between_tries_is_not_pinned(toy):
    assert listed(toy, "a=fail a=fail-more-once") == [f"{TEST}:a,Fail,kind=wrong_result"]


def test_race_is_pinned_by_its_kind_alone(toy):
    racing = {"test": "toy/cases/racing"}
    assert listed(toy, "a=fail", **racing) == ["toy/cases/racing,Fail,kind=wrong_result"]
    assert gated(toy, "b=fail b=fail-more c=fail", **racing).code == 0
    assert gated(toy, "a=fail b=refuse", **racing).code == 1


def test_lost_capability_fails_with_no_option(toy):
    listed(toy, "")
    fewer, imageless = gated(toy, "=fewer"), gated(toy, "", fault="images_are_gone")
    assert (fewer.code, list(fewer.cases("driver/capabilities"))) == (1, ["toys"])
    assert (imageless.code, list(imageless.cases("driver/capabilities"))) == (1, ["images"])
    assert gated(toy, "", "--update-baseline", fault="images_are_gone").code == gated(toy, "").code == 0


@pytest.mark.parametrize("arguments", [("--build-options", "-DX"), ("--level", "smoke"), ("--via", "binary")])
@pytest.mark.parametrize("has_header", [True, False])
def test_update_under_other_inputs_deletes_nothing(toy, arguments, has_header):
    entries = listed(toy, "a=fail")
    path = toy.folder / "known.csv"
    if not has_header:
        path.write_text(entries[0])
    before = path.read_text()
    outcome = gated(toy, "", "--update-baseline", *arguments)
    assert (outcome.code, path.read_text()) == (2, before) and "# clvet: level=" in outcome.stderr


def test_baseline_knows_its_driver_and_follows_its_upgrades(toy):
    before = listed(toy, "a=fail")
    other = gated(toy, "", "--update-baseline", stack="rusticl")
    assert other.code == 2 and "Portable Computing Language" in other.stderr
    assert listed(toy, "a=fail", stack="pocl7") == before


@pytest.mark.parametrize("orders", ["a=crash-once a=fail", "a=fail =crash-once", "e=fail prepare=crash-once"])
def test_case_that_never_passed_is_no_flake(toy, orders):
    assert run(toy, orders, "--allow-flaky").code == 1


def test_case_that_fails_in_two_ways_gets_a_line_for_each(toy):
    assert len(listed(toy, "a=crash-once a=fail")) == 2
    assert gated(toy, "a=crash").code == gated(toy, "a=fail").code == 0


def test_step_alone_is_no_pass(toy):
    assert run(toy, "c=fail", test=f"{TEST}:prepare").code == 1
    (toy.folder / "list.txt").write_text("cases/0:[a-e]$\n")
    assert run(toy, "c=fail", "--skips", "list.txt").statuses == {TEST: "skip"}
    (toy.folder / "list.txt").write_text("cases/0:main\n")
    assert run(toy, "=crash", "--skips", "list.txt").statuses == {TEST: "skip"}


def test_case_behind_a_step_that_did_not_pass_keeps_its_line(toy):
    (line,) = listed(toy, "e=fail")
    (toy.folder / "list.txt").write_text("cases/0:prepare\n")
    assert gated(toy, "e=fail", "--skips", "list.txt").code == 0
    assert line in listed(toy, "prepare=crash")


def test_update_mends_the_part_of_a_line_that_ran(toy):
    listed(toy, "a=fail b=fail")
    assert listed(toy, "", test=f"{TEST}:a") == [f"{TEST}:b,Fail,kind=wrong_result"]


def test_flaky_case_excuses_no_other_on_its_line(toy):
    listed(toy, "a=fail b=fail")
    (toy.folder / "list.txt").write_text("cases/0:a$\n")
    outcomes = [
        gated(toy, orders, "--flakes", "list.txt")
        for orders in ("b=fail", "a=fail b=fail b=fail-more", "a=fail")
    ]
    assert [outcome.code for outcome in outcomes] == [0, 1, 1]


def test_other_inputs_excuse_neither_another_kind_nor_a_test_that_is_wrong_throughout(toy, clvet):
    listed(toy, "a=crash")
    assert gated(toy, "a=fail", "--level", "smoke").code == 1
    (toy.folder / "known.csv").write_text(
        "# clvet: level=standard\nmath/exp/f32:*,Fail,kind=wrong_result wrong=9000 of=16000000\n"
    )
    arguments = ("math/exp/f32", "--exact", "--level", "smoke", "--baseline", "known.csv")
    assert clvet.run(*arguments, fault="launch_does_nothing").code == 1


def test_long_options_leave_a_baseline_that_can_be_read(toy):
    options = ("--build-options", " ".join(f"-DA{i:04}=1" for i in range(500)))
    assert gated(toy, "a=fail", *options, "--update-baseline").code == 0
    assert gated(toy, "", *options).code == 1

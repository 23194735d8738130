"""Baselines, the skips and flakes files, and JUnit."""

import re
from xml.etree import ElementTree

import pytest

FEW = "toy/plain/0[0-3]"
NOTE = "# clvet: level=standard seed=1 via=source\n"


def entries(toy):
    lines = (toy.folder / "known.csv").read_bytes().decode().splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith("# clvet"))


def gated(toy, baseline, orders, *arguments):
    if baseline is not None:
        (toy.folder / "known.csv").write_bytes(baseline.encode())
    env = {"TOY": " ".join(f"toy/plain/{order}" for order in orders.split())}
    return toy.run(FEW, "--baseline", "known.csv", *arguments, env=env)


@pytest.mark.parametrize(
    ("entry", "act", "verdict", "code"),
    [
        ("Fail", "fail", "expected_failure", 0),
        ("Crash", "crash", "expected_failure", 0),
        ("Fail", "pass", "unexpected_pass", 1),
        ("Fail", "skip", "unexpected_skip", 1),
        ("Fail", "crash", "changed_failure", 1),
        ("Crash", "fail", "changed_failure", 1),
        ("Pass", "fail", "new_failure", 1),
        ("Pass", "fail-once", "flaky", 1),
        ("Fail", "error", "new_failure", 4),
    ],
)
def test_verdicts(toy, entry, act, verdict, code):
    outcome = gated(toy, f"{NOTE}toy/plain/01,{entry}\n", f"01={act}")
    assert (outcome.records["toy/plain/01"]["verdict"], outcome.code) == (verdict, code)


def test_pass_under_other_conditions_is_not_held_against_the_baseline(toy):
    baseline = f"{NOTE}toy/plain/01,Fail\n"
    assert gated(toy, baseline, "", "--seed", 2).code == 0
    assert gated(toy, baseline, "02=fail", "--seed", 2).code == 1
    assert gated(toy, baseline, "", "--seed", 2, "--update-baseline").code == 2
    assert (toy.folder / "known.csv").read_text() == baseline


def test_baseline_as_people_save_it(toy):
    messy = "\ufeff# CLVET: level = Standard\r\n\r\n  toy/plain/01 ,\tFAIL , 0.5 \r\nToy/Plain/02,crash"
    outcome = gated(toy, messy, "01=fail 02=crash")
    assert (outcome.code, outcome.stderr) == (0, "")


def test_skips_as_people_save_them(toy):
    (toy.folder / "skips.txt").write_bytes(b"\xef\xbb\xbf Plain/01\t\r\n\r\nPLAIN/0[2]$")
    assert list(toy.run(FEW, "--skips", "skips.txt").statuses.values()) == ["pass", "skip", "skip", "pass"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("toy/plain/02", "a comma and a status"),
        ("toy/plain/02;Fail", "a comma and a status"),
        (",Fail", "a comma and a status"),
        ("toy/plain/02,Broken", 'unknown status "Broken"'),
        ("toy/plain/01,Crash", "already listed on line 1"),
        ("t\0o\0y\0", "NUL"),
        ("x" * 5000, "longer than the limit"),
        ("toy/plain/02:,Fail", "a comma and a status"),
        ("toy/plain/02,Fail,kind=odd", "expected kind=KIND"),
        ("toy/plain/02,Fail,kind=crash wrong=9..3", "expected kind=KIND"),
        ("# clvet: sead=2", "a note reads"),
        ("# clvet: level=standrad", "a note reads"),
    ],
    ids=lambda value: value[:12].replace("\0", ""),
)
def test_bad_baseline_line_is_named(toy, line, cause):
    outcome = gated(toy, f"toy/plain/01,Fail\n\n{line}\n", "")
    assert outcome.code == 2 and "known.csv:3: " in outcome.stderr and cause in outcome.stderr


def test_update_keeps_comments_and_tests_that_did_not_run(toy):
    old = "# fixed\r\ntoy/plain/00,Fail\r\n# worse\r\ntoy/plain/01,Fail,bug 7\r\ntoy/plain/50,Fail\r\n"
    outcome = gated(toy, old, "01=crash 02=fail", "--update-baseline")
    new = "# fixed\n# worse\ntoy/plain/01:main,Crash,kind=crash,bug 7\ntoy/plain/50,Fail\n\n"
    new += "toy/plain/02:main,Fail,kind=wrong_result wrong=1 of=8\n"
    assert outcome.code == 0
    assert entries(toy) == new.replace("\n", "\r\n")
    assert gated(toy, None, "01=crash 02=fail").code == 0


def test_update_creates_the_file_and_leaves_out_flakes(toy):
    assert gated(toy, None, "01=fail 02=fail-once", "--update-baseline").code == 1
    assert (toy.folder / "known.csv").read_text().startswith(NOTE)
    assert entries(toy) == "toy/plain/01:main,Fail,kind=wrong_result wrong=1 of=8\n"


def test_shards_update_one_baseline_together(toy):
    env = {"TOY": "toy/plain/00=fail toy/plain/01=fail"}
    update = ("run", "toy/plain/0[01]", "--baseline", "known.csv", "--update-baseline")
    with toy.start(*update, "--shard", "1/2", env=env) as first:
        assert toy(*update, "--shard", "2/2", env=env).code == first.wait() == 0
    assert (toy.folder / "known.csv").read_text().count(",Fail") == 2


def test_strict_skips_catch_a_lost_feature(toy):
    assert gated(toy, None, "01=skip", "--strict-skips", "--update-baseline").code == 0
    assert gated(toy, None, "01=skip 02=skip").code == 0
    lost = gated(toy, None, "01=skip 02=skip", "--strict-skips")
    assert (lost.code, lost.records["toy/plain/02"]["verdict"]) == (1, "unexpected_skip")
    assert lost.records["toy/plain/01"]["verdict"] == "ok"


def test_skips_and_flakes(toy):
    (toy.folder / "skips.txt").write_text("# too slow\nplain/\\d1$\n")
    (toy.folder / "flakes.txt").write_text("(?:02|03)\n")
    lists = ("--skips", "skips.txt", "--flakes", "flakes.txt")
    outcome = gated(toy, "toy/plain/01,Crash\ntoy/plain/03,Fail\n", "01=crash 02=fail-once", *lists)
    assert (outcome.code, outcome.statuses["toy/plain/01"]) == (0, "skip")
    assert outcome.records["toy/plain/02"]["verdict"] == "known_flake"


@pytest.mark.parametrize("option", ["--skips", "--flakes"])
@pytest.mark.parametrize("line", ["toy/plain/01,Fail", "a:b,Fail,kind=crash", "*sin", "(sin", "sin # why"])
def test_bad_expression_is_named(toy, option, line):
    (toy.folder / "list.txt").write_text(f"fine\n{line}\n")
    outcome = toy("run", option, "list.txt")
    assert outcome.code == 2 and "list.txt:2: " in outcome.stderr


def test_lists_shared_with_other_suites_are_read(toy):
    other = "spec@!opengl 1.1@copypixels-sync"
    (toy.folder / "skips.txt").write_text(f"{other}\n(?i)\\bPLAIN/01\n^dEQP-VK\\.api\\.(?:a|b).*\n")
    outcome = gated(toy, f"{other},Fail\n", "01=crash", "--skips", "skips.txt")
    assert (outcome.code, outcome.statuses["toy/plain/01"]) == (0, "skip")


def test_expression_that_backtracks_without_end_is_refused(toy):
    (toy.folder / "skips.txt").write_text("^(.*.*.*)*(.*.*.*)*\\d{3}$\n")
    outcome = toy("run", FEW, "--skips", "skips.txt")
    assert outcome.code == 2 and "steps" in outcome.stderr


def test_junit_shows_what_fails_the_run(toy):
    orders = "00=fail 01=fail 01=noise 02=skip"
    gated(toy, "toy/plain/00,Fail\n", orders, "--junit", "junit.xml")
    (suite,) = ElementTree.parse(toy.folder / "junit.xml").getroot()
    assert [suite.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["4", "1", "0", "2"]
    assert [[child.tag for child in case] for case in suite] == [["skipped"], ["failure"], ["skipped"], []]
    assert '<&"]]>' in suite[1][0].text and "clvet run toy/plain/01" in suite[1][0].text


def test_junit_is_not_green_without_a_device(toy):
    toy("run", "--junit", "junit.xml", "-d", "absent")
    assert ElementTree.parse(toy.folder / "junit.xml").find(".//error") is not None


@pytest.mark.parametrize(
    ("test", "fault"),
    [
        ("math/exp/f64", "exp_second_error"),
        ("math/sinpi/f32/edge", "launch_is_refused"),
        ("math/tan/f32", "tan_is_zero"),
        ("image/formats/read_only", "images_are_gone"),
    ],
)
def test_known_failure_hides_no_second_one(clvet, test, fault):
    arguments = (test, "--exact", "--baseline", "known.csv", "--no-rerun")
    assert clvet.run(*arguments, "--update-baseline", output="before.json").code == 0
    assert clvet.run(*arguments, fault=fault).code == 1
    assert clvet("compare", "before.json", "results.json").code == 1


def test_counts_of_another_processor_are_near_bounds(clvet):
    arguments = ("integer/mad_sat/i64", "--exact", "--baseline", "known.csv", "--no-rerun")
    broken = {"fault": "integer_mad_sat_no_carry"}
    assert clvet.run(*arguments, "--update-baseline", **broken).code == 0
    path = clvet.folder / "known.csv"
    own = path.read_text()
    other = re.sub("processor: .*", "processor: Another", own)
    assert other != own

    def code(baseline, scale, *more, **options):
        path.write_text(re.sub(r"wrong=(\d+)", lambda m: f"wrong={int(int(m[1]) * scale)}", baseline))
        return clvet.run(*arguments, *more, **options).code

    assert [code(own, scale, **broken) for scale in (0.9, 1, 2)] == [1, 0, 1]
    assert [code(other, scale, **broken) for scale in (0.7, 0.9, 2)] == [1, 0, 0]
    assert (code(own, 1), code(other, 1)) == (1, 0)
    assert code(other, 1, "--update-baseline", **broken) == 0
    assert "# clvet processor: several\n" in path.read_text()

"""The smoke level notices any one builtin that gives 0, and any one core call that crashes.

CI tries a seeded sample on PoCL 3.1. CLVET_LONG_TESTS tries them all, each on a stack that offers it.
"""

import os
import random
import re
from fnmatch import fnmatchcase

import pytest
from builtin_tables import (
    LEFT_OUT,
    NO_WRONG_RESULT,
    NO_ZERO,
    NOT_IN_HEADER,
    SMOKE_CASES,
    SMOKE_TESTS,
    USED_BY_OTHERS,
    declared_builtins,
)
from test_api import tabled

LONG = "CLVET_LONG_TESTS" in os.environ
SMOKE = ("--level", "smoke", "--exact", "--no-rerun", "--jobs", 1)
sound_runs = {}
long_only = pytest.mark.skipif(not LONG, reason="takes minutes; set CLVET_LONG_TESTS=1")


def matches(name, patterns):
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def home_of(builtin):
    return next(test for test, patterns in (SMOKE_TESTS | SMOKE_CASES).items() if matches(builtin, patterns))


def builtins_of(test):
    names = sorted({*declared_builtins(), *NOT_IN_HEADER.split()})
    return [name for name in names if not matches(name, " ".join(LEFT_OUT)) and home_of(name) == test]


def fault_for(builtin):
    return "builtin_is_missing" if matches(builtin, f"{NO_WRONG_RESULT} {NO_ZERO}") else "builtin_gives_zero"


def run_broken(clvet, test, fault, names, stack="pocl"):
    return clvet.run(test, *SMOKE, fault=fault, env={"CLVET_FAULT_NAMES": " ".join(names)}, stack=stack)


def failed_builtins(outcome, test):
    cases = outcome.cases(test)
    return {name: kind for name, kind in cases.items() if kind != "skip" and not name.startswith("together")}


def expect_own_cases_fail(clvet, test, names, known, stack="pocl"):
    """Breaks these at once. Their cases must fail, and no other but the `known` ones."""
    for fault, kind in (("builtin_gives_zero", "wrong_result"), ("builtin_is_missing", "refused")):
        if broken := [name for name in names if fault_for(name) == fault]:
            outcome = run_broken(clvet, test, fault, broken, stack)
            assert outcome.code == 1
            assert failed_builtins(outcome, test) == known | dict.fromkeys(broken, kind)


def right_on(clvet, test, names, stack):
    """Those that the stack offers and gets right, and what it gets wrong."""
    sound = clvet.run(test, *SMOKE, stack=stack)
    offered = sound.statuses[test] != "skip"
    return [name for name in names if offered and name not in sound.cases(test)], failed_builtins(sound, test)


def test_the_smoke_level_has_these_tests(clvet):
    smoke = clvet("list", "--level", "smoke").stdout.split()
    assert {*SMOKE_TESTS, *SMOKE_CASES} <= set(smoke)


@pytest.mark.parametrize("test", [test for test in SMOKE_CASES if test.endswith("/every_builtin")])
def test_sample_of_builtins(clvet, test):
    names = [name for name in builtins_of(test) if fault_for(name) == "builtin_gives_zero"]
    names, known = right_on(clvet, test, [n for n in names if not matches(n, USED_BY_OTHERS)], "pocl")
    expect_own_cases_fail(clvet, test, random.Random(test).sample(names, len(names) // 2), known)


def test_builtin_that_does_not_build_hides_no_other(clvet):
    test = "vector/every_builtin"
    outcome = run_broken(clvet, test, "builtin_is_missing", ["shuffle"])
    assert outcome.cases(test) == dict.fromkeys(("together", "together/3", "shuffle"), "refused")


def test_reproducer_has_only_the_wrong_builtin(clvet):
    broken = {"fault": "builtin_gives_zero", "env": {"CLVET_FAULT_NAMES": "clz"}}
    clvet.run("integer/every_builtin", *SMOKE, **broken)
    reproducer = clvet.reproducer("integer/every_builtin", **broken)
    assert (reproducer(**broken).code, reproducer().code) == (1, 0)
    text = "".join(file.read_text() for file in (clvet.folder / "repro").glob("*.c*"))
    assert "clz(a)" in text and "popcount" not in text


@long_only
@pytest.mark.parametrize("test", SMOKE_CASES)
def test_every_builtin_with_a_case(clvet, test):
    """A program for each builtin would take an hour, so a seeded half are broken at a time."""
    left = builtins_of(test)
    for name in [name for name in left if matches(name, USED_BY_OTHERS)]:
        left.remove(name)
        expect_noticed(clvet, test, name)
    wrong_anyway = set()
    for stack in ("pocl", "intel"):
        if not left:
            break
        names, known = right_on(clvet, test, left, stack)
        random.Random(test).shuffle(names)
        for half in (names[::2], names[1::2]):
            expect_own_cases_fail(clvet, test, half, known, stack)
        left = [name for name in left if name not in names]
        wrong_anyway |= known.keys()
    assert set(left) <= wrong_anyway, "no stack offers these"


def expect_noticed(clvet, test, builtin):
    for stack in ("pocl", "intel"):
        if (test, stack) not in sound_runs:
            sound_runs[test, stack] = clvet.run(test, *SMOKE, stack=stack)
        sound = sound_runs[test, stack]
        if sound.statuses[test] == "pass":
            outcome = run_broken(clvet, test, fault_for(builtin), [builtin], stack)
            built = "CL_BUILD_PROGRAM_FAILURE" not in outcome.stdout
            assert (outcome.code, built) == (1, fault_for(builtin) == "builtin_gives_zero"), builtin
            return
    pytest.skip(f"no stack passes {test}")


@long_only
@pytest.mark.parametrize("test", SMOKE_TESTS)
def test_every_other_builtin(clvet, test):
    for builtin in builtins_of(test):
        expect_noticed(clvet, test, builtin)


CALLS = sorted(tabled("call"))


@pytest.mark.parametrize("call", CALLS if LONG else ["clLinkProgram", *random.Random(1).sample(CALLS, 4)])
def test_call_that_crashes(clvet, call):
    smoke = clvet("list", "api", "--level", "smoke").stdout.split()
    (test,) = [name for name in smoke if re.sub("^api/|_|/valid$", "", name) == call[2:].lower()]
    for stack in ("pocl", "intel"):
        outcome = run_broken(clvet, test, "call_crashes", [call], stack)
        if outcome.code != 0:
            break
    # Without the plainest calls there is no device to test, which is exit code 3.
    assert outcome.code in (1, 3) and "signal 11" in outcome.stdout + outcome.stderr, outcome.stdout

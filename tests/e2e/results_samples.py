"""Small results files for the tests of compare and report, and a quick way to run those commands."""

import json
import re

from clvet_reports.cli import run_command
from clvet_reports.results import FAILURE_KINDS, STATUSES
from conftest import Outcome

HOSTILE_NAMES = [
    '"; system("touch owned"); "',
    "'; system('touch owned'); '",
    "`touch owned`",
    "</script><script>document.title='owned'</script>",
    '<img src=x onerror="document.title=`owned`">',
    "=HYPERLINK(1)|*a*|[b](c) @d 100%s%n \\101 x^2_{3} &amp; #1",
]


def run_here(capture, *arguments):
    """In this process, which saves starting Python. `capture` is pytest's capfd."""
    try:
        code = run_command([str(argument) for argument in arguments])
    except SystemExit as wrong_usage:
        code = wrong_usage.code
    return Outcome(code, *capture.readouterr())


def device(name="GPU", platform="Vendor CL", driver="1.0", **more):
    return {"id": f"{platform}/{name}", "platform": platform, "name": name, "driver": driver, **more}


def result(test, status="pass", device=0, **more):
    return {"device": device, "test": test, "status": status, **more}


def case(name, kind="wrong_result", wrong=None, count=None, **more):
    """One that did not pass. `kind` may also be skip or error."""
    status = {"crash": "crash", "hang": "timeout", "skip": "skip", "error": "error"}.get(kind, "fail")
    failure = {key: value for key, value in (("wrong", wrong), ("count", count)) if value}
    kinds = {} if status in ("skip", "error") else {"kind": kind}
    return {"name": name, "status": status, "message": f"of {name}", **kinds, "failure": failure, **more}


def with_cases(test, *cases, total=4, **more):
    """A record of `total` named cases, of which those not given passed."""
    failed = [case for case in cases if case["status"] != "skip"]
    status = max((case["status"] for case in failed), key=STATUSES.index, default="pass")
    kinds = sorted((case["kind"] for case in failed if "kind" in case), key=FAILURE_KINDS.index)
    first = {key: failed[0][key] for key in ("message", "failure")} if failed else {}
    passed = total - len({case["name"] for case in cases} - {"main"})
    record = result(test, status, cases=list(cases), cases_passed=passed, **first)
    return record | ({"kind": kinds[0]} if kinds else {}) | more


def accuracy(test, max_ulp, status="pass", device=0, **metrics):
    return result(test, status, device, metrics={"max_ulp": max_ulp, "limit_ulp": 4, **metrics})


def benchmark(test, value, unit="FLOP/s", spread=0.01, device=0, **metrics):
    interval = {"low": value * (1 - spread), "high": value * (1 + spread)}
    return result(test, device=device, metrics={"value": value, "unit": unit, **interval, **metrics})


def document(results, devices=None, driver_problems=(), **run):
    defaults = {"version": "0.1.0", "kind": "run", "level": "standard", "via": "source", "seed": 1}
    return {
        "schema": 1,
        "run": {**defaults, "seconds": 1, "complete": True, **run},
        "devices": [device()] if devices is None else devices,
        "driver_problems": list(driver_problems),
        "results": results,
    }


def write(path, results, devices=None, **run):
    path.write_text(json.dumps(document(results, devices, **run), indent=1))
    return path


def changes(done):
    """The text output of compare, as {subject: heading}."""
    found, heading = {}, None
    for line in done.stdout.splitlines():
        if re.match(r"  \S", line):
            heading = re.sub(r"\(\d+(, )?", "(", line.strip()).removesuffix(" ()")
        elif re.match(r"    \S", line):
            found[line.strip().split("  ")[0]] = heading
    return found


def write_every_plot(folder, devices):
    """A conformance run and two benchmark runs, from which every kind of plot can be drawn."""
    tests, benchmarks = [], []
    for index in range(len(devices)):
        binades = [
            [sign, exponent, 3 if exponent == 5 else 1] for sign in (-1, 1) for exponent in range(-8, 8)
        ]
        tests.append(accuracy("math/sin/f32", 3, device=index, binades=binades))
        tests.append(accuracy("math/exp/f32", 3, device=index, binades=binades))
        benchmarks += [
            benchmark("math/sin/f32", 2e9, "OP/s", device=index),
            benchmark("nn/conv/first", 5e11, device=index, flops=8e6, bytes=1e6),
            benchmark("peak/compute/f32", 4e12, device=index),
            benchmark("peak/bandwidth/global/read", 5e11, "B/s", device=index),
            benchmark("peak/cache/4k", 9e12, "B/s", device=index, working_set=4096),
            benchmark("peak/cache/64m", 5e11, "B/s", device=index, working_set=2**26),
        ]
    return [
        write(folder / "run.json", tests, devices),
        write(folder / "new.json", benchmarks, devices, kind="bench", started="2026-02-02T00:00:00Z"),
        write(folder / "old.json", benchmarks[2::6], devices, kind="bench", started="2026-02-01T00:00:00Z"),
    ]

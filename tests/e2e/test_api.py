"""Every call, query and error of OpenCL's header is in the api suite's tables, or in api_tables.py."""

import re
import subprocess
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from api_tables import GROUPS, LEFT_OUT, SPECIFIED, TESTED_ELSEWHERE
from conftest import BUILD

INCLUDE = subprocess.check_output(["pkg-config", "--variable=includedir", "OpenCL"], text=True).strip()
HEADER = Path(INCLUDE or "/usr/include", "CL/cl.h").read_text()
QUERY_CALLS = {
    "command_queue": "CommandQueue",
    "mem": "MemObject",
    "profiling": "EventProfiling",
    "kernel_exec": None,  # these are set, not asked
}


def tabled(kind):
    lines = subprocess.check_output(BUILD / "tests/list_api", text=True).splitlines()
    rows = [line.split() for line in lines if line.startswith(f"{kind} ")]
    return {call if kind == "call" else f"{call} {name}" for _, call, name in rows}


def declared_calls():
    return set(re.findall(r"CL_API_CALL\s+(cl[A-Z]\w+)\s*\(", HEADER))


def declared_queries():
    queries = set()
    for subject, section in re.findall(r"^/\* cl_(\w+)_info \*/$(.*?)(?=^/\* cl_)", HEADER, re.M | re.S):
        if name := QUERY_CALLS.get(subject, subject.title().replace("_", "")):
            queries |= {f"clGet{name}Info {query}" for query in re.findall(r"#define (CL_\w+)", section)}
    return queries


def specified_errors():
    pairs = set()
    for call, words in re.findall(r"^(cl\w+):(.*(?:\n .*)*)", SPECIFIED, re.M):
        names = " ".join(GROUPS.get(word, word) for word in words.split()).split()
        pairs |= {f"{call} {name if name.startswith('CL_') else f'CL_INVALID_{name}'}" for name in names}
    return pairs


def unused_errors():
    """The header's errors that no call has in SPECIFIED."""
    used = {pair.split()[1] for pair in specified_errors()}
    return {f"any {name}" for name in re.findall(r"#define (CL_\w+) +-\d+$", HEADER, re.M)} - {
        f"any {name}" for name in used | {"CL_BUILD_NONE", "CL_BUILD_ERROR", "CL_BUILD_IN_PROGRESS"}
    }


KINDS = {
    "call": (declared_calls, 112),
    "query": (declared_queries, 200),
    "error": (lambda: specified_errors() | unused_errors(), 350),
}


def is_listed(item):
    return any(fnmatchcase(item, pattern) for pattern in TESTED_ELSEWHERE | LEFT_OUT)


@pytest.mark.parametrize("kind", KINDS)
def test_each_is_covered_or_listed(kind):
    declared, least = KINDS[kind]
    covered = tabled(kind)
    assert sorted(item for item in declared() - covered if not is_listed(item)) == []
    assert sorted(covered - declared()) == [], "the suite expects what OpenCL does not specify"
    assert len(covered) >= least


def test_every_listed_gap_is_real(clvet):
    gaps = {item for kind, (declared, _) in KINDS.items() for item in declared() - tabled(kind)}
    listed = TESTED_ELSEWHERE | LEFT_OUT
    assert [pattern for pattern in listed if not any(fnmatchcase(gap, pattern) for gap in gaps)] == []
    assert set(TESTED_ELSEWHERE.values()) <= set(clvet("list").stdout.split())


def test_smoke_level_makes_every_call(clvet):
    smoke = clvet("list", "--level", "smoke").stdout.split()
    made = {name.split("/")[1].replace("_", "") for name in smoke if re.fullmatch(r"api/\w+/valid", name)}
    assert made >= {call.removeprefix("cl").lower() for call in tabled("call")}


def test_broken_call_is_one_failure_and_hides_no_row(clvet):
    test = "api/enqueue_copy_buffer/errors"
    assert clvet.run(test, "--no-rerun", fault="api_copy_refused_and_lax").cases(test) == {
        "unspoiled": "refused",
        "from/past_end": "accepted",
    }


def test_one_missing_check_is_one_cause_in_every_call(clvet):
    calls = [
        f"api/enqueue_{call}/errors:wait/failed" for call in ("read_buffer", "write_image", "map_buffer")
    ]
    records = clvet.run(*calls, "--no-rerun", stack="pocl3").records.values()
    cause = "CL_SUCCESS in place of CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"
    assert [record["cause"] for record in records] == [cause] * 3

"""Every fault of the layer is caught by the test that it names, which passes without it, and reproduced."""

import shlex
import subprocess

import pytest
from conftest import BUILD

FAULTS = sorted(
    line.split("\t") for line in subprocess.check_output(BUILD / "tests/list_faults", text=True).splitlines()
)
passes_without_fault = {}


@pytest.mark.parametrize(("fault", "command", "test", "status", "more"), FAULTS, ids=[f[0] for f in FAULTS])
def test_fault_is_caught(clvet, fault, command, test, status, more):
    arguments = (test, "--exact", "--no-rerun", *shlex.split(more))
    if (command, arguments) not in passes_without_fault:
        passes_without_fault[command, arguments] = clvet.run(*arguments, command=command).code == 0
    assert passes_without_fault[command, arguments]

    faulty = clvet.run(*arguments, command=command, fault=fault)
    record = faulty.records[test]
    assert (faulty.code, record["status"]) == (1, status), faulty.stdout
    assert "value" not in record.get("metrics", {})
    assert "error:" not in record["message"], "the fault broke the build instead of a result"

    if command == "run":
        reproducer = clvet.reproducer(test, fault=fault)
        shown, clean = reproducer(fault=fault), reproducer()
        assert (shown.code, clean.code) == (1, 0), shown.stderr + clean.stderr

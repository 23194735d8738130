"""clvet fuzz, and the reducer under clvet repro, on Oclgrind with planted faults."""

import re
import signal

import pytest
from conftest import wait_until

# With this seed, the first programs miss Oclgrind's own defect in `switch`.
FUZZ = ("fuzz", "compiler/flow", "--seed", 2, "-j", 1, "-o", "finds")


def fuzz_until(clvet, pattern, fault, *more):
    """Presses Ctrl-C once a file matches."""
    with clvet.start(*FUZZ, "--seconds", 600, *more, stack="oclgrind", fault=fault) as process:
        try:
            wait_until(lambda: any(clvet.folder.glob(f"finds/{pattern}")) or process.poll() is not None)
        finally:
            process.send_signal(signal.SIGINT)
        stdout, stderr = process.communicate(timeout=60)
    assert process.returncode == 1, stdout + stderr
    return next(clvet.folder.glob(f"finds/{pattern}")), stdout


def source_of(path):
    return path.read_text().split("!*/")[1].strip()


def kinds_on_rerun(clvet, path, fault, *more):
    outcome = clvet.run("--tests", path, "--no-rerun", *more, stack="oclgrind", fault=fault)
    return [record.get("kind", record["status"]) for record in outcome.records.values()]


@pytest.mark.parametrize(
    ("fault", "kind", "word"),
    [
        ("compiler_continue_breaks", "wrong_result", "continue;"),
        ("compiler_no_switch", "refused", "switch"),
        ("compiler_crash_on_do", "crash", "while"),
    ],
)
def test_a_find_is_small_and_fails_only_with_the_fault(clvet, fault, kind, word):
    path, stdout = fuzz_until(clvet, f"{kind}-*.cl", fault)
    assert path.name in stdout
    assert word in source_of(path)
    assert len(source_of(path).splitlines()) <= 25
    assert kinds_on_rerun(clvet, path, fault) == [kind]
    assert kinds_on_rerun(clvet, path, None) == ["pass"]


def test_an_interrupt_loses_no_find(clvet):
    path, stdout = fuzz_until(clvet, "*.cl", "compiler_hang_on_do", "--timeout", 3)
    assert re.search(r"[1-9]\d* failed", stdout)
    assert kinds_on_rerun(clvet, path, "compiler_hang_on_do", "--timeout", 3) == ["hang"]


def test_no_find_is_a_success(clvet):
    outcome = clvet(*FUZZ, "--seconds", 1, stack="oclgrind")
    assert outcome.code == 0, outcome.stdout
    assert re.search(r"[1-9]\d* programs in 1 s .* 0 failed", outcome.stdout)
    assert not any((clvet.folder / "finds").iterdir())


def test_a_device_that_runs_no_program_is_no_success(clvet):
    outcome = clvet("fuzz", "compiler/subgroup", "--seconds", 1, "-j", 1, "-o", "finds", stack="oclgrind")
    assert (outcome.code, outcome.stderr) == (4, "clvet: the device ran no program\n")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ((), 2, "needs -o DIR"),
        (("-o", "/dev/null"), 2, "cannot write in /dev/null"),
        (("-o", "finds", "math"), 2, "selects no family"),
        (("-o", "finds", "--seconds", "soon"), 2, "--seconds"),
        (("-o", "finds", "-d", "abacus"), 3, "no device matches"),
    ],
)
def test_mistakes_are_named(clvet, arguments, code, message):
    outcome = clvet("fuzz", *arguments, stack="oclgrind")
    assert (outcome.code, message in outcome.stderr) == (code, True), outcome.stderr


def test_repro_gives_the_reduced_file(clvet):
    options = {"stack": "oclgrind", "fault": "compiler_no_switch"}
    assert clvet.run("compiler/flow/000", "--no-rerun", **options).code == 1
    assert clvet("repro", "results.json", "compiler/flow/000", "-o", "repro", **options).code == 0
    assert len(source_of(clvet.folder / "repro/repro.cl").splitlines()) <= 8


def test_only_a_running_kernel_gets_less_than_the_timeout(clvet):
    arguments = ("run", "compiler/integer/000:p0", "--no-rerun", "--timeout", 21)
    with (
        clvet.start(*arguments, fault="kernel_runs_for_ever") as running,
        clvet.start(*arguments, fault="kernel_never_starts") as compiling,
    ):
        assert "no progress for 20 s" in running.communicate(timeout=300)[0]
        assert "no progress for 21 s" in compiling.communicate(timeout=300)[0]
    assert (running.returncode, compiling.returncode) == (1, 1)

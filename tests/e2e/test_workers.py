"""Whatever a driver does costs one test, and never looks like a pass."""

import os
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import load_results, wait_until

FEW = "toy/plain/0[0-3]"


def others_pass(outcome, name):
    others = {status for test, status in outcome.statuses.items() if test != name}
    return others == {"pass"} and outcome.results["run"]["complete"]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("act", "status", "message"),
    [
        ("crash", "crash", "signal 6"),
        ("exit", "crash", "exited with status 0"),
        ("fail", "fail", "element 3"),
    ],
)
def test_misbehaviour_costs_one_test(toy, act, status, message, jobs):
    outcome = toy.run(FEW, "-j", jobs, env={"TOY": f"toy/plain/02={act}"})
    record = outcome.records["toy/plain/02"]
    assert (outcome.code, record["status"], record["verdict"]) == (1, status, "new_failure")
    assert message in record["message"] and record["failure"]["case"] == "acting on orders"
    assert others_pass(outcome, "toy/plain/02")


def test_crash_keeps_its_log(toy):
    assert "last words" in toy.run(FEW, env={"TOY": "toy/plain/02=crash"}).records["toy/plain/02"]["log"]


@pytest.mark.parametrize("act", ["hang", "babble"])
def test_timeout_counts_seconds_without_progress(toy, act):
    orders = f"toy/plain/02={act} toy/plain/01=slow"
    outcome = toy.run(FEW, "--timeout", 2.5, "--no-rerun", "-j2", env={"TOY": orders})
    assert (outcome.code, outcome.statuses["toy/plain/02"]) == (1, "timeout")
    assert others_pass(outcome, "toy/plain/02")


def test_noise_goes_to_that_tests_log_and_is_bounded(toy):
    outcome = toy.run(FEW, "-j1", env={"TOY": "toy/plain/02=noise"})
    log = outcome.records["toy/plain/02"]["log"]
    assert outcome.code == 0 and "noise" not in outcome.stdout + outcome.stderr
    assert log.startswith("noise on stdout") and log.endswith("line 19999\n") and len(log) < 10000
    assert sum("log" in record for record in outcome.records.values()) == 1


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ("launch_crashes", "crash"),
        ("launch_exits", "crash"),
        ("launch_hangs", "timeout"),
        ("launch_loses_context", "fail"),
        ("launch_does_nothing", "fail"),
        ("launch_prints", "pass"),
    ],
)
def test_faulty_driver_costs_one_test(toy, fault, status):
    assert toy.run("toy/kernel/right").code == 0  # also fills the kernel cache, for the short timeout
    outcome = toy.run("toy/kernel/right", FEW, "-j1", "--timeout", 3, "--no-rerun", fault=fault)
    assert outcome.statuses["toy/kernel/right"] == status
    assert others_pass(outcome, "toy/kernel/right")


def test_dead_device_is_given_up(toy):
    outcome = toy.run("toy/plain", "-j2", fault="device_is_dead")
    assert outcome.code == 3 and set(outcome.statuses.values()) == {"error"}
    assert outcome.stdout.count("given up") == 1
    assert (toy.folder / "results.json.journal").exists()


def test_failure_is_a_bug_report_whose_command_shows_it_again(toy):
    env = {"TOY": "toy/plain/02=fail"}
    outcome = toy.run(FEW, "--seed", 7, "--build-options", "-DA='b c' $(x)", env=env)
    record = outcome.records["toy/plain/02"]
    for text in (record["failure"]["got"], record["failure"]["allowed"], "Toy, 1", record["rerun"]):
        assert text in outcome.stdout
    again = toy.run(*shlex.split(record["rerun"])[2:], env=env)
    assert again.results["run"]["build_options"] == "-DA='b c' $(x)"
    assert [r["failure"] for r in again.results["results"]] == [record["failure"]]


def test_poison_and_guard_catch_idle_and_overrunning_kernels(toy):
    records = toy.run("toy/kernel/idle", "toy/kernel/overrun", "--no-rerun").records
    assert "poison" in records["toy/kernel/idle"]["message"]
    assert "guard" in records["toy/kernel/overrun"]["message"]


def test_build_options_reach_the_compiler(toy):
    assert toy.run("toy/kernel/option", "--build-options", "-DFACTOR=1").code == 0
    refused = toy.run("toy/kernel/option", "--no-rerun")
    assert refused.code == 1 and "FACTOR" in refused.records["toy/kernel/option"]["message"]


def test_oclgrind_diagnostics_fail_a_test_whose_results_are_right(toy):
    outcome = toy.run("toy/kernel/right", "toy/kernel/stray", "toy/kernel/race", stack="oclgrind")
    assert outcome.statuses["toy/kernel/right"] == "pass" and outcome.code == 1
    assert "Invalid read" in outcome.records["toy/kernel/stray"]["message"]
    assert "data race" in outcome.records["toy/kernel/race"]["message"]


def test_oclgrind_is_heard_after_it_has_reached_its_limit_of_diagnostics(toy):
    outcome = toy.run("toy/kernel/noisy", "toy/kernel/stray", "-j1", "--no-rerun", stack="oclgrind")
    assert outcome.cases("toy/kernel/noisy").keys() == {"diagnostic/invalid_read", "diagnostic/suppressed"}
    assert outcome.cases("toy/kernel/stray").keys() == {"diagnostic/invalid_read"}


def test_what_judged_nothing_is_no_pass(toy):
    idle = toy.run(FEW, env={"TOY": "toy/plain/00=idle"})
    assert (idle.code, idle.statuses["toy/plain/00"]) == (4, "error")
    assert idle.stdout.endswith("clvet could not run them.\n")
    skipped = toy.run("toy/plain/00", env={"TOY": "toy/plain/00=skip"})
    assert (skipped.code, skipped.records["toy/plain/00"]["message"]) == (3, "needs cl_toy_feature")


def test_driver_cannot_change_how_the_next_test_computes(toy):
    assert toy.run(FEW, "-j1", env={"TOY": "toy/plain/03=round-up"}).code == 0


def test_repeat_runs_a_test_again(toy):
    record = toy.run("toy/plain/00", "--repeat", 5).records["toy/plain/00"]
    assert (record["runs"], record["checked"]) == (5, 40)


@pytest.mark.parametrize(
    "orders",
    ["toy/plain/02=crash-once", "toy/plain/02=hang-once", "toy/plain/02=crash-once toy/plain/03=crash-once"],
)
def test_death_that_does_not_repeat_is_flaky(toy, orders):
    outcome = toy.run(FEW, "-j2", "--timeout", 3, env={"TOY": orders})
    assert (outcome.code, outcome.records["toy/plain/02"]["verdict"]) == (1, "flaky")


def test_crash_beside_a_known_crash_is_not_excused_by_it(toy):
    (toy.folder / "known.csv").write_text("toy/plain/01,Crash\n")
    arguments = ("toy/plain/0[12]", "-j2", "--baseline", "known.csv")
    env = {"TOY": "toy/plain/01=crash toy/plain/02=crash-once"}
    outcome = toy.run(*arguments, env=env)
    assert (outcome.code, outcome.records["toy/plain/02"]["verdict"]) == (1, "flaky")
    (toy.folder / "02.once").unlink()
    allowed = toy.run(*arguments, "--allow-flaky", env=env)
    assert (allowed.code, allowed.records["toy/plain/02"]["verdict"]) == (0, "known_flake")


def processes_in(folder):
    def works_there(process):
        try:
            return (process / "cwd").readlink() == folder
        except OSError:
            return False

    return [process.name for process in Path("/proc").glob("[0-9]*") if works_there(process)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_leaves_a_valid_file_and_no_process(toy, number):
    env = {"TOY": "toy/plain/02=child toy/plain/01=hang", "TMPDIR": toy.folder}
    with toy.start("run", FEW, "-j1", "-o", "r.json", env=env) as process:
        journal = toy.folder / "r.json.journal"
        wait_until(lambda: journal.exists() and "0 toy/plain/01" in journal.read_text())
        process.send_signal(number)
        assert process.wait() == 4
    results = load_results(toy.folder / "r.json")
    assert not results["run"]["complete"] and len(results["results"]) == 2
    wait_until(lambda: not processes_in(toy.folder))
    assert not list(toy.folder.glob("clvet-*"))


def test_failure_whose_rerun_is_interrupted_is_still_a_bug_report(toy):
    env = {"TOY": "toy/plain/02=crash-once toy/plain/02=hang"}
    with toy.start("run", "toy/plain/02", "-o", "r.json", env=env) as process:
        journal = toy.folder / "r.json.journal"
        wait_until(lambda: journal.exists() and journal.read_text().count("0 toy/plain/02") == 2)
        process.terminate()
    (record,) = load_results(toy.folder / "r.json")["results"]
    assert record["status"] == "crash" and record["rerun"].startswith("clvet run toy/plain/02")


def test_time_for_which_a_worker_waits_for_a_core_is_no_hang(toy):
    """A second of computing takes over five, where the worker gets less than a fifth of the core."""
    core = {min(os.sched_getaffinity(0))}

    def humble():
        os.sched_setaffinity(0, core)
        os.nice(7)

    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as rival:
        try:
            os.sched_setaffinity(rival.pid, core)
            arguments = ("toy/plain/00", "--timeout", 4, "--no-rerun")
            outcome = toy.run(*arguments, env={"TOY": "toy/plain/00=compute"}, preexec_fn=humble)
        finally:
            rival.kill()
    assert outcome.code == 0, outcome.stdout


def test_time_for_which_a_job_was_suspended_is_no_hang(toy):
    arguments = ("toy/plain/00", "--timeout", 3, "--no-rerun", "-o", "r.json")
    with toy.start("run", *arguments, env={"TOY": "toy/plain/00=slow"}) as supervisor:
        journal = toy.folder / "r.json.journal"
        wait_until(lambda: journal.exists() and "0 toy/plain/00" in journal.read_text())
        worker = next(pid for pid in map(int, processes_in(toy.folder)) if pid != supervisor.pid)
        for process, number, pause in [
            (worker, signal.SIGSTOP, 0.3),
            (supervisor.pid, signal.SIGSTOP, 3),
            (supervisor.pid, signal.SIGCONT, 0.3),
            (worker, signal.SIGCONT, 0),
        ]:
            os.kill(process, number)
            time.sleep(pause)
        assert supervisor.wait() == 0


def test_workers_die_with_a_killed_supervisor(toy):
    with toy.start("run", "toy/plain/00", env={"TOY": "toy/plain/00=hang"}) as process:
        wait_until(lambda: len(processes_in(toy.folder)) > 1)
        time.sleep(0.2)
        process.kill()
    wait_until(lambda: not processes_in(toy.folder))


@pytest.mark.parametrize("fault", ["launch_crashes", "launch_exits", "launch_hangs"])
def test_death_names_its_call_and_the_drivers_frames(toy, fault):
    assert toy.run("toy/kernel/right").code == 0  # also fills the kernel cache, for the short timeout
    outcome = toy.run("toy/kernel/right", "toy/kernel/idle", "--timeout", 3, "--no-rerun", fault=fault)
    first, second = outcome.results["results"]
    stack = first["failure"]["backtrace"]
    assert first["failure"]["call"] == "clEnqueueNDRangeKernel" and first["cause"] == second["cause"]
    assert "libfault_layer.so+0x" in stack and "launch_" in stack and "show_stack" not in stack
    assert ("thread 2:" in stack) == (fault == "launch_hangs")


def test_known_crashes_on_a_gpu_run_before_every_other_test(toy):
    (toy.folder / "known.csv").write_text("toy/plain/00,Crash\ntoy/plain/07,Crash\n")
    env = {"TOY": "toy/plain/00=crash toy/plain/07=crash"}
    outcome = toy.run("toy/plain/0?", "-j2", "--baseline", "known.csv", fault="slow_gpu", env=env)
    assert (
        outcome.code == 0 and re.findall(r"^(crash|pass) ", outcome.stdout, re.MULTILINE)[:2] == ["crash"] * 2
    )

"""What a driver does wrong outside any test fails the run, under a name that a baseline can list."""

import shlex

import pytest

TESTS = ("toy/grouped", "toy/plain/00", "--timeout", 10)
FAULTS = [
    ("first_context_crashes", "driver/startup", {"main": "crash"}),
    ("first_context_is_refused", "driver/startup", {"main": "refused"}),
    ("context_release_crashes", "driver/teardown", {"release": "crash"}),
    ("context_release_is_refused", "driver/teardown", {"release": "refused"}),
    ("exit_handler_crashes", "driver/teardown", {"exit": "crash"}),
    ("large_program_crashes", "driver/shared_program/toy", {"main": "crash"}),
    ("large_program_is_refused", "driver/shared_program/toy", {"main": "refused"}),
    ("image_query_fails", "driver/queries", {"cl_device_image_support": "refused"}),
    ("compiler_query_fails", "driver/queries", {"cl_device_compiler_available": "refused"}),
]


def run(toy, fault, *arguments):
    (toy.folder / "first.once").unlink(missing_ok=True)
    return toy.run(*arguments, fault=fault)


@pytest.mark.parametrize(("fault", "name", "cases"), FAULTS, ids=[row[0] for row in FAULTS])
def test_fault_fails_its_own_record_and_no_test(toy, fault, name, cases):
    outcome = run(toy, fault, *TESTS)
    assert (outcome.code, outcome.cases(name)) == (1, cases)
    assert {status for test, status in outcome.statuses.items() if test != name} == {"pass"}
    assert name in run(toy, fault, *shlex.split(outcome.records[name]["rerun"])[2:]).records

    known = (*TESTS, "--baseline", "known.csv")
    assert run(toy, fault, *known, "--update-baseline").code == 0
    assert run(toy, fault, *known, "-j2").code == run(toy, None, *known).code == 0


def test_hang_at_teardown_is_a_timeout(toy):
    outcome = run(toy, "context_release_hangs", "toy/plain/00", "--timeout", 3)
    assert (outcome.code, outcome.cases("driver/teardown")) == (1, {"release": "hang"})


def test_refused_release_fails_the_case_that_owned_the_object(toy):
    outcome = run(toy, "memory_release_is_refused", "toy/plain/00")
    assert outcome.code == 1 and "clReleaseMemObject" in outcome.records["toy/plain/00"]["cause"]


def test_wrong_result_in_a_shared_program_shows_again_in_every_rerun(toy):
    fault = "large_program_is_miscompiled"
    assert run(toy, fault, "toy/grouped/1").code == 0
    record = run(toy, fault, "toy/grouped").records["toy/grouped/1"]
    assert record["verdict"] == "new_failure"
    reproducer = toy.reproducer("toy/grouped/1", fault=fault)
    assert (reproducer(fault=fault).code, reproducer().code) == (1, 0)
    assert run(toy, fault, *shlex.split(record["rerun"])[2:]).code == 1


def test_shards_that_each_saw_the_fault_merge_into_one_record(toy):
    for shard in (1, 2):
        toy.run(*TESTS, "--shard", f"{shard}/2", output=f"{shard}.json", fault="exit_handler_crashes")
    merged = toy.run("1.json", "2.json", "--gate", command="merge")
    assert (merged.code, [r["test"] for r in merged.results["results"]].count("driver/teardown")) == (1, 1)


def test_device_below_opencl_1_2_is_declined_in_a_note(toy):
    outcome = run(toy, "device_is_1_1", "toy/plain/00")
    (problem,) = outcome.results["driver_problems"]
    assert outcome.code == 3 and not problem["failed"] and "needs OpenCL 1.2" in outcome.stdout


@pytest.mark.parametrize("fault", [row[0] for row in FAULTS] + ["large_program_is_miscompiled"])
def test_fault_fails_the_smoke_level(clvet, fault):
    # In bytes: less than the program that the two tests of convert/f32 share, and more than either's own.
    tests = ("convert/f32", "--level", "smoke", "--no-rerun")
    assert clvet.run(*tests, fault=fault, env={"CLVET_FAULT_BYTES": 30000}).code == 1


def test_teardown_is_judged_where_every_worker_died(toy):
    outcome = toy.run("toy/plain/00", fault="context_release_crashes", env={"TOY": "toy/plain/00=crash"})
    assert outcome.cases("driver/teardown") == {"release": "crash"}


def test_failure_in_a_shared_program_keeps_its_line_in_a_narrower_run(toy):
    fault, known = "large_program_is_miscompiled", ("--baseline", "known.csv")
    assert run(toy, fault, "toy/grouped", *known, "--update-baseline").code == 0
    assert run(toy, fault, "toy/grouped/1", *known).records["toy/grouped/1"]["verdict"] == "expected_failure"

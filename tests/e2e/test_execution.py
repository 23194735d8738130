"""The atomic, workgroup, subgroup and vector suites, beyond the faults that PoCL 3.1 can show."""

import pytest


def test_litmus_counts_every_instance(clvet):
    name = "atomic/litmus/message_passing/acq_rel/global"
    record = clvet.run(name).records[name]
    outcomes = record["metrics"]["outcomes"]
    assert set(outcomes) == {"r0=0 r1=0 x=1 y=1", "r0=0 r1=1 x=1 y=1", "r0=1 r1=1 x=1 y=1"}
    assert sum(outcomes.values()) == record["checked"]
    assert record["metrics"]["weak_outcomes"] == 0
    assert not record.get("measurement")


def test_forbidden_outcome_is_only_counted_under_a_weaker_order(clvet):
    name = "atomic/litmus/message_passing/relaxed/global"
    record = clvet.run(name, fault="atomic_stale_load").records[name]
    assert (record["status"], record["measurement"]) == ("pass", True)
    assert record["metrics"]["weak_outcomes"] == record["metrics"]["outcomes"]["r0=1 r1=0 x=1 y=1"] > 0


def test_litmus_tests_that_forbid_nothing_are_measurements(clvet):
    records = clvet.run("atomic/litmus/*/seq_cst/local", "atomic/litmus/*/relaxed/global").records
    assert len(records) == 16 and all("outcomes" in record["metrics"] for record in records.values())
    needs_single_order = ("store_buffering", "crossed_writes", "independent_reads")
    needs_release = ("message_passing", "load_buffering")
    assert {name for name, record in records.items() if record.get("measurement")} == {
        *(f"atomic/litmus/{shape}/seq_cst/local" for shape in needs_single_order),
        *(f"atomic/litmus/{shape}/relaxed/global" for shape in needs_single_order + needs_release),
    }


# Each launches partial sub-groups or a narrower last work-group. Intel fails queries/more_dimensions anyway.
PARTLY_FILLED = (
    *(
        f"subgroup/queries/{name}"
        for name in ("size", "one_dimension", "non_uniform", "enqueued_count", "host")
    ),
    "subgroup/barrier/local",
    "subgroup/reduce_add/i32",
    "subgroup/scan_inclusive_add/i32",
    "subgroup/broadcast/i32",
    "subgroup/intel_shuffle_down/u64",
    "workgroup/broadcast_2d/i32",
    "workgroup/scan_inclusive_add/i32",
    "workgroup/ids/non_uniform",
)


@pytest.mark.parametrize(
    ("fault", "failing"),
    [
        ("subgroup_last_one_full", {"subgroup/queries/size"}),
        ("workgroup_last_one_full", {"workgroup/ids/non_uniform"}),
        ("workgroup_non_uniform_query", {"workgroup/ids/non_uniform", "subgroup/queries/non_uniform"}),
    ],
)
def test_wrong_query_fails_no_test_that_could_have_relied_on_it(clvet, fault, failing):
    statuses = clvet.run(*PARTLY_FILLED, "--no-rerun", stack="intel", fault=fault).statuses
    others = {name: status for name, status in statuses.items() if status != "pass"}
    assert others == dict.fromkeys(failing, "fail")


def test_size_of_zero_that_pocl_lists_is_a_failure(clvet):
    name = "subgroup/queries/required_size"
    record = clvet.run(name, "--no-rerun", stack="pocl7").records[name]
    assert record["status"] == "fail" and "a size of 0" in record["message"]
    assert record["checked"] > 1, "the sizes that are valid were not tried"


def test_missing_capability_is_named(clvet):
    records = clvet.run("subgroup/ballot/u32", "atomic/fetch_add/f32/global", stack="pocl3").records
    assert "cl_khr_subgroup_ballot" in records["subgroup/ballot/u32"]["message"]
    assert "cl_ext_float_atomics" in records["atomic/fetch_add/f32/global"]["message"]


def test_only_the_long_loop_meets_the_limit_of_rusticl(clvet):
    tests = ("workgroup/language/long_loop", "workgroup/language/large_array", "workgroup/local/largest")
    statuses = clvet.run(*tests, "--no-rerun", stack="rusticl22").statuses
    assert [name for name in tests if statuses[name] != "pass"] == ["workgroup/language/long_loop"]

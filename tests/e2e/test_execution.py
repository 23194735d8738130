"""The atomic, workgroup, subgroup and vector suites, beyond the faults that PoCL 3.1 can show."""


def test_litmus_counts_every_instance(clvet):
    name = "atomic/litmus/message_passing/acq_rel/global"
    record = clvet.run(name).records[name]
    outcomes = record["metrics"]["outcomes"]
    assert set(outcomes) == {"r0=0 r1=0 x=1 y=1", "r0=0 r1=1 x=1 y=1", "r0=1 r1=1 x=1 y=1"}
    assert sum(outcomes.values()) == record["checked"]
    assert record["metrics"]["weak_outcomes"] == 0


def test_forbidden_outcome_is_only_counted_under_a_weaker_order(clvet):
    name = "atomic/litmus/message_passing/relaxed/global"
    record = clvet.run(name, fault="atomic_stale_load").records[name]
    assert record["status"] == "pass"
    assert record["metrics"]["weak_outcomes"] == record["metrics"]["outcomes"]["r0=1 r1=0 x=1 y=1"] > 0


def test_missing_capability_is_named(clvet):
    records = clvet.run("subgroup/ballot/u32", "atomic/fetch_add/f32/global").records
    assert "cl_khr_subgroup_ballot" in records["subgroup/ballot/u32"]["message"]
    assert "cl_ext_float_atomics" in records["atomic/fetch_add/f32/global"]["message"]


def test_only_the_long_loop_meets_the_limit_of_rusticl(clvet):
    tests = ("workgroup/language/long_loop", "workgroup/language/large_array", "workgroup/local/largest")
    statuses = clvet.run(*tests, "--no-rerun", stack="rusticl").statuses
    assert [name for name in tests if statuses[name] != "pass"] == ["workgroup/language/long_loop"]

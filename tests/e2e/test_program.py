"""Faults of the program suite that have no reproducer, and so are not in test_faults.py."""


def test_a_released_kernel_that_stays_attached_fails_the_second_build(clvet):
    test = "program/build/again"
    assert clvet.run(test, "--exact", "--no-rerun").statuses == {test: "pass"}
    record = clvet.run(test, "--exact", "--no-rerun", fault="program_kernel_leaks").records[test]
    assert record["status"] == "fail"
    assert "CL_INVALID_OPERATION" in record["message"]

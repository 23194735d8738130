"""clvet repro itself. test_faults.py also builds a reproducer for every fault of a test."""

import json

import pytest


@pytest.mark.parametrize(
    ("fault", "shown"),
    [
        ("launch_does_nothing", "got:      7b 7b 7b 7b"),
        ("launch_crashes", "a crash"),
        ("launch_exits", "an exit"),
        ("launch_hangs", "a hang"),
        ("launch_loses_context", "error -5"),
    ],
)
def test_reproducer_tells_the_faulty_driver_from_the_good_one(toy, fault, shown):
    limit = ("--timeout", 4) if fault == "launch_hangs" else ()
    assert toy.run("toy/kernel/right").code == 0  # also fills the kernel cache, for the short timeout
    assert toy.run("toy/kernel/right", "--no-rerun", *limit, fault=fault).code == 1
    reproducer = toy.reproducer("toy/kernel/right", *limit, fault=fault)
    faulty = reproducer(fault=fault)
    assert faulty.code == 1 and shown in faulty.stderr
    assert reproducer().code == 0
    assert reproducer("no such device").code == 2


def test_device_name_stays_text_in_the_program(toy):
    toy.run("toy/kernel/idle", "--no-rerun", fault="two_hostile_cards")
    assert toy.reproducer("toy/kernel/idle", fault="two_hostile_cards")(fault="two_hostile_cards").code == 1


def test_what_cannot_be_reproduced_is_said(toy):
    toy.run("toy/plain/0[01]", env={"TOY": "toy/plain/01=fail"})
    (toy.folder / "full").mkdir()
    (toy.folder / "full/repro.c").write_text("mine")
    for arguments, code, complaint in [
        (("toy/plain/00", "-o", "out"), 2, "holds no failure of toy/plain/00"),
        (("toy/plain/01", "-o", "full"), 2, "full is not empty"),
        (("toy/plain/01", "-o", "out", "-d", "absent"), 3, "not here"),
        (("toy/plain/01", "-o", "out"), 4, 'now gives "pass"'),
    ]:
        outcome = toy("repro", "results.json", *arguments)
        assert outcome.code == code and complaint in outcome.stderr
    assert not list((toy.folder / "out").iterdir())


def test_results_file_chooses_no_program_to_run(toy):
    results = toy.run("toy/kernel/right", "--no-rerun", fault="launch_does_nothing").results
    planted = toy.folder / "planted"
    planted.write_text(f"#!/bin/sh\ntouch {toy.folder}/ran\n")
    planted.chmod(0o755)
    results["run"] |= {"via": "spirv", "options": {"clang": str(planted), "clan": str(planted)}}
    (toy.folder / "results.json").write_text(json.dumps(results))
    toy("repro", "results.json", "toy/kernel/right", "-o", "a", "-d", "0", stack="pocl7")
    assert not (toy.folder / "ran").exists()
    toy("repro", "results.json", "toy/kernel/right", "-o", "b", "-d", "0", "--clang", planted, stack="pocl7")
    assert (toy.folder / "ran").exists()


# One real defect for each kind of step and check that the faults of the layer do not reach.
@pytest.mark.parametrize(
    ("test", "faulty", "good"),
    [
        ("image/error/copy/out_of_bounds", "pocl3", "intel"),  # a call that must be refused
        ("program/binary/invalid", "rusticl22", "pocl"),  # a crash in such a call
        ("program/options/include_quoted", "pocl3", "pocl7"),  # a file on the host
        ("buffer/order/wait/flush_and_finish", "rusticl22", "pocl"),  # a second thread
        ("buffer/query/sub_buffer", "intel", "pocl3"),  # an address from a query
        ("image/map/1d/use_host_ptr", "rusticl22", "pocl"),  # an address from a map
        ("printf/text/pointer", "pocl7", "intel"),  # output of an open form
        ("workgroup/language/uniform_branches", "pocl7", "pocl"),  # an abort behind LLVM's handlers
        ("math/logb/f32/ftz", "pocl3", "intel"),  # a rule that allows a second result
    ],
)
def test_real_defects_are_told_from_a_stack_without_them(clvet, test, faulty, good):
    assert clvet.run(test, "--exact", "--no-rerun", stack=faulty).code == 1
    reproducer = clvet.reproducer(test, stack=faulty)
    shown, clean = reproducer(stack=faulty), reproducer(stack=good)
    assert (shown.code, clean.code) == (1, 0), shown.stderr + clean.stderr


def test_device_without_the_feature_is_not_called_wrong(clvet):
    clvet.run("math/length/f16", "--exact", "--no-rerun", "--level", "smoke", stack="intel")
    without_halves = clvet.reproducer("math/length/f16", stack="intel")(stack="pocl3")
    assert without_halves.code == 2 and "lacks cl_khr_fp16" in without_halves.stderr


def test_each_cause_gets_a_folder_with_a_reproducer_that_was_run(toy):
    options = {"env": {"TOY": "toy/plain/01=crash"}}
    toy.run(
        "toy/kernel/idle", "toy/kernel/overrun", "toy/kernel/option", "toy/plain/01", "--no-rerun", **options
    )
    outcome = toy("repro", "results.json", "toy/kernel", "toy/plain", "-o", "out", **options)
    wrong, crash, refused = sorted((toy.folder / "out").iterdir())
    assert sorted(path.name for path in wrong.iterdir()) == ["README.txt", "repro.c"]
    assert "2 tests: toy/kernel/idle, toy/kernel/overrun" in (wrong / "README.txt").read_text()
    assert "    WRONG" in (refused / "README.txt").read_text()
    # That crash is the toy's own, so no program of OpenCL calls shows it.
    assert outcome.code == 4 and "2 of 3 causes" in outcome.stdout and crash.name in outcome.stderr


@pytest.mark.parametrize("test", ["math/tan/f32", "math/tan/f32:v3", "math/tan/f32/edge:v1"])
def test_wrong_builtin_becomes_one_short_call(clvet, test):
    fault = "tan_is_zero"
    clvet.run(test, "--exact", "--level", "smoke", "--every-test", "--no-rerun", fault=fault)
    assert clvet("repro", "results.json", test, "-o", "out", fault=fault).code == 0
    text = (clvet.folder / "out/repro.cl").read_text()
    assert len(text.splitlines()) <= 25 and "#define" not in text
    arguments = ("--tests", "out/repro.cl")
    assert (clvet.run(*arguments, fault=fault).code, clvet.run(*arguments).code) == (1, 0)

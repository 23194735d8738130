"""clvet repro itself. test_faults.py also builds a reproducer for every fault of a test."""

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
    toy.run("toy/kernel/idle", "--no-rerun", fault="hostile_twins")
    assert toy.reproducer("toy/kernel/idle", fault="hostile_twins")(fault="hostile_twins").code == 1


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

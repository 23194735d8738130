"""The journal, and --resume."""

import json
import random
import resource
import shutil
import time
from pathlib import Path

import pytest
from conftest import comparable, load_results, wait_until

FEW = "toy/plain/0[0-3]"
RESUME = ("-o", "r.json", "--resume")


def journal_of(toy):
    return toy.folder / "r.json.journal"


def starts(toy, test=""):
    return journal_of(toy).read_text().count(f'"start":"0 {test}') if journal_of(toy).exists() else 0


def kill_while_hanging(toy):
    """Leaves a journal with two results, and toy/plain/01 in flight."""
    before = starts(toy, "toy/plain/01")
    with toy.start("run", FEW, "-j1", *RESUME, env={"TOY": "toy/plain/01=hang"}) as process:
        wait_until(lambda: starts(toy, "toy/plain/01") > before)
        process.kill()


def test_run_killed_at_twenty_random_moments_equals_an_unbroken_one(toy):
    orders = "toy/plain/07=fail toy/plain/20=crash toy/plain/33=skip toy/plain/41=exit"
    unbroken = toy.run("toy/plain", env={"TOY": orders})
    moments = random.Random(1)
    for kill in range(20):
        before = starts(toy)
        env = {"TOY": orders, "TOY_MILLISECONDS": 60}
        with toy.start("run", "toy/plain", "-j2", *RESUME, env=env) as process:
            if kill % 4:  # every fourth kill falls into the start-up
                wait_until(lambda before=before: starts(toy) > before)
            time.sleep(moments.uniform(0, 0.15))
            process.kill()
        assert process.returncode == -9
    assert '"result"' in journal_of(toy).read_text()
    assert toy("run", "toy/plain", *RESUME, env={"TOY": orders}).code == unbroken.code == 1
    assert comparable(load_results(toy.folder / "r.json")) == comparable(unbroken.results)
    assert not journal_of(toy).exists()


@pytest.mark.parametrize("tail", [b"", b'{"result":{"device":0,"te', b"\0\0\0\0", b'{"res\0\0\n'])
def test_resume_runs_only_what_is_missing(toy, tail):
    kill_while_hanging(toy)
    journal_of(toy).write_bytes(journal_of(toy).read_bytes() + tail)
    kill_while_hanging(toy)
    outcome = toy("run", FEW, *RESUME, env={"TOY": "toy/plain/03=crash toy/plain/02=crash"})
    assert outcome.code == 0 and "4 passed" in outcome.stdout


def test_full_disk_stops_the_run_and_loses_nothing(toy):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    toy.run(FEW, output="r.json")
    old = (toy.folder / "r.json").read_text()
    full = toy("run", "toy/plain", *RESUME, preexec_fn=small_disk)
    assert full.code == 4 and "cannot write r.json.journal" in full.stderr
    left = (toy.folder / "r.json").read_text()
    assert left == old or not json.loads(left)["run"]["complete"]
    resumed = toy("run", "toy/plain", *RESUME)
    assert resumed.code == 0 and "resuming after" in resumed.stdout and "60 passed" in resumed.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((FEW, "--seed", 2), "seed is 1, not 2"),
        ((FEW, "--level", "exhaustive"), "level"),
        ((FEW, "--shard", "1/2"), "shard"),
        (("toy/plain",), "patterns"),
    ],
)
def test_journal_of_other_options_is_refused_and_kept(toy, arguments, cause):
    kill_while_hanging(toy)
    before = journal_of(toy).read_bytes()
    outcome = toy("run", *arguments, *RESUME)
    assert outcome.code == 2 and cause in outcome.stderr
    assert journal_of(toy).read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"build_id":"', '"build_id":"00', ":1: this journal is from another device or driver build"),
        ('"journal":1', '"journal":2', ":1: a newer clvet"),
        ('{"result"', "{result", ":4: this line is damaged"),
    ],
)
def test_foreign_or_damaged_journal_is_refused(toy, old, new, cause):
    kill_while_hanging(toy)
    journal_of(toy).write_text(journal_of(toy).read_text().replace(old, new, 1))
    outcome = toy("run", FEW, *RESUME)
    assert outcome.code == 2 and f"r.json.journal{cause}" in outcome.stderr


def test_test_that_takes_the_host_down_twice_is_a_crash(toy):
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    for restart in range(2):
        kill_while_hanging(toy)
        journal_of(toy).write_text(journal_of(toy).read_text().replace(boot, f"boot {restart}"))
    assert toy("run", FEW, *RESUME).code == 1
    failed = [r for r in load_results(toy.folder / "r.json")["results"] if r["status"] != "pass"]
    assert [(r["test"], r["status"]) for r in failed] == [("toy/plain/01", "crash")]


def test_run_without_resume_keeps_the_old_journal(toy):
    kill_while_hanging(toy)
    shutil.copy(journal_of(toy), toy.folder / "copy")
    assert toy("run", FEW, "-o", "r.json").code == 0
    assert (toy.folder / "r.json.journal.old").read_bytes() == (toy.folder / "copy").read_bytes()


def test_two_runs_cannot_share_a_journal(toy):
    with toy.start("run", FEW, *RESUME, env={"TOY": "toy/plain/01=hang"}) as process:
        wait_until(lambda: starts(toy))
        second = toy("run", FEW, *RESUME)
        process.kill()
    assert second.code == 2 and "in use" in second.stderr


def test_output_through_a_link_or_to_a_device(toy):
    (toy.folder / "real.json").touch()
    (toy.folder / "link.json").symlink_to("real.json")
    assert toy("run", FEW, "-o", "link.json").code == 0
    assert (toy.folder / "link.json").is_symlink() and load_results(toy.folder / "real.json")
    assert '"schema": 1' in toy("run", FEW, "-o", "/dev/stdout").stdout

"""What release 0.1.0 wrote opens whole. test_nn.py has its layer and tuning files."""

import json
import shutil

from conftest import ROOT

SAMPLES = ROOT / "tests/samples/0.1.0"
OLD = json.loads((SAMPLES / "results.json").read_text())
TESTS = (*OLD["run"]["patterns"], "--exact")


def test_results_pass_through_merge_unchanged(clvet):
    merged = clvet.run(SAMPLES / "results.json", "--gate", command="merge")
    assert merged.code == 0 and merged.results["run"].pop("merged")
    assert merged.results == OLD


def test_results_are_reported_compared_and_reproduced(clvet):
    old = SAMPLES / "results.json"
    assert clvet("report", old, "--csv", "rows.csv").code == 0
    assert all(test in (clvet.folder / "rows.csv").read_text() for test in OLD["run"]["patterns"])
    assert clvet("compare", old, old).code == 0
    shutil.copy(old, clvet.folder)
    reproducer = clvet.reproducer("math/sinpi/f32/edge", "-d", "0", fault="launch_does_nothing")
    assert reproducer(fault="launch_does_nothing").code == 1


def test_journal_resumes(clvet):
    header, *entries = map(json.loads, (SAMPLES / "run.journal").read_text().splitlines())
    here = clvet.run("buffer/fill/pattern4").results  # a journal belongs to one driver build
    header["devices"] = here["devices"]
    header["run"]["environment"] = here["run"]["environment"]
    (clvet.folder / "results.json.journal").write_text(
        "".join(f"{json.dumps(e)}\n" for e in [header, *entries])
    )
    resumed = clvet.run(*TESTS, "--resume", "--no-rerun")
    done = [entry["result"] for entry in entries if "result" in entry]
    assert len(done) == 3 and len(resumed.records) == 5
    assert all(resumed.records[record["test"]] == record for record in done)


def test_baseline_covers_whole_tests_until_an_update_pins_them(clvet):
    shutil.copy(SAMPLES / "baseline.csv", clvet.folder)
    arguments = ("math/sinpi/f32/edge", "--baseline", "baseline.csv")
    assert clvet.run(*arguments, fault="launch_does_nothing").code == 0
    assert clvet.run(*arguments, "--update-baseline", fault="launch_does_nothing").code == 0
    assert clvet.run(*arguments, fault="launch_is_refused").code == 1
    assert "image/fill/1d_buffer/r,Crash\n" in (clvet.folder / "baseline.csv").read_text()

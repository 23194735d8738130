"""What `clvet bench` publishes, on true and false clocks. No assertion rests on how fast anything is."""

import json
import signal

import pytest
from conftest import wait_until

COMPUTE, LATENCY = "peak/compute/f32", "peak/launch/latency"


def bench(clvet, *patterns, level="smoke", **options):
    return clvet.run(*patterns, "--level", level, "--every-test", command="bench", **options)


def test_each_kind_of_peak_gives_a_checked_figure_with_an_interval(clvet):
    outcome = bench(clvet, COMPUTE, "peak/bandwidth", "peak/cache/*/000016k", "peak/transfer", "peak/launch")
    assert outcome.code == 0, outcome.stdout
    for name, record in outcome.records.items():
        metrics = record["metrics"]
        assert record["checked"] > 0, name
        assert 0 < metrics["low"] <= metrics["value"] <= metrics["high"], name
        assert metrics["samples"] >= 6, name
        if metrics["unit"] == "s":
            assert metrics["noisy"] == (metrics["high"] - metrics["low"] > 0.05 * metrics["value"]), name
    assert outcome.records[COMPUTE]["metrics"]["unit"] == "FLOP/s"
    assert outcome.records["peak/cache/latency/000016k"]["metrics"]["working_set"] == 16384
    assert outcome.records["peak/transfer/to_host/mapped"]["metrics"]["clock"] == "host"


def test_repeated_runs_make_one_figure(clvet):
    for name, record in bench(clvet, COMPUTE, "peak/launch/round_trip", "--repeat", 3).records.items():
        metrics = record["metrics"]
        assert record["runs"] == 3 and metrics["samples"] >= 6, name
        assert metrics["low"] <= metrics["value"] <= metrics["high"], name
        assert sorted(metrics["process_ratios"])[1] == 1 and "next_process" not in metrics, name


def journal_records(clvet):
    path = clvet.folder / "results.json.journal"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [entry["result"] for entry in map(json.loads, lines) if "result" in entry]


def test_processes_take_turns_and_an_interrupt_loses_none(clvet):
    names = [COMPUTE, "peak/launch/round_trip"]
    arguments = ("bench", *names, "--level", "smoke", "--every-test", "-o", "results.json")
    with clvet.start(*arguments, "--repeat", 1000) as process:
        try:
            wait_until(lambda: len(journal_records(clvet)) >= 4)
        finally:
            process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    turns = [(record["test"], record["runs"]) for record in journal_records(clvet)]
    assert turns[:4] == [(name, runs) for runs in (1, 2) for name in names]
    so_far = json.loads((clvet.folder / "results.json").read_text())["results"]
    assert {record["test"]: len(record["metrics"]["process_ratios"]) for record in so_far} == dict(turns)

    wanted = max(runs for _, runs in turns) + 1
    assert clvet(*arguments, "--repeat", wanted, "--resume").code == 0
    for before, after in zip(
        so_far, json.loads((clvet.folder / "results.json").read_text())["results"], strict=True
    ):
        first = [r["metrics"]["value"] * r["metrics"]["process_ratios"][0] for r in (before, after)]
        assert after["runs"] == wanted and first[0] == pytest.approx(first[1], rel=1e-4)


def test_a_wrong_result_in_a_later_process_takes_the_figure_away(clvet):
    outcome = bench(clvet, COMPUTE, "--repeat", 3, fault="wrong_in_later_processes")
    record = outcome.records[COMPUTE]
    assert (outcome.code, record["status"], record["runs"], record["flaky"]) == (1, "fail", 2, True)
    assert "metrics" not in record


def test_true_timestamps_are_used(clvet):
    assert "value" in bench(clvet, LATENCY).records[LATENCY]["metrics"]


@pytest.mark.parametrize("fault", ["timer_counts_ticks", "timer_is_a_stub"])
def test_no_figure_rests_on_a_false_clock(clvet, fault):
    records = bench(clvet, COMPUTE, LATENCY, fault=fault).records
    assert records[COMPUTE]["metrics"]["clock"] == "host"
    assert "different rates" in records[COMPUTE]["metrics"]["clock_note"]
    assert records[LATENCY]["status"] == "skip"
    assert "different rates" in records[LATENCY]["message"]
    assert "value" not in records[LATENCY].get("metrics", {})


def test_durations_too_short_for_the_hosts_wait_are_refused(clvet):
    name = "peak/bandwidth/global/read"  # a launch of it is far longer than any driver's overhead
    metrics = bench(clvet, name, level="standard", fault="timer_stops_early").records[name]["metrics"]
    assert metrics["clock"] == "host"
    assert "much shorter" in metrics["clock_note"]


@pytest.mark.parametrize("fault", ["timed_launch_dropped", "timed_launch_cut_short"])
def test_one_bad_launch_between_the_full_checks_is_noticed(clvet, fault):
    assert "a timed launch did not write" in bench(clvet, COMPUTE, fault=fault).records[COMPUTE]["message"]


def test_a_cpus_figure_is_that_of_a_launch_that_was_not_held_up(clvet):
    metrics = bench(clvet, COMPUTE, fault="most_launches_held_up").records[COMPUTE]["metrics"]
    assert metrics["launch_seconds"] < 0.2 and metrics["low"] < metrics["value"] == metrics["high"]


def test_rusticl_gets_a_possible_figure(clvet):
    metrics = bench(clvet, COMPUTE, stack="rusticl").records[COMPUTE]["metrics"]
    assert metrics["launch_seconds"] > 1e-6


def test_a_search_serves_a_second_process(clvet):
    name = "peak/bandwidth/constant/read"  # not on PoCL, which passes over a division by zero in the host
    record = bench(clvet, name, "--repeat", 2, level="standard", stack="rusticl").records[name]
    assert (record["status"], record["runs"]) == ("pass", 2) and "groups of" in record["metrics"]["shape"]


def test_layers_are_benchmarks_too(clvet):
    records = bench(clvet, "nn/pool/max/u8", "vision/histogram/noise").records
    assert [record["metrics"]["unit"] for record in records.values()] == ["B/s", "B/s"]

"""Shards, and clvet merge."""

import json

import pytest
from conftest import BUILD, Clvet, comparable, load_results

ORDERS = {"TOY": "toy/plain/07=fail toy/plain/33=skip"}


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    toy = Clvet(tmp_path_factory.mktemp("shards"), BUILD / "tests/toy")
    return [toy.run("toy/plain", "--shard", f"{i}/3", env=ORDERS).results for i in (1, 2, 3)]


def merge(toy, parts, *arguments):
    for i, part in enumerate(parts):
        (toy.folder / f"{i}.json").write_text(part if isinstance(part, str) else json.dumps(part))
    return toy.run(*(f"{i}.json" for i in range(len(parts))), *arguments, command="merge")


def changed(results, section, **fields):
    copy = json.loads(json.dumps(results))
    (copy["run"] if section == "run" else copy[section][0]).update(fields)
    return copy


def test_shards_merge_into_what_one_run_gives(toy, shards):
    whole = toy.run("toy/plain", env=ORDERS)
    merged = merge(toy, shards[::-1])
    assert merged.results["run"].pop("merged")
    assert merged.code == 0 and comparable(merged.results) == comparable(whole.results)
    assert merge(toy, shards, "--gate").code == whole.code == 1


def test_shards_cover_every_real_test_once(clvet):
    parts = [clvet("list", "--shard", f"{i}/7").stdout.split() for i in range(1, 8)]
    assert sorted(name for part in parts for name in part) == clvet("list").stdout.split()


def test_shard_without_tests_succeeds(toy):
    outcome = toy.run("toy/plain/00", "--shard", "2/2")
    assert (outcome.code, outcome.results["results"]) == (0, [])


def test_devices_merge(toy, shards):
    other = [changed(changed(s, "devices", id="other"), "run", host={"name": "far"}) for s in shards]
    results = merge(toy, shards + other).results
    assert [sum(r["device"] == d for r in results["results"]) for d in (0, 1)] == [60, 60]
    assert results["devices"][1]["host"] == {"name": "far"}


@pytest.mark.parametrize(
    ("replace", "complaint"),
    [
        (lambda s: [], "shard 3/3 of"),
        (lambda s: [s, s], "shard 3/3 is doubled: in 2.json and in 3.json"),
        (lambda s: [changed(s, "run", seed=2)], "2.json does not match 0.json: its seed is 2, not 1"),
        (lambda s: [changed(s, "run", patterns=["toy"])], "its patterns"),
        (lambda s: [changed(s, "run", environment=s["run"]["environment"] | {"POCL_X": "1"})], "its POCL_X"),
        (lambda s: [changed(s, "run", shard={"index": 3, "count": 4})], "4 shards, not 3"),
        (lambda s: [changed(s, "run", shard={"index": 9, "count": 3})], "index is not from 1 to 3"),
        (lambda s: [changed(s, "run", complete=False)], "2.json is from a run that did not finish"),
        (lambda s: [changed(s, "devices", build_id="00")], "its build_id"),
        (lambda s: [changed(s, "results", test="toy/plain/06")], "toy/plain/06 on"),
        (lambda s: [changed(s, "results", device=5)], "2.json: results[0]"),
        (lambda s: [s | {"devices": [{"id": "x"}] * 1001}], "2.json: more than the limit of 1000 devices"),
        (lambda s: [s | {"devices": [{"id": f"x{i}"} for i in range(1000)]}], "past the limit of 1000"),
        (lambda s: [s | {"schema": 2}], "2.json: format 2 comes from a newer clvet"),
        (lambda s: [json.dumps(s, indent=1)[:-40]], "not valid JSON"),
        (lambda s: ["[" * 100000], "2.json:1: not valid JSON"),
        (lambda s: ["[1]"], "2.json: not a results file"),
    ],
)
def test_bad_part_is_named_and_nothing_is_written(toy, shards, replace, complaint):
    outcome = merge(toy, shards[:2] + replace(shards[2]))
    assert (outcome.code, outcome.results) == (2, None)
    assert complaint in outcome.stderr


@pytest.mark.parametrize("indent", [None, 2])
def test_errors_per_binade_pass_through_unchanged(toy, shards, indent):
    fields = {"metrics": {"binades": [[-1, -127, 1.5e-7], [1, 3, "inf"]]}, "message": '"binades":[1]'}
    part = changed(shards[2], "results", **fields)
    merged = merge(toy, [*shards[:2], json.dumps(part, indent=indent)])
    assert merged.records[part["results"][0]["test"]] == part["results"][0]


def test_text_in_a_part_stays_text(toy, shards):
    escape = "\x1b[2J"
    fields = {"status": "fail", "verdict": "new_failure", "message": escape, "metrics": {"binades": "]}, x"}}
    part = changed(changed(shards[0], "results", **fields), "devices", name=escape, id=escape)
    (toy.folder / "part.json").write_text(json.dumps(part))
    outcome = toy("merge", "part.json", "--partial", "-o", "all.json")
    assert outcome.code == 0 and "?[2J" in outcome.stdout and "\x1b" not in outcome.stdout + outcome.stderr
    part["results"][0]["message"] = "?[2J"
    assert json.loads((toy.folder / "all.json").read_text())["results"] == part["results"]


def test_junit_cannot_overwrite_a_part(toy, shards):
    assert merge(toy, shards, "--junit", "./1.json").code == 2
    assert load_results(toy.folder / "1.json") == shards[1]


def test_partial_merge_is_marked(toy, shards):
    assert not merge(toy, shards[:2], "--partial").results["run"]["complete"]


def test_file_saved_by_an_editor(toy, shards):
    edited = "\ufeff" + json.dumps(shards[2], indent=2).replace("\n", "\r\n") + "\r\n\r\n"
    edited = edited.replace('"pass"', '"PASS"')
    assert merge(toy, [*shards[:2], edited]).code == 0
    assert len(load_results(toy.folder / "results.json")["results"]) == 60


def test_part_that_a_later_run_failed_to_replace_is_a_gap(toy):
    part = toy.run("toy/plain/00").results
    (toy.folder / "part.json").write_text(json.dumps(changed(part, "run", started="2020-01-01T00:00:00Z")))
    assert toy("run", "toy/plain/00", "-o", "part.json", fault="device_is_dead").code == 3
    outcome = toy("merge", "part.json", "-o", "all.json", "--gate")
    assert outcome.code == 2 and "may be stale" in outcome.stderr

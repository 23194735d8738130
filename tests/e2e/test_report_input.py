"""What compare and report make of bad files, and of a machine that lacks their tools."""

import json
import random
import resource
import subprocess
import sys

import pytest
from clvet_reports import json_stream
from clvet_reports.errors import InputError
from clvet_reports.page import render_page
from clvet_reports.plots import make_galleries
from clvet_reports.reader import read_results
from clvet_reports.stacks import join_files
from conftest import BUILD, ROOT
from results_samples import (
    accuracy,
    benchmark,
    case,
    device,
    document,
    result,
    with_cases,
    write,
    write_every_plot,
)

GOOD = json.dumps(document([result("a/b")]), indent=1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("a/b,Fail\n", ":1: not a clvet results file"),
        ('{"devices": []}', "not a clvet results file"),
        ('{"run": ' + "[" * 100_000, "nested too deeply"),
        (GOOD.replace('"schema": 1', '"schema": 2'), "written by a newer clvet (schema 2)"),
        (GOOD.replace('"pass"', "pass"), ":25: not valid JSON"),
        (GOOD.replace('"pass"', '"fine"'), "results[0].status must be one of pass, skip"),
        (GOOD.replace('"device": 0', '"device": 1'), "results[0].device must be the index"),
        (json.dumps(document([with_cases("a/b", case(None))])), "results[0].cases[0].name must be text"),
        (GOOD + GOOD, "not valid JSON (Extra data)"),
        (GOOD.replace('"seed"', '"sead"'), "run.seed is missing"),
        (json.dumps(document([result("a/b")] * 2)), "a second result for a/b"),
        (json.dumps(document([], [device()] * 1001)), "more than the limit of 1000 devices"),
        (json.dumps(document([benchmark("a/b", 0)])), "metrics.value must be above zero"),
    ],
    ids=lambda text: text[:24],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(InputError) as refusal:
        read_results(str(tmp_path / "bad.json"))
    assert "bad.json" in str(refusal.value) and message in str(refusal.value)


def test_a_file_cut_anywhere_is_called_truncated(tmp_path):
    for length in range(1, len(GOOD)):
        (tmp_path / "cut.json").write_text(GOOD[:length])
        with pytest.raises(InputError, match="truncated"):
            read_results(str(tmp_path / "cut.json"))


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "run.json"
    path.write_text(GOOD)
    clean = read_results(str(path))
    path.write_bytes(b"\xef\xbb\xbf" + GOOD.replace("\n", "\r\n").encode() + b"\r\n\r\n")
    assert read_results(str(path)) == clean
    path.write_text(json.dumps(json.loads(GOOD, parse_int=float)))
    assert read_results(str(path)) == clean


def test_a_file_reads_the_same_in_any_pieces_and_order(tmp_path, monkeypatch):
    path = tmp_path / "run.json"
    data = document([with_cases("a/b", case("x", message="±1 µs")), benchmark("a/c", 1.25e30 / 2)])
    path.write_text(json.dumps(data))
    whole = read_results(str(path))
    text = json.dumps(data, sort_keys=True, ensure_ascii=False).replace('"schema": 1', '"schema": 0.1e+1')
    path.write_text(text, encoding="utf-8")
    for size in range(1, 60):
        monkeypatch.setattr(json_stream, "PIECE_SIZE", size)
        assert read_results(str(path)) == whole


def test_compare_needs_at_most_5_times_the_size_of_a_file(tmp_path):
    """Short records are the hardest: the most objects to a byte."""
    model = write(tmp_path / "model.json", [result("math/sin/f32", verdict="ok", seconds=0.25, checked=4096)])
    command = [ROOT / "scripts/measure/compare-memory", BUILD / "clvet", model, "13"]
    assert 1 < float(subprocess.check_output(command, text=True).split()[-2]) <= 5


def test_a_small_file_needs_little_memory(clvet, tmp_path):
    def small_board():
        resource.setrlimit(resource.RLIMIT_DATA, (512 << 20, 512 << 20))

    path = write(tmp_path / "run.json", [result("a/b")])
    assert clvet("compare", path, path, preexec_fn=small_board).code == 0


def places(node):
    for key in list(node) if isinstance(node, dict) else range(min(len(node), 6)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def test_any_damaged_field_is_refused_or_harmless(tmp_path):
    oddities = [None, True, -1, 0, 1e308, 1e-320, 10**400, float("nan"), "inf", "", "\ud800", [], [[]], {}]
    oddities.append(sys.float_info.max)
    originals = [path.read_text() for path in write_every_plot(tmp_path, [device()])]
    originals.append(
        json.dumps(document([with_cases("a/b", case("x", wrong=2, cause="c"), case("y", "skip"))]))
    )
    generator, accepted = random.Random(1), []
    for _ in range(600):
        data = json.loads(generator.choice(originals))
        node, key = generator.choice(list(places(data)))
        node[key] = generator.choice(oddities)
        (tmp_path / "odd.json").write_text(json.dumps(data))
        try:
            accepted.append(read_results(str(tmp_path / "odd.json")))
        except InputError:
            continue
        make_galleries(join_files(accepted[-1:]))
    assert 50 < len(accepted) < 550
    stacks = join_files(accepted)
    assert "<svg" in render_page("odd", accepted, stacks, make_galleries(stacks))


@pytest.mark.parametrize("error", ["1.735098901571068e+308", "1.79769313486232e+308"])
def test_an_error_as_large_as_a_double_is_shown(tmp_path, error):
    path = write(tmp_path / "huge.json", [accuracy("math/sinpi/f64", 12345, "fail", binades=[[1, 2, 12345]])])
    path.write_text(path.read_text().replace("12345", error))
    files = [read_results(str(path))]
    stacks = join_files(files)
    assert stacks[0].tests["math/sinpi/f64"].worst_error == float(error)
    assert "<svg" in render_page("huge", files, stacks, make_galleries(stacks))


@pytest.mark.parametrize("command", ["compare", "report"])
def test_a_bad_file_is_wrong_usage(clvet, tmp_path, command):
    good = write(tmp_path / "good.json", [result("a/b")])
    done = clvet(command, good, tmp_path / "absent.json", "-o", tmp_path / "out")
    assert (done.code, done.stderr) == (
        2,
        f"clvet: {tmp_path}/absent.json: No such file or directory\n",
    )
    assert not (tmp_path / "out").exists()


def test_missing_tools_are_named(clvet, tmp_path):
    files = write_every_plot(tmp_path, [device()])
    report = ["report", *files, "-o", tmp_path / "report.html"]
    bare = {"PATH": str(tmp_path)}
    done = clvet(*report, env=bare)
    assert done.code == 4 and "install the package python3" in done.stderr

    python = tmp_path / "python3"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -I -S "$@"\n')  # without any installed package
    python.chmod(0o755)
    done = clvet(*report, env=bare)
    assert done.code == 4 and "install python3-jinja2" in done.stderr
    assert clvet("compare", files[0], files[0], env=bare).code == 0

    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    done = clvet(*report, env=bare)
    assert done.code == 4 and "install the package gnuplot-nox" in done.stderr
    assert clvet(*report, "--no-plots", env=bare).code == 0

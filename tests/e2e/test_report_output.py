"""Which files compare and report replace, and which they refuse to."""

import pytest
from results_samples import benchmark, run_here, write

PLOT = "bars-peak-compute-flop-s"
# The arguments, and the file that they write.
OUTPUTS = {
    "text": (["compare", "a.json", "b.json", "-o", "out"], "out"),
    "markdown": (["compare", "a.json", "b.json", "-o", "out.md"], "out.md"),
    "page": (["report", "a.json", "--no-plots", "-o", "out"], "out"),
    "table": (["report", "a.json", "--csv", "out"], "out"),
    "svg": (["report", "a.json", "--plots", "."], f"{PLOT}.svg"),
    "png": (["report", "a.json", "--plots", ".", "--plot-format", "png"], f"{PLOT}.png"),
}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.json", "b.json", "c.json"):
        write(tmp_path / name, [benchmark("peak/compute/f32", 1e9)], kind="bench")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("report -o a.json b.json c.json", "a.json exists and is not a page"),
        ("report --csv a.json b.json c.json", "a.json exists and is not a table"),
        ("compare -o a.json b.json c.json", "a.json exists and is not a comparison"),
        ("report a.json --csv ./a.json", "would destroy the input a.json"),
        ("report a.json -o symbolic", "would destroy the input a.json"),
        ("compare b.json a.json -o hard", "would destroy the input a.json"),
        ("report a.json -o new --csv ./new", "./new is named for two outputs"),
        ("report a.json --plots plots --csv new -o b.json", "b.json exists"),
        ("report absent.json --csv b.json", "b.json exists"),
        ("report a.json --plots b.json", "b.json is not a folder"),
        ("report a.json -o .", ". is a folder"),
    ],
)
def test_a_slip_is_refused_before_any_work(capfd, tmp_path, command, message):
    (tmp_path / "symbolic").symlink_to("a.json")
    (tmp_path / "hard").hardlink_to("a.json")
    before = contents(tmp_path)
    done = run_here(capfd, *command.split())
    assert done.code == 2 and message in done.stderr
    assert contents(tmp_path) == before


def test_an_output_replaces_only_an_empty_file_or_its_own_kind(capfd, tmp_path):
    samples = {"baseline": b"math/sin/f32,Fail\n", "other page": b"<!DOCTYPE html>\n<title>Mine</title>\n"}
    for kind, (arguments, name) in OUTPUTS.items():
        (tmp_path / name).write_bytes(b"")
        assert run_here(capfd, *arguments).code == 0
        samples[kind] = (tmp_path / name).read_bytes()
    for kind, (arguments, name) in OUTPUTS.items():
        for existing, content in samples.items():
            (tmp_path / name).write_bytes(content)
            done = run_here(capfd, *arguments)
            assert done.code == (0 if existing == kind else 2), (kind, existing)
            assert existing == kind or f"{name} exists" in done.stderr
            assert (tmp_path / name).read_bytes() == content


@pytest.mark.parametrize("kind", ["text", "page", "table"])
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_log_is_appended_to(clvet, tmp_path, kind, stream):
    arguments, name = OUTPUTS[kind]
    assert clvet(*arguments).code == 0
    log = tmp_path / "job.log"
    log.write_text("an earlier step\n")
    with log.open("a") as file:
        assert clvet(*arguments[:-1], f"/dev/{stream}", **{stream: file}).code == 0
    assert log.read_bytes() == b"an earlier step\n" + (tmp_path / name).read_bytes()


def test_a_comparison_is_not_appended_to_an_input(clvet, tmp_path):
    before = contents(tmp_path)
    with (tmp_path / "b.json").open("a") as file:
        done = clvet("compare", "a.json", "b.json", stdout=file)
    assert done.code == 2 and "the input b.json" in done.stderr
    assert contents(tmp_path) == before

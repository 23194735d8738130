"""clvet report: the verdict, the plots and the table. test_report_page.py opens the page in a browser."""

import csv
import html
import re
from xml.etree import ElementTree

import pytest
from clvet_reports.reader import read_results
from clvet_reports.stacks import join_files
from results_samples import (
    HOSTILE_NAMES,
    accuracy,
    benchmark,
    case,
    device,
    result,
    run_here,
    with_cases,
    write,
    write_every_plot,
)

SVG = "{http://www.w3.org/2000/svg}"
BROKEN_DRIVER = {"icd": "x.icd", "failed": True, "message": "no such library"}


@pytest.fixture
def headline(capfd, tmp_path):
    def make(*files):
        assert run_here(capfd, "report", *files, "--no-plots", "-o", tmp_path / "report.html").code == 0
        return html.unescape(re.search("<h1>(.*)</h1>", (tmp_path / "report.html").read_text())[1])

    return make


def svg_texts(path):
    return ["".join(text.itertext()).strip() for text in ElementTree.parse(path).iter(f"{SVG}text")]


def curve(path, colour):
    """The points of the longest line in a colour, with y pointing up."""
    lines = [
        line.get("d") for line in ElementTree.parse(path).iter(f"{SVG}path") if line.get("stroke") == colour
    ]
    return [(float(x), -float(y)) for x, y in re.findall(r"([\d.]+),([\d.]+)", max(lines, key=len))]


@pytest.mark.parametrize(
    ("results", "run", "expected"),
    [
        ([result("a/b"), result("a/c", "skip")], {}, "No failures"),
        ([result("a/b", "crash"), result("a/c", "error", verdict="expected_failure")], {}, "2 failures"),
        ([result("a/b", "fail", verdict="expected_failure")], {}, "No unexpected failures"),
        ([result("a/b", verdict="unexpected_pass")], {}, "The baseline is out of date for 1 test"),
        ([result("a/b")], {"complete": False}, "Incomplete: a run did not finish"),
        ([result("a/b", "skip")], {}, "Nothing was tested"),
        ([result("a/b", measurement=True)], {}, "Nothing was judged, only measured"),
        ([], {"devices": [], "driver_problems": [BROKEN_DRIVER]}, "1 driver failed to load"),
    ],
)
def test_the_verdict(headline, tmp_path, results, run, expected):
    assert headline(write(tmp_path / "run.json", results, **run)) == expected


def test_the_latest_run_gives_the_verdict(headline, tmp_path):
    def run(day, status, driver="1.0", test="a/b", **more):
        started = f"2026-01-0{day}T00:00:00Z"
        return write(
            tmp_path / f"{day}.json", [result(test, status)], [device(driver=driver)], started=started, **more
        )

    failing = run(1, "fail")
    assert headline(run(2, "pass"), failing) == "No failures"
    assert headline(failing, run(3, "pass", level="smoke")) == "1 failure"
    assert headline(failing, run(4, "pass", test="a/other")) == "1 failure"
    assert headline(failing, run(5, "pass", driver="2.0", test="a/other")) == "No failures"
    assert headline(failing, run(6, "pass", via="spirv")) == "1 failure on 1 of 2 devices"
    assert headline(failing, run(7, "pass", seed=2)) == "1 failure"
    assert headline(failing, run(8, "pass", options={"range": "0:1"})) == "1 failure"
    assert headline(run(2, "pass", level="exhaustive"), run(9, "fail")) == "1 failure"
    assert headline(failing, run(2, "pass", level="exhaustive")) == "No failures"


def test_a_later_run_clears_only_what_it_repeated(headline, tmp_path):
    def run(day, *results):
        return write(tmp_path / f"{day}.json", list(results), started=f"2026-01-0{day}T00:00:00Z")

    failing = run(1, with_cases("a/b", case("x")), with_cases("driver/teardown", case("main", "crash")))
    assert headline(failing) == "2 failures"
    assert headline(failing, run(2, with_cases("a/b", total=1, only_cases="y"))) == "1 failure"
    assert headline(failing, run(3, with_cases("a/b"))) == "No failures"


def test_a_crash_that_was_blamed_on_no_test_is_on_the_page(headline, tmp_path):
    headline(write(tmp_path / "run.json", [result("a/b", note="the compiler crashed")]))
    assert "the compiler crashed" in (tmp_path / "report.html").read_text()


def test_every_kind_of_plot_keeps_names_as_text(clvet, tmp_path):
    files = write_every_plot(tmp_path, [device(name, f"CL {i}") for i, name in enumerate(HOSTILE_NAMES)])
    assert clvet("report", *files, "--plots", tmp_path / "plots").code == 0
    plots = list((tmp_path / "plots").iterdir())
    kinds = {plot.name.split("-")[0] for plot in plots}
    assert kinds == {"error", "tradeoff", "roofline", "size", "bars", "trend"}
    assert not [plot for plot in plots if list(ElementTree.parse(plot).iter(f"{SVG}script"))]

    texts = svg_texts(tmp_path / "plots/error-math-sin-f32.svg")
    assert "limit, 4 ULP" in texts
    for name in HOSTILE_NAMES:  # had gnuplot evaluated any part of one, it would not have come back
        assert any(text.startswith(name[:47]) for text in texts), name


def test_a_spike_in_one_binade_is_drawn_at_its_height_and_side(clvet, tmp_path):
    binades = [[s, e, 2 if (s, e) == (-1, 700) else 0] for s in (-1, 1) for e in range(-1074, 1024)]
    path = write(tmp_path / "run.json", [accuracy("math/sin/f64", 2, binades=binades)])
    clvet("report", path, "--plots", tmp_path)
    plot = tmp_path / "error-math-sin-f64.svg"
    errors, limit = (
        curve(plot, "rgb(  0, 114, 178)")[2:],
        curve(plot, "rgb(198,  40,  40)")[2:],
    )  # less the legend
    floor, (spike_x, spike) = min(y for _, y in errors), max(errors, key=lambda point: point[1])
    assert (spike - floor) / (limit[0][1] - floor) == pytest.approx(2 / 4, abs=0.01)
    assert (spike_x - limit[0][0]) / (limit[-1][0] - limit[0][0]) == pytest.approx(0.09, abs=0.02)


def test_no_figure_is_shown_for_a_benchmark_that_failed(clvet, tmp_path):
    results = [
        benchmark("peak/compute/f32", 64.5e12),
        benchmark("peak/compute/f64", 99e12) | {"status": "fail"},
    ]
    clvet("report", write(tmp_path / "bench.json", results, kind="bench"), "--plots", tmp_path)
    figures = [text for text in svg_texts(tmp_path / "bars-peak-compute-flop-s.svg") if "TFLOP/s" in text]
    assert figures == ["64.5 TFLOP/s"]


def test_png_files(clvet, tmp_path):
    path = write(tmp_path / "bench.json", [benchmark("peak/compute/f32", 1e9)], kind="bench")
    clvet("report", path, "--plots", tmp_path, "--plot-format", "png")
    assert (tmp_path / "bars-peak-compute-flop-s.png").read_bytes().startswith(b"\x89PNG")


def test_csv_holds_cases_kinds_and_measurements(capfd, tmp_path):
    cases = case("x", "crash", known=True), case("y", wrong=12), case("z", "skip")
    path = write(tmp_path / "run.json", [with_cases("a/b", *cases), result("a/c", measurement=True)])
    rows = list(csv.DictReader(run_here(capfd, "report", path, "--csv", "/dev/stdout").stdout.splitlines()))
    columns = ("status", "measurement", "failure_kind", "cases_passed", "failed_cases", "skipped_cases")
    assert [[row[column] for column in columns] for row in rows] == [
        ["crash", "0", "wrong_result", "1", "x (crash, known); y (wrong_result, 12 wrong)", "z"],
        ["pass", "1", "", "", "", ""],
    ]


def test_csv_holds_the_figures_and_no_formula(clvet, tmp_path):
    devices = [device(name) for name in HOSTILE_NAMES]
    results = [benchmark("a/b", 1234.5 + index, device=index) for index in range(len(devices))]
    results.append(result("a/c", "fail", message='-1, "two"\nlines'))
    clvet("report", write(tmp_path / "bench.json", results, devices), "--csv", tmp_path / "all.csv")
    with open(tmp_path / "all.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows.pop(1)["message"] == '\'-1, "two"\nlines'
    assert [row["device"] for row in rows] == [*HOSTILE_NAMES[:-1], "'" + HOSTILE_NAMES[-1]]
    assert [float(row["value"]) for row in rows] == [1234.5 + index for index in range(len(devices))]


def test_stacks_on_one_card_go_by_their_platforms(tmp_path):
    devices = [
        device("H200", "CUDA", "580.178.04"),
        device("H200", "Portable Computing Language", "7.1"),
        device("zink (H200)", "rusticl", "26.1.6"),
        device("Radeon", "rusticl", "26.1.6"),
    ]
    path = write(tmp_path / "a.json", [result("a/b", device=i) for i in range(4)], devices)
    labels = [stack.label for stack in join_files([read_results(str(path))])]
    assert labels == ["CUDA 580.178", "PoCL 7.1", "rusticl 26.1", "Radeon"]


@pytest.mark.parametrize(
    ("kind", "setting", "warns"),
    [
        ("bench", {"options": {"tuning": "first.json"}}, False),
        ("bench", {"level": "smoke"}, True),
        ("run", {"options": {"range": "0:1"}}, True),
    ],
)
def test_the_page_warns_of_other_inputs_but_not_of_a_replayed_tuning(capfd, tmp_path, kind, setting, warns):
    a = write(tmp_path / "a.json", [benchmark("nn/a", 1)], [device("A")], kind=kind)
    b = write(tmp_path / "b.json", [benchmark("nn/a", 2)], [device("B")], kind=kind, **setting)
    assert run_here(capfd, "report", a, b, "--no-plots", "-o", tmp_path / "report.html").code == 0
    assert ("on different inputs" in (tmp_path / "report.html").read_text()) == warns

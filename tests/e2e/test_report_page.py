"""The page of clvet report, in headless Chromium."""

import json
import shutil

import pytest
from browser import Browser
from results_samples import (
    HOSTILE_NAMES,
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


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs chromium")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def open_report(clvet, browser, tmp_path):
    """Afterwards checks that the page raised no error and asked for nothing but itself."""
    page = tmp_path / "report.html"

    def make_and_open(*files):
        assert clvet("report", *files, "-o", page).code == 0
        browser.open(page)

    yield make_and_open
    assert browser.seen("Runtime.exceptionThrown") + browser.seen("Log.entryAdded") == []
    urls = {request["request"]["url"] for request in browser.seen("Network.requestWillBeSent")}
    assert {url for url in urls if not url.startswith("data:")} == {page.as_uri()}


def test_failures_come_first_with_their_details(browser, open_report, tmp_path):
    failure = {"input": "sin(0x1p+0)", "got": "0x0p+0", "allowed": "0x1.aed548p-1"}
    results = [
        result("image/copy"),
        result("image/copy", "skip", device=1, message="needs images"),
        result("math/sin/f32", "fail", device=1, failure=failure, rerun="clvet run math/sin/f32 -d B"),
    ]
    open_report(write(tmp_path / "run.json", results, [device("A"), device("B")]))
    assert browser.texts("#rows .test, #rows .stack") == ["math/sin/f32", "B"]
    browser.click("#rows summary")
    browser.wait_for_text(".detail pre", "clvet run math/sin/f32 -d B")
    assert browser.texts(".detail dd")[:3] == list(failure.values())

    browser.click('.matrix a[data-suite="image"][data-stack="1"]')
    assert browser.texts("#rows summary span") == ["skip", "image/copy", "B", "needs images"]


def test_cases_kinds_and_causes(browser, open_report, tmp_path):
    known, wrong = case("r8", "crash", cause="SIGSEGV", known=True), case("rgba", wrong=12, spec="6.15")
    results = [
        with_cases("image/copy", known, wrong, case("depth", "skip"), difference="rgba is not listed"),
        with_cases("image/fill", case("r16", "crash", cause="SIGSEGV")),
    ]
    open_report(write(tmp_path / "run.json", results))
    assert browser.texts("#causes b, #causes pre") == ["crash", "image/fill:r16\nimage/copy:r8"]
    browser.enter("[name=search]", "r8")
    assert browser.texts("#rows .gist") == ["wrong_result in rgba (and 1 more case): of rgba"]
    browser.click("#rows summary")
    browser.wait_for_text(".detail", "Failed cases")
    facts = dict(zip(browser.texts(".detail dt"), browser.texts(".detail dd"), strict=True))
    assert facts["Failed cases"] == "r8 (crash, known): of r8\nrgba (wrong_result, 12 wrong): of rgba [6.15]"
    assert (facts["Skipped cases"], facts["Passed cases"]) == ("depth: of depth", "1")
    assert facts["Difference"] == "rgba is not listed"


def test_a_cause_has_a_count_and_an_example(browser, open_report, tmp_path):
    stack = {"call": "clEnqueueFillImage", "backtrace": "#0 fill\n#1 run"}
    crash = case("r8", "crash", cause="SIGSEGV in fill", failure=stack)
    results = [with_cases(f"image/{i}", crash, rerun=f"clvet run image/{i} -d 0") for i in range(9)]
    results += [with_cases(f"api/{i}", case("x", "wrong_code", cause=f"code {i}")) for i in range(25)]
    results.append(with_cases("math/sin", case("x", cause="sin")))
    open_report(write(tmp_path / "run.json", results))
    assert browser.texts("#causes b") == ["wrong_result", "crash", *["wrong_code"] * 25]
    second = "#causes .card > details:nth-child(2)"
    assert " ".join(browser.texts(f"{second} small")[0].split()) == "9 cases on GPU, such as image/0:r8"
    assert browser.texts(f"{second} dd")[:4] == ["of r8", *stack.values(), "clvet run image/0:r8 -d 0"]


def test_what_changed_comes_first(browser, open_report, tmp_path):
    def night(day, tests, rate, **more):
        run = {"devices": [device(driver=f"{day}.0")], "started": f"2026-02-0{day}T00:00:00Z"}
        return [
            write(tmp_path / f"run{day}.json", tests, **run, **more),
            write(tmp_path / f"bench{day}.json", [benchmark("a/rate", rate)], kind="bench", **run),
        ]

    crash = case("x", "crash", cause="SIGSEGV")
    before = [with_cases("a/b"), with_cases("a/c"), result("a/mended", "fail"), accuracy("a/sin", 1)]
    after = [with_cases("a/b", crash), with_cases("a/c", crash), result("a/mended"), accuracy("a/sin", 2)]
    open_report(*night(3, after, 50), *night(1, after, 50), *night(2, before, 100))
    assert browser.texts("h2")[0] == "What changed"
    assert browser.texts("#changes article > details > summary, #changes .test, .cause small") == [
        *("Slower (1)", "a/rate", "New failures (2)", "a/b", "2 failures"),
        *("Worst errors that grew (1)", "a/sin", "Fixed (1)", "a/mended"),
    ]
    assert browser.texts("#changes .warning") == ["The driver went from 2.0 to 3.0."] * 2


def test_runs_of_other_tests_are_no_change(browser, open_report, tmp_path):
    def run(name, *tests):
        return write(tmp_path / f"{name}.json", [result(test) for test in tests], patterns=[name])

    open_report(run("a", "a/b", "a/c"), run("x", "x/y"))
    assert "What changed" not in browser.texts("h2")
    open_report(run("a", "a/b", "a/c"), run("b", "a/b"))
    assert browser.texts("#changes .gist") == ["No changes"]


def test_stacks_side_by_side_against_the_one_picked(browser, open_report, tmp_path):
    rates = {"nn/a": (100, 200, 50), "nn/b": (100, 800, 50), "peak/c": (100, 25, 100)}
    speeds = [benchmark(test, rate, device=i) for test in rates for i, rate in enumerate(rates[test])]
    speeds += [benchmark("peak/wait", seconds, "s", device=i) for i, seconds in enumerate((4, 1, 4))]
    speeds += [benchmark("nn/big", 100, device=i, batch=batch) for i, batch in enumerate((2, 64, 2))]
    tests = [accuracy("math/sin", error, device=i) for i, error in enumerate((2, "inf", 1))]
    tests += [result("a/b", status, device=i) for i, status in enumerate(("pass", "crash", "skip"))]
    devices = [device(name, capabilities=["images", *["fp64"] * (name == "B")]) for name in "ABC"]
    tests.append(result("other/suite"))
    open_report(
        write(tmp_path / "b.json", speeds, devices, kind="bench"), write(tmp_path / "r.json", tests, devices)
    )

    def column(table, number):
        cells = f"#{table} td:nth-child({number})"
        return browser.evaluate(
            f"[...document.querySelectorAll('{cells}')].map(e => [...e.childNodes].find(n => n.data).data)"
        )

    assert (column("means", 1), column("means", 3)) == (["nn", "peak", "all"], ["4.00×", "1.00×", "2.00×"])
    assert column("table", 3) == ["2.00×", "8.00×", "not comparable", "0.25×", "4.00×"]
    assert "nn/b on B: 8.00×" in browser.texts("#ratios title")
    for order in (["peak/c", "nn/a", "peak/wait", "nn/b"], ["nn/b", "peak/wait", "nn/a", "peak/c"]):
        browser.click("#table th:nth-child(3) button")
        assert column("table", 1) == [*order, "nn/big"]

    browser.enter("[name=reference]", "1")
    assert column("means", 2) == ["0.25×", "1.00×", "0.50×"]
    assert "nn/b on C: 0.063×" in browser.texts("#ratios title")
    for view, cells in {
        "Worst errors": ["math/sin", "2 ULP", "inf ULP", "1 ULP"],
        "Outcomes that differ": ["a/b", "pass", "crash", "skip"],
        "Capabilities that differ": ["fp64", "no", "yes", "no"],
    }.items():
        browser.enter("[name=view]", view)
        assert browser.texts("#table td") == cells


def test_measurements_are_apart_from_passes(browser, open_report, tmp_path):
    measured = [result(f"a/{name}", measurement=True) for name in "cd"]
    open_report(write(tmp_path / "run.json", [result("a/b"), *measured]))
    assert browser.texts(".totals dt, .totals dd") == ["passed", "1", "failed", "0", "measured", "2"]
    assert browser.texts("tbody b, tbody .aside") == ["1 passed", "2 measured"]
    browser.enter("[name=outcome]", "pass")
    assert browser.texts("#rows .test") == ["a/b"]
    browser.enter("[name=outcome]", "measured")
    assert browser.texts("#rows .status") == ["measured", "measured"]


def test_plots_unpack_on_demand(browser, open_report, tmp_path):
    open_report(*write_every_plot(tmp_path, [device()]))
    assert len(browser.texts(".gallery svg")) == 6
    assert "math/sin/f32" not in browser.texts(".gallery svg")[0]
    browser.enter(".gallery select", "math/sin/f32")
    browser.wait_for_text(".gallery svg", "math/sin/f32")
    browser.click("#rows summary")
    browser.wait_for_text(".detail svg", "limit, 4 ULP")


def test_names_and_logs_stay_text(browser, open_report, tmp_path):
    devices = [device(name, name, name) for name in HOSTILE_NAMES]
    text = " ".join(HOSTILE_NAMES)
    crash = with_cases("a/b", case(text, "crash", cause=text), message=text, log=text, rerun=text)
    failing = write(tmp_path / "fail.json", [crash], devices)
    open_report(*write_every_plot(tmp_path, devices), failing)
    browser.click("#rows summary")
    browser.wait_for_text(".detail pre", text)
    assert set(HOSTILE_NAMES) <= set(browser.texts("#devices dd"))
    for view in browser.texts("[name=view] option"):
        browser.enter("[name=view]", view)
    assert len(browser.texts("script, img")) == 3  # the page's own data and script


def test_100000_results_are_searched_without_filling_the_document(browser, open_report, tmp_path):
    results = [result(f"suite{i % 10}/case{i}", device=index) for index in range(4) for i in range(25_000)]
    results[-1] |= {"status": "skip", "message": "needs a Unicorn"}
    (tmp_path / "run.json").write_text(json.dumps(document(results, [device(name) for name in "ABCD"])))
    open_report(tmp_path / "run.json")
    browser.click("#next")
    assert browser.texts("#count") == ["21 to 40 of 100,000"]
    assert len(browser.texts("*")) < 1000

    browser.enter("[name=search]", "case24999")
    assert browser.texts("#rows .stack") == list("ABCD")
    browser.enter("[name=search]", "suite9 UNICORN")
    assert browser.texts("#rows .test, #rows .stack") == ["suite9/case24999", "D"]
    browser.enter("[name=outcome]", "pass")
    assert browser.texts("#count, #widen") == ["No result matches", "Show 1 more with other outcomes"]

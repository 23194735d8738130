"""clvet compare on two different devices: the tables side by side."""

import html
import random
import re

import pytest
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
)

A, B = (
    device("Red", "One CL", capabilities=["fp64", "images"]),
    device("Blue", "Two CL", capabilities=["fp16", "images"]),
)
MEANS = "Speed of B over that of A; above 1, B is faster"


@pytest.fixture
def compare(capfd, tmp_path):
    def run(a, b, *arguments, devices=(A, B)):
        paths = [write(tmp_path / f"{i}.json", results, [devices[i]]) for i, results in enumerate((a, b))]
        return run_here(capfd, "compare", *paths, *arguments)

    return run


def tables(done):
    """The text output, as {heading: rows of cells}, without the columns' names."""
    blocks = (block.splitlines() for block in done.stdout.split("\n\n") if block.startswith("  "))
    return {lines[0].strip(): [re.split(r"  +", line.strip()) for line in lines[2:]] for lines in blocks}


def test_speeds_have_ratios_and_each_suite_a_geometric_mean(compare):
    figures = {"nn/a": (100, 200, "B/s"), "nn/b": (100, 800, "B/s"), "peak/wait": (1, 2, "s")}
    a, b = ([benchmark(test, row[side], row[2]) for test, row in figures.items()] for side in (0, 1))
    done = compare([*a, benchmark("nn/big", 1, batch=2)], [*b, benchmark("nn/big", 900, batch=64)])
    found = tables(done)
    assert found["Benchmarks"] == [
        ["nn/a", "100 B/s ±1.0%", "200 B/s ±1.0%", "2.00"],
        ["nn/b", "100 B/s ±1.0%", "800 B/s ±1.0%", "8.00"],
        ["peak/wait", "1 s ±1.0%", "2 s ±1.0%", "0.50"],
    ]
    assert found[MEANS] == [
        ["nn", "2", "4.00", "2.00", "8.00"],
        ["peak", "1", "0.50", "0.50", "0.50"],
        ["all", "3", "2.00", "0.50", "8.00"],
    ]
    unlike = found["Benchmarks that are not comparable, since their work differs"]
    assert unlike == [["nn/big", "1 FLOP/s ±1.0%", "900 FLOP/s ±1.0%", "batch 2 on A, 64 on B"]]


def test_a_cut_table_keeps_the_greatest_differences(compare):
    a = [benchmark(f"a/{i:02}", 100) for i in range(30)]
    b = [benchmark(f"a/{i:02}", 100 + i * (-1) ** i * (1 if i > 4 else 0)) for i in range(30)]
    shown = [row[0] for row in tables(compare(a, b))["Benchmarks"]]
    assert shown == [*(f"a/{i:02}" for i in range(5, 30)), "and 5 more (--all lists them)"]
    assert len(tables(compare(a, b, "--all"))["Benchmarks"]) == 30


def test_errors_and_what_only_one_has_or_fails(compare):
    crash = case("x", "crash", cause="SIGSEGV")
    a = [accuracy("a/sin", 1), result("a/f64"), with_cases("a/one", crash), with_cases("a/two", crash)]
    b = [
        accuracy("a/sin", "nan"),
        result("a/f64", "skip", message="needs fp64"),
        with_cases("a/one"),
        with_cases("a/two"),
    ]
    a.append(with_cases("a/both", case("x", cause="left")))
    b.append(with_cases("a/both", case("x", cause="right"), case("y", "hang")))
    done = compare(a, b)
    assert not re.search("New failure|Fixed|regression", done.stdout)
    assert tables(done) == {
        "Results": [["passed", "2", "3"], ["failed", "3", "1"], ["skipped", "0", "1"]],
        "Worst errors in ULP": [["a/sin", "1", "inf", "4"]],
        "Only A fails (2 cases)": [["2", "a/one:x", "crash: SIGSEGV"]],
        "Only B fails (1 case)": [["1", "a/both:y", "hang: of y"]],
        "Both fail; the causes on A (1 case)": [["1", "a/both:x", "wrong_result: left"]],
        "Both fail; the causes on B (1 case)": [["1", "a/both:x", "wrong_result: right"]],
        "Only A runs (1 result)": [["1", "a/f64", "needs fp64"]],
        "Only A has (1)": [["fp64"]],
        "Only B has (1)": [["fp16"]],
        "Against B, for the exit code": [
            ["1", "fails only on B", "failures"],
            ["1", "is lacking on B", "skips"],
            ["1", "is skipped only on B", "skips"],
            ["1", "has a larger worst error on B", "accuracy"],
        ],
    }
    assert done.stdout.endswith("4 differences against B; 3 other differences; 5 results compared\n")


def test_the_view_never_changes_the_exit_code(compare):
    rng, codes = random.Random(1), set()

    def results():
        return [result("a/b", rng.choice(["pass", "fail", "skip"])), benchmark("a/c", rng.choice([1, 2]))]

    for _ in range(20):
        a, b, options = results(), results(), ("--allow", rng.choice(["skips", "skips,speed"]))
        code = compare(a, b, *options).code
        assert code == compare(a, b, *options, "--view", "changes").code
        codes.add(code)
    assert codes == {0, 1}


@pytest.mark.parametrize(
    ("old", "new", "different"),
    [
        (device("RTX 3090"), device("RTX 4090", driver="2.0"), True),
        (device("H100", "NVIDIA CUDA"), device("H100", "PoCL"), True),
        (device("Intel(R) UHD (KBL)"), device("Intel(R) Arc(TM) (DG2)", driver="2.0"), True),
        (device("RX 7900 (LLVM 15)"), device("RX 7900 (LLVM 19)", driver="2.0"), False),
        (device("pthread-znver3", type="cpu"), device("cpu-znver3", driver="7.1", type="cpu"), False),
        (device("card", id="0"), device("card", id="1"), False),
    ],
)
def test_an_update_that_renames_a_device_is_a_change(compare, old, new, different):
    done = compare([result("a/b")], [result("a/b", "fail")], devices=(old, new))
    assert ("Only B fails" in done.stdout, "New failures" in done.stdout) == (different, not different)


@pytest.mark.parametrize("name", ["out.md", "out.txt"])
def test_text_stays_text_and_the_file_can_be_written_again(compare, tmp_path, name):
    text = " ".join(HOSTILE_NAMES)
    failing = [with_cases("a/b", case("x", cause=f"{text}\n\x1b[2J"))]
    for _ in range(2):
        assert compare([result("a/b")], failing, "-o", tmp_path / name, devices=(A, device(text))).code == 1
    written = (tmp_path / name).read_text()
    assert "\x1b" not in written
    if name.endswith(".md"):
        assert html.unescape(written).count(text) == 2
        assert not re.search(r"[<>`*\[\]\\@]", written.replace("<br>", ""))

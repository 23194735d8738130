"""The three answers of clvet compare on speed, and their rates of error on simulated runs."""

import math
import random
import statistics

import pytest
from clvet_reports.student import exceeded_with
from results_samples import benchmark, changes, device, run_here, write

SLOWER, SLOWER_MEAN = "Slower (regression)", "Slower on average (regression)"
MOVED, NOISY = "Moved, but too noisy to tell", "Too noisy to tell"
STUDENT_95_OF_FIVE = 2.776


@pytest.fixture
def compare(capfd, tmp_path):
    def run(old, new, *arguments, kind="gpu"):
        paths = (
            write(tmp_path / name, results, [device(type=kind)])
            for name, results in (("old.json", old), ("new.json", new))
        )
        return run_here(capfd, "compare", *paths, *arguments)

    return run


def measured(test, figures, unit="B/s", **metrics):
    """The record that five processes with these figures make."""
    value = statistics.median(figures)
    factor = math.exp(STUDENT_95_OF_FIVE * statistics.stdev(map(math.log, figures)) / math.sqrt(5))
    ratios = [figure / value for figure in figures]
    return benchmark(
        test, value, unit, low=value / factor, high=value * factor, process_ratios=ratios, **metrics
    )


def steady(test, value, scatter, **more):
    return measured(test, [value * (1 + scatter * step) for step in (0, 1, -1, 0.5, -0.5)], **more)


@pytest.mark.parametrize(
    ("value", "scatter", "unit", "answer"),
    [
        (95, 0.005, "B/s", SLOWER),
        (105, 0.005, "s", SLOWER),
        (95, 0.005, "s", "Faster"),
        (99.5, 0.005, "B/s", None),
        (90, 0.2, "B/s", MOVED),
        (100, 0.2, "B/s", NOISY),
        (10, 0.9, "B/s", SLOWER),
    ],
)
def test_one_benchmark(compare, value, scatter, unit, answer):
    done = compare([steady("a/b", 100, scatter, unit=unit)], [steady("a/b", value, scatter, unit=unit)])
    assert changes(done).get("a/b") == answer
    assert done.code == (answer == SLOWER)
    assert ("No changes" in done.stdout) == ("1 benchmark unchanged in speed" in done.stdout) == (not answer)
    assert ("1 benchmark too noisy to tell" in done.stdout) == (answer in (MOVED, NOISY))


@pytest.mark.parametrize(("kind", "clock"), [("cpu", "device"), ("gpu", "host")])
def test_the_host_may_drift_further(compare, kind, clock):
    old, new = ([steady("a/b", value, 0.001, clock=clock)] for value in (100, 97))
    assert changes(compare(old, new, kind=kind)) == {}
    assert changes(compare(old, new, "--threshold", "2", kind=kind)) == {"a/b": SLOWER}


def test_a_threshold_is_what_must_be_proved_or_ruled_out(compare):
    old, new = ([steady("a/b", value, 0.02)] for value in (100, 90))
    answers = [changes(compare(old, new, "--threshold", percent)).get("a/b") for percent in ("2", "9", "15%")]
    assert answers == [SLOWER, MOVED, None]


def test_a_cpu_that_is_a_third_slower_in_files_of_one_process_fails(compare):
    old, new = ([benchmark(f"a/b{i}", value, spread=0.05) for i in range(40)] for value in (100, 66))
    done = compare(old, new, kind="cpu")
    assert changes(done) == {"all benchmarks": SLOWER_MEAN} | {record["test"]: MOVED for record in old}
    assert done.code == 1 and compare(old, new, "--allow", "speed", kind="cpu").code == 0


def test_a_tenth_of_the_speed_fails_whatever_the_interval(compare):
    assert changes(compare([benchmark("a/b", 100)], [benchmark("a/b", 10, spread=1)], kind="cpu")) == {
        "a/b": SLOWER
    }


def test_microseconds_a_launch_prove_nothing_in_one_process(compare):
    def run(seconds):
        return changes(compare(*([benchmark("a/b", value, launch_seconds=seconds)] for value in (100, 85))))

    assert (run(20e-6), run(200e-6)) == ({"a/b": MOVED}, {"a/b": SLOWER})


def simulated_run(rng, slowed=""):
    """Each round has a load of its own, and each figure some noise on top."""
    loads = [rng.gauss(0, 0.03) for _ in range(5)]
    names = [f"peak/family{i // 10}/b{i}" for i in range(60)]
    return [
        measured(
            name,
            [
                math.exp(load + rng.gauss(0, 0.1)) * (0.8 if slowed and slowed in name else 1)
                for load in loads
            ],
        )
        for name in names
    ]


@pytest.mark.parametrize(("slowed", "least", "most"), [("", 0, 1), ("peak/", 19, 20), ("family2", 15, 20)])
def test_alarms_in_twenty_simulated_comparisons(compare, slowed, least, most):
    rng = random.Random(1)
    alarms = sum(compare(simulated_run(rng), simulated_run(rng, slowed), kind="cpu").code for _ in range(20))
    assert least <= alarms <= most


@pytest.mark.parametrize("freedom", [1, 2, 3, 8, 31])
@pytest.mark.parametrize("chance", [0.025, 1e-4])
def test_students_tail_against_its_integrated_density(freedom, chance):
    start, steps = math.atan(exceeded_with(chance, freedom)), 2000
    width = (math.pi / 2 - start) / steps
    scale = math.gamma((freedom + 1) / 2) / math.gamma(freedom / 2) / math.sqrt(freedom * math.pi)
    places = (math.tan(start + (i + 0.5) * width) for i in range(steps))
    tail = sum(scale * (1 + t * t / freedom) ** (-(freedom + 1) / 2) * (1 + t * t) * width for t in places)
    assert tail == pytest.approx(chance, rel=1e-3)

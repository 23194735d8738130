"""The errors of math builtins: against their input, and against their speed."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ..chart import LIMIT_COLOUR, Axis, Gallery, Plot, Series, Style, linear_axis, log_axis
from ..formats import ulp
from ..results import Binade, Result, Speed
from ..stacks import Stack

STEPS_PER_SIGN = 72  # a step is some pixels wide, and shows the worst of the binades in it
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LEAST_LOG_ERROR = 0.1
GREATEST_ERROR = 1e6


def error_axis(title: str, errors: list[float]) -> Axis:
    """Linear, unless huge errors would flatten the ordinary ones."""
    highest = min(max([0.5, *filter(math.isfinite, errors)]), GREATEST_ERROR)
    if max(errors) > highest:
        title += "; cut off at the top"
    if highest > 40:
        return log_axis(title, (LEAST_LOG_ERROR, highest * 2), lambda error: f"{error:,.10g}")
    return linear_axis(title, highest * 1.15, lambda error: f"{error:g}")


def within(axis: Axis, value: float) -> float:
    """Just inside, so that rounding cannot make gnuplot drop the point."""
    return min(max(value, axis.start * 1.001), axis.end * 0.999)


def limit_line(limit: float, x: Axis, label: str) -> Series:
    return Series(Style.DASHES, LIMIT_COLOUR, [(x.start * 1.0001, limit), (x.end * 0.9999, limit)], label)


class InputScale:
    """Lays binades out like the number line: negative ones to the left, tiny ones in the middle."""

    def __init__(self, binades: list[Binade]) -> None:
        self.least = min(binade.exponent for binade in binades)
        self.count = max(binade.exponent for binade in binades) - self.least + 1
        self.step = math.ceil(self.count / STEPS_PER_SIGN)
        self.signs = sorted({-1 if binade.negative else 1 for binade in binades})

    def place(self, sign: int, exponent: int) -> float:
        return sign * (0.02 + (exponent - self.least) / self.count)

    def axis(self) -> Axis:
        spacing = 1 << max(math.ceil(math.log2(self.count / 5)), 0)
        exponents = [e for e in range(self.least, self.least + self.count) if e % spacing == 0]
        tics = {
            self.place(sign, e): ("−" if sign < 0 else "")
            + (f"2{str(e).translate(SUPERSCRIPTS)}" if e else "1")
            for sign in self.signs
            for e in exponents
            if self.place(1, e) > 0.14 or len(self.signs) == 1
        }
        start, end = -1.05 if -1 in self.signs else 0, 1.05 if 1 in self.signs else 0
        return Axis("first argument", start, end, tics=tics | ({0: "0"} if len(self.signs) == 2 else {}))

    def staircase(self, binades: tuple[Binade, ...], y: Axis) -> list[tuple[float, ...]]:
        rows: list[tuple[float, ...]] = []
        for sign in self.signs:
            worst: dict[int, float] = defaultdict(float)
            for binade in binades:
                if binade.negative == (sign < 0):
                    start = binade.exponent - (binade.exponent - self.least) % self.step
                    worst[start] = max(worst[start], binade.max_ulp)
            for start in sorted(worst):
                if rows and start - self.step not in worst:
                    rows.append(())
                height = within(y, worst[start])
                if rows and rows[-1] and rows[-1][1] == height:
                    rows.pop()  # the step before goes on
                else:
                    rows.append((self.place(sign, start), height))
                rows.append((self.place(sign, start + self.step), height))
        return rows


def finite_limits(results: list[Result]) -> list[float]:
    return sorted({r.limit_ulp for r in results if r.limit_ulp and 0 < r.limit_ulp < GREATEST_ERROR})


def error_plot(test: str, measured: list[tuple[Stack, Result]]) -> Plot:
    binades = [binade for _, result in measured for binade in result.binades]
    limits = finite_limits([result for _, result in measured])
    scale = InputScale(binades)
    x, y = scale.axis(), error_axis("worst error (ULP)", [binade.max_ulp for binade in binades] + limits)
    series = []
    for index, (stack, result) in enumerate(measured):
        # Stacks that share a library have the same curve. Each is thinner than those under it.
        width = 1.3 + min(0.45 * (len(measured) - 1 - index), 3)
        rows = scale.staircase(result.binades, y)
        series.append(Series(Style.LINE, stack.colour, rows, stack.label, width))
    series += (
        Series(Style.DASHES, LIMIT_COLOUR, [(x.start, v), (x.end, v)], f"limit, {ulp(v)} ULP") for v in limits
    )
    return Plot(f"error/{test}", test, x, y, series)


def error_against_input(stacks: list[Stack]) -> Gallery:
    by_test = defaultdict(list)
    for stack in stacks:
        for result in stack.tests.values():
            if result.binades:
                by_test[result.test].append((stack, result))
    return Gallery(
        "Error against input",
        "The worst error in each range of inputs. A test that failed may have stopped early.",
        [error_plot(test, by_test[test]) for test in sorted(by_test)],
        first=("error/math/exp/f32", "error/math/sin/f32"),
    )


@dataclass
class Tradeoff:
    stack: Stack
    speed: Speed
    accuracy: Result
    error: float


def tradeoffs(stacks: list[Stack]) -> Iterator[Tradeoff]:
    """A test's error where the files have one, since it saw more inputs than the benchmark of its name."""
    for stack in stacks:
        for name, benchmark in stack.benchmarks.items():
            test = stack.tests.get(name)
            accuracy = test if test and test.max_ulp is not None else benchmark
            if benchmark.speed and benchmark.speed.is_rate and accuracy.max_ulp is not None:
                error = math.inf if math.isnan(accuracy.max_ulp) else accuracy.max_ulp
                yield Tradeoff(stack, benchmark.speed, accuracy, error)


def tradeoff_plot(
    name: str, title: str, stacks: list[Stack], points: list[Tradeoff], limits: list[float]
) -> Plot:
    x = log_axis(f"speed ({points[0].speed.unit})", (point.speed.value for point in points))
    y = error_axis("worst error (ULP)", [point.error for point in points] + limits)
    series = []
    for stack in stacks:
        rows = [(point.speed.value, within(y, point.error)) for point in points if point.stack is stack]
        series.append(Series(Style.POINTS, stack.colour, rows, stack.label))
    series += (limit_line(limit, x, f"limit, {ulp(limit)} ULP") for limit in limits)
    return Plot(f"tradeoff/{name}", title, x, y, series)


def accuracy_against_speed(stacks: list[Stack]) -> Gallery:
    by_type, by_test = defaultdict(list), defaultdict(list)
    for point in tradeoffs(stacks):
        by_test[point.accuracy.test].append(point)
        if finite_limits([point.accuracy]) and "/half_" not in point.accuracy.test:  # 8192 ULP: off the scale
            by_type[point.accuracy.test.split("/", 2)[-1]].append(point)
    plots = [
        tradeoff_plot(f"all/{variant}", f"All builtins with a limit, {variant}", stacks, points, [])
        for variant, points in sorted(by_type.items())
    ]
    plots += (
        tradeoff_plot(test, test, stacks, points, finite_limits([point.accuracy for point in points]))
        for test, points in sorted(by_test.items())
    )
    explanation = "A point is one builtin on one device. Lower and further right is better."
    return Gallery("Accuracy against speed", explanation, plots, first=("tradeoff/all/f32",))

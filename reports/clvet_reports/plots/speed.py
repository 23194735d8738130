"""Benchmarks as bars with their intervals, one bar for each stack."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..chart import Axis, Gallery, Label, Plot, Series, Style, linear_axis, log_axis
from ..formats import quantity, shorten
from ..results import Speed
from ..stacks import Stack

BARS_PER_PLOT = 28
PIXELS_PER_BAR = 14
GAP = 0.7  # between two benchmarks, in bars


def find_speed(stack: Stack, name: str, unit: str) -> Speed | None:
    result = stack.benchmarks.get(name)
    return result.speed if result and result.speed and result.speed.unit == unit else None


def families(stacks: list[Stack]) -> dict[tuple[str, str], list[str]]:
    """Names by family and unit. A family is a subject (peak/compute), or a suite of many small subjects."""
    measured = {
        (name, result.speed.unit)
        for stack in stacks
        for name, result in stack.benchmarks.items()
        if result.speed and not result.speed.working_set
    }
    subjects = Counter(subject[0] for subject in {tuple(name.split("/")[:2]) for name, _ in measured})
    grouped = defaultdict(list)
    for name, unit in sorted(measured):
        parts = name.split("/")
        depth = 1 if subjects[parts[0]] > 16 or len(parts) < 3 else 2
        grouped["/".join(parts[:depth]), unit].append(name)
    return grouped


def speed_axis(unit: str, speeds: list[Speed]) -> Axis:
    """With room on the right for the figures. Logarithmic where a linear one would hide the short bars."""
    title = f"{unit}; {'higher' if speeds[0].is_rate else 'lower'} is better"
    least, most = min(speed.value for speed in speeds), max(speed.high for speed in speeds)
    if most / least < 50:
        return linear_axis(title, most * 1.3)
    return log_axis(f"{title}; logarithmic", (least / 2, most * (most / least) ** 0.25))


def bar_plot(title: str, family: str, unit: str, names: list[str], stacks: list[Stack]) -> Plot:
    placed: list[tuple[Stack, Speed, float]] = []
    tics = {}
    top = GAP
    for name in names:
        bars = [(stack, speed) for stack in stacks if (speed := find_speed(stack, name, unit))]
        placed += ((stack, speed, top + index + 0.5) for index, (stack, speed) in enumerate(bars))
        tics[top + len(bars) / 2] = shorten(name.removeprefix(f"{family}/"), 36)
        top += len(bars) + GAP

    x = speed_axis(unit, [speed for _, speed, _ in placed])
    left = x.start * 1.001
    series = []
    for stack in stacks:
        rows = [(s.value, y, left, s.value, y - 0.42, y + 0.42) for owner, s, y in placed if owner is stack]
        series.append(Series(Style.BARS, stack.colour, rows, stack.label))
    series.append(
        Series(Style.WHISKERS, "#24292f", [(s.value, y, max(s.low, left), s.high) for _, s, y in placed])
    )
    labels = [
        Label(quantity(s.value, unit) + (", noisy" if s.noisy else ""), s.high, y) for _, s, y in placed
    ]
    y_axis = Axis("", top, 0, tics=tics, grid=False)
    height = max(round(top * PIXELS_PER_BAR) + 150, 300)
    return Plot(f"bars/{title}", title, x, y_axis, series, labels, height=height)


def family_plots(family: str, unit: str, names: list[str], stacks: list[Stack]) -> Iterator[Plot]:
    per_plot = max(BARS_PER_PLOT // sum(bool(stack.benchmarks) for stack in stacks), 1)
    pages = [names[start : start + per_plot] for start in range(0, len(names), per_plot)]
    for page in pages:
        ends = dict.fromkeys(name.removeprefix(f"{family}/") for name in (page[0], page[-1]))
        extent = f": {' to '.join(ends)}" if len(pages) > 1 else ""
        yield bar_plot(f"{family} ({unit}){extent}", family, unit, page, stacks)


def bars(stacks: list[Stack]) -> Gallery:
    return Gallery(
        "Benchmarks",
        "Figures with their 95% intervals, for output that was verified.",
        [plot for key, names in families(stacks).items() for plot in family_plots(*key, names, stacks)],
        first=("bars/peak/compute (FLOP/s)", "bars/peak/"),
    )

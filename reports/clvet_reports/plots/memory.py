"""What memory allows: speed over the size of the working set, and the roofline."""

import math
from collections import defaultdict

from ..chart import GUIDE_COLOUR, Axis, Gallery, Label, Plot, Series, Style, log_axis, thinned
from ..formats import byte_size, quantity
from ..results import Speed
from ..stacks import COLOURS, Stack

COMPUTE_PEAK = "peak/compute/f32"
BANDWIDTH_PEAKS = "peak/bandwidth/global"


def size_axis(sizes: list[float]) -> Axis:
    start, end = min(sizes) / 1.4, max(sizes) * 1.4
    exponents = thinned(range(math.ceil(math.log2(start)), math.floor(math.log2(end)) + 1), 7)
    return Axis("working set", start, end, True, {2.0**e: byte_size(2.0**e) for e in exponents})


def size_plot(family: str, unit: str, curves: list[tuple[Stack, list[tuple[float, ...]]]]) -> Plot:
    rows = [row for _, curve in curves for row in curve]
    x = size_axis([row[0] for row in rows])
    y = log_axis(unit if unit.endswith("/s") else f"time ({unit})", (row[1] for row in rows))
    series = [
        Series(Style.JOINED_INTERVALS, stack.colour, sorted(curve), stack.label) for stack, curve in curves
    ]
    return Plot(f"size/{family}", family, x, y, series)


def speed_over_size(stacks: list[Stack]) -> Gallery:
    families = defaultdict(list)
    for stack in stacks:
        curves: dict[tuple[str, str], list[tuple[float, ...]]] = defaultdict(list)
        for name, result in stack.benchmarks.items():
            if (speed := result.speed) and speed.working_set:
                row = (speed.working_set, speed.value, speed.low, speed.high)
                curves[name.rpartition("/")[0], speed.unit].append(row)
        for key, curve in curves.items():
            families[key].append((stack, curve))
    ordered = sorted(families, key=lambda key: (key[1] != "B/s", key))
    return Gallery(
        "Bandwidth and latency over size",
        "Each step is a cache that the working set has outgrown.",
        [size_plot(family, unit, families[family, unit]) for family, unit in ordered],
    )


def roofline_plot(stack: Stack) -> Plot | None:
    speeds: dict[str, Speed] = {name: r.speed for name, r in stack.benchmarks.items() if r.speed}
    bandwidths = [
        s.value for name, s in speeds.items() if name.startswith(BANDWIDTH_PEAKS) and s.unit == "B/s"
    ]
    if COMPUTE_PEAK not in speeds or not bandwidths:
        return None
    compute, bandwidth = speeds[COMPUTE_PEAK].value, max(bandwidths)
    families: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    for name, speed in speeds.items():
        if speed.flops_per_byte and speed.unit == "FLOP/s" and not {"f16", "f64"} & set(name.split("/")):
            families["/".join(name.split("/")[:2])].append((speed.flops_per_byte, speed.value))
    points = [point for family in families.values() for point in family]

    ridge = compute / bandwidth
    x = log_axis("FLOP per byte", [ridge / 16, ridge * 16] + [point[0] for point in points])
    y = log_axis("FLOP/s", [x.start * bandwidth, compute * 1.6] + [point[1] for point in points])
    left = x.start * 1.001
    series = [
        Series(
            Style.LINE, GUIDE_COLOUR, [(left, left * bandwidth), (ridge, compute), (x.end * 0.999, compute)]
        )
    ]
    for index, family in enumerate(sorted(families)):
        series.append(Series(Style.POINTS, COLOURS[index % len(COLOURS)], families[family], family))
    labels = [
        Label(quantity(compute, "FLOP/s"), ridge, compute * (y.end / y.start) ** 0.05),
        Label(quantity(bandwidth, "B/s"), left * 1.25, left * bandwidth),
    ]
    return Plot(f"roofline/{stack.label}", f"{stack.label}, f32", x, y, series, labels)


def roofline(stacks: list[Stack]) -> Gallery:
    return Gallery(
        "Roofline",
        "The roof is the device's measured peaks. Work is counted as for the direct algorithm, so a "
        "Winograd convolution, or data that stays in a cache, can pass it.",
        sorted(
            filter(None, map(roofline_plot, stacks)), key=lambda plot: len(plot.series) == 1
        ),  # bare roofs last
    )

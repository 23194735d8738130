"""How failures and speeds moved over a series of runs."""

from collections import defaultdict
from collections.abc import Iterator

from ..chart import Axis, Gallery, Plot, Series, Style, linear_axis, thinned
from ..results import DeviceRun, Speed
from ..stacks import Stack


def run_axis(runs: list[DeviceRun]) -> Axis:
    """Evenly spaced, so that a pause between two runs does not crowd the others."""
    times = [run.run.started for run in runs]
    if not all(times):
        names = [str(index + 1) for index in range(len(runs))]
    elif times[0][:10] == times[-1][:10]:
        names = [time[11:19] for time in times]
    else:
        names = [time[:10] for time in times]
    tics: dict[float, str] = {index: names[index] for index in thinned(range(len(runs)), 6)}
    return Axis(
        "start of the run (UTC)" if all(times) else "run", -0.4, len(runs) - 0.6, tics=tics, grid=False
    )


def failure_trends(stack: Stack) -> Iterator[Plot]:
    """Only finished runs of the same tests make a series: any other would look like a fix."""
    like_runs = defaultdict(list)
    for run in stack.runs:
        if run.run.kind != "bench" and run.run.complete:
            like_runs[f"{run.run.selection}, {run.run.level}"].append(run)
    for selection, runs in like_runs.items():
        if len(runs) > 1:
            counts = [sum(result.failed for result in run.results.values()) for run in runs]
            rows = [(index, count, count, count) for index, count in enumerate(counts)]
            title = f"Failures of {stack.label}: {selection}"
            y = linear_axis("failed tests", max(max(counts) * 1.15, 4))
            series = [Series(Style.JOINED_INTERVALS, stack.colour, rows)]
            yield Plot(f"trend/failures/{stack.label}/{selection}", title, run_axis(runs), y, series)


def speed_trends(stack: Stack) -> Iterator[Plot]:
    histories: dict[tuple[str, str], list[tuple[DeviceRun, Speed]]] = defaultdict(list)
    for run in stack.runs:
        for name, result in run.results.items():
            if result.speed:
                histories[name, result.speed.unit].append((run, result.speed))
    for (name, unit), history in sorted(histories.items()):
        if len(history) > 1:
            rows = [(index, speed.value, speed.low, speed.high) for index, (_, speed) in enumerate(history)]
            x = run_axis([run for run, _ in history])
            y = linear_axis(unit, max(speed.high for _, speed in history) * 1.1)
            series = [Series(Style.JOINED_INTERVALS, stack.colour, rows)]
            yield Plot(f"trend/{name}/{stack.label}", f"{name} on {stack.label}", x, y, series)


def trends(stacks: list[Stack]) -> Gallery:
    return Gallery(
        "Trends",
        "Runs of one device, oldest first.",
        [plot for make in (failure_trends, speed_trends) for stack in stacks for plot in make(stack)],
        first=("trend/failures/", "trend/peak/compute/f32"),
    )

"""The figures that the page's script sets side by side, against whichever stack the reader picks."""

from collections.abc import Iterator

from .compare import differences, input_differences
from .formats import speed_text, ulp
from .results import KINDS, Speed
from .stacks import Stack

LARGEST = 1e308  # JSON has no infinity


def speed_cells(speeds: list[Speed | None]) -> Iterator[object]:
    """[text, rate, work, its description]. Only figures with the same number for `work` are comparable."""
    works: list[list[Speed]] = []
    for speed in speeds:
        if speed is None:
            yield None
            continue
        alike = (i for i, work in enumerate(works) if not any(map(speed.work_difference, work)))
        if (number := next(alike, len(works))) == len(works):
            works.append([])
        works[number].append(speed)
        yield [speed_text(speed), speed.rate, number, ", ".join(map(" ".join, speed.work)) or speed.unit]


def speed_rows(stacks: list[Stack]) -> Iterator[object]:
    for name in sorted({name for s in stacks for name, result in s.benchmarks.items() if result.speed}):
        results = (stack.benchmarks.get(name) for stack in stacks)
        yield [name, list(speed_cells([result.speed if result else None for result in results]))]


def error_rows(stacks: list[Stack]) -> Iterator[object]:
    for name in sorted({name for s in stacks for name, r in s.tests.items() if r.worst_error is not None}):
        cells: list[object] = []
        for result in (stack.tests.get(name) for stack in stacks):
            if result is None or (error := result.worst_error) is None:
                cells.append(None)
            else:
                cells.append([ulp(error), min(max(error, 0), LARGEST), result.failed])
        yield [name, cells]


def capability_rows(stacks: list[Stack]) -> Iterator[object]:
    """Those on which the stacks differ. A cell is "yes", an amount, or "" for none."""
    recorded = all(stack.device.capabilities is not None for stack in stacks)  # clvet 0.1 has only extensions
    offers = []
    for stack in stacks:
        words = stack.device.capabilities if recorded else stack.device.extensions
        if words is None:
            return
        offers.append({name: amount or "yes" for name, _, amount in (word.partition("=") for word in words)})
    for name in sorted({name for offer in offers for name in offer}):
        if len(set(cells := [offer.get(name, "") for offer in offers])) > 1:
            yield [name, cells]


def has_unlike_runs(stacks: list[Stack]) -> bool:
    latest = [{part.run.kind: part.run for part in stack.runs} for stack in stacks]
    by_kind = ([runs[kind] for runs in latest if kind in runs] for kind in KINDS)
    # A benchmark's options, such as a tuning file, show in each figure's own work.
    return any(
        differences(runs[0], run, ("level", "version"))
        if run.kind == "bench"
        else input_differences(runs[0], run)
        for runs in by_kind
        for run in runs
    )


def figures(stacks: list[Stack]) -> dict[str, object]:
    return {
        "colours": [stack.colour for stack in stacks],
        "unlike": has_unlike_runs(stacks),
        "speeds": list(speed_rows(stacks)),
        "errors": list(error_rows(stacks)),
        "capabilities": list(capability_rows(stacks)),
    }

"""Joins results files into stacks: the columns of a report, each with its current results and its history."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .formats import one_line, shorten
from .results import KINDS, LEVELS, Device, DeviceRun, Result, ResultsFile

PLATFORM_NICKNAMES = {
    "Portable Computing Language": "PoCL",
    "Intel(R) OpenCL": "Intel",
    "Intel(R) OpenCL Graphics": "Intel Graphics",
    "AMD Accelerated Parallel Processing": "AMD",
}
# Okabe and Ito's palette, which stays distinct to colour-blind readers, and four more.
COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#6a51a3",
    "#7f7f7f",
    "#8c6d31",
    "#222222",
)


@dataclass
class Stack:
    """One device, reached by one route with one set of build options."""

    runs: list[DeviceRun]  # oldest first
    tests: dict[str, Result]
    benchmarks: dict[str, Result]
    label: str = ""
    colour: str = ""

    @property
    def device(self) -> Device:
        return self.runs[-1].device

    @property
    def route(self) -> str:
        run = self.runs[-1].run
        return " ".join(filter(None, ("" if run.via == "source" else f"via {run.via}", run.build_options)))

    @property
    def levels(self) -> list[str]:
        return [level for level in LEVELS if any(run.run.level == level for run in self.runs)]

    @property
    def superseded(self) -> int:
        return sum(len(run.results) for run in self.runs) - len(self.tests) - len(self.benchmarks)

    def results(self) -> Iterator[tuple[bool, Result]]:
        """Every current result, after whether it is a benchmark's."""
        yield from ((False, result) for result in self.tests.values())
        yield from ((True, result) for result in self.benchmarks.values())


def current_results(runs: list[DeviceRun], kind: str) -> dict[str, Result]:
    """From the latest driver alone. Of a test's results the highest level wins, and then the latest.

    But a failure stands until a later run, at least as deep, has had the same seed, options and cases.
    """
    newest_first = [run for run in reversed(runs) if run.run.kind == kind]
    newest_first = [run for run in newest_first if run.device.build == newest_first[0].device.build]
    results: dict[str, Result] = {}
    ranks: dict[str, tuple[bool, bool, bool, int]] = {}
    for index, run in enumerate(newest_first):
        level = LEVELS.index(run.run.level)
        repeats = [
            later
            for later in newest_first[:index]
            if (later.run.seed, later.run.options) == (run.run.seed, run.run.options)
            and LEVELS.index(later.run.level) >= level
        ]
        for test, result in run.results.items():
            if result.failed and any(later.clears(test, failed_in=run) for later in repeats):
                continue
            again = (later.results[test] for later in repeats if test in later.results)
            stands = result.failed and not any(other.only_cases in ("", result.only_cases) for other in again)
            whole = not result.only_cases and (stands or not result.failed)
            rank = (stands and not result.excused, stands, whole, level)
            if test not in ranks or rank > ranks[test]:
                results[test], ranks[test] = result, rank
    return results


def is_same_card(a: Device, b: Device) -> bool:
    """Under two platforms. A driver that runs on another puts that one's name inside its own."""
    return a.platform != b.platform and (a.name in b.name or b.name in a.name)


def short_label(stack: Stack, stacks: list[Stack]) -> str:
    """A GPU goes by its own name. Stacks that share a processor or a card go by their platform."""
    device = stack.device
    is_gpu = dict(device.facts).get("type", "gpu") == "gpu" and not device.name.startswith("llvmpipe")
    if is_gpu and not any(is_same_card(device, other.device) for other in stacks):
        return device.name
    version = device.driver.replace("+", " ").replace("-", " ").partition(" ")[0]
    return f"{PLATFORM_NICKNAMES.get(device.platform, device.platform)} {'.'.join(version.split('.')[:2])}"


def label_stacks(stacks: list[Stack]) -> None:
    """Gives each the shortest label that tells it from the others."""
    additions: tuple[Callable[[Stack], str], ...] = (
        lambda stack: stack.device.platform,
        lambda stack: stack.device.driver,
        lambda stack: stack.device.name,
        lambda stack: f"#{stacks.index(stack) + 1}",
    )
    for index, stack in enumerate(stacks):
        stack.label = one_line(f"{shorten(short_label(stack, stacks), 48)} {stack.route}")
        stack.colour = COLOURS[index % len(COLOURS)]
    for addition in additions:
        for label in Counter(stack.label for stack in stacks):
            alike = [stack for stack in stacks if stack.label == label]
            if len({addition(stack) for stack in alike}) > 1:
                for stack in alike:
                    stack.label += f", {one_line(addition(stack))}"


def join_files(files: list[ResultsFile]) -> list[Stack]:
    """Stacks come in the order of the files. Runs with no time, or the same, keep that order too."""
    runs_by_stack: dict[tuple[str, str, str], list[DeviceRun]] = {}
    for file in files:
        for run in file.devices:
            runs_by_stack.setdefault((run.device.id, run.run.via, run.run.build_options), []).append(run)
    stacks = []
    for runs in runs_by_stack.values():
        runs.sort(key=lambda run: run.run.started)
        current = {kind: current_results(runs, kind) for kind in KINDS}
        stacks.append(Stack(runs, current["run"] | current["libclc"], current["bench"]))
    label_stacks(stacks)
    return stacks

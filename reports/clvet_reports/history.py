"""For a report: what changed between each device's latest runs and the runs before them."""

from collections.abc import Iterator
from dataclasses import dataclass

from .changes import Category
from .compare import Section, device_changes, run_notes
from .results import DeviceRun
from .stacks import Stack

ROWS = 100


@dataclass
class Step:
    stack: Stack
    section: Section
    notes: list[str]
    old: DeviceRun
    new: DeviceRun


def extent(run: DeviceRun) -> tuple[str, str, str]:
    return run.run.kind, run.run.selection, run.run.level


def run_pairs(runs: list[DeviceRun]) -> Iterator[tuple[DeviceRun, DeviceRun]]:
    """Each run that is the latest of some test, after the last earlier run of the same or shared tests."""
    later_tests: set[tuple[str, str]] = set()
    done: set[tuple[str, str, str]] = set()
    for index, new in reversed(list(enumerate(runs))):
        tests = {(new.run.kind, test) for test in new.results}
        earlier = [
            old
            for old in reversed(runs[:index])
            if old.run.kind == new.run.kind
            and (extent(old) == extent(new) or not old.results.keys().isdisjoint(new.results))
        ]
        if earlier and extent(new) not in done and not (tests and tests <= later_tests):
            yield max(earlier, key=lambda old: (old.run.complete, extent(old) == extent(new))), new
        done.add(extent(new))
        later_tests |= tests


def latest_steps(stacks: list[Stack]) -> Iterator[Step]:
    for stack in stacks:
        for old, new in run_pairs(stack.runs):
            # A run of other tests, such as another shard, has lost none and added none.
            ignored = (Category.VANISHED, Category.NEW_TEST) if extent(old) != extent(new) else ()
            changes = (change for change in device_changes(old, new, None) if change.category not in ignored)
            notes = list(run_notes(old, new))
            if old.device.driver != new.device.driver:
                notes.insert(0, f"The driver went from {old.device.driver} to {new.device.driver}.")
            yield Step(stack, Section(stack.label, changes, ROWS), notes, old, new)

"""What changed between two results files, and which changes are regressions."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .causes import Group, Groups
from .changes import MOVES, Category, Change
from .compare_speeds import speed_changes
from .compare_verdicts import Conditions, change_of_test, verdict_changes, with_cause
from .errors import InputError
from .formats import summary, ulp
from .matching import Matching, is_same_device
from .results import DRIVER_PREFIX, DeviceRun, Result, ResultsFile, Run
from .speed_rule import SpeedRule

ULP_TOLERANCE = 0.01  # hosts may differ in the last digits of a measured error
AMOUNT = r"[0-9]+(\.[0-9]+)?"


@dataclass(frozen=True)
class Options:
    threshold: float | None
    allowed: frozenset[str]
    rows: int | None  # how many changes of each category, or rows of each table, to list
    side_by_side: bool | None  # None leaves it to whether the devices differ


class Section:
    """Counts every change, and keeps only those that will be listed."""

    def __init__(self, title: str, changes: Iterable[Change], rows: int | None) -> None:
        self.title = title
        self.sides: tuple[DeviceRun, DeviceRun] | None = None  # to show side by side, in place of the changes
        self.changes: dict[Category, Groups[Change]] = {}
        for change in changes:
            if change.category not in self.changes:
                self.changes[change.category] = Groups(rows=None if change.category in MOVES else rows)
            self.changes[change.category].add(change)

    def count(self, *categories: Category) -> int:
        return sum(self.changes[category].count for category in categories if category in self.changes)

    def listed(self) -> Iterator[tuple[Category, int, list[Group[Change]], int]]:
        """Each category with its count, its groups, and how many changes are in none of those."""
        for category in Category:
            if category != Category.SAME_SPEED and (count := self.count(category)):
                groups = self.changes[category].listed()
                yield category, count, groups, count - sum(group.count for group in groups)


@dataclass
class Comparison:
    old_path: str
    new_path: str
    notes: list[str]
    sections: list[Section]
    options: Options
    compared: Counter[str]  # how many of "result" and of "measurement" both files have

    def is_regression(self, category: Category) -> bool:
        return category.allowed_by is not None and category.allowed_by not in self.options.allowed

    @property
    def regressions(self) -> int:
        return sum(section.count(*filter(self.is_regression, Category)) for section in self.sections)


def output_change(old: Result, new: Result) -> Change | None:
    """For two runs of a test on the same inputs."""
    before, after = old.worst_error, new.worst_error
    if not (
        before is None or after is None or math.isclose(before, after, rel_tol=1e-6, abs_tol=ULP_TOLERANCE)
    ):
        limit = "" if new.limit_ulp is None else f" (limit {ulp(new.limit_ulp)})"
        limit = " (a measurement)" if new.measurement else limit
        place = f" at {new.worst_input}" if new.worst_input else ""
        category = Category.LARGER_ERROR if after > before else Category.SMALLER_ERROR
        return Change(category, new.test, f"{ulp(before)} -> {ulp(after)} ULP{limit}{place}")
    if old.output_hash and new.output_hash and old.output_hash != new.output_hash:
        return Change(Category.OUTPUT_CHANGED, new.test)
    return None


def same_extent(old: Result, new: Result) -> bool:
    """A benchmark sizes itself, and a failing test that has no hash stopped early."""
    if new.speed or (new.failed and not (old.output_hash and new.output_hash)):
        return False
    before, after = ({(case.name, case.outcome) for case in result.cases} for result in (old, new))
    return before == after and (old.only_cases, old.cases_passed) == (new.only_cases, new.cases_passed)


def figure_changes(old: Result, new: Result, same_inputs: bool) -> Iterator[Change]:
    if same_inputs and same_extent(old, new) and (change := output_change(old, new)):
        yield change
    if old.speed and not new.speed:
        yield Change(Category.LOST_FIGURE, new.test, summary(new))


def is_covered(capability: str, others: frozenset[str]) -> bool:
    """One like image_formats=42 is covered by a greater number too."""
    name, _, amount = capability.partition("=")
    if capability in others or not re.fullmatch(AMOUNT, amount):
        return capability in others
    amounts = (other.partition("=")[2] for other in others if other.startswith(f"{name}="))
    return any(float(other) >= float(amount) for other in amounts if re.fullmatch(AMOUNT, other))


def capability_changes(old: DeviceRun, new: DeviceRun) -> Iterator[Change]:
    if old.has_cases and new.has_cases:
        before, after = old.capabilities(new), new.capabilities(old)
    elif old.device.extensions is not None and new.device.extensions is not None:
        before, after = old.device.extensions, new.device.extensions
    else:
        return
    for category, words, others in (
        (Category.LOST_CAPABILITY, before, after),
        (Category.NEW_CAPABILITY, after, before),
    ):
        yield from (Change(category, word) for word in sorted(words) if not is_covered(word, others))


def input_differences(old: Run, new: Run) -> list[str]:
    """The settings that give two runs of a test different inputs."""
    return differences(old, new, ("level", "seed", "version", "options", "file_hashes"))


def differences(old: Run, new: Run, settings: tuple[str, ...]) -> list[str]:
    values = ((name.replace("_", " "), str(getattr(old, name)), str(getattr(new, name))) for name in settings)
    return [
        f"{name} {before or 'none'} -> {after or 'none'}" for name, before, after in values if before != after
    ]


def device_changes(old: DeviceRun, new: DeviceRun, threshold: float | None) -> Iterator[Change]:
    conditions = Conditions(not input_differences(old.run, new.run), new.run.allow_flaky)
    figures = {}
    yield from capability_changes(old, new)
    for test in sorted(new.results):
        before, after = old.results.get(test), new.results[test]
        if old.clears(test, failed_in=new):
            before = Result(test, "pass")
        yield from verdict_changes(before, after, conditions)
        if before and before.status == after.status:
            if after.measurement and not before.measurement and conditions.same_inputs and old.has_cases:
                yield change_of_test(Category.NOW_SKIPPED, before, after)
            yield from figure_changes(before, after, conditions.same_inputs)
            if before.speed and after.speed:
                figures[test] = before.speed, after.speed
    yield from speed_changes(figures, SpeedRule(threshold, on_cpu=old.device.is_cpu or new.device.is_cpu))
    for test in sorted(test for test in old.results if test not in new.results):
        if not test.startswith(DRIVER_PREFIX):
            yield Change(Category.VANISHED, test, f"was {old.results[test].shown_status}")
        elif new.clears(test, failed_in=old):
            change = Change(Category.FIXED, test, f"was {old.results[test].status}")
            yield (
                with_cause(change, old.results[test].leading_failure) if old.results[test].failed else change
            )


def compare_device(old: DeviceRun, new: DeviceRun, options: Options) -> Section:
    title = " -> ".join(dict.fromkeys((old.device.title, new.device.title)))
    section = Section(title, device_changes(old, new, options.threshold), options.rows)
    if not is_same_device(old, new) if options.side_by_side is None else options.side_by_side:
        section.sides = old, new
    return section


def unmatched_changes(old: ResultsFile, new: ResultsFile, matching: Matching) -> Iterator[Change]:
    for run in matching.only_old:
        yield Change(Category.VANISHED, run.device.title, f"the device, with {len(run.results):,} results")
    broken_before = {problem.icd for problem in old.driver_problems if problem.failed}
    for problem in new.driver_problems:
        if problem.failed and problem.icd not in broken_before:
            yield Change(Category.NEW_FAILURE, problem.icd, f"the driver does not load: {problem.message}")


def run_notes(old: ResultsFile | DeviceRun, new: ResultsFile | DeviceRun) -> Iterator[str]:
    if unlike := input_differences(old.run, new.run):
        omitted = "counts, worst errors and outputs are not compared"
        yield f"The runs are unlike ({'; '.join(unlike)}), so {omitted}."
    if other := differences(
        old.run, new.run, ("selection", "via", "build_options", "shared_programs", "host")
    ):
        yield f"The runs differ in {'; '.join(other)}."
    for file in (old, new):
        if not file.run.complete:
            yield f"{file.path} is from a run that did not finish."


def comparison_notes(
    old: ResultsFile, new: ResultsFile, matching: Matching, sections: list[Section]
) -> Iterator[str]:
    yield from run_notes(old, new)
    for (before, after), section in zip(matching.pairs, sections, strict=False):
        if not section.sides and not is_same_device(before, after):
            yield f"Different devices are compared: {before.device.title} and {after.device.title}."
    for run in matching.only_new:
        failures = sum(result.failed for result in run.results.values())
        yield f"Only in {new.path}: {run.device.title}, where {failures:,} of {len(run.results):,} failed."


def compare(old: ResultsFile, new: ResultsFile, matching: Matching, options: Options) -> Comparison:
    if old.run.kind != new.run.kind:
        raise InputError(
            f"{old.path} is from `clvet {old.run.kind}` and {new.path} from `clvet {new.run.kind}`: "
            "they cannot be compared"
        )
    if matching.only_old and matching.only_new and not matching.pairs:
        raise InputError(
            f"{old.path} and {new.path} have no device in common; pair two with -d and --new-device"
        )
    if not any(run.results for run in old.devices):
        raise InputError(f"{old.path} holds no results to compare with")
    sections = [compare_device(before, after, options) for before, after in matching.pairs]
    if unmatched := list(unmatched_changes(old, new, matching)):
        sections.append(Section("Devices and drivers", unmatched, options.rows))
    compared = Counter(
        "measurement" if result.measurement else "result"
        for before, after in matching.pairs
        for test, result in after.results.items()
        if test in before.results
    )
    notes = list(comparison_notes(old, new, matching, sections))
    return Comparison(old.path, new.path, notes, sections, options, compared)

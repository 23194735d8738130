"""What changed between two results files, and which changes are regressions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from .errors import InputError
from .formats import counted, speed_text, summary, ulp
from .matching import Matching
from .results import DeviceRun, Result, ResultsFile, Run, Speed
from .speed_rule import SpeedRule

ULP_TOLERANCE = 0.01  # hosts may differ in the last digits of a measured error


class Kind(Enum):
    """A kind of change: its heading, and for a regression the word by which --allow accepts it."""

    NEW_FAILURE = ("New failures", "failures")
    WORSE_FAILURE = ("Failures that got worse", "failures")
    NOW_SKIPPED = ("Now skipped", "skips")
    VANISHED = ("Vanished", "vanished")
    LARGER_ERROR = ("Worst errors that grew", "accuracy")
    SLOWER = ("Slower", "speed")
    LOST_FIGURE = ("Benchmarks that lost their figure", "speed")
    EXPECTED_FAILURE = ("Known flakes, and new tests that the baseline expects to fail", None)
    CHANGED_FAILURE = ("Failures that changed", None)
    FIXED = ("Fixed", None)
    SMALLER_ERROR = ("Worst errors that shrank", None)
    OUTPUT_CHANGED = ("Outputs that changed", None)
    FASTER = ("Faster", None)
    NEW_TEST = ("New or no longer skipped", None)

    def __init__(self, heading: str, allowed_by: str | None) -> None:
        self.heading = heading
        self.allowed_by = allowed_by


ALLOWANCES = tuple(dict.fromkeys(kind.allowed_by for kind in Kind if kind.allowed_by))


@dataclass(frozen=True)
class Change:
    kind: Kind
    subject: str
    detail: str = ""
    rerun: str = ""


@dataclass
class Section:
    title: str
    compared: int
    changes: list[Change]


@dataclass
class Comparison:
    old_path: str
    new_path: str
    notes: list[str]
    sections: list[Section]
    allowed: frozenset[str]

    def is_regression(self, kind: Kind) -> bool:
        return kind.allowed_by is not None and kind.allowed_by not in self.allowed

    @property
    def regressions(self) -> int:
        return sum(self.is_regression(change.kind) for section in self.sections for change in section.changes)


def status_change(old: Result | None, new: Result) -> Kind | None:
    if old is not None and old.status == new.status:
        return None
    if new.status == "skip":
        return Kind.NOW_SKIPPED if old else Kind.NEW_TEST
    if new.status == "pass":
        return Kind.FIXED if old and old.failed else Kind.NEW_TEST
    if old is None or old.status == "error":  # nothing was known of the driver
        return Kind.EXPECTED_FAILURE if new.excused else Kind.NEW_FAILURE
    if new.excused and new.verdict == "known_flake":
        return Kind.EXPECTED_FAILURE
    if not old.failed:
        return Kind.NEW_FAILURE
    return Kind.WORSE_FAILURE if old.status == "fail" or new.status == "error" else Kind.CHANGED_FAILURE


def output_change(old: Result, new: Result) -> Change | None:
    """For two runs of a test on the same inputs."""
    if old.max_ulp is not None and new.max_ulp is not None:
        before, after = (math.inf if math.isnan(error) else error for error in (old.max_ulp, new.max_ulp))
        if not math.isclose(before, after, rel_tol=1e-6, abs_tol=ULP_TOLERANCE):
            limit = "" if new.limit_ulp is None else f" (limit {ulp(new.limit_ulp)})"
            place = f" at {new.worst_input}" if new.worst_input else ""
            kind = Kind.LARGER_ERROR if after > before else Kind.SMALLER_ERROR
            return Change(kind, new.test, f"{ulp(before)} -> {ulp(after)} ULP{limit}{place}")
    if old.output_hash and new.output_hash and old.output_hash != new.output_hash:
        return Change(Kind.OUTPUT_CHANGED, new.test)
    return None


def speed_change(test: str, old: Speed, new: Speed, rule: SpeedRule) -> Change | None:
    if old.unit != new.unit:
        return Change(Kind.LOST_FIGURE, test, f"the unit changed from {old.unit} to {new.unit}")
    if rule.is_slower(new, than=old):
        kind = Kind.SLOWER
    elif rule.is_slower(old, than=new):
        kind = Kind.FASTER
    else:
        return None
    return Change(kind, test, f"{new.value / old.value - 1:+.1%}: {speed_text(old)} -> {speed_text(new)}")


def result_changes(old: Result | None, new: Result, same_inputs: bool, rule: SpeedRule) -> Iterator[Change]:
    if kind := status_change(old, new):
        statuses = f"{old.status} -> {new.status}" if old else new.status
        detail = summary(new) if new.status != "pass" else ""
        yield Change(kind, new.test, f"{statuses}: {detail}" if detail else statuses, new.rerun)
    elif old:
        if new.failed and (lost := (old.defined_overloads or 0) - (new.defined_overloads or 0)) > 0:
            yield Change(Kind.WORSE_FAILURE, new.test, f"lost {counted(lost, 'overload')}: {summary(new)}")
        # A benchmark sizes itself, and a failing test that has no hash stopped early.
        same_extent = not new.speed and (not new.failed or bool(old.output_hash and new.output_hash))
        if same_inputs and same_extent and (change := output_change(old, new)):
            yield change
        if old.speed and not new.speed:
            yield Change(Kind.LOST_FIGURE, new.test, summary(new))
        if old.speed and new.speed and (change := speed_change(new.test, old.speed, new.speed, rule)):
            yield change


def input_differences(old: Run, new: Run) -> list[str]:
    """The settings that give two runs of a test different inputs."""
    return differences(old, new, ("level", "seed", "version", "options"))


def differences(old: Run, new: Run, settings: tuple[str, ...]) -> list[str]:
    values = ((name.replace("_", " "), str(getattr(old, name)), str(getattr(new, name))) for name in settings)
    return [
        f"{name} {before or 'none'} -> {after or 'none'}" for name, before, after in values if before != after
    ]


def compare_device(old: DeviceRun, new: DeviceRun, threshold: float | None) -> Section:
    same_inputs = not input_differences(old.run, new.run)
    rule = SpeedRule(threshold, on_cpu=old.device.is_cpu or new.device.is_cpu)
    changes: list[Change] = []
    for test in sorted(old.results.keys() | new.results.keys()):
        if test in new.results:
            changes += result_changes(old.results.get(test), new.results[test], same_inputs, rule)
        else:
            changes.append(Change(Kind.VANISHED, test, f"was {old.results[test].status}"))
    titles = dict.fromkeys((old.device.title, new.device.title))
    return Section(" -> ".join(titles), len(old.results.keys() & new.results.keys()), changes)


def unmatched_changes(old: ResultsFile, new: ResultsFile, matching: Matching) -> Iterator[Change]:
    for run in matching.only_old:
        yield Change(Kind.VANISHED, run.device.title, f"the device, with {len(run.results):,} results")
    broken_before = {problem.icd for problem in old.driver_problems if problem.failed}
    for problem in new.driver_problems:
        if problem.failed and problem.icd not in broken_before:
            yield Change(Kind.NEW_FAILURE, problem.icd, f"the driver does not load: {problem.message}")


def comparison_notes(old: ResultsFile, new: ResultsFile, matching: Matching) -> Iterator[str]:
    if unlike := input_differences(old.run, new.run):
        yield f"The runs are unlike ({'; '.join(unlike)}), so worst errors and outputs are not compared."
    if other := differences(old.run, new.run, ("selection", "via", "build_options", "host")):
        yield f"The runs differ in {'; '.join(other)}."
    for file in (old, new):
        if not file.run.complete:
            yield f"{file.path} is from a run that did not finish."
    for before, after in matching.pairs:
        if (before.device.platform, before.device.name) != (after.device.platform, after.device.name):
            yield f"Different devices are compared: {before.device.title} and {after.device.title}."
    for run in matching.only_new:
        failures = sum(result.failed for result in run.results.values())
        yield f"Only in {new.path}: {run.device.title}, where {failures:,} of {len(run.results):,} failed."


def compare(
    old: ResultsFile, new: ResultsFile, matching: Matching, threshold: float | None, allowed: frozenset[str]
) -> Comparison:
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
    sections = [compare_device(before, after, threshold) for before, after in matching.pairs]
    if unmatched := list(unmatched_changes(old, new, matching)):
        sections.append(Section("Devices and drivers", 0, unmatched))
    return Comparison(old.path, new.path, list(comparison_notes(old, new, matching)), sections, allowed)

"""Which of two devices is better: their speeds, their worst errors, and what only one has or fails."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .causes import Groups
from .changes import Category
from .compare import ULP_TOLERANCE, capability_changes, input_differences
from .formats import case_summary, counted, speed_text, summary, ulp
from .results import DRIVER_PREFIX, DeviceRun, Result

Row = tuple[str, ...]


@dataclass
class Table:
    heading: str
    columns: Row
    rows: list[Row]
    hidden: int = 0
    figures: range = range(0)  # the columns that are aligned to the right


@dataclass(frozen=True, slots=True)
class Entry:
    subject: str
    kind: str
    cause: str
    detail: str


def ratio_text(ratio: float) -> str:
    return f"{ratio:.2f}" if 0.1 <= ratio < 1000 else f"{ratio:.2g}"


def shared_results(a: DeviceRun, b: DeviceRun) -> Iterator[tuple[Result, Result]]:
    return ((a.results[test], b.results[test]) for test in sorted(a.results) if test in b.results)


def ranked_table(
    heading: str, columns: Row, rows: list[tuple[float, Row]], most: int | None, figures: range
) -> Table:
    """Each row comes after how far apart its two figures are. A table that is cut keeps the farthest."""
    kept = rows if most is None else sorted(rows, key=lambda row: -row[0])[:most]
    return Table(heading, columns, sorted(row for _, row in kept), len(rows) - len(kept), figures)


def outcome_table(a: DeviceRun, b: DeviceRun) -> Table:
    counts = [
        Counter("fail" if result.failed else result.shown_status for result in run.results.values())
        for run in (a, b)
    ]
    captions = {"pass": "passed", "fail": "failed", "measured": "measured", "skip": "skipped"}
    rows: list[Row] = [
        (caption, *(f"{count[status]:,}" for count in counts))
        for status, caption in captions.items()
        if any(count[status] for count in counts)
    ]
    return Table("Results", ("Outcome", "A", "B"), rows, figures=range(1, 3))


def speed_tables(a: DeviceRun, b: DeviceRun, most: int | None) -> Iterator[Table]:
    ratios: dict[str, list[float]] = defaultdict(list)
    rows: list[tuple[float, Row]] = []
    unlike: list[tuple[float, Row]] = []
    for first, second in shared_results(a, b):
        if not (first.speed and second.speed):
            continue
        figures = (first.test, speed_text(first.speed), speed_text(second.speed))
        if difference := first.speed.work_difference(second.speed):
            unlike.append((0, (*figures, "{} {} on A, {} on B".format(*difference))))
        else:
            ratio = second.speed.rate / first.speed.rate
            ratios[first.suite].append(ratio)
            rows.append((abs(math.log(ratio)), (*figures, ratio_text(ratio))))
    if len(ratios) > 1:
        ratios["all"] = [ratio for suite in ratios.values() for ratio in suite]
    means: list[Row] = [
        (suite, f"{len(its):,}", *(ratio_text(pick(its)) for pick in (statistics.geometric_mean, min, max)))
        for suite, its in ratios.items()
    ]
    columns = ("Suite", "Benchmarks", "Geometric mean", "Least", "Greatest")
    yield Table("Speed of B over that of A; above 1, B is faster", columns, means, figures=range(1, 5))
    yield ranked_table("Benchmarks", ("Benchmark", "A", "B", "Speed of B"), rows, most, range(1, 4))
    heading = "Benchmarks that are not comparable, since their work differs"
    yield ranked_table(heading, ("Benchmark", "A", "B", "Difference"), unlike, most, range(1, 3))


def error_table(a: DeviceRun, b: DeviceRun, most: int | None) -> Table:
    rows: list[tuple[float, Row]] = []
    for first, second in shared_results(a, b):
        if first.worst_error is None or second.worst_error is None:
            continue
        less, more = sorted((first.worst_error, second.worst_error))
        alike = math.isclose(less, more, abs_tol=ULP_TOLERANCE)
        distance = 0 if alike else math.log(max(more, 0) + 1) - math.log(max(less, 0) + 1)
        limits = (ulp(r.limit_ulp) if r.limit_ulp is not None else "none" for r in (first, second))
        limit = " and ".join(dict.fromkeys(limits))
        rows.append((distance, (first.test, ulp(first.worst_error), ulp(second.worst_error), limit)))
    inputs = ", on unlike inputs" if input_differences(a.run, b.run) else ""
    return ranked_table(f"Worst errors in ULP{inputs}", ("Test", "A", "B", "Limit"), rows, most, range(1, 4))


def grouped_table(
    heading: str, noun: str, last_column: str, entries: Iterable[Entry], most: int | None
) -> Table:
    """A row for each cause, with one example. Without `most`, the other members follow it."""
    groups = Groups(entries, most)
    listed = groups.listed()
    rows: list[Row] = []
    for group in listed:
        first = group.example
        reason = ": ".join(filter(None, (first.kind, first.cause or first.detail)))
        rows.append((f"{group.count:,}", first.subject, reason))
        rows += (("", member.subject, "") for member in group.members[1:] if most is None)
    hidden = groups.count - sum(group.count for group in listed)
    return Table(
        f"{heading} ({counted(groups.count, noun)})",
        ("Count", "Example", last_column),
        rows,
        hidden,
        range(1),
    )


def failures(run: DeviceRun, other: DeviceRun, on_both: bool) -> Iterator[Entry]:
    """Its failed cases that the other device fails too, or else those that it does not."""
    for test in sorted(run.results):
        if not (result := run.results[test]).failed:
            continue
        theirs = other.results.get(test, Result(test, "skip"))
        names = {case.name for case in theirs.failures}
        by_case = result.failed_cases and theirs.failed_cases
        for case in result.failures:
            if on_both == (case.name in names if by_case else theirs.failed):
                yield Entry(result.subject(case.name), case.outcome, case.cause, case_summary(case))


def lone_results(run: DeviceRun, other: DeviceRun) -> Iterator[Entry]:
    """What it ran and the other did not, with the other's reason as the cause."""
    for test in sorted(run.results):
        result, theirs = run.results[test], other.results.get(test)
        if result.status == "skip" or test.startswith(DRIVER_PREFIX):
            continue
        if theirs is None:
            yield Entry(test, "", "not in the file", "")
        elif theirs.status == "skip":
            yield Entry(test, "", summary(theirs) or "skipped", "")
        elif theirs.status == "pass" and result.speed and not theirs.speed:
            yield Entry(test, "", f"no figure: {summary(theirs)}", "")
        elif theirs.measurement and not result.measurement and run.has_cases:
            yield Entry(test, "", "only measured", "")
        else:
            unrun = {case.name for case in result.cases if not case.failed}
            for case in theirs.cases:
                if not case.failed and case.name not in unrun and result.case_count:
                    yield Entry(result.subject(case.name), "", case_summary(case) or "skipped", "")


def capability_tables(a: DeviceRun, b: DeviceRun, most: int | None) -> Iterator[Table]:
    changes = list(capability_changes(a, b))
    for name, category in (("A", Category.LOST_CAPABILITY), ("B", Category.NEW_CAPABILITY)):
        rows: list[tuple[float, Row]] = [(0, (c.subject,)) for c in changes if c.category is category]
        yield ranked_table(f"Only {name} has ({len(rows):,})", ("Capability",), rows, most, range(0))


def side_by_side(a: DeviceRun, b: DeviceRun, most: int | None) -> list[Table]:
    """`most` is the number of rows that a table may have."""
    tables = [outcome_table(a, b), *speed_tables(a, b, most), error_table(a, b, most)]
    sides = (("A", a, "B", b), ("B", b, "A", a))
    for on_both, heading in ((False, "Only {} fails"), (True, "Both fail; the causes on {}")):
        for name, run, _, other in sides:
            entries = failures(run, other, on_both)
            tables.append(grouped_table(heading.format(name), "case", "Cause", entries, most))
    for name, run, other_name, other in sides:
        tables.append(
            grouped_table(f"Only {name} runs", "result", f"On {other_name}", lone_results(run, other), most)
        )
    return [table for table in (*tables, *capability_tables(a, b, most)) if table.rows]

"""The top of a report: the verdict, the count of outcomes for each stack and suite, and the causes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from .causes import Group, Groups
from .formats import counted
from .results import Case, DriverProblem, Result, ResultsFile
from .stacks import Stack


def outcome(result: Result) -> str:
    """What a result means for the verdict: failed, expected, stale, pass, measured or skip."""
    if result.failed:
        return "expected" if result.excused else "failed"
    return "stale" if result.stale else result.shown_status


@dataclass
class SuiteRow:
    suite: str
    benchmarks: bool
    cells: list[Counter[str]]  # outcomes, for each stack


@dataclass(frozen=True, slots=True)
class FailedCase:
    stack: Stack
    result: Result
    case: Case

    @property
    def kind(self) -> str:
        return self.case.outcome

    @property
    def cause(self) -> str:
        return self.case.cause

    @property
    def subject(self) -> str:
        return self.result.subject(self.case.name)

    @property
    def known(self) -> bool:
        return self.case.known or self.result.excused


@dataclass
class Overview:
    tone: str  # good, bad or unsure
    headline: str
    warnings: list[str]
    rows: list[SuiteRow]
    totals: list[Counter[str]]
    causes: list[Group[FailedCase]]

    @property
    def total(self) -> Counter[str]:
        return sum(self.totals, Counter())


def suite_rows(stacks: list[Stack]) -> list[SuiteRow]:
    cells: dict[tuple[bool, str], list[Counter[str]]] = defaultdict(lambda: [Counter() for _ in stacks])
    for column, stack in enumerate(stacks):
        for is_benchmark, result in stack.results():
            cells[is_benchmark, result.suite][column][outcome(result)] += 1
    return [SuiteRow(suite, benchmarks, cells[benchmarks, suite]) for benchmarks, suite in sorted(cells)]


def causes(stacks: list[Stack]) -> list[Group[FailedCase]]:
    """Each of one stack. A group's example is a failure that the baseline does not list, if it has one."""
    groups = []
    for stack in stacks:
        failed = (
            FailedCase(stack, result, case) for _, result in stack.results() for case in result.failures
        )
        groups += Groups(sorted((f for f in failed if f.cause), key=lambda f: f.known)).listed()
    return sorted(groups, key=lambda group: (group.example.known, *group.rank))


def files_in_force(files: list[ResultsFile], stacks: list[Stack]) -> list[ResultsFile]:
    """All but those whose every result another run has superseded."""
    current = {id(result) for stack in stacks for _, result in stack.results()}

    def in_force(file: ResultsFile) -> bool:
        results = [result for run in file.devices for result in run.results.values()]
        return not results or any(id(result) in current for result in results)

    return [file for file in files if in_force(file)]


def warnings(problems: list[DriverProblem], unfinished: list[str], stacks: list[Stack]) -> Iterator[str]:
    yield from (f"The driver {problem.icd} does not load: {problem.message}" for problem in problems)
    yield from (f"{path} is from a run that did not finish, so results are missing." for path in unfinished)
    if superseded := sum(stack.superseded for stack in stacks):
        yield f"Other runs supersede {counted(superseded, 'result')}, which only the trends show."


def judge(totals: list[Counter[str]], broken_drivers: int, unfinished: bool) -> tuple[str, str]:
    total = sum(totals, Counter())
    if total["failed"]:
        failing = sum(bool(counts["failed"]) for counts in totals)
        where = f" on {failing} of {len(totals)} devices" if len(totals) > 1 else ""
        return "bad", counted(total["failed"], "failure") + where
    if broken_drivers:
        return "bad", f"{counted(broken_drivers, 'driver')} failed to load"
    if total["stale"]:
        return "bad", f"The baseline is out of date for {counted(total['stale'], 'test')}"
    if unfinished:
        return "unsure", "Incomplete: a run did not finish"
    if not total["pass"] and not total["expected"]:
        return "unsure", "Nothing was judged, only measured" if total["measured"] else "Nothing was tested"
    return "good", "No unexpected failures" if total["expected"] else "No failures"


def make_overview(files: list[ResultsFile], stacks: list[Stack]) -> Overview:
    rows = suite_rows(stacks)
    totals = [sum((row.cells[column] for row in rows), Counter()) for column in range(len(stacks))]
    files = files_in_force(files, stacks)
    problems = list(
        dict.fromkeys(problem for file in files for problem in file.driver_problems if problem.failed)
    )
    unfinished = [file.path for file in files if not file.run.complete]
    tone, headline = judge(totals, len(problems), bool(unfinished))
    return Overview(
        tone, headline, list(warnings(problems, unfinished, stacks)), rows, totals, causes(stacks)
    )

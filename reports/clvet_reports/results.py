"""What a results file holds (docs/results.schema.json), as far as comparisons and reports use it."""

import math
import pickle
import re
import shlex
from collections.abc import Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from typing import NamedTuple

KINDS = ("run", "bench", "libclc")
LEVELS = ("smoke", "standard", "exhaustive")
FAILURES = ("fail", "crash", "timeout", "error")
STATUSES = ("pass", "skip", *FAILURES)
FAILURE_KINDS = ("wrong_result", "crash", "hang", "refused", "accepted", "wrong_code")  # weightiest first

MAIN_CASE = "main"  # a test's work outside its named cases
DRIVER_PREFIX = "driver/"  # of records that exist only when they fail
SHARED_PROGRAM_PREFIX = "driver/shared_program/"

EXCUSED_VERDICTS = ("expected_failure", "known_flake")
STALE_VERDICTS = ("unexpected_pass", "unexpected_skip")


def kind_rank(kind: str) -> int:
    """0 for the weightiest. What has no kind, such as an error, comes last."""
    return FAILURE_KINDS.index(kind) if kind in FAILURE_KINDS else len(FAILURE_KINDS)


@dataclass(frozen=True, slots=True)
class Speed:
    """A benchmark's figure, with its 95% interval."""

    value: float
    low: float
    high: float
    unit: str
    samples: int | None = None
    noisy: bool = False
    host_timed: bool = False
    launch_seconds: float | None = None
    working_set: float | None = None
    flops_per_byte: float | None = None
    process_ratios: tuple[float, ...] = ()  # each process's figure over `value`, if there were several
    work: tuple[tuple[str, str], ...] = ()  # the metrics that say what was timed, such as the batch

    @property
    def is_rate(self) -> bool:
        return self.unit.endswith("/s")

    @property
    def rate(self) -> float:
        """Higher is faster, whatever the unit."""
        return self.value if self.is_rate else 1 / self.value

    def work_difference(self, other: "Speed") -> tuple[str, str, str] | None:
        """Why the two are not comparable: the first metric in which they differ, and its two values."""
        theirs = dict(other.work, unit=other.unit)
        ours = (("unit", self.unit), *self.work)
        return next(
            ((name, text, theirs[name]) for name, text in ours if theirs.get(name, text) != text), None
        )


@dataclass(frozen=True, slots=True)
class Binade:
    negative: bool
    exponent: int
    max_ulp: float


class Failure(NamedTuple):
    case: str = ""
    input: str = ""
    got: str = ""
    allowed: str = ""
    wrong: int | None = None
    steadiness: str = "exact"  # of that count: exact, rough or varies
    call: str = ""  # in flight at a crash or a hang
    backtrace: str = ""


class Case(NamedTuple):
    """One that did not pass. It is listed twice if a second try failed in another way."""

    name: str
    status: str
    kind: str
    cause: str
    message: str
    failure: Failure
    flaky: bool
    known: bool  # the baseline lists this failure
    spec: str

    @property
    def failed(self) -> bool:
        return self.status in FAILURES

    @property
    def outcome(self) -> str:
        """The kind of failure. An error and a skip have none."""
        return self.kind or self.status


class Result(NamedTuple):
    test: str
    status: str
    verdict: str = ""
    difference: str = ""  # from what the baseline lists
    flaky: bool = False
    seconds: float | None = None
    checked: int | None = None
    message: str = ""
    note: str = ""
    summary: str = ""
    measurement: bool = False  # a pass in which no result could have been wrong
    kind: str = ""
    cause: str = ""
    first_failure: Failure | None = None
    cases: tuple[Case, ...] = ()
    cases_passed: int | None = None
    only_cases: str = ""
    races: bool = False
    shared_program: bool = False  # it failed in the program of its whole group
    why: str = ""
    spec: str = ""
    rerun: str = ""
    log: str = ""
    max_ulp: float | None = None
    limit_ulp: float | None = None
    worst_input: str = ""
    output_hash: str = ""
    binades: tuple[Binade, ...] = ()
    speed: Speed | None = None
    defined_overloads: int | None = None  # in an audit of libclc

    @property
    def suite(self) -> str:
        return self.test.partition("/")[0]

    @property
    def failed(self) -> bool:
        return self.status in FAILURES

    @property
    def shown_status(self) -> str:
        return "measured" if self.measurement else self.status

    @property
    def failure(self) -> Failure:
        return self.first_failure or Failure()

    @property
    def failed_cases(self) -> list[Case]:
        return [case for case in self.cases if case.failed]

    @property
    def failures(self) -> list[Case]:
        """The failed cases. A failed record that lists none, as in clvet 0.1, counts as one."""
        if (cases := self.failed_cases) or not self.failed:
            return cases
        facts = (self.status, self.kind, self.cause, self.message, self.failure, self.flaky, self.excused)
        return [Case(MAIN_CASE, *facts, self.spec)]

    @property
    def leading_failure(self) -> Case:
        """Of a failed result: the weightiest that the baseline does not list."""
        return min(self.failures, key=lambda case: (case.known, kind_rank(case.kind)))

    @property
    def worst_error(self) -> float | None:
        """A NaN in place of a number is as bad as can be."""
        return math.inf if self.max_ulp is not None and math.isnan(self.max_ulp) else self.max_ulp

    @property
    def first_status(self) -> str:
        return next((case.status for case in self.failed_cases), self.status)

    @property
    def case_count(self) -> int:
        """Of the named ones."""
        return (self.cases_passed or 0) + len({case.name for case in self.cases} - {MAIN_CASE})

    @property
    def unsteady(self) -> bool:
        """A case may have passed on one try and failed on the other, and so be counted twice."""
        return self.races or any(case.flaky for case in self.cases)

    def subject(self, case: str) -> str:
        """The name that selects one of its cases."""
        return self.test if case == MAIN_CASE else f"{self.test}:{case}"

    def rerun_of(self, case: str) -> str:
        """The record's own command may name another case."""
        test, subject = re.escape(self.test), shlex.quote(self.subject(case))
        return re.sub(rf"(?<= )('{test}:[^']*'|{test}(:\S+)?)(?= |$)", lambda _: subject, self.rerun)

    @property
    def excused(self) -> bool:
        """A failure that the run's baseline or flakes file expects. Nothing excuses an error."""
        return self.failed and self.status != "error" and self.verdict in EXCUSED_VERDICTS

    @property
    def stale(self) -> bool:
        """The baseline expects a failure that did not happen."""
        return self.verdict in STALE_VERDICTS


BLANK = Result("", "pass")


class PackedResults(MutableMapping[str, Result]):
    """Results by test. Each is kept as the bytes of the fields that differ from BLANK, to save memory."""

    def __init__(self) -> None:
        self.packed: dict[str, bytes] = {}

    def __setitem__(self, test: str, result: Result) -> None:
        fields = {index: value for index, value in enumerate(result) if index and value != BLANK[index]}
        self.packed[test] = pickle.dumps(fields)

    def __getitem__(self, test: str) -> Result:
        fields = [test, *BLANK[1:]]
        for index, value in pickle.loads(self.packed[test]).items():
            fields[index] = value
        return Result._make(fields)

    def __delitem__(self, test: str) -> None:
        del self.packed[test]

    def __contains__(self, test: object) -> bool:
        return test in self.packed

    def __iter__(self) -> Iterator[str]:
        return iter(self.packed)

    def __len__(self) -> int:
        return len(self.packed)


@dataclass(frozen=True, slots=True)
class Device:
    id: str
    platform: str
    name: str
    driver: str
    build_id: str = ""
    is_cpu: bool = False
    files: tuple[str, ...] = ()  # its driver's .icd file and library, without their folders
    facts: tuple[tuple[str, str], ...] = ()  # the other fields that a bug report needs
    extensions: frozenset[str] | None = None
    capabilities: frozenset[str] | None = None

    @property
    def uses_processor(self) -> bool:
        """Old versions of llvmpipe call themselves a GPU."""
        return self.is_cpu or self.name.startswith("llvmpipe")

    @property
    def build(self) -> tuple[str, str]:
        return self.driver, self.build_id

    @property
    def title(self) -> str:
        return f"{self.name} ({self.platform}, {self.driver})"


@dataclass(frozen=True, slots=True)
class DriverProblem:
    icd: str
    failed: bool
    message: str


@dataclass(frozen=True, slots=True)
class Run:
    version: str
    kind: str
    level: str
    via: str
    seed: int
    seconds: float
    complete: bool
    started: str
    selection: str  # the patterns and the shard
    build_options: str
    options: str
    file_hashes: str
    allow_flaky: bool
    shared_programs: bool
    host: str
    processor: str
    environment: str


@dataclass(frozen=True, slots=True)
class DeviceRun:
    """One device's part of one file."""

    path: str
    run: Run
    device: Device
    results: Mapping[str, Result]
    found_capabilities: Mapping[str, str]  # counts that its tests found, such as of image formats, by name

    @property
    def has_cases(self) -> bool:
        """clvet 0.1 recorded no cases, capabilities, measurements or driver/ records."""
        return self.device.capabilities is not None

    def capabilities(self, other: "DeviceRun") -> frozenset[str]:
        """The device's, and the counts that both runs' tests found."""
        found = self.found_capabilities
        counts = {f"{name}={count}" for name, count in found.items() if name in other.found_capabilities}
        return (self.device.capabilities or frozenset()) | counts

    def clears(self, test: str, failed_in: "DeviceRun") -> bool:
        """Whether this run did the work of a driver/ record without that failure."""
        if not test.startswith(DRIVER_PREFIX) or test in self.results or not self.run.complete:
            return False
        if failed_in.has_cases and not self.has_cases:
            return False
        same_programs = self.run.shared_programs and self.run.selection in ("all", failed_in.run.selection)
        return same_programs or not test.startswith(SHARED_PROGRAM_PREFIX)


@dataclass(frozen=True, slots=True)
class ResultsFile:
    path: str
    run: Run
    devices: list[DeviceRun]
    driver_problems: list[DriverProblem]

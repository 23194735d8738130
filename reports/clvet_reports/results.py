"""What a results file holds (docs/results.schema.json), as far as comparisons and reports use it."""

from dataclasses import dataclass, field

KINDS = ("run", "bench", "libclc")
LEVELS = ("smoke", "standard", "exhaustive")
FAILURES = ("fail", "crash", "timeout", "error")
STATUSES = ("pass", "skip", *FAILURES)

EXCUSED_VERDICTS = ("expected_failure", "known_flake")
STALE_VERDICTS = ("unexpected_pass", "unexpected_skip")


@dataclass(frozen=True, slots=True)
class Speed:
    """A benchmark's median, with its 95% interval."""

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

    @property
    def is_rate(self) -> bool:
        return self.unit.endswith("/s")


@dataclass(frozen=True, slots=True)
class Binade:
    negative: bool
    exponent: int
    max_ulp: float


@dataclass(slots=True)
class Result:
    test: str
    status: str
    verdict: str = ""
    flaky: bool = False
    seconds: float | None = None
    checked: int | None = None
    message: str = ""
    note: str = ""
    failure: dict[str, str] = field(default_factory=dict)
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
    def excused(self) -> bool:
        """A failure that the run's baseline or flakes file expects. Nothing excuses an error."""
        return self.failed and self.status != "error" and self.verdict in EXCUSED_VERDICTS

    @property
    def stale(self) -> bool:
        """The baseline expects a failure that did not happen."""
        return self.verdict in STALE_VERDICTS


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
    host: str
    environment: str


@dataclass(frozen=True, slots=True)
class DeviceRun:
    """One device's part of one file."""

    path: str
    run: Run
    device: Device
    results: dict[str, Result]


@dataclass(frozen=True, slots=True)
class ResultsFile:
    path: str
    run: Run
    devices: list[DeviceRun]
    driver_problems: list[DriverProblem]

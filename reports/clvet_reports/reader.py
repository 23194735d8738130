"""Reads a results file, and refuses one that is truncated, foreign, newer or inconsistent."""

import json
import math
import sys
from collections import defaultdict
from collections.abc import Iterator, MutableMapping, Sequence
from typing import Any, TypeVar

from .errors import InputError
from .json_stream import JsonStream
from .results import (
    FAILURES,
    KINDS,
    LEVELS,
    STATUSES,
    Binade,
    Case,
    Device,
    DeviceRun,
    DriverProblem,
    Failure,
    PackedResults,
    Result,
    ResultsFile,
    Run,
    Speed,
)

SCHEMA = 1
DEVICE_LIMIT = 1000
AMOUNT_LIMIT = 1e30  # of times, counts and rates
EXPONENT_LIMIT = 1100
# Their `shape` is the work-group that a search found fastest. The work is the same whichever wins.
SEARCHED_SHAPES = "peak/"

DEVICE_FACTS = ("vendor", "type", "version", "c_version", "profile", "library", "build_id", "loader")
TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}

T = TypeVar("T", str, int, bool, list[Any], dict[str, Any])


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= sys.float_info.max


def as_figure(value: Any) -> float | None:
    """JSON has no infinity, so a figure may be spelled as text. The greatest double may be rounded up."""
    return float(value) if is_number(value) or value in ("inf", "-inf", "nan", math.inf) else None


class Fields:
    """A JSON object that knows its place in the file, for messages."""

    def __init__(self, data: object, place: str) -> None:
        if not isinstance(data, dict):
            raise InputError(f"{place.rstrip('.')} must be an object")
        self.data: dict[str, Any] = data
        self.place = place

    def wrong(self, name: str, demand: str) -> InputError:
        if name not in self.data:
            return InputError(f"{self.place}{name} is missing")
        return InputError(f"{self.place}{name} must be {demand}, not {json.dumps(self.data[name])[:60]}")

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        """Without a default, the field is required."""
        value: Any = self.data.get(name, default)
        if kind is int and type(value) is float and value.is_integer():  # to JSON, 1.0 is 1
            value = int(value)
        if type(value) is not kind:
            raise self.wrong(name, TYPE_NAMES[kind])
        return value

    def text(self, name: str) -> str:
        return self.get(name, str, "") if name in self.data else ""

    def flag(self, name: str) -> bool:
        return name in self.data and self.get(name, bool)

    def words(self, name: str) -> frozenset[str] | None:
        return frozenset(map(str, self.get(name, list))) if name in self.data else None

    def choice(self, name: str, choices: Sequence[str]) -> str:
        if self.data.get(name) not in choices:
            raise self.wrong(name, "one of " + ", ".join(choices))
        return self.get(name, str)

    def count(self, name: str) -> int | None:
        value = self.amount(name)
        return None if value is None else int(self.data[name])

    def amount(self, name: str) -> float | None:
        if name not in self.data:
            return None
        value = self.data[name]
        if not is_number(value) or not (value == 0 or 1 / AMOUNT_LIMIT <= value <= AMOUNT_LIMIT):
            raise self.wrong(name, f"0, or a number from {1 / AMOUNT_LIMIT:g} to {AMOUNT_LIMIT:g}")
        return float(value)

    def figure(self, name: str) -> float | None:
        figure = as_figure(self.data.get(name))
        if figure is None and name in self.data:
            raise self.wrong(name, 'a number, "inf" or "nan"')
        return figure

    def object(self, name: str, default: dict[str, Any] | None = None) -> "Fields":
        return Fields(self.get(name, dict, default), f"{self.place}{name}.")

    def objects(self, name: str, default: list[Any] | None = None) -> Iterator["Fields"]:
        for index, item in enumerate(self.get(name, list, default)):
            yield Fields(item, f"{self.place}{name}[{index}].")

    def settings(self) -> str:
        return " ".join(f"{name}={value}" for name, value in sorted(self.data.items()))


def read_work(test: str, metrics: Fields) -> Iterator[tuple[str, str]]:
    if (batch := metrics.count("batch")) is not None:
        yield "batch", str(batch)
    if layer := metrics.text("layer"):
        yield "layer", layer
    if (shape := metrics.text("shape")) and not test.startswith(SEARCHED_SHAPES):
        yield "shape", shape


def read_speed(test: str, metrics: Fields) -> Speed | None:
    value = metrics.amount("value")
    if value is None:
        return None
    low, high = metrics.amount("low"), metrics.amount("high")
    low, high = value if low is None else low, value if high is None else high
    if value == 0 or not low <= value <= high:
        raise metrics.wrong("value", "above zero, and between low and high")
    flops, traffic = metrics.amount("flops"), metrics.amount("bytes")
    ratios = [as_figure(ratio) or 0 for ratio in metrics.get("process_ratios", list, [])]
    if not all(0 < ratio < math.inf for ratio in ratios):
        raise metrics.wrong("process_ratios", "a list of numbers above zero")
    return Speed(
        value,
        low,
        high,
        unit=metrics.get("unit", str),
        samples=metrics.count("samples"),
        noisy=metrics.flag("noisy"),
        host_timed=metrics.text("clock") == "host",
        launch_seconds=metrics.amount("launch_seconds"),
        working_set=metrics.amount("working_set"),
        flops_per_byte=flops / traffic if flops and traffic else None,
        process_ratios=tuple(ratios),
        work=tuple(read_work(test, metrics)),
    )


def read_binades(metrics: Fields) -> Iterator[Binade]:
    for row in metrics.get("binades", list, []):
        sign, exponent, error = map(as_figure, row) if isinstance(row, list) and len(row) == 3 else [None] * 3
        if sign is None or exponent is None or error is None or not abs(exponent) < EXPONENT_LIMIT:
            raise metrics.wrong("binades", "a list of [sign, exponent, error]")
        yield Binade(sign < 0, int(exponent), math.inf if math.isnan(error) else error)


def read_failure(owner: Fields) -> Failure | None:
    if "failure" not in owner.data:
        return None
    fields = owner.object("failure")
    return Failure(
        case=fields.text("case"),
        input=fields.text("input"),
        got=fields.text("got"),
        allowed=fields.text("allowed"),
        wrong=fields.count("wrong"),
        steadiness=fields.text("count") or "exact",
        call=fields.text("call"),
        backtrace=fields.text("backtrace"),
    )


def read_case(fields: Fields) -> Case:
    return Case(
        name=fields.get("name", str),
        status=fields.choice("status", ("skip", *FAILURES)),
        kind=fields.text("kind"),
        cause=fields.text("cause"),
        message=fields.text("message"),
        failure=read_failure(fields) or Failure(),
        flaky=fields.flag("flaky"),
        known=fields.flag("known"),
        spec=fields.text("spec"),
    )


def read_result(fields: Fields, with_binades: bool) -> Result:
    metrics = fields.object("metrics", {})
    status = fields.choice("status", STATUSES)
    test = sys.intern(fields.get("test", str))
    return Result(
        test=test,
        status=status,
        verdict=fields.text("verdict"),
        difference=fields.text("difference"),
        flaky=fields.flag("flaky"),
        seconds=fields.amount("seconds"),
        checked=fields.count("checked"),
        message=fields.text("message"),
        note=fields.text("note"),
        summary=fields.text("summary"),
        measurement=fields.flag("measurement") and status == "pass",
        kind=fields.text("kind"),
        cause=fields.text("cause"),
        first_failure=read_failure(fields),
        cases=tuple(map(read_case, fields.objects("cases", []))),
        cases_passed=fields.count("cases_passed"),
        only_cases=fields.text("only_cases"),
        races=fields.flag("races"),
        shared_program=fields.flag("shared_program"),
        why=fields.text("why"),
        spec=fields.text("spec"),
        rerun=fields.text("rerun"),
        log=fields.text("log"),
        max_ulp=metrics.figure("max_ulp"),
        limit_ulp=metrics.figure("limit_ulp"),
        worst_input=metrics.text("worst_input"),
        output_hash=metrics.text("hash"),
        binades=tuple(read_binades(metrics)) if with_binades else (),
        speed=read_speed(test, metrics) if status == "pass" else None,  # no check, no figure
        defined_overloads=metrics.count("defined"),
    )


def read_device(fields: Fields) -> Device:
    return Device(
        id=fields.get("id", str),
        platform=fields.get("platform", str),
        name=fields.get("name", str),
        driver=fields.get("driver", str),
        build_id=fields.text("build_id"),
        is_cpu=fields.text("type") == "cpu",
        files=tuple(fields.text(name).rpartition("/")[2] for name in ("icd", "library")),
        facts=tuple((name, fields.text(name)) for name in DEVICE_FACTS if fields.text(name)),
        extensions=fields.words("extensions"),
        capabilities=fields.words("capabilities"),
    )


def read_selection(run: Fields) -> str:
    words = sorted(map(str, run.get("patterns", list, []))) or ["all"]
    if "shard" in run.data:
        shard = run.object("shard")
        words.append(f"(shard {shard.get('index', int)}/{shard.get('count', int)})")
    return " ".join(words)


def read_run(run: Fields) -> Run:
    host = run.object("host", {}).data
    return Run(
        version=run.get("version", str),
        kind=run.choice("kind", KINDS),
        level=run.choice("level", LEVELS),
        via=run.get("via", str),
        seed=run.get("seed", int),
        seconds=run.amount("seconds") or 0.0,
        complete=run.get("complete", bool),
        started=run.text("started"),
        selection=read_selection(run),
        build_options=run.text("build_options"),
        options=run.object("options", {}).settings(),
        file_hashes=run.object("file_hashes", {}).settings(),
        allow_flaky=run.flag("allow_flaky"),
        shared_programs=run.get("shared_programs", bool, True),
        host=", ".join(str(host[name]) for name in ("cpu", "system", "machine") if name in host),
        processor=str(host.get("cpu", "")),
        environment=run.object("environment", {}).settings(),
    )


class Records:
    """Collects a file's results as they are parsed. After `jq -S` they come before the rest."""

    def __init__(self, path: str, compact: bool) -> None:
        self.path = path
        self.compact = compact
        self.by_device: dict[int, MutableMapping[str, Result]] = defaultdict(
            PackedResults if compact else dict
        )
        self.capabilities: dict[int, dict[str, str]] = defaultdict(dict)
        self.first_of_device: dict[int, Fields] = {}
        # Raised last, since "newer" or "truncated" would be the better message.
        self.problem: InputError | None = None

    def add(self, fields: Fields) -> None:
        index = fields.get("device", int)
        if not 0 <= index < DEVICE_LIMIT:
            raise fields.wrong("device", "the index of a device")
        self.first_of_device.setdefault(index, fields)
        result = read_result(fields, with_binades=not self.compact)
        if result.test in self.by_device[index]:
            raise InputError(f"{fields.place}test: a second result for {result.test} on device {index}")
        self.by_device[index][result.test] = result
        for word in fields.text("capabilities").split():
            name, _, count = word.partition("=")
            self.capabilities[index][name] = count

    def read(self, stream: JsonStream) -> None:
        for index, item in enumerate(stream.items()):
            try:
                if not self.problem:
                    self.add(Fields(item, f"{self.path}: results[{index}]."))
            except InputError as problem:
                self.problem = problem

    def check(self, device_count: int) -> None:
        if self.problem:
            raise self.problem
        for index, fields in self.first_of_device.items():
            if index >= device_count:
                raise fields.wrong("device", f"the index of one of the {device_count} devices")


def parse_file(path: str, records: Records) -> dict[str, Any]:
    """All but the items of "results", which go to `records`."""
    data: dict[str, Any] = {}
    try:
        with open(path, "rb") as file:
            stream = JsonStream(file, path)
            for name in stream.names():
                if name == "results" and stream.peek() == "[":
                    records.read(stream)
                    data[name] = []
                else:
                    data[name] = stream.value()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return data


def read_results(path: str, compact: bool = False) -> ResultsFile:
    """`compact` packs the results, and leaves out the binades: most of a file, and only of use to plots."""
    records = Records(path, compact)
    data = parse_file(path, records)
    if not is_number(data.get("schema")) or data["schema"] < 1:
        raise InputError(f'{path}: not a clvet results file: it has no "schema" number')
    if data["schema"] > SCHEMA:
        raise InputError(
            f"{path}: written by a newer clvet (schema {data['schema']}); this one reads {SCHEMA}"
        )

    top = Fields(data, f"{path}: ")
    run = read_run(top.object("run"))
    if len(top.get("devices", list)) > DEVICE_LIMIT:
        raise InputError(f"{path}: more than the limit of {DEVICE_LIMIT} devices")
    devices = [
        DeviceRun(path, run, read_device(fields), records.by_device[index], records.capabilities[index])
        for index, fields in enumerate(top.objects("devices"))
    ]
    top.get("results", list)
    records.check(len(devices))
    problems = [
        DriverProblem(fields.get("icd", str), fields.get("failed", bool), fields.get("message", str))
        for fields in top.objects("driver_problems", [])
        if not fields.flag("ruled_out")  # by -d
    ]
    return ResultsFile(path, run, devices, problems)

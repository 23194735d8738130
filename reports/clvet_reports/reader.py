"""Reads a results file, and refuses one that is truncated, foreign, newer or inconsistent."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from .errors import InputError
from .results import (
    KINDS,
    LEVELS,
    STATUSES,
    Binade,
    Device,
    DeviceRun,
    DriverProblem,
    Result,
    ResultsFile,
    Run,
    Speed,
)

SCHEMA = 1
SIZE_LIMIT = 1 << 30
DEVICE_LIMIT = 1000
NUMBER_LIMIT = 1.7e308
AMOUNT_LIMIT = 1e30  # of times, counts and rates
EXPONENT_LIMIT = 1100

FAILURE_TEXTS = ("case", "input", "got", "allowed")
DEVICE_FACTS = ("vendor", "type", "version", "c_version", "profile", "library", "build_id", "loader")
TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}

T = TypeVar("T", str, int, bool, list[Any], dict[str, Any])


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < NUMBER_LIMIT


def as_figure(value: Any) -> float | None:
    """JSON has no infinity, so a figure may be spelled as text."""
    return float(value) if is_number(value) or value in ("inf", "-inf", "nan") else None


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
        return self.get(name, str, "")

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


def read_speed(metrics: Fields) -> Speed | None:
    value = metrics.amount("value")
    if value is None:
        return None
    low, high = metrics.amount("low"), metrics.amount("high")
    low, high = value if low is None else low, value if high is None else high
    if value == 0 or not low <= value <= high:
        raise metrics.wrong("value", "above zero, and between low and high")
    flops, traffic = metrics.amount("flops"), metrics.amount("bytes")
    return Speed(
        value,
        low,
        high,
        unit=metrics.get("unit", str),
        samples=metrics.count("samples"),
        noisy=metrics.get("noisy", bool, False),
        host_timed=metrics.text("clock") == "host",
        launch_seconds=metrics.amount("launch_seconds"),
        working_set=metrics.amount("working_set"),
        flops_per_byte=flops / traffic if flops and traffic else None,
    )


def read_binades(metrics: Fields) -> Iterator[Binade]:
    for row in metrics.get("binades", list, []):
        sign, exponent, error = map(as_figure, row) if isinstance(row, list) and len(row) == 3 else [None] * 3
        if sign is None or exponent is None or error is None or not abs(exponent) < EXPONENT_LIMIT:
            raise metrics.wrong("binades", "a list of [sign, exponent, error]")
        yield Binade(sign < 0, int(exponent), math.inf if math.isnan(error) else error)


def read_failure(failure: Fields) -> dict[str, str]:
    texts = {name: failure.text(name) for name in FAILURE_TEXTS if name in failure.data}
    if wrong := failure.count("wrong"):
        texts["wrong"] = f"{wrong:,}"
    return texts


def read_result(fields: Fields) -> Result:
    metrics = fields.object("metrics", {})
    status = fields.choice("status", STATUSES)
    return Result(
        test=fields.get("test", str),
        status=status,
        verdict=fields.text("verdict"),
        flaky=fields.get("flaky", bool, False),
        seconds=fields.amount("seconds"),
        checked=fields.count("checked"),
        message=fields.text("message"),
        note=fields.text("note"),
        failure=read_failure(fields.object("failure", {})),
        why=fields.text("why"),
        spec=fields.text("spec"),
        rerun=fields.text("rerun"),
        log=fields.text("log"),
        max_ulp=metrics.figure("max_ulp"),
        limit_ulp=metrics.figure("limit_ulp"),
        worst_input=metrics.text("worst_input"),
        output_hash=metrics.text("hash"),
        binades=tuple(read_binades(metrics)),
        speed=read_speed(metrics) if status == "pass" else None,  # no check, no figure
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
        host=", ".join(str(host[name]) for name in ("cpu", "system", "machine") if name in host),
        environment=run.object("environment", {}).settings(),
    )


def read_text(path: str) -> str:
    """In pieces: asking for the whole limit at once would reserve more than a small board has."""
    content = bytearray()
    try:
        with open(path, "rb") as file:
            while len(content) <= SIZE_LIMIT and (piece := file.read(1 << 20)):
                content += piece
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(content) > SIZE_LIMIT:
        raise InputError(f"{path}: larger than the limit of 1 GiB")
    return content.decode("utf-8-sig", errors="replace")


def parse_json(path: str) -> object:
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if not text.lstrip().startswith("{"):
            cause = "not a clvet results file, which is JSON in UTF-8"
        elif error.pos >= len(text.rstrip()) or not text.rstrip().endswith("}"):
            cause = "the file is truncated"
        else:
            cause = f"not valid JSON ({error.msg})"
        raise InputError(f"{path}:{error.lineno}: {cause}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}: not a clvet results file: nested too deeply, or a huge number") from error


def read_results(path: str) -> ResultsFile:
    data = parse_json(path)
    if not isinstance(data, dict) or not is_number(data.get("schema")) or data["schema"] < 1:
        raise InputError(f'{path}: not a clvet results file: it has no "schema" number')
    if data["schema"] > SCHEMA:
        raise InputError(
            f"{path}: written by a newer clvet (schema {data['schema']}); this one reads {SCHEMA}"
        )

    top = Fields(data, f"{path}: ")
    run = read_run(top.object("run"))
    if len(top.get("devices", list)) > DEVICE_LIMIT:
        raise InputError(f"{path}: more than the limit of {DEVICE_LIMIT} devices")
    devices = [DeviceRun(path, run, read_device(fields), {}) for fields in top.objects("devices")]
    for fields in top.objects("results"):
        index = fields.get("device", int)
        if not 0 <= index < len(devices):
            raise fields.wrong("device", f"the index of one of the {len(devices)} devices")
        result = read_result(fields)
        if devices[index].results.setdefault(result.test, result) is not result:
            raise InputError(f"{fields.place}test: a second result for {result.test} on device {index}")
    problems = [
        DriverProblem(fields.get("icd", str), fields.get("failed", bool), fields.get("message", str))
        for fields in top.objects("driver_problems", [])
        if not fields.get("ruled_out", bool, False)  # by -d
    ]
    return ResultsFile(path, run, devices, problems)

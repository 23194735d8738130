"""Writes every result of every file as one row of a CSV table."""

import csv
from collections.abc import Callable
from typing import TextIO

from .formats import failed_case_text
from .results import DeviceRun, Result, ResultsFile

COLUMNS: dict[str, Callable[[DeviceRun, Result], object]] = {
    "file": lambda run, _: run.path,
    "started": lambda run, _: run.run.started,
    "kind": lambda run, _: run.run.kind,
    "level": lambda run, _: run.run.level,
    "via": lambda run, _: run.run.via,
    "seed": lambda run, _: run.run.seed,
    "device_id": lambda run, _: run.device.id,
    "platform": lambda run, _: run.device.platform,
    "device": lambda run, _: run.device.name,
    "driver": lambda run, _: run.device.driver,
    "test": lambda _, result: result.test,
    "status": lambda _, result: result.status,
    "verdict": lambda _, result: result.verdict,
    "seconds": lambda _, result: result.seconds,
    "checked": lambda _, result: result.checked,
    "max_ulp": lambda _, result: result.max_ulp,
    "limit_ulp": lambda _, result: result.limit_ulp,
    "hash": lambda _, result: result.output_hash,
    "value": lambda _, result: result.speed and result.speed.value,
    "unit": lambda _, result: result.speed and result.speed.unit,
    "low": lambda _, result: result.speed and result.speed.low,
    "high": lambda _, result: result.speed and result.speed.high,
    "samples": lambda _, result: result.speed and result.speed.samples,
    "noisy": lambda _, result: result.speed and int(result.speed.noisy),
    "working_set": lambda _, result: result.speed and result.speed.working_set,
    "flops_per_byte": lambda _, result: result.speed and result.speed.flops_per_byte,
    "message": lambda _, result: result.message,
    "measurement": lambda _, result: int(result.measurement),
    "failure_kind": lambda _, result: result.kind,
    "cause": lambda _, result: result.cause,
    "cases_passed": lambda _, result: result.cases_passed,
    "failed_cases": lambda _, result: "; ".join(map(failed_case_text, result.failed_cases)),
    "skipped_cases": lambda _, result: "; ".join(case.name for case in result.cases if not case.failed),
    "only_cases": lambda _, result: result.only_cases,
}


def cell(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe goes first."""
    if not isinstance(value, str):
        return value
    text = value.replace("\0", " ")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_csv(files: list[ResultsFile], output: TextIO) -> None:
    writer = csv.writer(output)
    writer.writerow(COLUMNS)
    for file in files:
        for run in file.devices:
            for result in run.results.values():
                writer.writerow(cell(column(run, result)) for column in COLUMNS.values())

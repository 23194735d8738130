"""Decides which device of one results file is which of another."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .errors import InputError
from .results import Device, DeviceRun, ResultsFile

LAST_BRACKETS = r" \([^()]*\)$"
# From the surest likeness to the weakest. An update can change a device's id and even its name.
LIKENESSES: tuple[Callable[[Device], object], ...] = (
    lambda device: device.id,
    lambda device: (device.platform, device.name, device.driver),
    lambda device: (device.platform, device.name),
    lambda device: device.name,
    lambda device: device.platform,
)


@dataclass
class Matching:
    pairs: list[tuple[DeviceRun, DeviceRun]]
    only_old: list[DeviceRun]
    only_new: list[DeviceRun]


def is_same_device(old: DeviceRun, new: DeviceRun) -> bool:
    """Also across an update that renames it: Mesa puts versions in brackets, and PoCL has renamed its CPU."""
    a, b = old.device, new.device
    if a.id == b.id:
        return True
    if a.platform != b.platform or old.path == new.path:
        return False
    if a.driver == b.driver:
        return a.name == b.name
    if a.uses_processor and b.uses_processor and old.run.processor == new.run.processor:
        return True
    return re.sub(LAST_BRACKETS, "", a.name) == re.sub(LAST_BRACKETS, "", b.name)


def describes(selector: str, device: Device) -> bool:
    return any(selector.lower() in text.lower() for text in (device.title, device.id, *device.files))


def select_devices(file: ResultsFile, selector: str | None) -> list[DeviceRun]:
    """The one with that index or id, or else those that the text describes."""
    if selector is None:
        return file.devices
    if selector.isdecimal() and len(selector) <= 2:  # longer runs of digits are parts of names, like 4090
        chosen = file.devices[int(selector) :][:1]
    else:
        chosen = [run for run in file.devices if run.device.id == selector] or [
            run for run in file.devices if describes(selector, run.device)
        ]
    if not chosen:
        listing = "".join(f"; {index} is {run.device.title}" for index, run in enumerate(file.devices))
        raise InputError(f"{file.path}: no device matches '{selector}'{listing}")
    return chosen


def match_devices(old: list[DeviceRun], new: list[DeviceRun]) -> Matching:
    """Pairs devices only where the likeness is unambiguous. One device on each side is always a pair."""
    if len(old) == len(new) == 1:
        return Matching([(old[0], new[0])], [], [])
    matching = Matching([], list(old), list(new))
    for likeness in LIKENESSES:
        for key in dict.fromkeys(likeness(run.device) for run in matching.only_old):
            olds = [run for run in matching.only_old if likeness(run.device) == key]
            news = [run for run in matching.only_new if likeness(run.device) == key]
            if len(olds) == len(news) == 1:
                matching.pairs.append((olds[0], news[0]))
                matching.only_old.remove(olds[0])
                matching.only_new.remove(news[0])
    return matching

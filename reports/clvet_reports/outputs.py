"""Opens the files that a command writes, and refuses one whose loss would be a slip."""

import fcntl
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TextIO

from .errors import CommandError, InputError

SAMPLE_SIZE = 4096


@dataclass(frozen=True)
class FileKind:
    """What a command writes, known by its two ends. An output may replace only a file of its own kind."""

    name: str
    start: bytes
    end: bytes = b""

    def describes(self, path: str) -> bool:
        with open(path, "rb") as file:
            start = file.read(SAMPLE_SIZE)
            file.seek(max(file.seek(0, os.SEEK_END) - SAMPLE_SIZE, 0))
            return bool(re.match(self.start, start) and re.search(self.end, file.read()))


VERDICT = rb"\w[\w,]* (regressions?|differences? against B); [^\n]* compared\n"
COMPARISONS = {
    "text": FileKind("a comparison as text", rb"[^\n]* -> ", rb"\n" + VERDICT + rb"\Z"),
    "markdown": FileKind("a comparison in Markdown", rb"## " + VERDICT),
}
PAGE = FileKind("a page of clvet report", rb"(?s)\s*<!DOCTYPE html>.*img-src data:; script-src 'sha256-")
TABLE = FileKind("a table of clvet report", rb"file,started,kind,level,")
LAYERS = FileKind("a file of clvet layers", rb'\{\s*"written_by": "clvet layers"')
PLOTS = {
    "svg": FileKind("an SVG plot", rb"(?s)<\?xml .*Produced by GNUPLOT"),
    "png": FileKind("a PNG picture", rb"\x89PNG"),
}


def identity(path: str | int) -> object:
    """Equal for every name of one regular file, which need not exist yet. None for a pipe or a device."""
    try:
        status = os.stat(path)
    except OSError:
        return os.path.realpath(path) if isinstance(path, str) else None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def inherited_descriptor(path: str) -> int | None:
    """That by which the shell has opened the file for us to write, as it has for /dev/stdout."""
    for descriptor in sorted(map(int, os.listdir("/dev/fd"))):
        with suppress(OSError):  # the file is new, or the descriptor was that of the listing
            writable = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY
            if writable and os.path.samestat(os.stat(path), os.stat(descriptor)):
                return descriptor
    return None


def is_standard_output(path: str) -> bool:
    return os.path.samestat(os.stat(path), os.stat(sys.stdout.fileno()))


class OutputGuard:
    """Is told of every output before the first is written."""

    def __init__(self, inputs: list[str]) -> None:
        self.inputs = {identity(path): path for path in inputs}
        self.outputs: set[object] = set()

    def check(self, path: str | None, kind: FileKind) -> None:
        """None is standard output."""
        if path and os.path.isdir(path):
            raise InputError(f"{path} is a folder; name a file")
        if not (file := identity(path or sys.stdout.fileno())):
            return
        if file in self.inputs:
            raise InputError(
                f"writing to {path or 'standard output'} would destroy the input {self.inputs[file]}"
            )
        if not path or inherited_descriptor(path) is not None:
            return
        if file in self.outputs:
            raise InputError(f"{path} is named for two outputs")
        self.outputs.add(file)
        try:
            if os.path.exists(path) and os.path.getsize(path) and not kind.describes(path):
                raise InputError(f"{path} exists and is not {kind.name}; name another file, or delete it")
        except OSError as error:
            raise InputError(f"{path} exists and cannot be read: {error.strerror}") from error


@contextmanager
def open_output(path: str | None) -> Iterator[TextIO]:
    """None is standard output. Opening /dev/stdout anew would empty a log to which it is appended."""
    try:
        descriptor = inherited_descriptor(path) if path else sys.stdout.fileno()
        target = str(path) if descriptor is None else descriptor
        with open(
            target, "w", encoding="utf-8", errors="replace", newline="", closefd=descriptor is None
        ) as file:
            yield file
    except OSError as error:
        raise CommandError(f"cannot write {path or 'the output'}: {error.strerror}") from error

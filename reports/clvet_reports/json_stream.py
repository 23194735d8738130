"""Walks a JSON file one value at a time, so that neither its text nor its tree is ever whole in memory."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from .errors import InputError

SIZE_LIMIT = 1 << 30
PIECE_SIZE = 1 << 16
NOT_SPACE = re.compile(r"[^ \t\r\n]")


class JsonStream:
    def __init__(self, file: BinaryIO, path: str) -> None:
        self.file = file
        self.path = path
        self.utf8 = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
        self.parser = json.JSONDecoder()
        self.text = ""  # a window on the file
        self.at = 0
        self.lines_before = 0
        self.size = 0

    def read_more(self) -> bool:
        """Doubles what is left of the window, so that a long value is parsed only a few times."""
        piece = self.file.read(max(PIECE_SIZE, len(self.text) - self.at))
        self.size += len(piece)
        if self.size > SIZE_LIMIT:
            raise InputError(f"{self.path}: larger than the limit of 1 GiB")
        if piece:
            self.lines_before += self.text.count("\n", 0, self.at)
            self.text, self.at = self.text[self.at :] + self.utf8.decode(piece), 0
        return bool(piece)

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while not (found := NOT_SPACE.search(self.text, self.at)):
            self.at = len(self.text)
            if not self.read_more():
                return ""
        self.at = found.start()
        return found[0]

    def error(self, cause: str, place: int) -> InputError:
        line = self.lines_before + self.text.count("\n", 0, place) + 1
        return InputError(f"{self.path}:{line}: {cause}")

    def syntax_error(self, problem: str, place: int) -> InputError:
        offset = place - self.at  # reading moves the window
        while self.read_more():
            pass
        place = self.at + offset
        whole = self.text[place:].rstrip().endswith("}")
        return self.error(f"not valid JSON ({problem})" if whole else "the file is truncated", place)

    def take(self, choices: str) -> str:
        character = self.peek()
        if not character or character not in choices:
            raise self.syntax_error("Expecting " + " or ".join(map(repr, choices)), self.at)
        self.at += 1
        return character

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = self.parser.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                if not self.read_more():
                    raise self.syntax_error(error.msg, error.pos) from error
            except (RecursionError, ValueError) as error:
                raise self.error("nested too deeply, or a huge number", self.at) from error
            else:
                # A window that ends in "1e+" has cut a number, and still parses.
                if end + len("e+") < len(self.text) or not self.read_more():
                    self.at = end
                    return value

    def entries(self, opening: str, closing: str) -> Iterator[None]:
        self.take(opening)
        if self.peek() == closing:
            self.take(closing)
            return
        yield
        while self.take("," + closing) == ",":
            yield

    def items(self) -> Iterator[object]:
        """The values of the array that comes next."""
        return (self.value() for _ in self.entries("[", "]"))

    def names(self) -> Iterator[str]:
        """Those of the object that is the whole file. After each, the caller reads its value."""
        if not self.peek():
            raise InputError(f"{self.path}: the file is empty")
        if self.peek() != "{":
            raise self.error("not a clvet results file, which is a JSON object in UTF-8", self.at)
        for _ in self.entries("{", "}"):
            if self.peek() != '"':
                raise self.syntax_error("Expecting a name in double quotes", self.at)
            name = str(self.value())
            self.take(":")
            yield name
        if self.peek():
            raise self.error("not valid JSON (Extra data)", self.at)

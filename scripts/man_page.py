#!/usr/bin/env python3
"""Prints the man page, made from the program's own help.

    scripts/man_page.py build/clvet > docs/clvet.1

The page is kept in the repository because a cross-build cannot run the program.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator

ENVIRONMENT = {
    "OCL_ICD_VENDORS, OCL_ICD_FILENAMES": "Name the OpenCL drivers, as for the ICD loader.",
    "OPENCL_LAYERS": "Reaches the drivers unchanged, like their own variables, and is recorded.",
    "NO_COLOR": "Turns colour off.",
}

Items = list[tuple[str, str]]


def help_of(program: str, *command: str) -> str:
    environment = os.environ | {"COLUMNS": "1000"}
    text = subprocess.check_output([program, *command, "--help"], text=True, env=environment)
    # Before Python 3.13, argparse gives the value after both names of an option.
    return re.sub(r"(-\w) (\S+), (--[\w-]+) \2", r"\1, \3 \2", text)


def section(text: str, title: str) -> str:
    """The indented lines under a heading of the help."""
    match = re.search(rf"^{title}:\n((?: .*\n)+)", text, re.MULTILINE | re.IGNORECASE)
    return match[1] if match else ""


def items(lines: str) -> Items:
    """Lines of a term and its meaning, which a long term pushes on to the next line."""
    joined = re.sub(r"\n {12,}", "  ", lines)
    parts = (re.split(r" {2,}", line.strip(), maxsplit=1) for line in joined.splitlines())
    return [(part[0], part[1] if len(part) > 1 else "") for part in parts]


def escape(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace('"', r"\(dq")
    return r"\&" + escaped if escaped.startswith(".") else escaped


def definitions(entries: Items) -> Iterator[str]:
    for term, meaning in entries:
        yield f".TP\n\\fB{escape(term)}\\fR"
        if meaning:
            yield escape(meaning)


def options_by_commands(program: str, usage: Items) -> dict[str, Items]:
    """Commands with the same options share an entry."""
    commands: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for command in (match[1] for form, _ in usage if (match := re.match(r"clvet ([a-z]+)", form))):
        options = items(section(help_of(program, command), "options"))
        commands.setdefault(tuple(o for o in options if "--help" not in o[0]), []).append(command)
    return {", ".join(names): list(options) for options, names in commands.items() if options}


def page(program: str) -> Iterator[str]:
    text = help_of(program)
    usage = items(section(text, "usage"))
    yield r".\" Made by scripts/man_page.py from clvet --help."
    yield '.TH CLVET 1 "" clvet "User Commands"'
    yield ".SH NAME\nclvet \\- OpenCL conformance and benchmark suite"
    yield ".SH SYNOPSIS\n.B clvet\n[\\fICOMMAND\\fR] [\\fIARGUMENT\\fR...]"
    yield ".SH DESCRIPTION\n" + escape(text.splitlines()[0])
    yield "A \\fIPATTERN\\fR is a shell glob that selects a test by its name or by leading parts of it."
    yield ".SH COMMANDS"
    yield from definitions(usage)
    yield ".SH OPTIONS"
    for commands, options in options_by_commands(program, usage).items():
        yield f'.SS "{commands}"'
        yield from definitions(options)
    yield '.SH "EXIT STATUS"'
    yield from definitions(re.findall(r"(\d) (.+?)(?:   |\n)", section(text, "exit codes")))
    yield ".SH ENVIRONMENT"
    yield from definitions(list(ENVIRONMENT.items()))
    yield ".SH EXAMPLES"
    yield from definitions(items(section(text, "examples")))
    yield '.SH "SEE ALSO"\n\\fBclinfo\\fR(1), and the manual under \\fIshare/doc/clvet\\fR.'


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("\n".join(page(sys.argv[1])))

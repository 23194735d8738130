"""The man page and bash completion. scripts/check-package tests the installed package."""

import subprocess
import sys

import pytest
from conftest import BUILD, ROOT


def test_man_page_is_current():
    page = subprocess.check_output([sys.executable, ROOT / "scripts/man_page.py", BUILD / "clvet"], text=True)
    assert r"\-\-update\-baseline" in page
    assert page == (ROOT / "docs/clvet.1").read_text(), "run: scripts/man_page.py build/clvet > docs/clvet.1"


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["li"], ["list", "libclc"]),
        (["run", "--lev"], ["--level"]),
        (["run", "--via", "s"], ["source", "spirv"]),
        (["report", "--out"], ["--output"]),
        (["run", "prin"], ["printf/"]),
        (["run", "--exact", "printf/stream/e"], ["printf/stream/event"]),
        (["bench", "pea"], ["peak/"]),
        (["run", "-o", "prin"], []),
    ],
)
def test_completion(words, offered):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _clvet "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, ROOT / "scripts/completion.bash", BUILD / "clvet", *words]
    assert subprocess.check_output(command, text=True).split() == offered

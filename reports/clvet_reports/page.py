"""Fills the page's template. Results travel as compact JSON, which the page's script lists and filters."""

import base64
import gzip
import hashlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2

from . import gnuplot
from .chart import Gallery
from .figures import figures
from .formats import accuracy_text, case_summary, counted, failed_case_text, quantity, summary, wrong_text
from .history import latest_steps
from .overview import make_overview, outcome
from .results import MAIN_CASE, Case, Result, ResultsFile
from .stacks import Stack

TEMPLATES = Path(__file__).parent / "templates"
FAILURES_WITHOUT_SCRIPT = 200
CAUSES_SHOWN = 20


class TextPool:
    """Numbers texts, so that one which many results share is stored once."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def __call__(self, text: str) -> int:
        return self.numbers.setdefault(text, len(self.numbers))


def case_line(case: Case) -> str:
    clause = f" [{case.spec}]" if case.spec else ""
    return f"{failed_case_text(case) if case.failed else case.name}: {case_summary(case)}{clause}"


def details(result: Result) -> dict[str, str]:
    speed = result.speed
    interval = speed and f"{quantity(speed.low, speed.unit)} to {quantity(speed.high, speed.unit)}"
    failure, failed = result.failure, result.failed_cases
    stopped = next((c.failure for c in failed if c.failure.call or c.failure.backtrace), failure)
    repeats_failure = failure.got and f"got {failure.got}" in result.message
    texts = {
        "Message": not repeats_failure and result.message,
        "While": failure.case,
        "Input": failure.input,
        "Got": failure.got,
        "Allowed": failure.allowed,
        "Wrong": wrong_text(failure),
        "Kind": result.kind,
        "Cause": result.cause,
        "Call": stopped.call,
        "Backtrace": stopped.backtrace,
        "Failed cases": any(case.name != MAIN_CASE for case in failed) and "\n".join(map(case_line, failed)),
        "Skipped cases": "\n".join(case_line(case) for case in result.cases if not case.failed),
        "Passed cases": result.cases_passed and f"{result.cases_passed:,}",
        "Selected cases": result.only_cases,
        "Races": result.races and "which cases fail depends on scheduling",
        "Program": result.shared_program and "it failed in the program of its whole group",
        "Measurement": result.measurement and "no result could have been wrong",
        "Demand": result.why,
        "Clause": result.spec,
        "Worst error": accuracy_text(result) + (f" at {result.worst_input}" if result.worst_input else ""),
        "95% interval": interval,
        "Samples": speed and speed.samples and str(speed.samples),
        "Checked": result.checked and f"{result.checked:,}",
        "Time": result.seconds is not None and f"{result.seconds:.2f} s",
        "Baseline": result.verdict not in ("ok", "flaky", "new_failure") and result.verdict.replace("_", " "),
        "Difference": result.difference,
        "Flaky": result.flaky and "it passed when it was run again",
        "Note": result.note,
        "Log": result.log,
        "Rerun": result.rerun,
    }
    return {name: text for name, text in texts.items() if text}


def listing(stacks: list[Stack]) -> dict[str, object]:
    """The rows that page.js unpacks, sorted by test and then stack."""
    pool = TextPool()
    entries = [(column, *entry) for column, stack in enumerate(stacks) for entry in stack.results()]
    entries.sort(key=lambda entry: (entry[1], entry[2].test, entry[0]))
    rows = []
    for column, is_benchmark, result in entries:
        texts = [result.test, result.shown_status, outcome(result), summary(result)]
        texts += itertools.chain.from_iterable(details(result).items())
        rows.append([column, int(is_benchmark), *map(pool, texts)])
    return {"stacks": [stack.label for stack in stacks], "texts": list(pool.numbers), "rows": rows}


@dataclass
class DrawnGallery:
    gallery: Gallery
    opening: int
    opening_svg: str
    packed: list[str]  # every plot, gzipped: there can be thousands, and a reader opens few


def draw_galleries(galleries: list[Gallery]) -> Iterator[DrawnGallery]:
    documents = gnuplot.draw([plot for gallery in galleries for plot in gallery.plots], "svg")
    drawings = (gnuplot.inline_svg(document, f"plot{index}") for index, document in enumerate(documents))
    for gallery in galleries:
        svgs = list(itertools.islice(drawings, len(gallery.plots)))
        packed = [base64.b64encode(gzip.compress(svg.encode(), 6, mtime=0)).decode() for svg in svgs]
        opening = gallery.plots.index(gallery.opening_plot())
        yield DrawnGallery(gallery, opening, svgs[opening], packed)


def render_page(title: str, files: list[ResultsFile], stacks: list[Stack], galleries: list[Gallery]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(
        number="{:,}".format, counted=counted, summary=summary, case_summary=case_summary
    )
    compared = len(stacks) > 1
    scripts = ("page.js", "side_by_side.js") if compared else ("page.js",)
    script = "\n".join((TEMPLATES / name).read_text(encoding="utf-8") for name in scripts)
    failures = ((stack, result) for stack in stacks for _, result in stack.results() if result.failed)
    return environment.get_template("page.html").render(
        title=title,
        files=files,
        stacks=stacks,
        overview=make_overview(files, stacks),
        causes_shown=CAUSES_SHOWN,
        steps=list(latest_steps(stacks)),
        figures=figures(stacks) if compared else None,
        listing=listing(stacks),
        first_failures=list(itertools.islice(failures, FAILURES_WITHOUT_SCRIPT)),
        galleries=list(draw_galleries(galleries)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )

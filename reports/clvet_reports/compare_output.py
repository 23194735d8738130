"""Writes a comparison as text or as Markdown."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .changes import Category, Change
from .compare import Comparison, Section
from .formats import counted, one_line

DEFAULT_ROWS = 25


@dataclass
class Group:
    heading: str
    regression: bool
    shown: list[Change]
    hidden: int


def groups(comparison: Comparison, section: Section) -> Iterator[Group]:
    for category in Category:
        if count := section.counts[category]:
            regression = comparison.is_regression(category)
            remark = ", regression" if regression else ", allowed" if category.allowed_by else ""
            shown = section.listed[category]
            yield Group(f"{category.heading} ({count:,}{remark})", regression, shown, count - len(shown))


def verdict(comparison: Comparison) -> str:
    regressions = comparison.regressions
    others = sum(section.counts.total() for section in comparison.sections) - regressions
    compared = counted(comparison.compared["result"], "result")
    if measurements := comparison.compared["measurement"]:
        compared += f" and {counted(measurements, 'measurement')}"
    opening = counted(regressions, "regression") if regressions else "No regressions"
    return f"{opening}; {counted(others, 'other change')}; {compared} compared"


def text_lines(comparison: Comparison) -> Iterator[str]:
    yield one_line(f"{comparison.old_path} -> {comparison.new_path}")
    yield from (f"Note: {one_line(note)}" for note in comparison.notes)
    for section in comparison.sections:
        yield ""
        yield one_line(section.title)
        if not section.counts:
            yield "  No changes"
        for group in groups(comparison, section):
            yield f"  {group.heading}"
            width = max(len(change.subject) for change in group.shown)
            for change in group.shown:
                yield "    " + one_line(f"{change.subject:{width}}  {change.detail}")
                if group.regression and change.rerun:
                    yield f"      rerun: {one_line(change.rerun)}"
            if group.hidden:
                yield f"    and {group.hidden:,} more (--all lists them)"
    yield ""
    yield verdict(comparison)


def markdown_text(text: str) -> str:
    """Nothing in the result is markup, a link or a mention. Entities also hold inside tables and raw HTML."""
    markup = r"[\\`*\[\]<>|&#~$@!]|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])|:(?=\S)|(?<=www)\."
    return re.sub(markup, lambda match: f"&#{ord(match[0])};", one_line(text).replace(" -> ", " → "))


def markdown_lines(comparison: Comparison) -> Iterator[str]:
    yield f"## {verdict(comparison)}"
    yield ""
    yield markdown_text(f"Files: {comparison.old_path} -> {comparison.new_path}")
    for note in comparison.notes:
        yield from ("", f"> **Note:** {markdown_text(note)}")
    for section in comparison.sections:
        yield from ("", f"### {markdown_text(section.title)}")
        if not section.counts:
            yield from ("", "No changes.")
        for group in groups(comparison, section):
            yield from ("", f"#### {group.heading}", "", "| Test | Change |", "|---|---|")
            for change in group.shown:
                rerun = (
                    f"<br>rerun: {markdown_text(change.rerun)}" if group.regression and change.rerun else ""
                )
                yield f"| {markdown_text(change.subject)} | {markdown_text(change.detail)}{rerun} |"
            if group.hidden:
                yield f"| and {group.hidden:,} more | |"


WRITERS: dict[str, Callable[[Comparison], Iterator[str]]] = {
    "text": text_lines,
    "markdown": markdown_lines,
}

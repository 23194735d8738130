"""Writes a comparison as text or as Markdown."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .compare import Change, Comparison, Kind, Section
from .formats import counted, one_line

DEFAULT_ROWS = 25


@dataclass
class Group:
    heading: str
    regression: bool
    shown: list[Change]
    hidden: int


def groups(comparison: Comparison, section: Section, rows: int | None) -> Iterator[Group]:
    for kind in Kind:
        if changes := [change for change in section.changes if change.kind is kind]:
            regression = comparison.is_regression(kind)
            remark = ", regression" if regression else ", allowed" if kind.allowed_by else ""
            shown = changes[:rows]
            yield Group(
                f"{kind.heading} ({len(changes):,}{remark})", regression, shown, len(changes) - len(shown)
            )


def verdict(comparison: Comparison) -> str:
    regressions = comparison.regressions
    others = sum(len(section.changes) for section in comparison.sections) - regressions
    compared = sum(section.compared for section in comparison.sections)
    opening = counted(regressions, "regression") if regressions else "No regressions"
    return f"{opening}; {counted(others, 'other change')}; {counted(compared, 'result')} compared"


def text_lines(comparison: Comparison, rows: int | None) -> Iterator[str]:
    yield one_line(f"{comparison.old_path} -> {comparison.new_path}")
    yield from (f"Note: {one_line(note)}" for note in comparison.notes)
    for section in comparison.sections:
        yield ""
        yield one_line(section.title)
        if not section.changes:
            yield "  No changes"
        for group in groups(comparison, section, rows):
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


def markdown_lines(comparison: Comparison, rows: int | None) -> Iterator[str]:
    yield f"## {verdict(comparison)}"
    yield ""
    yield markdown_text(f"Files: {comparison.old_path} -> {comparison.new_path}")
    for note in comparison.notes:
        yield from ("", f"> **Note:** {markdown_text(note)}")
    for section in comparison.sections:
        yield from ("", f"### {markdown_text(section.title)}")
        if not section.changes:
            yield from ("", "No changes.")
        for group in groups(comparison, section, rows):
            yield from ("", f"#### {group.heading}", "", "| Test | Change |", "|---|---|")
            for change in group.shown:
                rerun = (
                    f"<br>rerun: {markdown_text(change.rerun)}" if group.regression and change.rerun else ""
                )
                yield f"| {markdown_text(change.subject)} | {markdown_text(change.detail)}{rerun} |"
            if group.hidden:
                yield f"| and {group.hidden:,} more | |"


WRITERS: dict[str, Callable[[Comparison, int | None], Iterator[str]]] = {
    "text": text_lines,
    "markdown": markdown_lines,
}

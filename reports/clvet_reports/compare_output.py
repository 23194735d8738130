"""Writes a comparison as text or as Markdown."""

import re
from collections.abc import Callable, Iterator

from .causes import Group
from .changes import Category, Change
from .compare import Comparison, Section
from .formats import counted, one_line
from .side_by_side import Table, side_by_side

DEFAULT_ROWS = 25
OTHERS_NAMED = 3  # of the changes that share an example's cause


def heading(comparison: Comparison, category: Category, count: int) -> str:
    regression = comparison.is_regression(category)
    remark = ", regression" if regression else ", allowed" if category.allowed_by else ""
    return f"{category.heading} ({count:,}{remark})"


def change_rows(comparison: Comparison, groups: list[Group[Change]]) -> Iterator[tuple[Change, list[str]]]:
    """Each change to be listed, with the lines that go under it."""
    every = comparison.options.rows is None
    for group in groups:
        example, remarks = group.example, []
        if example.cause:
            remarks.append(f"cause ({example.kind}, {counted(group.count, 'failure')}): {example.cause}")
        if not every and (others := [member.subject for member in group.members[1:][:OTHERS_NAMED]]):
            unnamed = group.count - 1 - len(others)
            remarks.append(f"also: {', '.join(others)}" + (f" and {unnamed:,} more" if unnamed else ""))
        for change in group.members if every else [example]:
            rerun = comparison.is_regression(change.category) and change.rerun
            yield change, (remarks if change is example else []) + ([f"rerun: {rerun}"] if rerun else [])


def verdict(comparison: Comparison) -> str:
    regressions = comparison.regressions

    def count(*categories: Category) -> int:
        return sum(section.count(*categories) for section in comparison.sections)

    tallies = {
        "too noisy to tell": count(Category.MOVED_IN_NOISE, Category.TOO_NOISY),
        "unchanged in speed": count(Category.SAME_SPEED),
        "not comparable": count(Category.NOT_COMPARABLE),
    }
    others = count(*Category) - regressions - sum(tallies.values()) - count(Category.NOISY_MEAN)
    if all(section.sides for section in comparison.sections):
        parts = [f"{counted(regressions, 'difference')} against B", counted(others, "other difference")]
    else:
        none = "No regression is proved" if tallies["too noisy to tell"] else "No regressions"
        parts = [counted(regressions, "regression") if regressions else none, counted(others, "other change")]
    parts += (f"{counted(number, 'benchmark')} {words}" for words, number in tallies.items() if number)
    compared = counted(comparison.compared["result"], "result")
    if measurements := comparison.compared["measurement"]:
        compared += f" and {counted(measurements, 'measurement')}"
    return f"{'; '.join(parts)}; {compared} compared"


def against_b(comparison: Comparison, section: Section) -> Table:
    """What decides the exit code."""
    rows: list[tuple[str, ...]] = [
        (f"{section.count(category):,}", category.against, category.allowed_by or "")
        for category in filter(comparison.is_regression, Category)
        if section.count(category)
    ]
    return Table(
        "Against B, for the exit code",
        ("Count", "A test, case or capability", "--allow"),
        rows,
        figures=range(1),
    )


def tables(comparison: Comparison, section: Section) -> list[Table]:
    assert section.sides
    found = [*side_by_side(*section.sides, comparison.options.rows), against_b(comparison, section)]
    return [table for table in found if table.rows]


def side_titles(section: Section) -> list[str]:
    return [f"{name}: {run.device.title}" for name, run in zip("AB", section.sides or (), strict=False)]


def text_table(table: Table) -> Iterator[str]:
    yield f"  {table.heading}"
    rows = [[one_line(cell) for cell in row] for row in (table.columns, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.rjust(widths[i]) if i in table.figures else cell.ljust(widths[i])
            for i, cell in enumerate(row)
        )
        yield f"    {'  '.join(cells)}".rstrip()
    if table.hidden:
        yield f"    and {table.hidden:,} more (--all lists them)"


def text_changes(comparison: Comparison, section: Section) -> Iterator[str]:
    yield one_line(section.title)
    if not any(section.listed()):
        yield "  No changes"
    for category, count, groups, hidden in section.listed():
        yield f"  {heading(comparison, category, count)}"
        rows = list(change_rows(comparison, groups))
        width = max(len(change.subject) for change, _ in rows)
        for change, remarks in rows:
            yield "    " + one_line(f"{change.subject:{width}}  {change.detail}")
            yield from (f"      {one_line(remark)}" for remark in remarks)
        if hidden:
            yield f"    and {hidden:,} more (--all lists them)"


def text_lines(comparison: Comparison) -> Iterator[str]:
    yield one_line(f"{comparison.old_path} -> {comparison.new_path}")
    yield from (f"Note: {one_line(note)}" for note in comparison.notes)
    for section in comparison.sections:
        yield ""
        if section.sides:
            yield from map(one_line, side_titles(section))
            for table in tables(comparison, section):
                yield from ("", *text_table(table))
        else:
            yield from text_changes(comparison, section)
    yield ""
    yield verdict(comparison)


def markdown_text(text: str) -> str:
    """Nothing in the result is markup, a link or a mention. Entities also hold inside tables and raw HTML."""
    markup = r"[\\`*\[\]<>|&#~$@!]|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])|:(?=\S)|(?<=www)\."
    return re.sub(markup, lambda match: f"&#{ord(match[0])};", one_line(text).replace(" -> ", " → "))


def markdown_table(table: Table) -> Iterator[str]:
    rule = "|".join("--:" if i in table.figures else "---" for i in range(len(table.columns)))
    yield from ("", f"#### {table.heading}", "", f"| {' | '.join(table.columns)} |", f"|{rule}|")
    yield from (f"| {' | '.join(map(markdown_text, row))} |" for row in table.rows)
    if table.hidden:
        yield from ("", f"And {table.hidden:,} more.")


def markdown_changes(comparison: Comparison, section: Section) -> Iterator[str]:
    yield f"### {markdown_text(section.title)}"
    if not any(section.listed()):
        yield from ("", "No changes.")
    for category, count, groups, hidden in section.listed():
        yield from ("", f"#### {heading(comparison, category, count)}", "", "| Test | Change |", "|---|---|")
        for change, remarks in change_rows(comparison, groups):
            detail = "<br>".join(map(markdown_text, (change.detail, *remarks)))
            yield f"| {markdown_text(change.subject)} | {detail} |"
        if hidden:
            yield f"| and {hidden:,} more | |"


def markdown_lines(comparison: Comparison) -> Iterator[str]:
    yield f"## {verdict(comparison)}"
    yield ""
    yield markdown_text(f"Files: {comparison.old_path} -> {comparison.new_path}")
    for note in comparison.notes:
        yield from ("", f"> **Note:** {markdown_text(note)}")
    for section in comparison.sections:
        yield ""
        if section.sides:
            yield f"### {'<br>'.join(map(markdown_text, side_titles(section)))}"
            for table in tables(comparison, section):
                yield from markdown_table(table)
        else:
            yield from markdown_changes(comparison, section)


WRITERS: dict[str, Callable[[Comparison], Iterator[str]]] = {
    "text": text_lines,
    "markdown": markdown_lines,
}

"""Has gnuplot draw plots. All text reaches it through quoted()."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from .chart import Axis, Plot, Series, Style
from .errors import ToolError
from .formats import one_line, shorten

TERMINALS = {
    "svg": 'svg size {width},{height} dynamic font "sans-serif,12" background "white" noenhanced',
    "png": 'pngcairo size {width}*2,{height}*2 font "sans,9" fontscale 2 linewidth 2 pointscale 2 noenhanced',
}
STYLES = {
    Style.LINE: "using 1:2 with lines",
    Style.DASHES: "using 1:2 with lines dashtype (6,6)",
    Style.POINTS: "using 1:2 with points pointtype 7 pointsize 0.7",
    Style.JOINED_INTERVALS: "using 1:2:3:4 with yerrorlines pointtype 7 pointsize 0.5",
    Style.BARS: "using 1:2:3:4:5:6 with boxxyerror fillstyle solid noborder",
    Style.WHISKERS: "using 1:2:3:4 with xerrorbars pointtype -1",
}
APPEARANCE = """
set border 3 linecolor rgb "#8c959f"
set tics nomirror out scale 0.5,0 textcolor rgb "#57606a"
set key below center horizontal Left reverse samplen 1.5 width 1 height 0.5 textcolor rgb "#24292f"
set xtics offset 0,0.3
set xlabel offset 0,0.7
set title offset 0,-0.5
set errorbars 0.6
set rmargin 4
"""


def quoted(text: str) -> str:
    """A string in which nothing is special: quotes, backquotes and macros are all written in octal."""
    return '"' + re.sub(r"[^\w .,/()+\x80-\U0010ffff-]", lambda m: f"\\{ord(m[0]):04o}", one_line(text)) + '"'


def axis_commands(name: str, axis: Axis) -> Iterator[str]:
    if axis.logarithmic:
        yield f"set logscale {name}"
    yield f"set {name}range [{axis.start:.9e}:{axis.end:.9e}]"
    yield f'set {name}label {quoted(axis.title)} textcolor rgb "#57606a"'
    if axis.tics:
        # gnuplot takes a tic's label for a printf format.
        tics = (f"{quoted(text.replace('%', '%%'))} {place:.9e}" for place, text in axis.tics.items())
        yield f"set {name}tics ({', '.join(tics)})"
    if axis.grid:
        yield f'set grid {name}tics back linetype 1 linewidth 0.7 linecolor rgb "#e1e4e8"'


def series_clause(series: Series) -> str:
    title = f"title {quoted(shorten(series.label, 60))}" if series.label else "notitle"
    line = f"linewidth {series.line_width:.2f} linecolor rgb {quoted(series.colour)}"
    return f"'-' {STYLES[series.style]} {line} {title}"


def plot_commands(plot: Plot, file_format: str, file_name: str) -> Iterator[str]:
    yield "reset"
    yield "set terminal " + TERMINALS[file_format].format(width=plot.width, height=plot.height)
    yield f"set output {quoted(file_name)}"
    yield APPEARANCE
    yield f'set title {quoted(plot.title)} textcolor rgb "#24292f"'
    yield from axis_commands("x", plot.x)
    yield from axis_commands("y", plot.y)
    for label in plot.labels:
        place = f"{label.x:.9e},{label.y:.9e}"
        yield f'set label {quoted(label.text)} at {place} left offset 0.7,0 front textcolor rgb "#57606a"'
    drawn = [series for series in plot.series if series.rows]
    yield "plot " + ", ".join(map(series_clause, drawn))
    for series in drawn:
        yield from (" ".join(f"{number:.7g}" for number in row) for row in series.rows)
        yield "e"
    yield "unset output"


def draw(plots: list[Plot], file_format: str) -> list[bytes]:
    """One process draws them all, in a folder of its own and without the user's ~/.gnuplot."""
    if not plots:
        return []
    names = [f"{index}.{file_format}" for index in range(len(plots))]
    script = ["set encoding utf8"]
    for plot, name in zip(plots, names, strict=True):
        script += plot_commands(plot, file_format, name)
    with tempfile.TemporaryDirectory(prefix="clvet-plots-") as folder:
        Path(folder, "plots.gp").write_text("\n".join(script), encoding="utf-8")
        try:
            done = subprocess.run(
                ["gnuplot", "--default-settings", "plots.gp"],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
            )
        except OSError as error:
            raise ToolError(
                f"plots need gnuplot, which cannot be started ({error.strerror}); "
                "install the package gnuplot-nox, or make the page with --no-plots"
            ) from error
        if done.returncode:
            raise ToolError(f"gnuplot failed: {done.stderr[-400:]}")
        return [Path(folder, name).read_bytes() for name in names]


def file_paths(plots: list[Plot], folder: Path, file_format: str) -> Iterator[Path]:
    taken: set[str] = set()
    for index, plot in enumerate(plots):
        stem = re.sub(r"[^a-z0-9_]+", "-", plot.name.lower())[:120].strip("-")
        stem += f".{index}" if stem in taken else ""
        taken.add(stem)
        yield folder / f"{stem}.{file_format}"


def write_files(plots: list[Plot], folder: Path, file_format: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in zip(
            file_paths(plots, folder, file_format), draw(plots, file_format), strict=True
        ):
            path.write_bytes(content)
    except OSError as error:
        raise ToolError(f"cannot write {error.filename}: {error.strerror}") from error


def inline_svg(document: bytes, id_prefix: str) -> str:
    """The drawing as an element of a page: without what it does not use, and with ids of its own."""
    root = ElementTree.fromstring(document)
    href = "{http://www.w3.org/1999/xlink}href"
    used = {element.attrib[href].removeprefix("#") for element in root.iter() if href in element.attrib}
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.tail = None
    for element in list(root.iter()):
        unused = [child for child in element if element.tag == "defs" and child.get("id") not in used]
        element[:] = [
            child for child in element if child.tag not in ("title", "desc") and child not in unused
        ]
        if href in element.attrib:
            element.set("href", element.attrib.pop(href).replace("#", f"#{id_prefix}"))
        if (name := element.attrib.pop("id", "")) in used:
            element.set("id", id_prefix + name)
    return ElementTree.tostring(root, encoding="unicode")

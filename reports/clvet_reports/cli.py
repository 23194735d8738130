"""The commands `clvet compare`, `clvet report` and `clvet layers`."""

import argparse
import functools
import importlib.util
import signal
import sys
import traceback
from pathlib import Path

from . import gnuplot
from .changes import ALLOWANCES
from .compare import Options, compare
from .compare_output import DEFAULT_ROWS, WRITERS
from .csv_output import write_csv
from .errors import EXIT_INCOMPLETE, EXIT_OK, EXIT_REGRESSION, CommandError, InputError, ToolError
from .formats import one_line
from .layers import read_model
from .layers.shapes import shape_option
from .matching import match_devices, select_devices
from .outputs import COMPARISONS, LAYERS, PAGE, PLOTS, TABLE, OutputGuard, is_standard_output, open_output
from .plots import make_galleries
from .reader import read_results
from .stacks import join_files

VIEWS = {"changes": False, "side-by-side": True}

COMPARE_EXAMPLES = """examples:
  clvet compare before.json after.json
  clvet compare main.json branch.json --format markdown -o comment.md
  clvet compare full.json few-tests.json --allow vanished
  clvet compare all.json all.json -d pocl --new-device rusticl"""

REPORT_EXAMPLES = """examples:
  clvet report run.json bench.json -o report.html
  clvet report nightly/*.json -o trends.html
  clvet report bench.json --plots plots --plot-format png --csv bench.csv"""


LAYERS_EXAMPLES = """examples:
  clvet layers mobilenet.tflite -o layers.json
  clvet layers resnet.onnx --shape 8x3x224x224 -o layers.json
  clvet run nn/user --layers layers.json

A .tflite file needs the Python package ai-edge-litert, and an .onnx file the package onnx."""


def percentage(text: str) -> float:
    value = float(text.removesuffix("%"))
    if not 0 <= value < 100:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to below 100")
    return value / 100


def allowances(text: str) -> list[str]:
    words = [word.strip() for word in text.split(",")]
    if unknown := [word for word in words if word not in ALLOWANCES]:
        raise argparse.ArgumentTypeError(f"'{unknown[0]}' is not one of {', '.join(ALLOWANCES)}")
    return words


def add_compare_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=run_compare)
    add = parser.add_argument
    add("old", metavar="OLD")
    add("new", metavar="NEW")
    add("-d", "--device", metavar="SEL", help="only this device: its index in the file, or part of its name")
    add("--new-device", metavar="SEL", help="the device in NEW, where it is another than in OLD")
    add(
        "--threshold",
        metavar="PERCENT",
        type=percentage,
        help="a change of speed counts only if it is proved to be larger (default: 1, or 4 on the host)",
    )
    add(
        "--allow",
        metavar="KIND,...",
        type=allowances,
        action="extend",
        default=[],
        help=f"list these regressions without failing: {', '.join(ALLOWANCES)}",
    )
    add("--format", choices=WRITERS, help="default: markdown for an output named *.md, otherwise text")
    add("--view", choices=VIEWS, help="default: changes for one device, side-by-side for different ones")
    add("--all", action="store_true", help=f"list every row, not the first {DEFAULT_ROWS} of each table")
    add("-o", "--output", metavar="FILE", help="write here, not to standard output")


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=run_report)
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="results of run, bench, libclc or merge")
    add("-o", "--output", metavar="FILE", help="the HTML page")
    add("--title", default="clvet report", help="the page's title")
    add(
        "--no-plots", action="store_true", help="leave the plots out of the page, which then needs no gnuplot"
    )
    add("--plots", metavar="DIR", type=Path, help="write each plot as a file in DIR")
    add("--plot-format", choices=gnuplot.TERMINALS, default="svg", help="of those files (default svg)")
    add("--csv", metavar="FILE", help="write every result as a row of a table")


def add_layers_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=run_layers)
    add = parser.add_argument
    add("model", metavar="MODEL", help="a .tflite or .onnx file")
    add("-o", "--output", metavar="FILE", required=True, help="the layer file, for --layers")
    add(
        "--shape",
        metavar="NAME=SIZES",
        type=shape_option,
        action="append",
        default=[],
        help="the sizes of an input that the model leaves open; NAME= is optional for the only input",
    )


def run_compare(arguments: argparse.Namespace) -> int:
    style = arguments.format or ("markdown" if (arguments.output or "").lower().endswith(".md") else "text")
    OutputGuard([arguments.old, arguments.new]).check(arguments.output, COMPARISONS[style])
    old, new = read_results(arguments.old, compact=True), read_results(arguments.new, compact=True)
    if arguments.device or arguments.new_device:  # which rules out every driver that did not load
        new.driver_problems.clear()
    matching = match_devices(
        select_devices(old, arguments.device), select_devices(new, arguments.new_device or arguments.device)
    )
    rows = None if arguments.all else DEFAULT_ROWS
    options = Options(arguments.threshold, frozenset(arguments.allow), rows, VIEWS.get(arguments.view))
    comparison = compare(old, new, matching, options)
    with open_output(arguments.output) as output:
        for line in WRITERS[style](comparison):
            print(line, file=output)
    return EXIT_REGRESSION if comparison.regressions else EXIT_OK


def run_report(arguments: argparse.Namespace) -> int:
    if not (arguments.output or arguments.plots or arguments.csv):
        raise InputError("report: nothing to write; give -o FILE, --plots DIR or --csv FILE")
    guard = OutputGuard(arguments.files)
    for path, kind in ((arguments.output, PAGE), (arguments.csv, TABLE)):
        if path:
            guard.check(path, kind)
    if arguments.plots and arguments.plots.exists() and not arguments.plots.is_dir():
        raise InputError(f"{arguments.plots} is not a folder")
    if arguments.output and not importlib.util.find_spec("jinja2"):
        raise ToolError(f"the page needs Jinja2, which {sys.executable} lacks; install python3-jinja2")

    files = [read_results(path) for path in dict.fromkeys(arguments.files)]
    stacks = join_files(files)
    galleries = make_galleries(stacks)
    if arguments.plots:
        plots = [plot for gallery in galleries for plot in gallery.plots]
        if not plots:
            raise InputError("nothing to plot: the files hold no math errors, benchmarks or repeated runs")
        for path in gnuplot.file_paths(plots, arguments.plots, arguments.plot_format):
            guard.check(str(path), PLOTS[arguments.plot_format])
        gnuplot.write_files(plots, arguments.plots, arguments.plot_format)
    if arguments.csv:
        with open_output(arguments.csv) as output:
            write_csv(files, output)
    if arguments.output:
        from .page import render_page  # here, so that all else works without Jinja2

        page = render_page(arguments.title, files, stacks, [] if arguments.no_plots else galleries)
        with open_output(arguments.output) as output:
            output.write(page)
    return EXIT_OK


def run_layers(arguments: argparse.Namespace) -> int:
    if not arguments.output:
        raise InputError("layers: -o needs the name of a file")
    OutputGuard([arguments.model]).check(arguments.output, LAYERS)
    inventory = read_model(arguments.model, arguments.shape)
    inventory.check(arguments.model)
    with open_output(arguments.output) as output:
        output.write(inventory.file_text(Path(arguments.model).name))
    terminal = sys.stderr if is_standard_output(arguments.output) else sys.stdout
    print(*inventory.summary(), sep="\n", file=terminal)
    return EXIT_OK


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="clvet")
    commands = parser.add_subparsers(required=True)
    add_command = functools.partial(
        commands.add_parser, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    add_compare_arguments(
        add_command(
            "compare",
            description="What changed, or two devices side by side; exits 1 on a regression.",
            epilog=COMPARE_EXAMPLES,
        )
    )
    add_report_arguments(
        add_command("report", description="One HTML page that needs no network.", epilog=REPORT_EXAMPLES)
    )
    add_layers_arguments(
        add_command("layers", description="A model's distinct layers, for --layers.", epilog=LAYERS_EXAMPLES)
    )
    return parser


def run_command(argv: list[str]) -> int:
    arguments = make_parser().parse_args(argv)
    try:
        exit_code: int = arguments.run(arguments)
        return exit_code
    except CommandError as error:
        print(f"clvet: {one_line(str(error))}", file=sys.stderr)
        return error.exit_code


def main(argv: list[str]) -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `clvet compare ... | head` ends quietly
    try:
        return run_command(argv)
    except KeyboardInterrupt:
        return EXIT_INCOMPLETE
    except Exception:  # Python's own exit code for this, 1, would read as a regression
        traceback.print_exc()
        return EXIT_INCOMPLETE

"""What a plot shows, apart from how gnuplot is told to draw it."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from .formats import quantity

LIMIT_COLOUR = "#c62828"
GUIDE_COLOUR = "#57606a"


class Style(Enum):
    """How a series is drawn. The comments give the columns of its rows; an empty row breaks a line."""

    LINE = auto()  # x, y
    DASHES = auto()  # x, y
    POINTS = auto()  # x, y
    JOINED_INTERVALS = auto()  # x, y, lowest y, highest y
    BARS = auto()  # x, y, left, right, bottom, top
    WHISKERS = auto()  # x, y, lowest x, highest x


@dataclass
class Series:
    style: Style
    colour: str
    rows: Sequence[tuple[float, ...]]
    label: str = ""  # without one it stays out of the legend
    line_width: float = 1.4


@dataclass
class Label:
    """Text to the right of a point."""

    text: str
    x: float
    y: float


@dataclass
class Axis:
    title: str
    start: float
    end: float
    logarithmic: bool = False
    tics: dict[float, str] | None = None  # None leaves them to gnuplot
    grid: bool = True


@dataclass
class Plot:
    name: str  # unique among all plots, like error/math/sin/f32
    title: str
    x: Axis
    y: Axis
    series: list[Series]
    labels: list[Label] = field(default_factory=list)
    width: int = 640
    height: int = 360


@dataclass
class Gallery:
    """Plots of one kind, of which a page shows one at a time."""

    heading: str
    explanation: str
    plots: list[Plot]
    first: tuple[str, ...] = ()  # beginnings of the names of the plots that are best shown first

    def opening_plot(self) -> Plot:
        favourites = (plot for start in self.first for plot in self.plots if plot.name.startswith(start))
        return next(favourites, self.plots[0])


def thinned(values: Sequence[int], most: int) -> Sequence[int]:
    return values[:: math.ceil(len(values) / most)] if values else values


def bare_quantity(value: float) -> str:
    return quantity(value, "").strip()


def log_axis(title: str, values: Iterable[float], name: Callable[[float], str] = bare_quantity) -> Axis:
    """Holds the positive values, with a margin."""
    ordered = sorted(values)
    start, end = ordered[0] / 1.5, ordered[-1] * 1.5
    decades = range(math.floor(math.log10(start)), math.ceil(math.log10(end)) + 1)
    steps = (1, 1.5, 2, 3, 5, 7) if end / start < 10 else (1, 2, 5) if end / start < 300 else (1,)
    tics = (step * 10.0**decade for decade in thinned(decades, 9) for step in steps)
    return Axis(title, start, end, True, {tic: name(tic) for tic in tics if start <= tic <= end})


def linear_axis(title: str, end: float, name: Callable[[float], str] = bare_quantity) -> Axis:
    """From zero, with about five round tics."""
    decade = 10.0 ** math.floor(math.log10(end / 6))
    step = next(decade * factor for factor in (1, 2, 5, 10, 20) if end / (decade * factor) <= 6)
    return Axis(title, 0, end, tics={step * i: name(step * i) for i in range(int(end / step) + 1)})

"""Turns the stacks' results into plots, one module for each subject."""

from ..chart import Gallery
from ..stacks import Stack
from . import accuracy, memory, speed, trends

GALLERIES = (
    accuracy.error_against_input,
    accuracy.accuracy_against_speed,
    memory.roofline,
    memory.speed_over_size,
    speed.bars,
    trends.trends,
)


def make_galleries(stacks: list[Stack]) -> list[Gallery]:
    """Those for which the results hold something to draw."""
    return [gallery for make in GALLERIES if (gallery := make(stacks)).plots]

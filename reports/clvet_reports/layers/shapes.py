"""The shapes of a model's inputs, where it leaves them open and --shape gives them."""

import argparse
import re
from collections.abc import Iterable, Sequence

from ..errors import InputError

Shape = tuple[int, ...]
OpenShape = Sequence[int | str]  # a text names a size that the model leaves open
GivenShapes = Sequence[tuple[str, Shape]]  # with no name for a model's only input

MOST_SIZE = 2**31 - 1


def shape_option(text: str) -> tuple[str, Shape]:
    name, _, sizes = text.rpartition("=")
    parts = [part.strip() for part in re.split("[xX,]", sizes)]
    if not all(re.fullmatch("[0-9]{1,10}", part) and 1 <= int(part) <= MOST_SIZE for part in parts):
        raise argparse.ArgumentTypeError(f"'{sizes}' is not sizes from 1 to {MOST_SIZE}, like 1x224x224x3")
    return name.strip(), tuple(map(int, parts))


def shape_text(shape: Iterable[int | str]) -> str:
    return "x".join(str(size) if isinstance(size, int) else f"[{size}]" for size in shape)


def named_shapes(given: GivenShapes, inputs: Sequence[str], others: Iterable[str] = ()) -> dict[str, Shape]:
    """`others` are further tensors that may be given a shape."""
    shapes: dict[str, Shape] = {}
    names = {*inputs, *others}
    for name, shape in given:
        name = inputs[0] if not name and len(inputs) == 1 else name
        if not name or name not in names:
            problem = f"names '{name}', which the model lacks" if name else "needs NAME= here"
            raise InputError(f"--shape {problem}; the inputs are: {', '.join(inputs) or 'none'}")
        if name in shapes:
            raise InputError(f"--shape is given twice for '{name}'")
        shapes[name] = shape
    return shapes


def settle_inputs(
    inputs: dict[str, OpenShape | None], given: dict[str, Shape], notes: list[str]
) -> dict[str, Shape]:
    """A shape for each input that is open or given. One that is open only in its batch gets a batch of 1."""
    settled: dict[str, Shape] = {}
    unsettled = []
    for name, shape in inputs.items():
        if name in given:
            settled[name] = given[name]
            if shape is not None and (
                len(shape) != len(given[name])
                or any(
                    isinstance(size, int) and size != new
                    for size, new in zip(shape, given[name], strict=True)
                )
            ):
                raise InputError(
                    f"--shape {shape_text(given[name])} does not fit '{name}', which is {shape_text(shape)}"
                )
        elif shape is None or any(isinstance(size, str) for size in shape[1:]):
            unsettled.append(f"--shape '{name}={'SIZES' if shape is None else shape_text(shape)}'")
        elif shape and isinstance(shape[0], str):
            settled[name] = (1, *map(int, shape[1:]))
            notes.append(
                f"The input '{name}' is taken to be {shape_text(settled[name])}; --shape changes that."
            )
    if unsettled:
        raise InputError(f"the model leaves sizes open; put numbers for them in {' '.join(unsettled)}")
    return settled

"""A model's distinct layers and what was left out, as a layer file and as a summary."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import InputError
from ..formats import counted, one_line, shorten
from .layer import Layer

MOST_LAYERS = 1000  # of a layer file
NOTE_LENGTH = 100


@dataclass
class Inventory:
    layers: dict[Layer, list[str]] = field(default_factory=dict)  # with the names of its operators
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def add(self, layer: Layer, name: str) -> None:
        self.layers.setdefault(layer, []).append(name)

    def leave_out(self, operator: str, form: object = "") -> None:
        self.left_out[one_line(f"{operator} ({form})" if form else operator)] += 1

    def left_out_text(self) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in self.left_out.most_common()) or "nothing"

    def check(self, model: str) -> None:
        if not self.layers:
            problem = f"no layer that clvet can test; left out: {self.left_out_text()}"
            raise InputError(" ".join([f"{model}: {problem}.", *self.notes]))
        if len(self.layers) > MOST_LAYERS:
            raise InputError(
                f"{model}: {len(self.layers):,} distinct layers, and a layer file holds {MOST_LAYERS:,}"
            )

    def file_text(self, model: str) -> str:
        """JSON, with a line for each layer."""
        entries = []
        for number, (layer, names) in enumerate(self.layers.items(), 1):
            note = shorten(one_line(names[0]), NOTE_LENGTH) + (
                f" and {len(names) - 1} more" if names[1:] else ""
            )
            entries.append(
                json.dumps({"name": layer.name(number), **layer.entry(), "note": note}, ensure_ascii=False)
            )
        head = {
            "written_by": "clvet layers",
            "model": one_line(model),
            "left_out": dict(self.left_out.most_common()),
        }
        lines = "".join(f"  {json.dumps(name)}: {json.dumps(value)},\n" for name, value in head.items())
        return "{\n" + lines + '  "layers": [\n    ' + ",\n    ".join(entries) + "\n  ]\n}\n"

    def summary(self) -> Iterator[str]:
        kinds = Counter(f"{layer.type} {layer.file_kind}" for layer in self.layers)
        operators = sum(map(len, self.layers.values()))
        each = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
        yield f"{counted(len(self.layers), 'distinct layer')} of {operators:,}: {each}"
        yield f"Left out: {self.left_out_text()}"
        yield from map(one_line, self.notes)

"""The layers of an ONNX model. The format fuses nothing, so what a runtime would fuse is joined here."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from .inventory import Inventory
from .layer import Axis, Layer, LeftOut
from .onnx_graph import Graph, Node, read_graph, run_for_shapes
from .shapes import GivenShapes, Shape

TYPES = {"FLOAT": "f32", "FLOAT16": "f16", "UINT8": "u8", "INT8": "i8"}
CLAMPS = {(0.0, math.inf): "relu", (0.0, 6.0): "relu6", (-1.0, 1.0): "relu_n1_to_1"}


class Operands(NamedTuple):
    input: Shape
    weights: Shape
    type: str
    bias: bool


def element_type(graph: Graph, input_name: str, weights_name: str) -> str:
    """A float operator between DequantizeLinear nodes stands for a quantized one."""
    sources = [graph.producers.get(name) for name in (input_name, weights_name)]
    if sources[0] and all(source and source.standard == "DequantizeLinear" for source in sources):
        input_name = sources[0].input(0)
    if (name := graph.types.get(input_name, "UNDEFINED")) == "UNDEFINED":  # where --shape gave only a shape
        name = graph.types.get(weights_name, name)
    if name not in TYPES:
        raise LeftOut(name.lower())
    return TYPES[name]


def listed(node: Node, name: str, count: int, default: int) -> list[int]:
    values = node.attributes.get(name, [default] * count)
    if not isinstance(values, list) or len(values) != count or not all(type(v) is int for v in values):
        raise LeftOut(f"impossible {name}")
    return values


def number(node: Node, name: str, default: int) -> int:
    if type(value := node.attributes.get(name, default)) is not int:
        raise LeftOut(f"impossible {name}")
    return value


def window(node: Node, o: Operands) -> list[Axis]:
    """With the explicit padding."""
    count = len(o.input) - 2
    if count < 1 or len(o.weights) != len(o.input):
        raise LeftOut("impossible sizes")
    if count > 2:
        raise LeftOut(f"{count}-D")
    strides, dilations = listed(node, "strides", count, 1), listed(node, "dilations", count, 1)
    pads = listed(node, "pads", 2 * count, 0)
    return list(map(Axis, o.input[2:], o.weights[2:], strides, dilations, pads[:count], pads[count:]))


def convolution_layer(kind: str, node: Node, o: Operands, outputs: int, axes: list[Axis]) -> Layer:
    """One dimension becomes an image of one row."""
    y, x = [Axis(), *axes][-2:]
    batch, channels = o.input[:2]
    return Layer(
        kind, o.type, batch, channels, outputs, o.bias, "none", "nchw", number(node, "group", 1), y, x
    )


def convolution(node: Node, o: Operands) -> Layer:
    axes, mode = window(node, o), node.attributes.get("auto_pad")
    if mode in (b"SAME_UPPER", b"SAME_LOWER"):
        for i, axis in enumerate(axes):
            before = (axis.same_padding + (mode == b"SAME_LOWER")) // 2
            axes[i] = replace(axis, before=before, after=axis.same_padding - before)
    if o.weights[1] * number(node, "group", 1) != o.input[1]:
        raise LeftOut("its weights do not fit its input")
    return convolution_layer("conv", node, o, o.weights[0], axes)


def transposed(node: Node, o: Operands) -> Layer:
    axes, mode = window(node, o), node.attributes.get("auto_pad")
    extras = listed(node, "output_padding", len(axes), 0)
    sizes = None
    if "output_shape" in node.attributes:
        sizes = listed(node, "output_shape", len(axes), 0)
    elif mode in (b"SAME_UPPER", b"SAME_LOWER"):
        sizes = [
            min(axis.size * axis.stride, axis.spread + extra)
            for axis, extra in zip(axes, extras, strict=True)
        ]
    for i, axis in enumerate(axes):
        if sizes:
            before = (max(axis.spread + extras[i] - sizes[i], 0) + (mode != b"SAME_UPPER")) // 2
            axes[i] = replace(axis, before=before, after=axis.spread - before - sizes[i])
        else:
            axes[i] = replace(axis, after=axis.after - extras[i])
    if o.weights[0] != o.input[1]:
        raise LeftOut("its weights do not fit its input")
    return convolution_layer("transposed", node, o, o.weights[1] * number(node, "group", 1), axes)


def fully_connected(node: Node, o: Operands) -> Layer:
    if len(o.weights) != 2 or not o.input:
        raise LeftOut("its weights are no matrix")
    channels, outputs = o.weights[:: -1 if node.attributes.get("transB") else 1]
    if not channels or o.input[0 if node.attributes.get("transA") else -1] != channels:
        raise LeftOut("its weights do not fit its input")
    return Layer("fully_connected", o.type, math.prod(o.input) // channels, channels, outputs, o.bias)


class Form(NamedTuple):
    read: Callable[[Node, Operands], Layer]
    weights: int  # positions among the inputs
    bias: int | None = None


FORMS = {
    "Conv": Form(convolution, 1, 2),
    "ConvInteger": Form(convolution, 1),
    "QLinearConv": Form(convolution, 3, 8),
    "ConvTranspose": Form(transposed, 1, 2),
    "Gemm": Form(fully_connected, 1, 2),
    "MatMul": Form(fully_connected, 1),
    "MatMulInteger": Form(fully_connected, 1),
    "QLinearMatMul": Form(fully_connected, 3),
}


def operand_names(node: Node) -> tuple[str, str]:
    return node.input(0), node.input(FORMS[node.standard].weights)


def is_layer(graph: Graph, node: Node) -> bool:
    """A product of two activations, as in attention, is none."""
    return node.standard in FORMS and (
        "MatMul" not in node.standard or operand_names(node)[1] in graph.constants
    )


def read_layer(graph: Graph, node: Node) -> Layer:
    form, names = FORMS[node.standard], operand_names(node)
    if not all(names) or not node.outputs:
        raise LeftOut("an operand is missing")
    if not is_layer(graph, node):
        raise LeftOut("no constant weights")
    if not all(name in graph.shapes for name in names):
        raise LeftOut("unknown shape")
    bias = form.bias is not None and bool(node.input(form.bias))
    layer = form.read(
        node, Operands(graph.shapes[names[0]], graph.shapes[names[1]], element_type(graph, *names), bias)
    )
    out = graph.shapes.get(node.outputs[0])
    if out is not None and math.prod(out) != math.prod(layer.output_shape):
        raise LeftOut("its output has another shape than its operands give")
    return layer


def folds_into(graph: Graph, node: Node, layer: Layer, rank: int) -> bool:
    """Whether it only scales and shifts each channel by constants."""
    trailing = 0 if layer.kind == "fully_connected" else rank - 2
    if node.standard == "BatchNormalization":
        return trailing == rank - 2 and all(name in graph.constants for name in node.inputs[1:])
    shapes = [graph.shapes.get(name, ()) for name in node.inputs if name in graph.constants]
    return (
        node.standard in ("Add", "Mul")
        and len(shapes) == 1
        and shapes[0][-1 - trailing :] == (layer.outputs, *[1] * trailing)
        and math.prod(shapes[0]) == layer.outputs
    )


def clamp_of(graph: Graph, node: Node) -> str | None:
    if node.standard != "Clip":
        return "relu" if node.standard == "Relu" else None
    limits = [
        graph.scalars.get(name) if (name := node.input(position)) else node.attributes.get(attribute, default)
        for position, attribute, default in ((1, "min", -math.inf), (2, "max", math.inf))
    ]
    return next((name for clamp, name in CLAMPS.items() if list(clamp) == limits), None)


def fuse(graph: Graph, node: Node, layer: Layer, fused: set[Node]) -> Layer:
    """Takes in the biases and then the activation that follow, while nothing else reads what lies between."""
    if inner := node.attributes.get("activation"):  # ONNX Runtime has fused it already
        limits = (
            [0, math.inf]
            if inner == b"Relu"
            else inner == b"Clip" and node.attributes.get("activation_params")
        )
        return replace(layer, activation=next((n for c, n in CLAMPS.items() if list(c) == limits), "none"))
    rank = len(graph.shapes[node.input(0)])
    while len(readers := graph.consumers[node.outputs[0]]) == 1 and (following := readers[0]):
        if following in fused or not following.outputs:
            break
        if activation := clamp_of(graph, following):
            fused.add(following)
            return replace(layer, activation=activation)
        if not folds_into(graph, following, layer, rank):
            break
        fused.add(following)
        node, layer = following, replace(layer, bias=layer.bias or following.standard != "Mul")
    return layer


def read_onnx(content: bytes, given: GivenShapes) -> Inventory:
    inventory = Inventory()
    graph = read_graph(content, given, inventory.notes)
    fused: set[Node] = set()
    operands = (name for node in graph.nodes if is_layer(graph, node) for name in operand_names(node))
    if unknown := [name for name in operands if name and name not in graph.shapes]:
        inventory.notes.append(run_for_shapes(content, graph, unknown))
    for node in graph.nodes:
        if node.standard in FORMS:
            try:
                inventory.add(fuse(graph, node, read_layer(graph, node), fused), node.name)
            except LeftOut as form:
                inventory.leave_out(node.operator, form)
        elif node not in fused and not graph.constants.issuperset(node.outputs):  # those only prepare weights
            inventory.leave_out(node.operator)
    return inventory

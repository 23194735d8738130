"""The layers of a TensorFlow Lite model, read with the package ai-edge-litert."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ..errors import InputError
from .inventory import Inventory
from .layer import Axis, Layer, LeftOut
from .packages import require
from .shapes import GivenShapes, OpenShape, Shape, named_shapes, settle_inputs

PACKAGE = "ai-edge-litert"
TYPES = {"FLOAT32": "f32", "FLOAT16": "f16", "UINT8": "u8", "INT8": "i8"}
ACTIVATIONS = ("none", "relu", "relu_n1_to_1", "relu6")  # in the order of ActivationFunctionType
SAME = 0  # of Padding


@dataclass
class Tensor:
    name: str
    type: str
    stored: Shape  # with 1 for an open size
    signature: OpenShape
    constant: bool
    found: Shape | None = None  # by running the model

    def shape(self, rank: int | None = None) -> Shape:
        if self.found is None and any(isinstance(size, str) for size in self.signature[1:]):
            raise LeftOut("unknown shape")
        shape = self.stored if self.found is None else self.found
        if rank not in (None, len(shape)) or min(shape, default=0) < 1:
            raise LeftOut("impossible sizes")
        return shape


@dataclass
class Operator:
    name: str
    inputs: dict[int, Tensor]  # by position; an optional one may be absent
    outputs: list[Tensor]
    options: Any

    def operand(self, position: int) -> Tensor:
        if position not in self.inputs or not self.outputs:
            raise LeftOut("an operand is missing")
        return self.inputs[position]

    def option(self, name: str, default: int) -> int:
        return int(getattr(self.options, name, default))

    def axis(self, letter: str, size: int, kernel: int) -> Axis:
        return Axis(
            size, kernel, self.option(f"stride{letter}", 0), self.option(f"dilation{letter}Factor", 1)
        )

    def padded(self, axis: Axis) -> Axis:
        total = axis.same_padding if self.option("padding", SAME) == SAME else 0
        return replace(axis, before=total // 2, after=total - total // 2)

    def element_type(self, position: int) -> str:
        """That of the activations. Weights that are stored in fewer bits than a float input are widened."""
        if (name := self.operand(position).type) not in TYPES:
            raise LeftOut(name.lower())
        return TYPES[name]


def convolution(op: Operator) -> Layer:
    batch, height, width, channels = op.operand(0).shape(4)
    filters, rows, columns, depth = op.operand(1).shape(4)
    outputs, groups = (depth, channels) if op.name == "DEPTHWISE_CONV_2D" else (filters, channels // depth)
    y, x = op.padded(op.axis("H", height, rows)), op.padded(op.axis("W", width, columns))
    return Layer(
        "conv", op.element_type(0), batch, channels, outputs, 2 in op.inputs, groups=groups, y=y, x=x
    )


def transposed(op: Operator) -> Layer:
    """The output's size is an operand. The padding is that of the convolution from it back to the input."""
    batch, height, width, channels = op.operand(2).shape(4)
    outputs, rows, columns, _ = op.operand(1).shape(4)
    axes = []
    for letter, size, kernel, out in zip(
        "HW", (height, width), (rows, columns), op.outputs[0].shape(4)[1:3], strict=True
    ):
        axis, before = op.axis(letter, size, kernel), op.padded(op.axis(letter, out, kernel)).before
        axes.append(replace(axis, before=before, after=axis.spread - before - out))
    return Layer(
        "transposed", op.element_type(2), batch, channels, outputs, 3 in op.inputs, y=axes[0], x=axes[1]
    )


def fully_connected(op: Operator) -> Layer:
    outputs, channels = op.operand(1).shape(2)
    batch = math.prod(op.operand(0).shape()) // channels
    return Layer("fully_connected", op.element_type(0), batch, channels, outputs, 2 in op.inputs)


READERS: dict[str, Callable[[Operator], Layer]] = {
    "CONV_2D": convolution,
    "DEPTHWISE_CONV_2D": convolution,
    "TRANSPOSE_CONV": transposed,
    "FULLY_CONNECTED": fully_connected,
}


def add_operator(op: Operator, inventory: Inventory) -> None:
    layer = READERS[op.name](op)
    out = op.outputs[0].shape()
    if layer.output_shape != (
        (math.prod(out[:-1]), 1, 1, out[-1]) if layer.kind == "fully_connected" else out
    ):
        raise LeftOut("its output has another shape than its operands give")
    if (fused := op.option("fusedActivationFunction", 0)) in range(len(ACTIVATIONS)):
        layer = replace(layer, activation=ACTIVATIONS[fused])
    else:
        inventory.leave_out("TANH" if fused == len(ACTIVATIONS) else "an activation", f"fused into {op.name}")
    inventory.add(layer, op.outputs[0].name)


def names_of(enumeration: type) -> dict[int, str]:
    return {value: name for name, value in vars(enumeration).items() if name.isupper()}


def numbers(vector: Any) -> Shape:
    return () if vector is None else tuple(map(int, vector))


@dataclass
class Graph:
    tensors: list[Tensor]
    inputs: dict[int, Tensor]
    operators: list[Operator]


def unpack(schema: Any, content: bytes) -> list[Graph]:
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    builtins, types = names_of(schema.BuiltinOperator), names_of(schema.TensorType)
    operator_names = [
        (code.customCode or b"").decode(errors="replace")
        or builtins.get(number := max(code.builtinCode, code.deprecatedBuiltinCode), f"operator {number}")
        for code in model.operatorCodes or ()
    ]

    def tensor(raw: Any) -> Tensor:
        stored, buffer = numbers(raw.shape), model.buffers[raw.buffer]
        signature = ["?" if size < 0 else size for size in numbers(raw.shapeSignature) or stored]
        constant = bool(buffer.size or (buffer.data is not None and len(buffer.data)))
        return Tensor(
            (raw.name or b"").decode(errors="replace"),
            types.get(raw.type, "unknown type"),
            stored,
            signature,
            constant,
        )

    graphs = []
    for graph in model.subgraphs:
        tensors = [tensor(raw) for raw in graph.tensors or ()]
        operators = [
            Operator(
                operator_names[raw.opcodeIndex],
                {
                    position: tensors[index]
                    for position, index in enumerate(numbers(raw.inputs))
                    if index >= 0
                },
                [tensors[index] for index in numbers(raw.outputs)],
                raw.builtinOptions,
            )
            for raw in graph.operators or ()
        ]
        graphs.append(Graph(tensors, {index: tensors[index] for index in numbers(graph.inputs)}, operators))
    return graphs


def find_shapes(content: bytes, graph: Graph, shapes: dict[str, Shape]) -> None:
    """Runs the model once on zeros, since some operators size their outputs only then."""
    runtime, numpy = require("ai_edge_litert.interpreter", PACKAGE), require("numpy", PACKAGE)
    try:
        resolver = runtime.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
        interpreter = runtime.Interpreter(model_content=content, experimental_op_resolver_type=resolver)
        for index, tensor in graph.inputs.items():
            if tensor.name in shapes:
                interpreter.resize_tensor_input(index, shapes[tensor.name])
        interpreter.allocate_tensors()
        for details in interpreter.get_input_details():
            interpreter.set_tensor(details["index"], numpy.zeros(details["shape"], details["dtype"]))
        interpreter.invoke()
    except (ValueError, RuntimeError, MemoryError) as error:
        raise InputError(f"TensorFlow Lite cannot run the model to find its shapes: {error}") from error
    for details in interpreter.get_tensor_details():
        if details["index"] < len(graph.tensors):  # the rest are the runtime's own
            graph.tensors[details["index"]].found = numbers(details["shape"])


def read_tflite(content: bytes, given: GivenShapes) -> Inventory:
    schema = require("ai_edge_litert.schema_py_generated", PACKAGE)
    try:
        main, *others = unpack(schema, content)
    except Exception as error:  # the generated reader checks nothing, and so may raise anything
        raise InputError(f"a truncated or damaged TensorFlow Lite model ({error})") from error

    inventory = Inventory()
    inputs: dict[str, OpenShape | None] = {tensor.name: tensor.signature for tensor in main.inputs.values()}
    shapes = settle_inputs(inputs, named_shapes(given, list(inputs)), inventory.notes)
    # Otherwise the stored shapes hold, and a model with custom operators is read all the same.
    resized = any(shapes.get(tensor.name, tensor.stored) != tensor.stored for tensor in main.inputs.values())
    if resized or any("?" in tensor.signature[1:] for tensor in main.tensors):
        try:
            find_shapes(content, main, shapes)
        except InputError as error:
            if resized:
                raise
            inventory.notes.append(str(error))

    for op in (op for graph in (main, *others) for op in graph.operators):
        if op.name in READERS:
            try:
                add_operator(op, inventory)
            except LeftOut as form:
                inventory.leave_out(op.name, form)
        elif op.inputs and all(tensor.constant for tensor in op.inputs.values()):  # it only prepares weights
            for tensor in op.outputs:
                tensor.constant = True
        else:
            inventory.leave_out(op.name)
    return inventory

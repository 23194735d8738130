"""An ONNX model as plain nodes and tensors with their inferred shapes, read with the package onnx."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..errors import CommandError, InputError, ToolError
from ..formats import counted, shorten
from .packages import require
from .shapes import GivenShapes, OpenShape, Shape, named_shapes, settle_inputs

# ONNX Runtime's quantizer and optimizer write operators that onnx cannot infer shapes through. For each, a
# standard one with the same shapes, and which of the inputs that takes.
STAND_INS = {
    "QLinearAdd": ("Add", slice(0, 4, 3)),
    "QLinearMul": ("Mul", slice(0, 4, 3)),
    "QLinearConcat": ("Concat", slice(2, None, 3)),
    "QLinearAveragePool": ("AveragePool", slice(1)),
    "QLinearGlobalAveragePool": ("GlobalAveragePool", slice(1)),
    "QLinearLeakyRelu": ("Identity", slice(1)),
    "QLinearSigmoid": ("Identity", slice(1)),
    "QLinearSoftmax": ("Identity", slice(1)),
    "QGemm": ("Gemm", slice(0, 7, 3)),
    "QuantizeLinear": ("QuantizeLinear", slice(None)),
    "DequantizeLinear": ("DequantizeLinear", slice(None)),
    "FusedConv": ("Conv", slice(3)),
    "FusedGemm": ("Gemm", slice(3)),
    "Gelu": ("Identity", slice(1)),
    "QuickGelu": ("Identity", slice(1)),
}


@dataclass(eq=False)
class Node:
    operator: str  # the model's own, not its stand-in
    standard: str  # the stand-in, or "" for an unknown operator
    name: str
    inputs: list[str]
    outputs: list[str]
    attributes: dict[str, Any]

    def input(self, position: int) -> str:
        return self.inputs[position] if position < len(self.inputs) else ""


@dataclass
class Graph:
    """With its nested graphs, whose tensors' names are unique in the model."""

    nodes: list[Node] = field(default_factory=list)
    shapes: dict[str, Shape] = field(default_factory=dict)  # those that are wholly known
    types: dict[str, str] = field(default_factory=dict)
    scalars: dict[str, float] = field(default_factory=dict)
    constants: set[str] = field(default_factory=set)
    producers: dict[str, Node] = field(default_factory=dict)
    consumers: dict[str, list[Node | None]] = field(
        default_factory=lambda: defaultdict(list)
    )  # None: an output


def nested_graphs(graph: Any) -> Iterator[Any]:
    yield graph
    for attribute in (attribute for node in graph.node for attribute in node.attribute):
        if attribute.HasField("g"):
            yield from nested_graphs(attribute.g)


def open_shape(value: Any) -> OpenShape | None:
    if not value.type.tensor_type.HasField("shape"):
        return None
    return [
        dim.dim_value if dim.dim_value > 0 else dim.dim_param or "?"
        for dim in value.type.tensor_type.shape.dim
    ]


def set_shape(value: Any, shape: Shape) -> None:
    value.type.tensor_type.ClearField("shape")
    for size in shape:
        value.type.tensor_type.shape.dim.add().dim_value = size


def fix_shapes(graph: Any, given: GivenShapes, notes: list[str]) -> None:
    """Of the inputs, and of any inner tensor whose size follows from the data."""
    stored = {tensor.name for tensor in graph.initializer}
    inputs = {v.name: v for v in graph.input if v.name not in stored and v.type.HasField("tensor_type")}
    named = named_shapes(given, list(inputs), (name for node in graph.node for name in node.output))
    settled = settle_inputs({name: open_shape(value) for name, value in inputs.items()}, named, notes)
    if any(open_shape(inputs[name]) != list(shape) for name, shape in settled.items()):
        for value in (*graph.value_info, *graph.output):  # they may be from the exporter's sample input
            if value.type.HasField("tensor_type"):
                value.type.tensor_type.ClearField("shape")
    values = {value.name: value for value in (*graph.value_info, *graph.output)} | inputs
    for name, shape in (named | settled).items():
        set_shape(values[name] if name in values else graph.value_info.add(name=name), shape)


def limit_output_padding(raw: Any, attributes: dict[str, Any]) -> None:
    """onnx would let it take the output past the size times the stride, which the runtime does not."""
    for extras in (a.ints for a in raw.attribute if a.name == "output_padding"):
        strides, dilations = (attributes.get(name, [1] * len(extras)) for name in ("strides", "dilations"))
        for i, kernel in enumerate(attributes.get("kernel_shape", strides)):
            extras[i] = min(extras[i], max(strides[i] - (kernel - 1) * dilations[i] - 1, 0))


def take_node(onnx: Any, raw: Any) -> Node:
    """Also puts its stand-in into the model."""
    attributes = {a.name: onnx.helper.get_attribute_value(a) for a in raw.attribute if not a.HasField("g")}
    operator = raw.op_type
    if not all(isinstance(text, str) for text in (operator, raw.name, *raw.input, *raw.output)):
        raise ValueError("a name is not UTF-8")
    if operator == "ConvTranspose" and attributes.get("auto_pad") in (b"SAME_UPPER", b"SAME_LOWER"):
        limit_output_padding(raw, attributes)
    if raw.domain == "com.microsoft" and operator in STAND_INS and not attributes.get("channels_last"):
        raw.op_type, taken = STAND_INS[operator]
        raw.input[:], raw.domain = raw.input[taken], ""
    standard = raw.op_type if raw.domain in ("", "ai.onnx") else ""
    return Node(
        operator, standard, raw.name or "".join(raw.output[:1]), list(raw.input), list(raw.output), attributes
    )


def add_stored(onnx: Any, graph: Graph, name: str, tensor: Any) -> None:
    graph.constants.add(name)
    graph.shapes[name] = tuple(tensor.dims)
    graph.types[name] = onnx.TensorProto.DataType.Name(tensor.data_type)
    if set(tensor.dims) <= {1} and not tensor.external_data and graph.types[name] in ("FLOAT", "FLOAT16"):
        graph.scalars[name] = onnx.numpy_helper.to_array(tensor).item()


def describe(onnx: Any, model: Any) -> Graph:
    graph = Graph([take_node(onnx, raw) for part in nested_graphs(model.graph) for raw in part.node])
    for part in nested_graphs(onnx.shape_inference.infer_shapes(model, data_prop=True).graph):
        for value in (*part.input, *part.value_info, *part.output):
            graph.types[value.name] = onnx.TensorProto.DataType.Name(value.type.tensor_type.elem_type)
            if (shape := open_shape(value)) is not None and all(isinstance(size, int) for size in shape):
                graph.shapes[value.name] = tuple(map(int, shape))
        for tensor in part.initializer:
            add_stored(onnx, graph, tensor.name, tensor)
        for value in part.output:
            graph.consumers[value.name].append(None)
    for node in graph.nodes:
        if node.standard == "Constant" and "value" in node.attributes:
            add_stored(onnx, graph, node.outputs[0], node.attributes["value"])
        elif node.standard == "Constant" and "value_float" in node.attributes:
            graph.scalars[node.outputs[0]] = node.attributes["value_float"]
        if node.standard not in ("If", "Loop") and all(
            name in graph.constants for name in node.inputs if name
        ):
            graph.constants.update(node.outputs)
        graph.producers |= dict.fromkeys(node.outputs, node)
        for name in node.inputs:
            graph.consumers[name].append(node)
    return graph


def read_graph(content: bytes, given: GivenShapes, notes: list[str]) -> Graph:
    """Weights in other files are not needed, and not opened."""
    onnx = require("onnx", "onnx")
    for part in ("helper", "numpy_helper", "shape_inference"):  # older versions do not import them all
        require(f"onnx.{part}", "onnx")
    try:
        model = onnx.load_model_from_string(content)
        if not (model.graph.node and model.opset_import):
            raise ValueError("it has no operators, or does not give their version")
        if model.functions:
            model = require("onnx.inliner", "onnx>=1.15").inline_local_functions(model)
        fix_shapes(model.graph, given, notes)
        return describe(onnx, model)
    except CommandError:
        raise
    except Exception as error:  # protobuf, onnx and its C++ part each have errors of their own
        raise InputError(f"a truncated or damaged ONNX model ({error})") from error


def run_for_shapes(content: bytes, graph: Graph, wanted: list[str]) -> str:
    """Has ONNX Runtime find the shapes that onnx could not infer. Returns a note on how that went."""
    onnx, numpy = require("onnx", "onnx"), require("numpy", "onnx")
    unknown = f"onnx cannot infer the shape of '{wanted[0]}'"
    option = f"--shape '{wanted[0]}=SIZES' gives it"
    try:
        runtime = require("onnxruntime", "onnxruntime")
    except ToolError:
        return f"{unknown}; {option}, or `pip install onnxruntime` lets clvet run the model to find it."
    model = onnx.load_model_from_string(content)
    reachable = {name for node in model.graph.node for name in node.output}
    names = [name for name in dict.fromkeys(wanted) if name in reachable]
    model.graph.ClearField("output")
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = runtime.SessionOptions()
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4  # it would print what it raises
    try:
        session = runtime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        types = {value.name: value.type.tensor_type.elem_type for value in model.graph.input}
        ones = {
            i.name: numpy.ones(graph.shapes[i.name], onnx.helper.tensor_dtype_to_np_dtype(types[i.name]))
            for i in session.get_inputs()
        }
        for name, values in zip(names, session.run(names, ones), strict=True):
            graph.shapes[name] = values.shape
            graph.types[name] = onnx.TensorProto.DataType.Name(
                onnx.helper.np_dtype_to_tensor_dtype(values.dtype)
            )
    except Exception as error:  # ONNX Runtime's errors have no common base
        return f"{unknown}; {option}. ONNX Runtime cannot run the model: {shorten(str(error), 200)}"
    return f"ONNX Runtime found {counted(len(names), 'shape')} that onnx cannot infer, on inputs of ones."

"""Runs one operator through TensorFlow Lite's own reference kernels, and loads clvet's references."""

import ctypes
from dataclasses import dataclass

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from conftest import BUILD

TENSOR_TYPES = {
    "float32": schema.TensorType.FLOAT32,
    "int16": schema.TensorType.INT16,
    "int32": schema.TensorType.INT32,
    "uint8": schema.TensorType.UINT8,
    "int8": schema.TensorType.INT8,
}


def load_bridge(name):
    """The library built from tests/bridges/NAME.c."""
    return ctypes.CDLL(str(BUILD / f"tests/libbridge_{name}.so"))


def pointer(array):
    assert array.flags.c_contiguous
    return array.ctypes.data_as(ctypes.c_void_p)


@dataclass
class Tensor:
    """An output's values give only its type. `scale` is one number, or one for each index along `axis`."""

    values: np.ndarray
    scale: object = None
    zero: int = 0
    axis: int = 0


def describe_tensor(tensor, index):
    described = schema.TensorT()
    described.name = f"tensor{index}"
    described.shape = list(tensor.values.shape)
    described.type = TENSOR_TYPES[tensor.values.dtype.name]
    described.buffer = index + 1
    if tensor.scale is not None:
        described.quantization = schema.QuantizationParametersT()
        described.quantization.scale = np.atleast_1d(tensor.scale).tolist()
        described.quantization.zeroPoint = [int(tensor.zero)] * np.size(tensor.scale)
        described.quantization.quantizedDimension = tensor.axis
    return described


def describe_operator(input_count, options_name, options):
    operator = schema.OperatorT()
    operator.inputs = list(range(input_count))
    operator.outputs = [input_count]
    if options_name:
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, options_name)
        operator.builtinOptions = getattr(schema, options_name + "T")()
        for field, value in options.items():
            assert hasattr(operator.builtinOptions, field), field
            setattr(operator.builtinOptions, field, value)
    return operator


def operator_model(name, inputs, output, options_name=None, **options):
    """All its operands are constants."""
    code = schema.OperatorCodeT()
    code.builtinCode = getattr(schema.BuiltinOperator, name)
    code.deprecatedBuiltinCode = min(code.builtinCode, 127)

    graph = schema.SubGraphT()
    graph.tensors = [describe_tensor(tensor, index) for index, tensor in enumerate([*inputs, output])]
    graph.operators = [describe_operator(len(inputs), options_name, options)]
    graph.inputs, graph.outputs = [], [len(inputs)]

    model = schema.ModelT()
    model.version, model.operatorCodes, model.subgraphs = 3, [code], [graph]
    model.buffers = [schema.BufferT() for _ in range(len(inputs) + 2)]
    for buffer, tensor in zip(model.buffers[1:], inputs, strict=False):
        buffer.data = np.frombuffer(tensor.values.tobytes(), np.uint8)
    return model


def pack(model):
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def run_operator(name, inputs, output, options_name=None, **options):
    """run_operator("CONV_2D", [image, weights, bias], output, "Conv2DOptions", strideH=1, ...)"""
    model = operator_model(name, inputs, output, options_name, **options)
    interpreter = Interpreter(
        model_content=pack(model), experimental_op_resolver_type=OpResolverType.BUILTIN_REF
    )
    interpreter.allocate_tensors()
    interpreter.invoke()
    return interpreter.get_tensor(len(inputs))

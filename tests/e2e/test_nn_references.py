"""The convolution references agree with TensorFlow Lite's reference kernels on seeded layers."""

import ctypes

import numpy as np
import pytest
from tflite_oracle import Tensor, load_bridge, pointer, run_operator

bridge = load_bridge("nn")
bridge.bridge_activate.restype = ctypes.c_double
bridge.bridge_activate.argtypes = [ctypes.c_double, ctypes.c_int]
bridge.bridge_quantized_output.argtypes = [
    ctypes.c_int32, *[ctypes.c_bool] * 2, *[ctypes.c_float] * 3, ctypes.c_int32, ctypes.c_int,
]  # fmt: skip

SAME, VALID = 0, 1  # in both programs
TFLITE_ACTIVATIONS = [0, 1, 3, 2]  # for clvet's none, relu, relu6 and relu_n1_to_1
LAYERS_PER_TEST = 60


class Axis(ctypes.Structure):
    _fields_ = [
        (n, ctypes.c_int32) for n in ("size", "kernel", "stride", "dilation", "before", "after", "out")
    ]


class Convolution(ctypes.Structure):
    _fields_ = [
        *[(name, ctypes.c_int32) for name in ("batch", "inputs", "outputs", "groups")],
        ("y", Axis),
        ("x", Axis),
        ("transposed", ctypes.c_bool),
    ]


def draw_shape(rng, kind):
    def up_to(most):
        return int(rng.integers(1, most + 1))

    def axis():
        if kind == "fully_connected":
            return Axis(1, 1, 1, 1)
        return Axis(up_to(9), up_to(5), up_to(3), 1 if kind == "transposed" else up_to(3))

    while True:
        groups = up_to(5) if kind == "depthwise" else up_to(3) if kind == "conv" else 1
        inputs = 1 if kind == "depthwise" else up_to(40 if kind == "fully_connected" else 6)
        outputs = up_to(40 if kind == "fully_connected" else 4)
        shape = Convolution(
            up_to(3), groups * inputs, groups * outputs, groups, axis(), axis(), kind == "transposed"
        )
        padding = int(rng.integers(2))
        bridge.bridge_pad(ctypes.byref(shape), padding)
        if shape.y.out > 0 and shape.x.out > 0:
            return shape, padding


def draw_operands(rng, kind, shape, dtype, ties):
    """Image, weights (in clvet's order), bias and output."""
    image = (shape.batch, shape.y.size, shape.x.size, shape.inputs)
    weights = (shape.y.kernel, shape.x.kernel, shape.inputs // shape.groups, shape.outputs)
    output = np.zeros((shape.batch, shape.y.out, shape.x.out, shape.outputs), dtype)
    if dtype == np.float32:
        return *(
            Tensor(rng.uniform(-2, 2, size).astype(dtype)) for size in (image, weights, shape.outputs)
        ), Tensor(output)

    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    zeros = rng.integers(low + 90, high - 90, 3)
    zeros[1] *= dtype == np.uint8
    channels = shape.outputs if dtype == np.int8 else 1
    if ties:  # powers of two, from a left shift to a right shift of four
        scales, reach = (0.5, 2.0 ** rng.integers(-8, -2, channels), 2**-5), 3
    else:
        per_channel = rng.uniform(0.002, 0.01, channels) / np.sqrt(np.prod(weights[:3]))
        scales, reach = (rng.uniform(0.02, 0.06), per_channel, rng.uniform(0.02, 0.05)), 255
    scales = [np.float32(scale) for scale in scales]
    if kind == "fully_connected":  # as in the suite: see requantize_once()
        scales = [scales[2], scales[1] * scales[0] / scales[2], scales[2]]

    def around(zero, size, least):
        return rng.integers(max(zero - reach, least), min(zero + reach, high), size, endpoint=True).astype(
            dtype
        )

    return (
        Tensor(around(zeros[0], image, low), scales[0], zeros[0]),
        Tensor(around(zeros[1], weights, max(low, -127)), scales[1], zeros[1]),
        Tensor(rng.integers(-8 * reach, 8 * reach, shape.outputs, np.int32), scales[0] * scales[1]),
        Tensor(output, scales[2], zeros[2]),
    )


def by_clvet(kind, shape, activation, image, weights, bias, output):
    """The outputs, and the absolute sum behind each."""
    sums, magnitudes = np.zeros(output.values.shape), np.zeros(output.values.shape)
    centred = [(t.values.astype(np.float64) - t.zero).astype(np.float32) for t in (image, weights)]
    bridge.bridge_convolve(ctypes.byref(shape), *map(pointer, (*centred, sums, magnitudes)))
    sums += bias.values
    if output.scale is None:
        return np.vectorize(bridge.bridge_activate)(sums, activation), magnitudes + abs(bias.values)

    def stored(total, weight_scale):
        variant = output.values.dtype == np.int8, kind == "fully_connected"
        return bridge.bridge_quantized_output(
            int(total), *variant, image.scale, weight_scale, output.scale, int(output.zero), activation
        )

    return np.vectorize(stored)(sums, weights.scale), 0


def by_tflite(kind, shape, padding, activation, image, weights, bias, output):
    def reordered(values, axis=0):
        return Tensor(np.ascontiguousarray(values), weights.scale, weights.zero, axis)

    filters = reordered(weights.values.transpose(3, 0, 1, 2))
    fused = {"fusedActivationFunction": TFLITE_ACTIVATIONS[activation]}
    window = fused | {"padding": padding, "strideH": shape.y.stride, "strideW": shape.x.stride}
    dilated = window | {"dilationHFactor": shape.y.dilation, "dilationWFactor": shape.x.dilation}
    if kind == "conv":
        return run_operator("CONV_2D", [image, filters, bias], output, "Conv2DOptions", **dilated)
    if kind == "depthwise":
        inputs = [image, reordered(weights.values.transpose(2, 0, 1, 3), axis=3), bias]
        dilated["depthMultiplier"] = shape.outputs // shape.inputs
        return run_operator("DEPTHWISE_CONV_2D", inputs, output, "DepthwiseConv2DOptions", **dilated)
    if kind == "transposed":
        inputs = [Tensor(np.array(output.values.shape, np.int32)), filters, image, bias]
        return run_operator("TRANSPOSE_CONV", inputs, output, "TransposeConvOptions", **window)
    inputs = [image, reordered(filters.values[:, 0, 0]), bias]
    return run_operator("FULLY_CONNECTED", inputs, output, "FullyConnectedOptions", keepNumDims=True, **fused)


@pytest.mark.parametrize("kind", ["conv", "depthwise", "transposed", "fully_connected"])
@pytest.mark.parametrize("dtype", [np.float32, np.uint8, np.int8])
def test_reference_matches_tflite(kind, dtype):
    rng = np.random.default_rng(1)
    seen = set()
    for index in range(LAYERS_PER_TEST):
        shape, padding = draw_shape(rng, kind)
        activation = int(rng.integers(4))
        operands = draw_operands(rng, kind, shape, dtype, ties=index % 2)
        ours, magnitudes = by_clvet(kind, shape, activation, *operands)
        theirs = by_tflite(kind, shape, padding, activation, *operands)

        assert ours.shape == theirs.shape, index
        roundings = np.prod(operands[1].values.shape[:3]) + 2
        assert np.all(abs(ours - theirs) <= roundings * 2.0**-24 * magnitudes), index
        seen |= set(theirs.flat)
    assert len(seen) > 150, "the outputs sit on the clamps"

"""The references of the layers around convolution agree with TensorFlow Lite's reference kernels."""

import itertools
from ctypes import Structure, byref, c_bool, c_double, c_float, c_int32, c_size_t

import numpy as np
import pytest
from tflite_oracle import Tensor, load_bridge, pointer, run_operator

I8, U8, F32 = 0, 1, 9  # enum scalar
DTYPES = {I8: np.int8, U8: np.uint8, F32: np.float32}
SUM, MEAN, MAX = range(3)
TFLITE_ACTIVATIONS = [0, 1, 3, 2]  # for clvet's none, relu, relu6 and relu_n1_to_1
TRIALS = 30

every_type = pytest.mark.parametrize("scalar", [F32, U8, I8], ids=["f32", "u8", "i8"])
quantized_types = pytest.mark.parametrize("scalar", [U8, I8], ids=["u8", "i8"])


def structure(*fields):
    return type(
        "Fields", (Structure,), {"_fields_": [f if isinstance(f, tuple) else (f, c_int32) for f in fields]}
    )


Quantization = structure(("scale", c_float), "zero")
Requantization = structure("type", ("before", Quantization), ("after", Quantization))
Combination = structure("arithmetic", "activation", "type", *[(name, Quantization) for name in "abc"])
Fold = structure(*[(name, c_double) for name in ("sum", "magnitude", "largest")], "count")
Axis = structure("size", "kernel", "stride", "dilation", "before", "after", "out")
Window = structure("batch", "inputs", "outputs", "groups", ("y", Axis), ("x", Axis), ("transposed", c_bool))

reference = load_bridge("operators")
for function in ("activate", "apply_arithmetic", "batch_normalize", "reduce_fold", "pool_fold"):
    getattr(reference, function).restype = c_double
reference.dequantize_value.restype = c_float
reference.fold_run.restype = reference.fold_window.restype = Fold
reference.permuted_from.restype = c_size_t


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def draw_values(rng, scalar, shape):
    if scalar == F32:
        return rng.uniform(-8, 8, shape).astype(np.float32)
    return rng.integers(0, 256, shape, dtype=np.uint8).view(DTYPES[scalar])


def draw_quantization(rng, scalar, scale):
    """Half are powers of two, which make ties."""
    factor = rng.uniform(0.5, 1.5) if rng.integers(2) else 1
    return Quantization(scale * factor, int(rng.integers(-40, 41)) + 128 * (scalar == U8))


def tensor(values, quantization):
    return (
        Tensor(values)
        if values.dtype == np.float32
        else Tensor(values, quantization.scale, quantization.zero)
    )


def assert_agree(ours, theirs):
    ours = np.reshape(ours, theirs.shape)
    if theirs.dtype == np.float32:
        np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-4 * np.abs(theirs).mean())
    else:
        np.testing.assert_array_equal(ours, theirs)


ACTIVATIONS = ["RELU", "RELU6", "LEAKY_RELU", "LOGISTIC", "TANH", "HARD_SWISH"]  # enum function


@pytest.mark.parametrize(
    ("name", "scalar"), [(n, s) for n in ACTIVATIONS for s in DTYPES if n != "HARD_SWISH" or s == F32]
)
def test_activation(rng, name, scalar):
    function, least = ACTIVATIONS.index(name), -128 * (scalar == I8)
    fixed = {"LOGISTIC": Quantization(1 / 256, least), "TANH": Quantization(1 / 128, least + 128)}
    options = {"options_name": "LeakyReluOptions", "alpha": 0.1875} if name == "LEAKY_RELU" else {}
    for trial in range(TRIALS):
        x = (
            draw_values(rng, scalar, 256)
            if scalar == F32
            else np.arange(least, least + 256).astype(DTYPES[scalar])
        )
        after = fixed.get(name, draw_quantization(rng, scalar, 1 / 4 if trial % 2 else 1 / 32))
        scales = Requantization(scalar, draw_quantization(rng, scalar, 1 / 16), after)
        if scalar == F32:
            ours = [reference.activate(function, c_double(v)) for v in x]
        else:
            ours = [reference.activate_quantized(function, byref(scales), int(v)) for v in x]
        assert_agree(ours, run_operator(name, [tensor(x, scales.before)], tensor(x, after), **options))


@every_type
@pytest.mark.parametrize(("arithmetic", "name"), [(0, "Add"), (1, "Sub"), (2, "Mul")])
def test_elementwise(rng, arithmetic, name, scalar):
    for trial in range(TRIALS):
        a, b = draw_values(rng, scalar, (40, 25)), draw_values(rng, scalar, 25 if trial % 3 else (40, 25))
        scales = [
            draw_quantization(rng, scalar, scale)
            for scale in (1 / 16, 1 / 32, 1 / 4 if name == "Mul" else 1 / 8)
        ]
        activation = 0 if scalar == F32 or trial % 2 else trial // 2 % 4
        combination = Combination(arithmetic, activation, scalar, *scales)
        if scalar == F32:
            ours = [
                reference.apply_arithmetic(arithmetic, c_double(x), c_double(y))
                for x, y in np.broadcast(a, b)
            ]
        else:
            ours = [
                reference.combine_quantized(byref(combination), int(x), int(y)) for x, y in np.broadcast(a, b)
            ]
        inputs, output = [tensor(a, scales[0]), tensor(b, scales[1])], tensor(a, scales[2])
        fused = TFLITE_ACTIVATIONS[activation]
        assert_agree(
            ours, run_operator(name.upper(), inputs, output, name + "Options", fusedActivationFunction=fused)
        )


@quantized_types
def test_quantize_and_dequantize(rng, scalar):
    for _ in range(TRIALS):
        quantization = draw_quantization(rng, scalar, 1 / 16)
        ties = (np.arange(-140, 140, dtype=np.float32) + 0.5) * np.float32(quantization.scale)
        x = np.concatenate([ties, np.nextafter(ties, 99), np.nextafter(ties, -99)])
        stored = run_operator(
            "QUANTIZE", [Tensor(x)], tensor(x.astype(int).astype(DTYPES[scalar]), quantization)
        )
        assert_agree([reference.quantize_value(scalar, quantization, c_float(v)) for v in x], stored)
        real = run_operator("DEQUANTIZE", [tensor(stored, quantization)], Tensor(x))
        np.testing.assert_array_equal(
            [reference.dequantize_value(quantization, int(v)) for v in stored], real
        )


def test_batch_normalization_gives_the_mean_and_spread_that_it_is_asked_for(rng):
    """TensorFlow Lite has no such operator."""
    x = rng.normal(3, 5, 500)
    statistics = [c_double(v) for v in (x.mean(), x.var() - 2**-10, 0.7, -2)]
    y = np.array([reference.batch_normalize(c_double(v), *statistics) for v in x])
    np.testing.assert_allclose([y.mean(), y.std(), np.corrcoef(x, y)[0, 1]], [-2, 0.7, 1])


@every_type
@pytest.mark.parametrize(("reduction", "name"), [(MEAN, "AVERAGE_POOL_2D"), (MAX, "MAX_POOL_2D")])
def test_pooling(rng, reduction, name, scalar):
    for trial in range(TRIALS):
        valid = trial % 2
        sizes = rng.integers(1, 10, 2)
        axes = [
            Axis(size, rng.integers(1, (size if valid else 7) + 1), rng.integers(1, 4), 1) for size in sizes
        ]
        window = Window(2, 3, 3, 3, *axes)
        reference.convolution_pad(byref(window), valid)
        x, y, across = draw_values(rng, scalar, (2, *sizes, 3)), window.y, window.x
        places = np.ndindex(2 * y.out, across.out, 3)
        folds = [
            reference.fold_window(scalar, pointer(x), byref(window), c_size_t(r), i, c) for r, i, c in places
        ]
        image = tensor(x, Quantization(0.1, 0))
        options = {
            "filterHeight": y.kernel,
            "filterWidth": across.kernel,
            "strideH": y.stride,
            "strideW": across.stride,
        }
        theirs = run_operator(name, [image], image, "Pool2DOptions", padding=valid, **options)
        assert_agree([reference.pool_fold(reduction, scalar, fold) for fold in folds], theirs)


@every_type
@pytest.mark.parametrize(("reduction", "name"), [(SUM, "SUM"), (MEAN, "MEAN"), (MAX, "REDUCE_MAX")])
@pytest.mark.parametrize("axes", [[1, 2], [3]], ids=["pixels", "channels"])
def test_reduction(rng, axes, reduction, name, scalar):
    for _ in range(TRIALS):
        height, width, channels = map(int, rng.integers(1, (9, 9, 70)))
        x = draw_values(rng, scalar, (1, height, width, channels))
        if axes == [3]:
            runs = [(pixel * channels, 1, channels) for pixel in range(height * width)]
        else:
            runs = [(channel, channels, height * width) for channel in range(channels)]
        folds = [
            reference.fold_run(scalar, pointer(x), c_size_t(i), c_size_t(step), n) for i, step, n in runs
        ]
        before = draw_quantization(rng, scalar, 1 / 16)
        after = (
            before if reduction == MAX else draw_quantization(rng, scalar, 2 if reduction == SUM else 1 / 32)
        )
        scales = byref(Requantization(scalar, before, after))
        ours = [
            reference.reduce_fold(reduction, f)
            if scalar == F32
            else reference.reduce_quantized(reduction, scales, f)
            for f in folds
        ]
        inputs = [tensor(x, before), Tensor(np.array(axes, np.int32))]
        assert_agree(ours, run_operator(name, inputs, tensor(x, after), "ReducerOptions", keepDims=True))


@every_type
def test_softmax(rng, scalar):
    for trial in range(4 * TRIALS):
        x = draw_values(rng, scalar, (200, int(rng.integers(1, 1002 if trial % 8 == 0 else 12))))
        before = draw_quantization(rng, scalar, 1 / 8 if trial % 2 == 0 else 1 / 64)
        ours, exponentials = x.astype(float), np.zeros(256, np.int32)
        reference.softmax_exponentials(c_float(before.scale), pointer(exponentials))
        for row in ours:
            if scalar == F32:
                reference.softmax(pointer(row), c_size_t(row.size))
            else:
                reference.softmax_quantized(scalar, pointer(exponentials), pointer(row), c_size_t(row.size))
        output = tensor(x, Quantization(1 / 256, -128 * (scalar == I8)))
        assert_agree(ours, run_operator("SOFTMAX", [tensor(x, before)], output, "SoftmaxOptions", beta=1.0))


def test_every_permutation():
    x = np.arange(2 * 3 * 4 * 5, dtype=np.int32).reshape(2, 3, 4, 5)
    for sources in itertools.permutations(range(4)):
        permutation = np.array([x.shape, sources], np.int32)
        ours = [reference.permuted_from(pointer(permutation), c_size_t(i)) for i in range(x.size)]
        assert_agree(ours, run_operator("TRANSPOSE", [Tensor(x), Tensor(permutation[1])], Tensor(x)))

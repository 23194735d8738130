"""The vision references against SciPy and NumPy, on seeded images of awkward sizes."""

import ctypes
from ctypes import byref, c_double, c_int32

import numpy as np
import pytest
from scipy import ndimage
from tflite_oracle import load_bridge

reference = load_bridge("operators")
reference.interpolate.restype = reference.scaled_from.restype = c_double

MODES = ["grid-constant", "nearest", "mirror"]  # in the order of enum border
CONSTANT = 77
SIZES = [(1, 1), (1, 6), (2, 3), (7, 1), (11, 13)]
every_border = pytest.mark.parametrize("mode", MODES)
every_size = pytest.mark.parametrize("size", SIZES, ids=str)


class Picture(ctypes.Structure):
    _fields_ = [("pixels", ctypes.c_void_p)] + [
        (name, c_int32) for name in ("height", "width", "channels", "border", "constant")
    ]


class Motion(ctypes.Structure):
    _fields_ = [(name, c_int32) for name in ("dx", "dy", "difference")]


reference.match_block.restype = Motion


def noise(shape, levels=256, seed=0):
    return np.random.default_rng([seed, *shape]).integers(0, levels, shape, dtype=np.uint8)


def picture(image, mode="nearest"):
    return byref(Picture(image.ctypes.data, *np.atleast_3d(image).shape, MODES.index(mode), CONSTANT))


def each_pixel(size, function):
    return np.array([[function(y, x) for x in range(size[1])] for y in range(size[0])])


@every_border
@every_size
@pytest.mark.parametrize("taps", [3, 5, 9])
def test_filter(size, mode, taps):
    image = noise(size)
    weights = np.random.default_rng(taps).integers(-4, 6, (taps, taps), dtype=np.int16)
    sums = ndimage.correlate(image.astype(int), weights, mode=mode, cval=CONSTANT)
    got = each_pixel(
        size, lambda y, x: reference.filter_pixel(picture(image, mode), weights.ctypes, taps, 3, y, x)
    )
    np.testing.assert_array_equal(got, np.clip((sums + 4) >> 3, 0, 255))


@every_border
@every_size
def test_sobel(size, mode):
    image = noise(size)
    # SciPy's is separable and would pad its intermediate result, so the constant is taken out first.
    for direction, axis in enumerate((1, 0)):
        got = [
            [reference.sobel(picture(image, mode), direction, y, x) for x in range(size[1])]
            for y in range(size[0])
        ]
        np.testing.assert_array_equal(got, ndimage.sobel(image.astype(int) - CONSTANT, axis, mode=mode))


def test_histogram():
    image, counts = noise((37, 41)), np.ones(256)
    reference.histogram(picture(image), counts.ctypes)
    np.testing.assert_array_equal(counts, np.bincount(image.ravel(), minlength=256))


@every_border
@every_size
def test_interpolation_inside_and_far_outside(size, mode):
    image = noise((*size, 4))
    points = np.random.default_rng(1).uniform(-1, 2, (200, 2)) * np.add(size, 1)
    got = [reference.interpolate(picture(image, mode), c_double(y), c_double(x), 2) for y, x in points]
    expected = ndimage.map_coordinates(
        image[..., 2].astype(float), points.T, order=1, mode=mode, cval=CONSTANT
    )
    np.testing.assert_allclose(got, expected, atol=1e-9)


@pytest.mark.parametrize("size", [(5, 4), (11, 13), (29, 17)], ids=str)
def test_scaling(size):
    image = noise((11, 13))

    def scaled(y, x):
        source = reference.scaled_from(y, 11, size[0]), reference.scaled_from(x, 13, size[1])
        return reference.interpolate(picture(image), *map(c_double, source), 0)

    expected = ndimage.zoom(
        image.astype(float), np.divide(size, image.shape), order=1, mode="nearest", grid_mode=True
    )
    np.testing.assert_allclose(each_pixel(size, scaled), expected, atol=1e-9)


@pytest.mark.parametrize("levels", [2, 256])
@pytest.mark.parametrize(("block", "reach"), [(8, 3), (16, 8)])
def test_block_matching(block, reach, levels):
    current, previous = noise((21, 37), levels, seed=1), noise((21, 37), levels, seed=2)
    blocks = np.lib.stride_tricks.sliding_window_view(np.pad(current, (0, block), "edge"), (block, block))
    candidates = np.lib.stride_tricks.sliding_window_view(
        np.pad(previous, (reach, reach + block), "edge"), (block, block)
    )
    span = 2 * reach + 1
    for top in range(0, 21, block):
        for left in range(0, 37, block):
            near = candidates[top : top + span, left : left + span].astype(int)
            differences = np.abs(near - blocks[top, left]).sum(axis=(2, 3))
            dy, dx = np.unravel_index(differences.argmin(), differences.shape)
            got = reference.match_block(picture(current), picture(previous), block, reach, top, left)
            assert (got.dx, got.dy, got.difference) == (dx - reach, dy - reach, differences.min())

"""`clvet layers`: reads a model's layers, with one module for each format."""

from ..errors import InputError
from .from_onnx import read_onnx
from .from_tflite import read_tflite
from .inventory import Inventory
from .shapes import GivenShapes

ONNX_START = b"\x08"  # the protocol buffer's first field, ir_version


def read_model(path: str, given: GivenShapes) -> Inventory:
    """The content decides the format, and the name only where that is in doubt."""
    try:
        with open(path, "rb") as file:
            content = file.read()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    try:
        if content[4:8] == b"TFL3":
            return read_tflite(content, given)
        if content.startswith(b"version https://git-lfs"):
            raise InputError("a Git LFS pointer, not the model itself; fetch that with `git lfs pull`")
        if content.startswith(ONNX_START) or (content and path.lower().endswith(".onnx")):
            return read_onnx(content, given)
        raise InputError("neither a TensorFlow Lite nor an ONNX model" if content else "the file is empty")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error

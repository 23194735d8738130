"""Imports a format's own package, which no other command needs."""

import importlib
import sys
from typing import Any

from ..errors import ToolError


def require(module: str, package: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ToolError(
            f"this model needs the Python package {package}, which {sys.executable} cannot import ({error}); "
            f"run `pip install {package}`, in an active virtual environment if the system refuses"
        ) from error

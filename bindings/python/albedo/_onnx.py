"""Lets the SDK find the ONNX Runtime that the extra `onnx` installs."""

import importlib.util
import os
from pathlib import Path


def offer_runtime() -> None:
    package = importlib.util.find_spec("onnxruntime")
    if package and package.origin:
        # Later releases report to their makers, so one that was installed for something else is passed over.
        for library in Path(package.origin).parent.glob("capi/libonnxruntime.so.1.24.*"):
            os.environ.setdefault("ALBEDO_ONNXRUNTIME", str(library))

"""Loads an ONNX model."""

from __future__ import annotations

import os
from importlib.resources import files
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as onnxruntime is imported

import onnxruntime

from cardsight.engine.errors import CardsightError
from cardsight.vision.patches import Array

THREADS = min(4, os.cpu_count() or 1)


class Network:
    def __init__(self, name: str, folder: Path | None = None) -> None:
        """`folder` holds NAME.onnx; the default is the shipped one."""
        file = (folder or files("cardsight.models")) / f"{name}.onnx"
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = THREADS, 4
        # Idle threads that spin would take the cores from the other model, the decoder and the window.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self._session = onnxruntime.InferenceSession(file.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's own errors share no other base
            raise CardsightError(f"The model {file} is missing or damaged.") from error

    def __call__(self, batch: Array) -> Array:
        output: Array = self._session.run(None, {"images": batch})[0]
        return output

"""Writes the networks as ONNX, through ultralytics."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

import onnx
from torch import nn
from ultralytics.engine.exporter import Exporter

from cardsight.vision.patches import CROP_HEIGHT, CROP_WIDTH


def export(networks: nn.ModuleDict, out: Path) -> None:
    for name, task, size in (("locator", "pose", (256, 256)), ("reader", "classify", (CROP_HEIGHT, CROP_WIDTH))):
        with tempfile.TemporaryDirectory() as folder:
            model = networks[name]
            model.task, model.pt_path = task, str(Path(folder, f"{name}.pt"))
            options = {"format": "onnx", "dynamic": True, "imgsz": size, "opset": 17, "device": "cpu"}
            graph = onnx.load(Exporter(overrides=options)(model=model))
            del graph.metadata_props[:]  # it names the day and the folder
            onnx.save(graph, Path(folder, "bare.onnx"))
            shutil.move(Path(folder, "bare.onnx"), out / f"{name}.onnx")

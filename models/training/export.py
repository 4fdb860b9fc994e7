"""Writes the networks as ONNX, through ultralytics."""

from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np
import onnx
from torch import nn
from ultralytics.engine.exporter import Exporter

from cardsight.datasets.artwork import Artwork
from cardsight.datasets.samples import sample
from cardsight.models.training.quantise import quantise
from cardsight.vision.locator import locator_input
from cardsight.vision.patches import CROP_HEIGHT, CROP_WIDTH, index_crop, reader_input

_CALIBRATION_SCENES = 60


def export(networks: nn.ModuleDict, out: Path) -> None:
    rng = np.random.default_rng(0)
    scenes = [sample(rng, Artwork()) for _ in range(_CALIBRATION_SCENES)]
    export_model(networks["locator"], "pose", (256, 256), out / "locator.onnx")
    quantise(out / "locator.onnx", (locator_input(scene.picture) for scene in scenes))
    export_model(networks["reader"], "classify", (CROP_HEIGHT, CROP_WIDTH), out / "reader.onnx")
    crops = [index_crop(s.picture, *label.points[:2]) for s in scenes for label in s.labels if label.card]
    quantise(out / "reader.onnx", [reader_input(crops)])


def export_model(model: nn.Module, task: str, size: tuple[int, int], path: Path, dynamic: bool = True) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model.task, model.pt_path = task, str(Path(folder, "model.pt"))
        options = {"format": "onnx", "dynamic": dynamic, "imgsz": size, "batch": 1, "opset": 17, "device": "cpu"}
        graph = onnx.load(Exporter(overrides=options)(model=model))
    del graph.metadata_props[:]  # it names the day and the folder
    onnx.save(graph, path)

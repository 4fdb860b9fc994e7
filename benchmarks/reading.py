"""Times reading beside a stock YOLO11n, and a first look at a large photo. It needs the `train` extra, and Linux."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from cardsight.datasets.artwork import Artwork
from cardsight.datasets.tables import Stage, played_position
from cardsight.models.training.export import export_model
from cardsight.models.training.networks import build_stock_yolo
from cardsight.vision.patches import Array
from cardsight.vision.runtime import THREADS, Network
from cardsight.vision.table import TableReader

_TABLES, _REPEATS = 20, 5
_FIRST_LOOK = """
import re, sys, time
start = time.perf_counter()
import cardsight
reading = cardsight.read(sys.argv[1])
seconds = time.perf_counter() - start
print(seconds, int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024, len(reading.cards))
"""


def _table(seed: int, size: tuple[int, int]) -> Array:
    rng = np.random.default_rng([7, seed])
    return Stage.random(rng, Artwork(), size, any_side=False).photograph(played_position(rng), rng)


def _milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def beside_stock_yolo(folder: Path) -> dict[str, float]:
    """Ours goes from the frame to the layout. The stock model's time is its network alone."""
    export_model(build_stock_yolo(), "detect", (736, 1280), folder / "stock.onnx", dynamic=False)
    stock, reader, times = Network("stock", folder), TableReader(), []
    batch = np.random.default_rng(0).random((1, 3, 736, 1280), np.float32)
    for seed in range(_TABLES):
        frame = _table(seed, (1920, 1080))
        calls = partial(reader.read, frame, reader.read(frame).viewpoint), partial(stock, batch)
        times.append(np.median([[_milliseconds(call) for call in calls] for _ in range(_REPEATS)], axis=0))
    ours, theirs = np.transpose(times)
    return {
        "threads": THREADS,
        "ours_ms": ours.mean(),
        "ours_slowest_ms": ours.max(),
        "stock_yolo11n_ms": theirs.mean(),
        "share": ours.mean() / theirs.mean(),
    }


def first_look(folder: Path) -> dict[str, float]:
    """In a new process, with the imports, the models and the JPEG's decoding."""
    runs = []
    for seed in range(3):
        cv2.imwrite(photo := str(folder / "large.jpg"), _table(seed, (4000, 3000)))
        runs.append(subprocess.check_output([sys.executable, "-c", _FIRST_LOOK, photo], text=True).split())
    seconds, megabytes, cards = np.array(runs, float).T
    return {"seconds": seconds.max(), "megabytes": megabytes.max(), "cards": cards.mean()}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for measure in (beside_stock_yolo, first_look):
            print(json.dumps({name: round(float(value), 3) for name, value in measure(Path(folder)).items()}))


if __name__ == "__main__":
    main()

"""Write generated scenes as a standard YOLO pose data set: `python -m cardsight.datasets.yolo FOLDER`."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import trange

from cardsight.datasets.artwork import Artwork
from cardsight.datasets.samples import sample
from cardsight.datasets.scene import Label, Mark

_VALIDATION_EVERY = 10


def write_data_set(folder: Path, art: Artwork, count: int, size: int = 640, seed: int = 0) -> None:
    """`folder` must not exist yet, so that nothing is overwritten."""
    folder.mkdir(parents=True)
    for number in trange(count, disable=None):
        scene = sample(np.random.default_rng([seed, number]), art, size)
        part = "train" if (number + 1) % _VALIDATION_EVERY else "val"
        for kind in ("images", "labels"):
            (folder / kind / part).mkdir(parents=True, exist_ok=True)
        Image.fromarray(scene.picture[..., ::-1]).save(folder / "images" / part / f"{number:06}.jpg", quality=95)
        lines = [_line(label, size) for label in scene.labels if label.clear]
        (folder / "labels" / part / f"{number:06}.txt").write_text("".join(lines))
    names = [mark.name.lower() for mark in Mark]
    facts = {"train": "images/train", "val": "images/val", "kpt_shape": [5, 3], "flip_idx": [0, 1, 3, 2, 4]}
    lines = [f"{key}: {json.dumps(value)}\n" for key, value in (facts | {"names": names}).items()]
    (folder / "data.yaml").write_text("".join(lines))


def _line(label: Label, size: int) -> str:
    """A mark's box is the square round its first point that reaches its second."""
    points = (label.points + 0.5) / size
    reach = np.hypot(*(points[1] - points[0]))
    low, high = (points[0] - reach).clip(0, 1), (points[0] + reach).clip(0, 1)
    inside = ((points >= 0) & (points <= 1)).all(1, keepdims=True)
    numbers = [*(low + high) / 2, *(high - low), *(np.column_stack([points, np.full(5, 2)]) * inside).ravel()]
    return " ".join([str(int(label.mark)), *(f"{abs(number):.5g}" for number in numbers)]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--artwork", type=Path, help="gathered artwork (default: only the decks drawn in code)")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--size", type=int, default=640)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.folder.exists():
        parser.error(f"{args.folder} exists already; name a new folder")
    art = Artwork.load(args.artwork / "train") if args.artwork else Artwork()
    write_data_set(args.folder, art, args.count, args.size, args.seed)


if __name__ == "__main__":
    main()

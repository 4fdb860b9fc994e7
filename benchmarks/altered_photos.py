"""Writes turned, mirrored and dim copies of a folder of labelled photos, to be scored like the folder itself."""

from __future__ import annotations

import argparse
import shutil
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from tqdm import tqdm

from cardsight.vision.files import load_photo, photos_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder with a labels.jsonl")
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="of the angles")
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    for path in tqdm(photos_in(args.photos), disable=None):
        photo = Image.fromarray(load_photo(path)[..., ::-1])
        copies = {
            "turned": photo.rotate(rng.uniform(0, 360), Image.Resampling.BICUBIC, expand=True),
            "mirrored": ImageOps.mirror(photo),
            "dim": photo.point(lambda level: level // 3),
        }
        for name, copy in copies.items():
            (folder := args.out / name).mkdir(parents=True, exist_ok=True)
            copy.save(folder / path.name, quality=92)
            shutil.copyfile(args.photos / "labels.jsonl", folder / "labels.jsonl")


if __name__ == "__main__":
    main()

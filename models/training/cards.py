"""Train the locator and the reader, and export them: `python -m cardsight.models.training.cards --help`."""

from __future__ import annotations

import argparse
from pathlib import Path

import cv2
import torch

from cardsight.datasets.artwork import Artwork
from cardsight.datasets.gather import gather
from cardsight.datasets.samples import sample
from cardsight.models.training.export import export
from cardsight.models.training.loop import Schedule, load, train


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the locator and the reader on generated scenes.")
    parser.add_argument("--artwork", type=Path, default=Path("runs/artwork"), help="gathered here if it is not there")
    parser.add_argument("--out", type=Path, default=Path("runs/models"))
    parser.add_argument("--start", type=Path, help="a weights.pt to go on from")
    parser.add_argument("--steps", type=int, default=50_000)
    parser.add_argument("--rates", type=float, nargs=2, default=(3e-3, 0.0), metavar=("FIRST", "LAST"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.manual_seed(args.seed)
    cv2.setNumThreads(1)
    if not args.artwork.exists():
        gather(args.artwork)
    art, networks = Artwork.load(args.artwork / "train"), load(args.start)
    args.out.mkdir(parents=True, exist_ok=True)
    schedule = Schedule(args.steps, args.rates[0], args.rates[1], args.seed)
    train(networks, lambda rng: sample(rng, art), schedule, args.out / "weights.pt")
    export(load(args.out / "weights.pt"), args.out)


if __name__ == "__main__":
    main()

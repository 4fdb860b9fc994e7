"""Fine-tune the shipped models on your own deck: `python -m cardsight.models.training.own_deck PHOTOS OUT`."""

from __future__ import annotations

import argparse
from pathlib import Path

import cv2

from cardsight.datasets.artwork import Artwork, DeckPictures
from cardsight.datasets.cutouts import PHOTOS, deck_from_photos
from cardsight.datasets.samples import sample
from cardsight.engine.errors import CardsightError
from cardsight.engine.lettering import ALPHABETS
from cardsight.models.training.export import export
from cardsight.models.training.loop import SHIPPED, Schedule, load, train
from cardsight.vision.files import load_photo, photos_in

_OWN_SHARE = 0.6  # the other scenes have drawn decks, so that the models do not learn five photos by heart


def _deck_in(folder: Path, alphabet: str) -> DeckPictures:
    paths = {path.stem.lower(): path for path in photos_in(folder)}
    if missing := [name for name in PHOTOS if name not in paths]:
        raise CardsightError(f"{folder} has no photo named {' or '.join(missing)}.")
    return deck_from_photos({name: load_photo(paths[name]) for name in PHOTOS}, alphabet)


def main() -> None:
    parser = argparse.ArgumentParser(description="Fine-tune the shipped models on your own deck.")
    parser.add_argument("photos", type=Path, help=f"a folder with five photos, named {', '.join(PHOTOS)}")
    parser.add_argument("out", type=Path, help="a new folder for the models; give it to `cardsight --models`")
    parser.add_argument("--alphabet", choices=ALPHABETS, default="english", help="the letters on aces and courts")
    parser.add_argument("--steps", type=int, default=600)
    args = parser.parse_args()
    try:
        deck = _deck_in(args.photos, args.alphabet)
        args.out.mkdir(parents=True)
    except (CardsightError, OSError) as error:
        parser.exit(1, f"{error}\n")
    cv2.setNumThreads(1)
    art, checkpoint = Artwork(), args.out / "weights.pt"
    train(
        load(SHIPPED),
        lambda rng: sample(rng, art, own=deck if rng.random() < _OWN_SHARE else None),
        Schedule(args.steps, first=4e-4),
        checkpoint,
    )
    export(load(checkpoint), args.out)


if __name__ == "__main__":
    main()

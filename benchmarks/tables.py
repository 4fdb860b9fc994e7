"""Reads generated tables whose artwork no model was trained on. These are synthetic figures, not real ones."""

from __future__ import annotations

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np
from tqdm import trange

from cardsight.datasets.artwork import Artwork
from cardsight.datasets.trials import HARDSHIPS, trial
from cardsight.vision.table import TableReader


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--artwork", type=Path, default=Path("runs/artwork"))
    parser.add_argument("--models", type=Path)
    parser.add_argument("--usual", type=int, default=500)
    parser.add_argument("--hard", type=int, default=200)
    parser.add_argument("--seed", type=int, default=5, help="the misses of seeds 1 to 4 guided the design")
    args = parser.parse_args()
    art, reader = Artwork.load(args.artwork / "test"), TableReader(args.models)
    for name, count in (("usual", args.usual), ("hard", args.hard)):
        tally: Counter[str] = Counter()
        for number in trange(count, desc=name, disable=None):
            hardship = HARDSHIPS[number % len(HARDSHIPS)] if name == "hard" else None
            table = trial(np.random.default_rng([args.seed, number, name == "hard"]), art, hardship)
            reading = reader.read(table.picture)
            exact = table.matches(reading.layout)
            tally.update(tables=1, exact=exact, sure=reading.sure, sure_but_wrong=reading.sure and not exact)
        print(json.dumps({"kind": name, **{key: int(value) for key, value in tally.items()}}))


if __name__ == "__main__":
    main()

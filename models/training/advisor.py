"""Trains the advisor's value networks by self-play: `python -m cardsight.models.training.advisor`."""

from __future__ import annotations

import argparse
import random
from functools import cache
from pathlib import Path

import numpy as np
from tqdm import tqdm

from cardsight.engine.advisor import network
from cardsight.engine.advisor.choices import NODE, quick_desk, workspace
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.solver.convert import compact, record
from cardsight.engine.solver.jit import Array, Record
from cardsight.engine.solver.state import PLACES, UNKNOWN
from cardsight.models.training.advisor_selfplay import EXAMPLE, LESSON, RIVALS, TALLY, learn, play_game

GAMES = {"draw3": 480_000, "draw1": 360_000, "draw3-limited": 120_000, "draw1-limited": 450_000}
_BATCH = 20  # games between two rounds of learning
_LESSONS = 70 * _BATCH  # a game has at most 45 sights, and 24 more if the stock is forgotten
_REPORTS = 20


@cache
def _deal(rules: Rules) -> tuple[Record, Record]:
    return compact(Position.new_game(), rules)


def _game(name: str, rng: random.Random) -> tuple[Array, Record, Array, int]:
    """A game for this network, mostly under its usual rules: layout, state, faces, and when the stock is forgotten."""
    draw, limited = int(name[4]), name.endswith("limited")
    passes = None if not limited else draw if rng.random() < 0.85 else rng.randint(1, 5)
    vegas = rng.random() < (0.85 if limited else 0.03)
    rules = Rules(draw, passes, "vegas" if vegas else "none", rng.random() < 0.04, rng.random() > 0.05)
    layout, state = _deal(rules)
    layouts = np.array([layout])
    layouts["squared"] = draw == 3 and rng.random() < (0.1 if limited else 0.25)
    layouts["patient"] = rng.random() > 0.02
    faces = np.zeros(PLACES, np.int64)
    faces[layout["card"] == UNKNOWN] = rng.sample(range(52), 52)
    return layouts, state.copy(), faces, rng.randint(1, 25) if rng.random() < 0.05 else -1


def train(name: str, games: int, path: Path, start: Path | None, rate: float, seed: int) -> None:
    """Train one network and keep it in `path`, which is rewritten as it improves."""
    rng, shuffler = random.Random(seed), np.random.default_rng(seed)
    weights = network.load(start) if start else network.blank_weights()
    if not start:
        weights[network.OUTPUT : network.BIAS] = shuffler.normal(0, 0.3, (3, network.WIDTH))
    energy = np.full(network.HEIGHT, 0.1 if start else 0.01, np.float32)
    energy[network.OUTPUT :] = 100 if start else 10
    shares = np.array([0.5, 2, 0.5] if name.endswith("limited") else [1, 0.3, 5], np.float32)
    desk, tally, space = quick_desk(Rules(int(name[4]), scoring="none")), record(TALLY), workspace()
    tally["seed"] = seed
    lessons, examples = np.zeros(_LESSONS, LESSON), np.zeros((_LESSONS, RIVALS), EXAMPLE)
    rivals, slope = np.zeros(RIVALS, NODE), np.zeros(network.WIDTH, np.float32)
    batches = max(1, games // _BATCH)
    for batch in tqdm(range(batches), desc=name, unit_scale=_BATCH, unit=" games", disable=None):
        tally["lessons"] = 0
        for _ in range(_BATCH):
            play_game(*_game(name, rng), desk, weights, *space, rivals, lessons, examples, tally)
        cooled = rate * min(1.0, max(0.05, 2 * (1 - batch / batches)))
        learn(weights, energy, lessons, examples, shuffler.permutation(tally["lessons"]), cooled, shares, slope)
        if (batch + 1) * _REPORTS // batches > batch * _REPORTS // batches:
            network.save(path, weights)
            played, won = tally["games"], tally["wins"]
            tqdm.write(
                f"{name}: {(batch + 1) * _BATCH:,} games; lately {won / played:.1%} won, "
                f"{tally['home'] / played:.2f} cards home, {tally['moves'] / max(won, 1):.0f} moves a win"
            )
            tally["games"] = tally["wins"] = tally["home"] = tally["moves"] = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GAMES, default=list(GAMES), help="the networks to train")
    parser.add_argument("--games", type=int, help="for each network (default: as for the shipped ones)")
    parser.add_argument("--out", type=Path, default=Path("runs/advisor"), help="a folder (default: runs/advisor)")
    parser.add_argument("--start", type=Path, metavar="DIR", help="go on from the weights in this folder")
    parser.add_argument("--rate", type=float, default=0.02)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        file = network.shipped_path(name).name
        train(name, args.games or GAMES[name], args.out / file, args.start and args.start / file, args.rate, args.seed)


if __name__ == "__main__":
    main()

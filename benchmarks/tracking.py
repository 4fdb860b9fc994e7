"""Follows generated games, as noisy readings and as films. These are synthetic figures, not real ones."""

from __future__ import annotations

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from cardsight.datasets.artwork import Artwork
from cardsight.datasets.film import Film, FilmStyle
from cardsight.datasets.player import Player
from cardsight.datasets.readings import NoisyGame
from cardsight.datasets.tables import Stage
from cardsight.engine.events import Played
from cardsight.engine.game import Game
from cardsight.engine.rules import SCORINGS, Rules
from cardsight.engine.scoring import recycles_matter
from cardsight.vision.concerns import Status
from cardsight.vision.files import frames
from cardsight.vision.follow import Follower
from cardsight.vision.settle import View
from cardsight.vision.tracker import Tracker

SIZE, FPS = (1280, 720), 5


def rules_for(seed: int) -> Rules:
    """Eight seeds in a row give both draws with every scoring system."""
    return Rules((1, 3)[seed % 2], scoring=SCORINGS[seed // 2 % 4])


def untimed_score(game: Game) -> int:
    log = (replace(event, clock=0) if isinstance(event, Played) else event for event in game.log)
    return Game(game.rules, game.start, log).score


def verdict(player: Player, game: Game | None, following: bool, timed: bool) -> dict[str, bool]:
    """A game goes wrong in silence if its table is wrong while it is followed, or its score or passes while sure."""
    table = bool(game and player.has_table(game.position))
    score = game is not None and (
        game.score == player.game.score if timed else untimed_score(game) == untimed_score(player.game)
    )
    passes = bool(game and game.position.pass_number == player.truth.pass_number)
    sure = bool(game and not game.doubts)
    counted = score and (passes or not recycles_matter(player.game.rules))
    return {
        "true_position": table and passes,
        "true_position_and_score": table and passes and score,
        "true_stock_too": bool(game and table and player.has_talon(game.position)),
        "score_sure": sure,
        "wrong_in_silence": following and (not table or (sure and not counted)),
    }


def readings(seed: int) -> dict[str, bool]:
    """The score is compared without its clock, since a position that never shows has no time."""
    noisy, tracker = NoisyGame(rules := rules_for(seed), seed), Tracker(rules)
    for layout, time in noisy.readings():
        tracker.see(View(layout, time))
    return verdict(noisy.player, tracker.game, tracker.status in (Status.FOLLOWING, Status.WAITING), timed=False)


def filmed(seed: int, art: Artwork) -> Film:
    rng = np.random.default_rng([seed, 2])
    stage = Stage.random(rng, art, SIZE, tilts=(0, 30), any_side=False)
    style = FilmStyle(stage, mess=1, singly=seed % 10 == 3, claims=seed % 3 > 0)
    return Film(rules_for(seed), seed, fps=FPS, style=style)


def evening(seed: int) -> Film:
    style = FilmStyle(games=5, misdeal_before=2, mess=0.5, hand_by_waste=True)
    return Film(Rules(3, 3, "vegas"), seed, size=SIZE, fps=10, style=style)


def followed(film: Film) -> Iterator[tuple[Game, bool]]:
    """Each game that is found in the compressed film, and whether it was being followed before it was gathered up."""
    with tempfile.TemporaryDirectory() as folder:
        film.save(path := Path(folder) / "film.mp4")
        follower, following = Follower(film.game.rules), False
        for frame in frames(path):
            update = follower.feed(frame)
            if update.finished:
                yield update.finished, following
            if update.reading.sure:
                following = update.status is Status.FOLLOWING


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("readings", "films", "evening"))
    parser.add_argument("--games", type=int, help="(default: 400 readings, 40 films)")
    parser.add_argument("--seed", type=int, default=7000, help="the first; the tracker was tuned on seeds below 7000")
    parser.add_argument("--artwork", type=Path, default=Path("runs/artwork"))
    args = parser.parse_args()
    if args.kind == "evening":
        film = evening(args.seed)
        games = [game for game, _ in followed(film)]
        true = [player.game.score for player in film.players]
        scores = [game.score for game in games]
        print(json.dumps({"scores": scores, "true_scores": true, "bankroll": sum(scores), "true_bankroll": sum(true)}))
        return
    art = Artwork.load(args.artwork / "test") if args.kind == "films" else None
    tally: Counter[str] = Counter()
    for seed in tqdm(range(args.seed, args.seed + (args.games or (40 if art else 400))), unit="game", disable=None):
        if art:
            found = list(followed(film := filmed(seed, art)))
            game, following = found[0] if len(found) == 1 else (None, False)
            result = verdict(film.players[0], game, following, timed=True)
        else:
            result = readings(seed)
        if art or not result["true_position_and_score"]:
            tqdm.write(json.dumps({"seed": seed, **result}))
        tally.update({"games": 1} | {name: int(value) for name, value in result.items()})
    print(json.dumps(tally))


if __name__ == "__main__":
    main()

"""The advisor plays seeded games, seeing what a camera would: how often it wins, and whether its chances are honest."""

from __future__ import annotations

import argparse
import random
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from cardsight.cli.options import add_rules, rules_from
from cardsight.engine.advisor.advisor import Advisor
from cardsight.engine.advisor.warmup import warm_up
from cardsight.engine.cards import DECK, Card
from cardsight.engine.events import Played
from cardsight.engine.game import Game, sightings
from cardsight.engine.hint import THINK
from cardsight.engine.moves import play
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

ENOUGH = 50  # games, for a tenth of the range of chances to be judged


@dataclass(frozen=True)
class Outcome:
    cards_home: int
    moves: int
    chances: list[float]  # as stated, hint by hint


@dataclass(frozen=True)
class Tenth:
    stated: float
    won: float
    games: int


def play_game(advisor: Advisor, deck: Sequence[Card], rules: Rules, think: float, squared: bool) -> Outcome:
    truth, chances = Position.deal(deck), []
    game = Game(rules, truth if rules.thoughtful else Position.new_game([column.up[0] for column in truth.columns]))
    while move := (hint := advisor.hint(game.position, rules, think)).move:
        if hint.win_chance is not None:
            chances.append(hint.win_chance)
        truth = play(truth, move, rules)
        seen = sightings(game.position, truth, move, squared)
        game.apply(Played(move))
        for event in seen:
            game.apply(event)
    return Outcome(truth.cards_home, len(game.steps), chances)


def calibration(outcomes: Sequence[Outcome]) -> list[Tenth]:
    """A game counts once in each tenth, by the first chance that it was given there, so the samples are independent."""
    tenths = []
    for tenth in range(10):
        firsts = [(next((c for c in o.chances if min(int(c * 10), 9) == tenth), None), o) for o in outcomes]
        pairs = [(chance, outcome.cards_home == 52) for chance, outcome in firsts if chance is not None]
        if len(pairs) >= ENOUGH:
            stated, won = map(statistics.fmean, zip(*pairs, strict=True))
            tenths.append(Tenth(stated, won, len(pairs)))
    return tenths


def margin(values: Sequence[float]) -> float:
    """Half the 95 % interval of the mean."""
    return float(1.96 * statistics.pstdev(values) / len(values) ** 0.5)


def plot(tenths: Sequence[Tenth], title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((5, 5), layout="constrained")
    axes = figure.add_subplot(
        title=title, xlabel="Stated chance, %", ylabel="Games won, %", xlim=(0, 100), ylim=(0, 100)
    )
    axes.fill_between([0, 100], [-5, 95], [5, 105], color="0.9", label="Within 5 points")
    errors = [196 * (tenth.won * (1 - tenth.won) / tenth.games) ** 0.5 for tenth in tenths]
    stated, won = [100 * tenth.stated for tenth in tenths], [100 * tenth.won for tenth in tenths]
    axes.errorbar(stated, won, errors, fmt="o", markersize=4, capsize=3, label="Each tenth, with its 95 % interval")
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(path, dpi=100)


def report(outcomes: Sequence[Outcome]) -> None:
    wins, home = [outcome.cards_home == 52 for outcome in outcomes], [outcome.cards_home for outcome in outcomes]
    moves = statistics.median([outcome.moves for outcome in outcomes if outcome.cards_home == 52] or [0])
    print(
        f"{len(outcomes)} games: {statistics.fmean(wins):.1%} ± {margin(wins):.1%} won, "
        f"{statistics.fmean(home):.2f} ± {margin(home):.2f} cards home, {moves:.0f} moves a win"
    )
    for tenth in calibration(outcomes):
        print(f"  stated {tenth.stated:.1%}, won {tenth.won:.1%} of {tenth.games}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--think", type=float, default=THINK, help="seconds allowed for one hint")
    parser.add_argument("--squared", action="store_true", help="a draw shows only its playable card")
    parser.add_argument("--plot", type=Path, metavar="OUT.png", help="the chances against the wins (needs matplotlib)")
    add_rules(parser)
    args = parser.parse_args()
    warm_up()
    rules, advisor, started = rules_from(args), Advisor(), time.process_time()
    decks = [random.Random(f"{args.seed}/{number}").sample(DECK, 52) for number in range(args.games)]
    outcomes = [play_game(advisor, deck, rules, args.think, args.squared) for deck in tqdm(decks, disable=None)]
    print(f"{(time.process_time() - started) / args.games:.2f} s of processor time a game")
    report(outcomes)
    if args.plot:
        plot(calibration(outcomes), f"Draw {rules.draw}, {args.games:,} games", args.plot)


if __name__ == "__main__":
    main()

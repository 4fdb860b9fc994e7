"""The solver on seeded deals: the share that can be won, and with --peer its time beside that of `pyksolve`."""

from __future__ import annotations

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tqdm import tqdm

from cardsight.engine.cards import Card
from cardsight.engine.deals import shuffled
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.solver.solve import Verdict, prepare, solve

PUBLISHED = {3: 0.8195, 1: 0.9048}  # Blake and Gent
_Z = 1.96

Solver = Callable[[Sequence[Card], int, int], tuple[Verdict, int]]  # a deal, the draw and a limit; verdict and moves


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    moves: int
    seconds: float  # of the processor, so that other work on the machine does not count


def ours(deck: Sequence[Card], draw: int, positions: int) -> tuple[Verdict, int]:
    found = solve(Position.deal(deck), Rules(draw), float("inf"), positions=positions)
    return found.verdict, len(found.moves)


def pyksolve(deck: Sequence[Card], draw: int, positions: int) -> tuple[Verdict, int]:
    """Its quick search, which is not exhaustive: where it finds no win, nothing is known."""
    from pyksolve.solver import Solitaire

    game = Solitaire()
    game.load_solitaire("".join(f"{card.rank:02}{card.suit + 1}" for card in deck))
    game.reset_game(draw)
    game.solve_fast(0, 0, positions)
    return (Verdict.WIN, game.moves_made_normalized_count) if game.foundation_count == 52 else (Verdict.UNKNOWN, 0)


def timed(solver: Solver, deck: Sequence[Card], draw: int, positions: int) -> Result:
    started = time.process_time()
    return Result(*solver(deck, draw, positions), time.process_time() - started)


def wilson(hits: int, trials: int) -> tuple[float, float]:
    """The 95 % interval of a share."""
    middle, half = hits + _Z**2 / 2, _Z * (hits * (trials - hits) / trials + _Z**2 / 4) ** 0.5
    return (middle - half) / (trials + _Z**2), (middle + half) / (trials + _Z**2)


def report(name: str, draw: int, results: list[Result]) -> None:
    verdicts, seconds = Counter(result.verdict for result in results), [result.seconds for result in results]
    moves = statistics.median([result.moves for result in results if result.moves] or [0])
    print(
        f"Draw {draw}, {name}: {', '.join(f'{verdicts[verdict]} {verdict}' for verdict in Verdict)}; "
        f"{sum(seconds):.1f} s in all, median {statistics.median(seconds) * 1000:.1f} ms; {moves:.0f} moves a win"
    )
    if name == "cardsight":
        low = wilson(verdicts[Verdict.WIN], len(results))[0]
        high = wilson(len(results) - verdicts[Verdict.LOSS], len(results))[1]
        print(f"  winnable: {low:.2%} to {high:.2%}, with unknowns counted both ways; published {PUBLISHED[draw]:.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--seed", default="fresh")
    parser.add_argument("--draw", type=int, nargs="+", choices=(1, 3), default=(3, 1))
    parser.add_argument("--positions", type=int, default=1_000_000, help="the limit for one deal, for each solver")
    parser.add_argument("--peer", action="store_true", help="also run pyksolve (pip install pyksolve)")
    args = parser.parse_args()
    solvers: dict[str, Solver] = {"cardsight": ours, "pyksolve": pyksolve} if args.peer else {"cardsight": ours}
    prepare()
    for draw in args.draw:
        results: dict[str, list[Result]] = {name: [] for name in solvers}
        for number in tqdm(range(args.deals), unit="deal", disable=None, leave=False):
            deck = shuffled(f"{args.seed}/{number}")
            for name, solver in solvers.items():
                results[name].append(timed(solver, deck, draw, args.positions))
            if {Verdict.WIN, Verdict.LOSS} <= {found[-1].verdict for found in results.values()}:
                raise SystemExit(f"The verdicts differ on {' '.join(map(str, deck))}")
        for name, found in results.items():
            report(name, draw, found)


if __name__ == "__main__":
    main()

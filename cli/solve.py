"""`cardsight solve`: whether each open deal or position in a file can be won, and how."""

from __future__ import annotations

import argparse
import math
import signal
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from multiprocessing import get_context
from typing import TYPE_CHECKING

from cardsight.cli.lines import lines_of, open_input
from cardsight.cli.options import add_json, add_rules, rules_from
from cardsight.cli.output import emit, progress, refuse
from cardsight.engine.errors import CardsightError
from cardsight.engine.notation import is_remark, parse_position
from cardsight.engine.rules import Rules

if TYPE_CHECKING:
    from cardsight.engine.solver.solve import Solution

_SAID = {"win": "can be won", "loss": "cannot be won", "unknown": "is not settled within the limits"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE|-", help="deals or positions, one a line; - is standard input")
    parser.add_argument("--seconds", type=_positive, default=10.0, metavar="S", help="for each deal (default: 10)")
    parser.add_argument("--memory", type=_positive, default=1024, metavar="MB", help="for each job (default: 1024)")
    parser.add_argument("--jobs", type=_jobs, default=1, metavar="N", help="deals solved at once (default: 1)")
    add_json(parser)
    add_rules(parser)


def run(args: argparse.Namespace) -> int:
    rules, status, answered = rules_from(args), 0, False
    with open_input(args.file) as stream, ExitStack() as stack:
        lines: Iterable[tuple[int, str]] = (pair for pair in enumerate(lines_of(stream), 1) if not is_remark(pair[1]))
        ticks: Iterator[object] = iter(())
        if stream.seekable():  # a pipe is answered line by line instead
            lines = list(lines)
            ticks = iter(progress(lines, "deal"))
        work = partial(_solve_line, rules=rules, seconds=args.seconds, memory=int(args.memory * 2**20))
        results: Iterator[tuple[int, Solution | CardsightError]] = map(work, lines)
        if args.jobs > 1:
            pool = get_context("spawn").Pool(args.jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN))
            results = stack.enter_context(pool).imap(work, lines)
        next(ticks, None)
        for number, result in results:
            answered = True
            if isinstance(result, CardsightError):
                status = refuse(result, f"{args.file}, line {number}", {"line": number} if args.json else None)
            elif args.json:
                emit({"line": number, **_fields(result, rules)})
            else:
                print(f"Line {number} {_sentences(result, rules)}", flush=True)
            next(ticks, None)
    return status if answered else refuse(CardsightError("It holds no deal."), args.file, None)


def _solve_line(
    line: tuple[int, str], rules: Rules, seconds: float, memory: int
) -> tuple[int, Solution | CardsightError]:
    try:
        position = parse_position(line[1])
        from cardsight.engine.solver.solve import solve  # Numba: half a second, which bad input need not wait

        return line[0], solve(position, rules, seconds, memory=memory)
    except CardsightError as error:
        return line[0], error


def _fields(found: Solution, rules: Rules) -> dict[str, object]:
    fields = {"verdict": found.verdict, "moves": list(map(str, found.moves)), "seconds": round(found.seconds, 6)}
    vegas = {"cards_home": found.cards_home, "best": found.best} if rules.scoring == "vegas" else {}
    return {**fields, "positions": found.positions, **vegas}


def _sentences(found: Solution, rules: Rules) -> str:
    text = f"{_SAID[found.verdict]} ({found.positions:,} positions, {found.seconds:.2f} s)."
    if rules.scoring == "vegas" and found.verdict != "win":
        text += f" Cards home: {found.cards_home}, {'the most there can be' if found.best else 'the most found'}."
    if not found.moves:
        return text
    moves = " ".join(
        str(move).replace(str(move.card), move.card.symbol) if move.card else str(move) for move in found.moves
    )
    lines = textwrap.wrap(moves, 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    return "\n".join([f"{text} Moves: {len(found.moves)}.", *lines])


def _positive(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("give a number above 0")


def _jobs(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 256:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 256")
    return int(text)

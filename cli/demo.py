"""`cardsight demo`: a simulated player follows the hints, and the real models and tracker see only the pixels."""

from __future__ import annotations

import argparse
import secrets
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING

from cardsight.cli.live import open_window
from cardsight.cli.options import add_models, add_rules, rules_from
from cardsight.cli.output import emit
from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.hint import Hint
from cardsight.engine.moves import Move, objection
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.gui.platform import require_screen

if TYPE_CHECKING:
    from cardsight.engine.game import Game
    from cardsight.gui.session import Session
    from cardsight.gui.window import Window
    from cardsight.vision.frames import Frame

Advice = Callable[[], tuple[Position, Hint] | None]  # the tracked position, if it is trusted, and its hint
_PATIENCE_S = 8  # for a hint, after which the player chooses a move unaided


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=_whole, default=3, help="chooses the deal (default: 3)")
    parser.add_argument("--speed", type=int, choices=range(1, 9), default=1, metavar="1-8", help="times the real pace")
    parser.add_argument("--exit", action="store_true", help="close the window at the game's end, and print the scores")
    parser.add_argument("--json", action="store_true", help="open no window; print the scores as one JSON object")
    add_models(parser)
    add_rules(parser)


def _whole(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number from 0 up")
    return int(text)


class DemoTable:
    """The film, with a player in it who waits for each hint."""

    def __init__(self, rules: Rules, seed: int, advice: Advice, fps: int, looks_s: float = 0) -> None:
        """The player looks at a hint for `looks_s` before following it, so that whoever watches can too."""
        self._rules, self._seed, self._advice, self._fps, self._looks_s = rules, seed, advice, fps, looks_s
        self._waited = self._looked = self._unaided = 0
        self._truth: Game | None = None

    def frames(self) -> Generator[Frame, None, None]:
        from cardsight.datasets.film import WAIT, Film
        from cardsight.vision.frames import Frame

        film = Film(self._rules, self._seed, lambda position: self._choose(position, WAIT), fps=self._fps)
        self._truth = film.game
        for picture, time in film.frames():
            yield Frame(picture, time)

    def _choose(self, position: Position, wait: Move) -> Move | None:
        tracked, hint = self._advice() or (position, None)
        fits = hint and _in_view(tracked) == _in_view(position)
        if fits and hint and not (hint.move and objection(position, hint.move, self._rules)):
            self._looked += 1
            move = hint.move if self._looked > self._looks_s * self._fps else wait
        elif self._waited < _PATIENCE_S * self._fps:
            self._waited += 1
            move = wait
        else:
            self._unaided += 1
            move = plain_hint(position, self._rules).move
        if move is not wait:
            self._waited = self._looked = 0
        return move

    def result(self, tracked: Game | None) -> dict[str, object]:
        """Once the film has run out."""
        assert self._truth
        return {
            "seed": self._seed,
            "won": self._truth.position.won,
            "score": tracked.score if tracked else None,
            "true_score": self._truth.score,
            "moves": len(tracked.moves) if tracked else 0,
            "true_moves": len(self._truth.moves),
            "unaided_moves": self._unaided,
        }


def _in_view(position: Position) -> object:
    return [column.up for column in position.columns], position.waste[-1:], position.home, len(position.stock)


def _words(result: dict[str, object]) -> str:
    tracked = "No game was tracked" if result["score"] is None else f"The tracked score is {result['score']}"
    return f"The demo is over. {tracked}, and the true score is {result['true_score']}."


def _status(result: dict[str, object]) -> int:
    return int(result["score"] != result["true_score"])


def run(args: argparse.Namespace) -> int:
    if args.json:
        emit(result := _unattended(args))
        return _status(result)
    require_screen()
    results: list[dict[str, object]] = []

    def begin(window: Window) -> None:
        def ended(result: dict[str, object]) -> None:
            if args.exit:
                results.append(result)
                print(_words(result))
                window.quit_now()

        show(window.session, args.seed, args.speed, ended)

    return open_window(args, begin) or sum(map(_status, results))


def show(
    session: Session, seed: int | None = None, speed: int = 1, ended: Callable[[dict[str, object]], None] | None = None
) -> None:
    """In the window. Without a seed it is a new deal each time."""
    from cardsight.vision.cameras import Kind, Source

    seed = secrets.randbelow(10_000) if seed is None else seed
    table = DemoTable(session.settings.rules, seed, lambda: session.advised, fps=15, looks_s=0.8)
    session.open(Source(f"Demo, deal {seed}", Kind.DEMO, table.frames, speed))
    feed = session.feed

    def watch() -> None:
        if session.feed is not feed or session.state.ended:
            session.changed.disconnect(watch)
            if session.feed is feed:
                game = session.state.latest or session.state.game
                result = table.result(game.replayed() if game else None)
                session.notified.emit(_words(result))
                if ended:
                    ended(result)

    session.changed.connect(watch)


def _unattended(args: argparse.Namespace) -> dict[str, object]:
    from tqdm import tqdm

    from cardsight.engine.advisor.advisor import Advisor
    from cardsight.engine.advisor.warmup import warm_up
    from cardsight.vision.follow import Follower, Status

    rules, update = rules_from(args), None
    follower, advised = Follower(rules, args.models), None
    warm_up()
    advisor = Advisor()

    def advice() -> tuple[Position, Hint] | None:
        nonlocal advised
        if not update or not update.game or update.status is not Status.FOLLOWING:
            return None
        if advised is None or advised[0] != update.game.position:
            advised = update.game.position, advisor.hint(update.game.position, rules)
        return advised

    table = DemoTable(rules, args.seed, advice, fps=5)
    for frame in tqdm(table.frames(), unit=" frames", disable=None, leave=False):
        update = follower.feed(frame)
    return table.result(follower.game)

"""`cardsight track`: follows one game through a video or a folder of photos."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from cardsight.cli.options import add_json, add_models, add_rules, rules_from
from cardsight.cli.output import emit, layout_fields, progress, refuse
from cardsight.engine.advisor.outcome import finish, is_blocked
from cardsight.engine.errors import CardsightError
from cardsight.engine.game import Game
from cardsight.engine.layout import Layout
from cardsight.engine.record import record_text

if TYPE_CHECKING:
    from cardsight.vision.follow import Update
    from cardsight.vision.frames import Frame, SourceError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="VIDEO|FOLDER", help="photos are taken in natural name order")
    parser.add_argument("--record", type=Path, metavar="FILE", help="write the last game as a new text file")
    add_rules(parser)
    add_models(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from cardsight.vision.follow import Follower
    from cardsight.vision.frames import SourceError

    if args.record and args.record.exists():
        raise CardsightError(f"{args.record} exists already; give --record a new name.")
    follower, status = Follower(rules_from(args), args.models), 0
    for name, frame in _frames(args.source):
        if isinstance(frame, SourceError):
            status = refuse(frame, name, {"file": str(name)} if args.json else None)
        elif (update := follower.feed(frame)).news:
            if args.json:
                emit(_fields(update, frame, follower.game))
            else:
                print(_line(update, frame, follower.game), flush=True)
    if not (game := follower.game):
        return status or refuse(SourceError("No game of Klondike was found in it."), args.source, None)
    if not args.json:
        print("", Layout.of(game.position), *(f"The score is not sure: {doubt}." for doubt in game.doubts), sep="\n")
    if args.record:
        args.record.write_text(record_text(game), encoding="utf-8")
    return status


def _frames(source: Path) -> Iterator[tuple[Path, Frame | SourceError]]:
    """A photo that cannot be read spoils only itself."""
    from cardsight.vision.files import frames, photos_in
    from cardsight.vision.follow import FRAMES_PER_S
    from cardsight.vision.frames import SourceError

    try:
        paths = progress(photos_in(source), "photo") if source.is_dir() else [source]
    except SourceError as error:
        yield source, error
        return
    for path in paths:
        try:
            yield from ((path, frame) for frame in frames(path, FRAMES_PER_S))
        except SourceError as error:
            yield path, error


def _outcome(game: Game) -> str | None:
    if game.position.won:
        return "won"
    if finish(game.position, game.rules):
        return "decided"
    return "blocked" if is_blocked(game.position, game.rules) else "over" if game.ended else None


def _status(update: Update, game: Game | None) -> str:
    """The command has no word for waiting: a game that is won is still followed, and no game at all is unsure."""
    if update.status != "waiting":
        return update.status.value
    return "following" if game and (update.finished or game.position.won) else "unsure"


def _fields(update: Update, frame: Frame, game: Game | None) -> dict[str, object]:
    status = _status(update, game)
    return {
        "file": frame.name,
        "time": None if frame.time is None else round(frame.time, 2),
        "status": status,
        "message": update.message,
        "moves": list(map(str, update.moves)),
        "retracted": update.retracted,
        "score": game.score if game else 0,
        "score_sure": bool(game and not game.doubts and status == "following"),
        "doubts": game.doubts if game else [],
        "outcome": _outcome(game) if game and status == "following" else None,
        **layout_fields(Layout.of(game.position) if game else None),
    }


def _line(update: Update, frame: Frame, game: Game | None) -> str:
    where = Path(frame.name).name if frame.time is None else f"{frame.time // 60:.0f}:{frame.time % 60:04.1f}"
    status = _status(update, game)
    outcome = _outcome(game) if game and status == "following" and not update.finished else None
    parts = [
        where,
        status.replace("_", " ") if game else "no game yet",
        f"score {game.score}{'?' * bool(game.doubts)}" if game and game.rules.scoring != "none" else "",
        f"({update.retracted} taken back)" if update.retracted else "",
        " ".join(map(str, update.moves)),
        update.message,
        f"The game is {outcome}." if outcome else "",
    ]
    return "  ".join(filter(None, parts))

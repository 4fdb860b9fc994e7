"""Cardsight as a library: `read` a picture, ask for a `hint`, `solve` a deal, `follow` a video.

Each name is imported when it is first used, so solving loads no OpenCV, reading loads no Numba, and nothing loads Qt.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardsight.advice import Advice, hint, solve
    from cardsight.engine.cards import Card
    from cardsight.engine.errors import (
        CardsightError,
        IllegalMoveError,
        ImpossiblePositionError,
        NotationError,
        UnclearPictureError,
    )
    from cardsight.engine.layout import Layout
    from cardsight.engine.moves import Move, legal_moves, play
    from cardsight.engine.notation import parse_position, position_text
    from cardsight.engine.position import Position
    from cardsight.engine.record import parse_record
    from cardsight.engine.rules import Rules
    from cardsight.engine.solver.solve import Solution
    from cardsight.pictures import follow, read
    from cardsight.vision.follow import Update
    from cardsight.vision.frames import Frame, SourceError
    from cardsight.vision.reading import Reading
else:
    _HOMES = {
        "advice": ("Advice", "hint", "solve"),
        "engine.cards": ("Card",),
        "engine.errors": (
            "CardsightError",
            "IllegalMoveError",
            "ImpossiblePositionError",
            "NotationError",
            "UnclearPictureError",
        ),
        "engine.layout": ("Layout",),
        "engine.moves": ("Move", "legal_moves", "play"),
        "engine.notation": ("parse_position", "position_text"),
        "engine.position": ("Position",),
        "engine.record": ("parse_record",),
        "engine.rules": ("Rules",),
        "engine.solver.solve": ("Solution",),
        "pictures": ("follow", "read"),
        "vision.follow": ("Update",),
        "vision.frames": ("Frame", "SourceError"),
        "vision.reading": ("Reading",),
    }

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__


__all__ = [
    "Advice",
    "Card",
    "CardsightError",
    "Frame",
    "IllegalMoveError",
    "ImpossiblePositionError",
    "Layout",
    "Move",
    "NotationError",
    "Position",
    "Reading",
    "Rules",
    "Solution",
    "SourceError",
    "UnclearPictureError",
    "Update",
    "follow",
    "hint",
    "legal_moves",
    "parse_position",
    "parse_record",
    "play",
    "position_text",
    "read",
    "solve",
]

"""Whether the believed game still matches the table, and if not, what to tell the player."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from cardsight.engine.cards import Card
from cardsight.engine.layout import Unread
from cardsight.engine.moves import HOME, WASTE, Move, objection, source_of
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.vision.evidence import Evidence
from cardsight.vision.settle import LEGIBLE, STEADY, View

FEW_SHOWN = 0.5  # of the piles; a view with fewer says nothing about moves


class Status(StrEnum):
    WAITING = "waiting"  # for a deal
    FOLLOWING = "following"
    UNSURE = "unsure"
    OUT_OF_STEP = "out_of_step"


@dataclass(frozen=True, slots=True)
class Concern:
    status: Status
    message: str
    patience: float = 0.0  # seconds for which it may be a hand at work
    illegal: Move | None = None


UNCLEAR_WASTE = Concern(Status.UNSURE, "The waste's playable card is unclear.", 1.5)


def illegal_move(reason: str | None, move: Move) -> Concern:
    return Concern(Status.OUT_OF_STEP, f"Illegal move: {reason}. Put it back, or play on to keep it.", 0, move)


def unexplained(position: Position, evidence: Evidence) -> list[Card]:
    """The cards that show steadily where the position does not have them, and are no likely slip of the reader."""
    cards = evidence.misplaced(position)
    return [card for card in cards if evidence.weights[card] >= STEADY / 2 and card not in evidence.slips]


def concern(position: Position, evidence: Evidence, rules: Rules, seen: View) -> Concern | None:
    """The gravest way in which the view and the position disagree."""
    if evidence.share_shown(position) < FEW_SHOWN:
        return Concern(Status.UNSURE, "Most of the game cannot be seen.", 1.0)
    if cards := unexplained(position, evidence):
        return _about(max(cards, key=evidence.weights.__getitem__), position, evidence, rules)
    excused = {
        evidence.stand_ins.get(card) for card in evidence.slips if not (evidence.photo and card in evidence.lasted)
    }
    missing = [card for card in evidence.missing(position) if card not in excused]
    for index, (view, column) in enumerate(zip(evidence.layout.columns, position.columns, strict=True)):
        gone = bool(column.up) and column.up[-1] in missing
        if view.up and isinstance(view.up[-1], Unread):
            return Concern(Status.UNSURE, f"The last card of column {index + 1} cannot be read.", 1.5)
        if gone and (evidence.photo or ((view.up or view.down) and index not in seen.covered)):
            return Concern(Status.UNSURE, f"The {column.up[-1].name} cannot be seen in column {index + 1}.", 1.0)
    if vacant := evidence.vacant(position):
        return Concern(Status.UNSURE, f"A face-down card should lie in column {vacant[0] + 1}.", 1.5)
    if missing and evidence.photo:
        return Concern(Status.UNSURE, f"The {missing[0].name} cannot be seen on its foundation.")
    if evidence.photo and len(evidence.layout.foundations) > len(position.foundations):
        return Concern(Status.UNSURE, "A card on a foundation cannot be read.")
    exposed = [*(card for column in position.columns for card in column.up[-1:]), *position.foundations, evidence.top]
    if evidence.photo and (faint := [card for card in exposed if card and seen.confidence.get(card, 1) < LEGIBLE]):
        return Concern(Status.UNSURE, f"The {faint[0].name} is unclear.")
    shown, believed = evidence.layout.waste[-1:], position.waste[-1:]
    if shown != believed and (evidence.photo or (shown and WASTE not in seen.covered)):
        return UNCLEAR_WASTE
    if believed and not shown and evidence.layout.stock:
        return Concern(Status.UNSURE, "The waste cannot be seen.", 1.5)
    return None


def _about(card: Card, position: Position, evidence: Evidence, rules: Rules) -> Concern:
    if card not in evidence.lasted:
        return Concern(Status.UNSURE, "Looking at the table.", 0.3)
    if evidence.home.get(card.suit) == card.rank and source_of(position, card) is not None:
        return Concern(
            Status.OUT_OF_STEP, f"Illegal move: {objection(position, Move(card, HOME), rules)}. Put it back."
        )
    return Concern(Status.OUT_OF_STEP, f"No legal moves explain where the {card.name} lies.")

"""A game played on the screen. The faces that lie hidden are kept out of the `Game`, so no hint can peek."""

from __future__ import annotations

from cardsight.engine.advisor.outcome import is_safe
from cardsight.engine.cards import Card, Slot, Unseen
from cardsight.engine.events import Played
from cardsight.engine.game import Game, sightings
from cardsight.engine.moves import HOME, WASTE, Move, legal_moves, play, source_of
from cardsight.engine.position import COLUMNS, Position
from cardsight.engine.rules import Rules


class ScreenGame:
    def __init__(self, game: Game, deal: Position | None = None) -> None:
        """`deal` is the game's start with every face. Without it, as in a line being tried, unseen cards stay so."""
        self.game, self.deal = game, deal
        pairs = zip(game.start.slots(), (deal or game.start).slots(), strict=True)
        self._faces: dict[Slot, Slot] = {slot: face for slot, face in pairs if isinstance(slot, Unseen)}

    @staticmethod
    def dealt(rules: Rules, deal: Position) -> ScreenGame:
        start = deal if rules.thoughtful else Position.new_game([column.up[0] for column in deal.columns])
        return ScreenGame(Game(rules, start), deal)

    def play(self, move: Move, clock: float = 0.0) -> None:
        """Make a move, and show what it brings into view."""
        before = self.game.position
        self.game.apply(Played(move, clock))
        if self.deal:
            truth = play(before.reveal(self._faces), move, self.game.rules)
            for seen in sightings(before, truth, move):
                self.game.apply(seen)


def best_place(position: Position, card: Card, rules: Rules) -> Move | None:
    """Where a tap sends a card: home, else onto a card, else into an empty column. Repeated taps go round them."""
    source = source_of(position, card)
    if source is None:
        return None
    fills_column = source < COLUMNS and position.columns[source].up[0] is card and not position.columns[source].down

    def gap(move: Move) -> bool:
        return move.target != HOME and position.columns[move.target].empty

    moves = [move for move in legal_moves(position, rules) if move.card is card and not (fills_column and gap(move))]
    first = source + 1 if source < COLUMNS else 0
    return min(moves, key=lambda move: (move.target != HOME, gap(move), (move.target - first) % COLUMNS), default=None)


def safe_move(position: Position, rules: Rules) -> Move | None:
    """A card that can go home at no risk. None comes from a draw-3 waste, since that regroups the stock."""
    for move in legal_moves(position, rules):
        safe = move.card and move.target == HOME and (move.card.rank <= 2 or is_safe(position, move.card))
        if safe and move.card and (rules.draw == 1 or source_of(position, move.card) != WASTE):
            return move
    return None

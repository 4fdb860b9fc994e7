"""The errors that Cardsight raises on purpose. Each message is one sentence for the player."""


class CardsightError(Exception):
    """Input or surroundings that cannot be used."""


class NotationError(CardsightError, ValueError):
    """Text that is not a card, move, deal, position or record."""


class IllegalMoveError(CardsightError, ValueError):
    """A well-formed move that the rules do not allow now."""


class ImpossiblePositionError(CardsightError, ValueError):
    """A position that no game of Klondike can reach."""


class UnclearPictureError(CardsightError):
    """A picture that does not show the table clearly enough for a hint."""

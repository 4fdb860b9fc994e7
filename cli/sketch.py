"""A picture of a position that came as text, for `hint --picture` to draw on."""

from __future__ import annotations

from cardsight.datasets.arrangement import Placed, arrange
from cardsight.datasets.paint import mapped
from cardsight.datasets.scene import outline
from cardsight.datasets.tables import Stage
from cardsight.engine.moves import HOME, STOCK, WASTE
from cardsight.engine.position import COLUMNS, Position
from cardsight.vision.patches import Array
from cardsight.vision.reading import Detection, Reading


def sketch(position: Position) -> tuple[Array, Reading]:
    """Our own deck on felt, and where each card and pile lies. No model is asked."""
    stage = Stage.house()
    habits, cards = stage.habits, arrange(position, stage.habits, fanned=1)
    free_home = habits.homes_at[position.home.index(min(position.home))]
    spots = {**{i: (i, 0.0) for i in range(COLUMNS)}, STOCK: habits.stock_at, WASTE: habits.waste_at, HOME: free_home}
    places = {pile: Placed(None, False, spot[0] * habits.pitch, spot[1]) for pile, spot in spots.items() if spot}
    places |= {placed.pile: placed for placed in cards if placed.pile != HOME}
    homography = stage.framed([*cards, *places.values()])

    def corners(placed: Placed) -> Array:
        return mapped(outline(placed, stage.painter.deck.aspect), homography)

    def showing(placed: Placed) -> Array:
        whole, buried = corners(placed), placed.pile < COLUMNS and places[placed.pile] is not placed
        whole[2:] += buried * (1 - habits.up_step) * (whole[[1, 0]] - whole[2:])
        return whole

    faces = tuple(Detection(p.card, 1.0, corners(p), showing(p), p.pile) for p in cards if p.card and p.face_up)
    return stage.painted(cards, homography), Reading(faces, places={pile: corners(p) for pile, p in places.items()})

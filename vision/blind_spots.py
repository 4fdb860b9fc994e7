"""Where no card was found, but one could lie unseen: past the picture's edge, or under a hand."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cardsight.engine.position import COLUMNS
from cardsight.vision.patches import Array
from cardsight.vision.reading import Doubt
from cardsight.vision.scene import Scene
from cardsight.vision.seating import Seating

_PATCH = np.add.outer(np.linspace(-0.2, 0.2, 5), 1j * np.linspace(-0.2, 0.2, 5)).ravel()
_SLACK = 0.15  # in card heights, by which a column may lie off its place
_GAUDY = 1.4  # how unlike the table a sleeve must be; what lies on a place need only pass 1
_TINGED = 0.7  # is enough, if both a column's place and the way to it are
_MARKED = 0.45  # of a lane
_ROW_ABOVE = -1.3j  # from the heads of the columns to the usual row of the other piles


def find_blind_spots(scene: Scene) -> Iterator[Doubt]:
    seating, seat = scene.seating, scene.seating.seat
    empty = {index: seating.place(index) * seat for index in range(COLUMNS) if index not in seating.columns}
    for index, point in empty.items():
        if not (scene.in_view(point - _SLACK) and scene.in_view(point + _SLACK)):
            yield scene.doubt(f"Column {index + 1} is out of view; move the camera back.", index, point)
    for index, pile in seating.columns.items():
        if not pile.pieces[0].whole and not scene.in_view((pile.head - 0.55j) * seat):
            yield scene.doubt(f"Column {index + 1} starts out of view; move the camera back.", index, pile.head * seat)
    if scene.followed:
        return
    for point in _beside_the_row(scene):
        if not scene.in_view(point):
            yield scene.doubt("The waste may lie out of view; move the camera back.", None, point)
    spare = [*_other_end(scene), *(point * seat for point in _spare_places(scene))]
    for point in spare:
        if not scene.in_view(point):
            yield scene.doubt("A pile may lie out of view; move the camera back.", None, point)
    beyond = [(pile.foot + 0.85j) * seat for pile in seating.columns.values()]
    sleeves = [point + 1.3j * seat for point in empty.values()]  # a hand may have the table's colour
    aside = [point + drop * seat for point in _beside_the_row(scene) for drop in (0, _ROW_ABOVE)]
    bare = [point for point in (*sleeves, *aside) if _is_free(point, scene)]
    vacant = [point for point in (*empty.values(), *bare, *spare) if scene.in_view(point)]
    table = _colours(scene, [*vacant, *filter(scene.in_view, beyond)]) if vacant else np.zeros((0, 3))
    unlike = {point: _unlikeness(colour, table) for point, colour in zip(vacant, table, strict=False)}
    arms = {point for point, sleeve in zip(empty.values(), sleeves, strict=True) if unlike.get(sleeve, 0) > _TINGED}
    for point, unlikeness in unlike.items():
        faint = [piece for piece in scene.faint if abs(piece.centre - point) < 0.5]
        blank_card = any(piece.whole for piece in faint)
        corner = any(piece.strength > 0.1 and (piece.indices or point in empty.values()) for piece in faint)
        limit = _TINGED if point in arms else _GAUDY if point in sleeves or point in aside else 1
        if not blank_card and (corner or unlikeness > limit):
            yield scene.doubt("Something lies where a pile could be; move it away.", None, point)


def _other_end(scene: Scene) -> Iterator[complex]:
    """An end of the row is only taken to be empty. Unless another pile marks it, the row may go on at the other."""
    seating = scene.seating
    first, last = min(seating.columns), max(seating.columns)
    waste = None if seating.fanned else seating.waste  # where there is room for fans, it may lie beside the row
    lanes = [seating.lane(pile) for pile in (seating.stock, waste, *seating.foundations) if pile]
    if first > 0 and abs(min(lanes, default=first)) > _MARKED:
        yield seating.place(last + 1) * seating.seat
    if last < COLUMNS - 1 and abs(max(lanes, default=last) - (COLUMNS - 1)) > _MARKED:
        yield seating.place(first - 1) * seating.seat


def _beside_the_row(scene: Scene) -> list[complex]:
    """Once play has begun, a waste that shows nowhere may lie beyond either end of the row, or round a stock there."""
    seating, stock = scene.seating, scene.seating.stock
    if seating.waste or (_just_dealt(seating) and not seating.foundations):
        return []
    if not stock:
        return [seating.place(lane) * seating.seat for lane in (-1, COLUMNS)]
    if abs(side := seating.lane(stock) - COLUMNS // 2) < COLUMNS / 2:
        return []
    return [(stock.head + step) * seating.seat for step in (np.sign(side) * seating.pitch, -_ROW_ABOVE)]


def _just_dealt(seating: Seating) -> bool:
    return len(seating.columns) == COLUMNS and all(len(pile.faces) == 1 for pile in seating.columns.values())


def _spare_places(scene: Scene) -> list[complex]:
    """Where the waste or a foundation could lie that was not found, from the seat."""
    seating = scene.seating
    piles = [pile for pile in (*seating.foundations, seating.waste, seating.stock) if pile]
    if (seating.waste and len(seating.foundations) == 4) or (_just_dealt(seating) and not piles):
        return []
    drops = [(pile.head - seating.place(seating.lane(pile))).imag * 1j for pile in piles]
    drop = drops[0] if seating.foundations else next((drop for drop in drops if drop.imag < -0.6), _ROW_ABOVE)
    row = [seating.place(lane) + drop for lane in range(COLUMNS)]
    return [point for point in row if _is_free(point * seating.seat, scene)]


def _is_free(point: complex, scene: Scene) -> bool:
    seating = scene.seating
    piles = (*seating.foundations, seating.waste, seating.stock, *seating.columns.values())
    return all(abs(point - piece.centre) > 0.7 for pile in piles if pile for piece in pile.pieces)


def _colours(scene: Scene, points: list[complex]) -> Array:
    """The log of the usual blue, green and red round each point."""
    thumbnail = scene.survey.thumbnail
    size = np.array(thumbnail.shape[1::-1])
    x, y = (scene.plane.to_picture(np.add.outer(_PATCH, points)) * size / scene.size).astype(int).clip(0, size - 1).T
    return np.asarray(np.log(np.median(thumbnail[y, x], axis=1) + 20))


def _unlikeness(colour: Array, table: Array) -> float:
    """How it differs from most of the table. Shadows change lightness alone, so hue counts for far more."""
    change = colour - table
    lightness = change.mean(1)
    return float(np.percentile(np.hypot(np.ptp(change, axis=1) / 0.2, lightness / 0.7), 40))

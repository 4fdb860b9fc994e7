"""Keeps a card's name as the player corrected it, though the reader goes on seeing the same wrong one."""

from __future__ import annotations

from dataclasses import replace

from cardsight.engine.events import Misread
from cardsight.engine.layout import Face
from cardsight.engine.position import Position
from cardsight.vision.reading import Reading


def overruled(reading: Reading, correction: Misread, known: Position) -> Reading:
    """The wrong name is put right while the right card should show and does not, and the wrong one should not."""
    wrong, right, layout = correction.wrong, correction.right, reading.layout
    showing = {*(card for column in known.columns for card in column.up), *known.waste[-1:], *known.foundations}
    if layout is None or right not in showing or wrong in showing or reading.find(right) or not reading.find(wrong):
        return reading

    def named(faces: tuple[Face, ...]) -> tuple[Face, ...]:
        return tuple(right if face is wrong else face for face in faces)

    columns = tuple(replace(column, up=named(column.up)) for column in layout.columns)
    return replace(
        reading,
        detections=tuple(replace(d, face=right, confidence=1.0) if d.face is wrong else d for d in reading.detections),
        layout=replace(layout, columns=columns, waste=named(layout.waste), foundations=named(layout.foundations)),
    )

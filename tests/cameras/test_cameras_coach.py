"""The coach, on generated tables read by the real models."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from cardsight.datasets.arrangement import arrange
from cardsight.datasets.tables import Stage
from cardsight.engine.cards import DECK
from cardsight.engine.deals import shuffled
from cardsight.engine.position import Column, Position
from cardsight.vision.coach import coach
from cardsight.vision.table import TableReader


@pytest.fixture(scope="module")
def view():
    stage = Stage.house()
    room = arrange(Position((Column(DECK[:6], DECK[6:14]),) * 7, DECK[:1], DECK[:3], (1, 1, 1, 1)), stage.habits)
    painted = stage.painted(arrange(Position.deal(shuffled(2)), stage.habits), stage.framed(room))
    picture = stage.light.shoot(painted, np.random.default_rng(0), 0.85)
    return picture, TableReader().read(picture)


def test_a_good_view_gets_no_advice(view):
    assert coach(*view) == ""


def test_one_thing_at_a_time_the_gravest_first(view):
    picture, reading = view
    low = replace(reading, viewpoint=replace(reading.viewpoint, tilt=62, spacing=5))
    assert coach(picture // 4, low).startswith("Add more light")
    assert coach(picture, low).startswith("Raise the camera")
    assert coach(picture, replace(low, viewpoint=replace(low.viewpoint, tilt=10))).startswith("Bring the camera closer")


def test_glare_is_found_on_its_column(view):
    picture, reading = view
    centre = tuple(reading.places[4].mean(axis=0).astype(int))
    lamp = cv2.GaussianBlur(cv2.circle(np.zeros_like(picture), centre, 55, (200, 200, 200), -1), None, 8)
    assert coach(cv2.add(picture, lamp), reading).startswith("There is glare on column 5")


def test_a_pile_out_of_view_is_named(view):
    picture, reading = view
    cut = picture[:, : int(reading.places[6][:, 0].min())]
    assert coach(cut, reading) == "Move the camera back or across: column 7 is out of view."


def test_no_room_for_a_long_column(view):
    picture, reading = view
    cut = picture[: int(reading.places[6][:, 1].max()) + 10]
    assert coach(cut, reading).startswith("There is no room for a long column")

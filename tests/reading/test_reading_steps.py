"""The steps between the models and the layout, each on made-up input."""

import numpy as np
import pytest

from cardsight.datasets.optics import view, zoomed
from cardsight.datasets.paint import mapped, turning
from cardsight.engine.cards import DECK, Card
from cardsight.engine.layout import Unread
from cardsight.engine.lettering import LETTERS
from cardsight.vision.backs import believable_backs, count_down
from cardsight.vision.naming import likelihoods, settle
from cardsight.vision.pieces import Piece
from cardsight.vision.piles import pile_of
from cardsight.vision.plane import fit_plane
from cardsight.vision.reader import Glyphs


def face(y=0.0, x=0.0, index=0):
    return Piece(complex(x, y), 1j, True, (index,), (index,), True, 3.0)


def back(y, strength=0.9, x=0.0):
    return Piece(complex(x, y), 1j, False, (), (), False, strength)


def names(*indices):
    """Each index is its letter and the chances of the four suits."""
    letters = np.eye(len(LETTERS))[[LETTERS.index(letter) for letter, _ in indices]]
    glyphs = Glyphs(letters, np.array([suits for _, suits in indices]), np.ones(len(indices)), np.zeros(len(indices)))
    return [name.face for name in settle(*likelihoods([face(index=n) for n in range(len(indices))], glyphs))]


CLUB, BLACK = (1, 0, 0, 0), (0.5, 0, 0, 0.5)


def test_a_hidden_suit_is_settled_by_the_rest_of_the_deck():
    assert names(("9", BLACK)) == [Unread(9)]
    assert names(("9", BLACK), ("9", CLUB)) == [Card.of(9, 3), Card.of(9, 0)]


def test_one_card_is_never_named_twice():
    assert names(("9", CLUB), ("9", CLUB)).count(Card.of(9, 0)) < 2


def test_a_v_is_a_jack_in_france_and_a_queen_in_the_netherlands():
    assert names(("V", CLUB), ("R", CLUB), ("D", CLUB))[0] == Card.of(11, 0)
    assert names(("V", CLUB), ("H", CLUB), ("B", CLUB))[0] == Card.of(12, 0)


@pytest.mark.parametrize("seed", range(20))
def test_the_plane_restores_distances_from_any_viewpoint(seed):
    rng = np.random.default_rng(seed)
    tilt = rng.uniform(0, 55)
    camera = zoomed(
        view(np.zeros(2), tilt, rng.uniform(0, 360), rng.uniform(0, 360), rng.uniform(8, 15)), 100, 600, 400
    )
    centres = rng.uniform(-2.5, 2.5, (40, 2))
    card = np.array([(0, -0.47), (0, -0.35), (-0.34, -0.5), (0.34, -0.5), (0, 0)])
    points = [mapped(card @ turning(rng.normal(0, 2) + 180 * rng.integers(2)) + at, camera) for at in centres]
    plane = fit_plane(np.array(points) + rng.normal(0, 0.5, (40, 5, 2)), np.ones(40), mirrored=False)
    found, true = plane.to_table(mapped(centres, camera)), centres @ (1, 1j)
    assert np.abs(found[:, None] - found) == pytest.approx(np.abs(true[:, None] - true), rel=0.04, abs=0.03)


@pytest.mark.parametrize("seed", range(20))
def test_a_dealt_fan_is_counted_although_edges_are_missed_or_marked_twice(seed):
    rng = np.random.default_rng(seed)
    step, columns = rng.uniform(0.1, 0.25), {}
    for index in range(7):
        marks = [back(n * step, rng.uniform(0.6, 0.95)) for n in range(index) if n == 0 or rng.random() < 0.8]
        echoes = [back(mark.centre.imag + 0.3 * step, 0.4) for mark in marks if rng.random() < 0.3]
        columns[index] = pile_of([*marks, *echoes, face(index * step)])
    assert count_down(columns) == {index: index for index in range(7)}


def test_clear_edges_are_counted_as_they_lie_even_past_what_a_deal_allows():
    assert count_down({1: pile_of([*(back(0.2 * n, 0.97) for n in range(4)), face(0.8)])}) == {1: 4}


def test_stray_marks_are_no_backs():
    fan = [back(0), back(0.15)]
    on_the_face, on_the_table = back(0.6), back(0, 0.6, x=3)
    assert believable_backs([*fan, on_the_face, on_the_table], [face(0.3)]) == fan


def test_every_card_has_its_own_column_of_chances():
    assert [name.face for name in settle(np.eye(52), np.full(52, 1e-3))] == list(DECK)

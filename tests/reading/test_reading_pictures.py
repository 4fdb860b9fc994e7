"""The shipped models, from pixels to a layout, on tables drawn with our own deck."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from cardsight.datasets.arrangement import Placed, arrange
from cardsight.datasets.artwork import Artwork
from cardsight.datasets.hands import Hand
from cardsight.datasets.optics import framing, view
from cardsight.datasets.paint import mapped
from cardsight.datasets.scene import outline
from cardsight.datasets.surfaces import add_clutter, random_surface
from cardsight.datasets.tables import Stage, played_position
from cardsight.datasets.trials import Trial
from cardsight.engine.cards import DECK, Card
from cardsight.engine.position import Column, Position
from cardsight.vision.table import TableReader


@pytest.fixture(scope="module")
def reader():
    return TableReader()


@pytest.fixture(scope="module")
def stage():
    return Stage.house((1600, 1000))


def shot(stage, position):
    return Trial(stage.photograph(position, np.random.default_rng(0)), position)


def game(seed):
    return played_position(np.random.default_rng(seed))


def loose(stage, cards):
    corners = np.concatenate([outline(placed, stage.painter.deck.aspect) for placed in cards])
    picture = stage.surface.copy()
    stage.painter.paint(picture, cards, framing(view(np.zeros(2), 5, 0, 0, 14), corners, 1600, 1000, 0.15))
    return stage.light.photograph(picture, np.random.default_rng(0))


@pytest.mark.parametrize("seed", range(8))
def test_a_game_in_progress_is_read_exactly_and_surely(reader, stage, seed):
    table = shot(stage, game(seed))
    reading = reader.read(table.picture)
    assert table.matches(reading.layout)
    assert reading.sure
    assert [column.up for column in reading.layout.columns] == [column.up for column in table.position.columns]
    assert reading.layout.stock == bool(table.position.stock)


def test_nine_in_ten_fans_of_backs_are_counted_right(reader, stage):
    tables = [shot(stage, game(seed)) for seed in range(8)]
    pairs = [
        (view.down, len(column.down))
        for table in tables
        for view, column in zip(reader.read(table.picture).layout.columns, table.position.columns, strict=True)
        if column.down or view.down != 0
    ]
    assert sum(counted == true for counted, true in pairs) >= 0.9 * len(pairs) > 20


@pytest.mark.parametrize(
    "alter",
    [
        *(lambda p, a=a: np.asarray(Image.fromarray(p).rotate(a, Image.BICUBIC, expand=True)) for a in (33, 90, 200)),
        lambda p: cv2.flip(p, 1),
        lambda p: p // 3,
        lambda p: (p * (1, 0.8, 0.55)).astype(np.uint8),
        lambda p: cv2.resize(p, (768, 480), interpolation=cv2.INTER_AREA),
        lambda p: cv2.resize(p, (8000, 5000)),
    ],
    ids=["33", "90", "200", "mirrored", "dim", "blue", "small", "40 megapixels"],
)
def test_the_view_does_not_change_the_reading(reader, stage, alter):
    table = shot(stage, game(1))
    assert table.matches(reader.read(alter(table.picture)).layout)


def test_the_viewpoint_says_how_to_turn_the_picture(reader, stage):
    picture = shot(stage, game(1)).picture
    upright, sideways = (reader.read(p).viewpoint for p in (picture, cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)))
    assert abs(upright.turn) < 4
    assert abs(sideways.turn + 90) < 4
    assert not upright.mirrored
    assert reader.read(cv2.flip(picture, 1)).viewpoint.mirrored


def test_a_known_viewpoint_gives_the_same_layout(reader, stage):
    picture = shot(stage, game(2)).picture
    first = reader.read(picture)
    assert reader.read(picture, first.viewpoint).layout == first.layout


def test_outlines_lie_on_their_cards(reader, stage):
    cards = arrange(position := game(3), stage.habits)
    reading, homography = reader.read(shot(stage, position).picture), stage.framed(cards)
    for placed in cards:
        if placed.face_up and placed.pile < 7:
            corners = mapped(outline(placed, stage.painter.deck.aspect), homography)
            error = np.hypot(*(reading.find(placed.card).outline.mean(0) - corners.mean(0)))
            assert error < 0.08 * np.hypot(*(corners[3] - corners[0]))


def test_an_open_deal_is_read_as_it_lies_although_its_runs_are_illegal(reader, stage):
    deal = Position.deal([DECK[number] for number in np.random.default_rng(4).permutation(52)])
    table = shot(stage, replace(deal, columns=tuple(Column((), c.down + c.up) for c in deal.columns)))
    assert table.matches(reader.read(table.picture).layout)


def test_a_run_of_twelve_is_read(reader, stage):
    run = tuple(Card.of(rank, 2 + rank % 2) for rank in range(13, 1, -1))
    singles = [Column((), (Card.of(rank, 0),)) for rank in range(7, 13)]
    table = shot(stage, Position((Column((), run), *singles), DECK[13:20], (), (0, 0, 0, 0)))
    assert table.matches(reader.read(table.picture).layout)


@pytest.mark.parametrize("home", [True, False])
def test_a_lone_ace_is_told_by_its_place(reader, stage, home):
    deal = Position.deal(DECK[::-1])
    ace, stock = DECK[0], deal.stock[1:]
    table = shot(stage, replace(deal, stock=stock, **({"home": (1, 0, 0, 0)} if home else {"waste": (ace,)})))
    layout = reader.read(table.picture).layout
    assert (layout.foundations, layout.waste) == (((ace,), ()) if home else ((), (ace,)))


def test_one_card_close_up_is_listed_and_is_no_layout(reader, stage):
    reading = reader.read(loose(stage, [Placed(Card.of(12, 2), True, 0, 0, 20)]))
    assert reading.cards == [Card.of(12, 2)]
    assert reading.layout is None
    assert not reading.sure


def test_a_whole_deck_in_overlapping_hands_is_listed(reader, stage):
    order = np.random.default_rng(0).permutation(52)
    cards = [Placed(DECK[card], True, 0.24 * (n % 13), 1.15 * (n // 13), n % 3) for n, card in enumerate(order)]
    assert sorted(map(str, reader.read(loose(stage, cards)).cards)) == sorted(map(str, DECK))


@pytest.mark.parametrize("seed", range(6))
def test_a_cluttered_table_holds_no_cards(reader, seed):
    rng = np.random.default_rng(seed)
    picture = random_surface(rng, Artwork(), 800, 600)
    add_clutter(rng, Artwork(), picture, 110, 6)
    reading = reader.read(picture)
    assert not [card for card in reading.cards if isinstance(card, Card)]
    assert reading.layout is None


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 3)])
def test_a_sliver_of_a_picture_is_only_empty(reader, size):
    assert reader.read(np.full((*size, 3), 90, np.uint8)).cards == []


@pytest.mark.parametrize("column", [0, 3, 6])
def test_a_hand_on_a_column_is_a_doubt(reader, stage, column):
    cards = arrange(game(5), stage.habits)
    picture = stage.painted(cards, homography := stage.framed(cards))
    Hand.random(np.random.default_rng(column)).draw(picture, homography, column * stage.habits.pitch, -0.6, 0)
    reading = reader.read(picture)
    assert reading.layout is not None
    assert not reading.sure


@pytest.mark.parametrize("kept", [np.s_[:, 480:], np.s_[:, :-480], np.s_[330:]], ids=["left", "right", "top"])
def test_a_pile_out_of_view_is_a_doubt(reader, stage, kept):
    table = shot(stage, game(5))
    reading = reader.read(table.picture[kept])
    assert not table.matches(reading.layout)
    assert any("out of view" in doubt.text for doubt in reading.doubts)


@pytest.mark.parametrize("left", [-0.65, -2.05], ids=["with the stock", "alone"])
def test_a_waste_beyond_the_end_of_the_row_is_a_doubt(reader, stage, left):
    stage = replace(stage, habits=replace(stage.habits, stock_at=(-1.6, 1.0), waste_at=(-3.1, 1.0)))
    position = next(
        position for position in map(game, range(30)) if position.waste and position.stock and position.cards_home
    )
    cards = arrange(position, stage.habits)
    homography = stage.framed(cards)
    edge = round(mapped(np.array([(left, 1.0)]), homography)[0, 0])
    reading = reader.read(stage.painted(cards, homography)[:, edge:])
    assert not reading.layout.waste
    assert any("waste may lie out of view" in doubt.text for doubt in reading.doubts)

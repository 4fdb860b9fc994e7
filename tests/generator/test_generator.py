import cv2
import numpy as np
import pytest

from cardsight.datasets.arrangement import Placed
from cardsight.datasets.artwork import Artwork
from cardsight.datasets.cutouts import PHOTOS, deck_from_photos
from cardsight.datasets.decks import house_deck
from cardsight.datasets.optics import view, zoomed
from cardsight.datasets.paint import filled, resized
from cardsight.datasets.samples import sample
from cardsight.datasets.scene import Mark, Painter, label
from cardsight.datasets.yolo import write_data_set
from cardsight.engine.cards import DECK
from cardsight.engine.errors import CardsightError


def test_a_seed_gives_one_scene():
    first, again, other = (sample(np.random.default_rng(seed), Artwork()).picture for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_only_what_shows_is_labelled():
    cards = [Placed(None, False, 0, -0.2), Placed(DECK[0], True, 0, 0), Placed(DECK[1], True, 0, 0.3)]
    homography = zoomed(np.eye(3), 100, 100, 100)
    labels = [found for found in label(cards, house_deck(), homography, np.zeros((220, 200), np.uint8)) if found.clear]
    assert [found.card for found in labels if found.mark == Mark.INDEX] == [DECK[0], DECK[1], DECK[1]]
    assert [found.mark for found in labels if found.card is None] == [Mark.BACK_END, *[Mark.FACE_END] * 3]
    assert not label(cards, house_deck(), homography, np.ones((220, 200), np.uint8))


def test_the_yolo_data_set_has_a_label_file_for_each_picture(tmp_path):
    write_data_set(folder := tmp_path / "set", Artwork(), 10, size=256)
    pictures = sorted(folder.glob("images/*/*.jpg"))
    assert [path.parent.name for path in pictures] == ["train"] * 9 + ["val"]
    texts = [(folder / "labels" / path.parent.name / f"{path.stem}.txt").read_text() for path in pictures]
    rows = np.array([line.split() for text in texts for line in text.splitlines()], float)
    assert set(rows[:, 0]) == {0, 1, 2}
    shares = np.column_stack([rows[:, 1:5], rows[:, 5::3], rows[:, 6::3]])
    assert shares.shape[1] == 14
    assert ((shares >= 0) & (shares <= 1)).all()
    assert "kpt_shape: [5, 3]" in (folder / "data.yaml").read_text()
    with pytest.raises(FileExistsError):
        write_data_set(folder, Artwork(), 1)


def deck_photos(deck, pitch=0.9):
    rng, photos = np.random.default_rng(0), {}
    for suit, name in enumerate(PHOTOS):
        cards = [
            Placed(card, True, pitch * (n % 5), 1.2 * (n // 5) + rng.normal(0, 0.03), rng.normal(0, 2))
            for n, card in enumerate(DECK[13 * suit :][:13])
        ]
        photos[name] = filled(1600, 1200, (40, 70, 30))
        camera = zoomed(view(np.array([1.8, 1.2]), 8, 0, 1, 12), 300, 800, 600)
        Painter(deck).paint(photos[name], cards or [Placed(None, False, 1.8, 1.2)], camera)
    return photos


def test_a_deck_is_cut_out_of_five_photos():
    deck = house_deck()
    own = deck_from_photos(deck_photos(deck), "english")

    def small(picture):
        return cv2.blur(resized(picture, 48, 64), (2, 2)).astype(float)

    printed = np.array([small(deck.face(card)[3:-3, 3:-3]) for card in DECK])
    assert [np.square(printed - small(own.faces[n])).sum((1, 2, 3)).argmin() for n in range(52)] == list(range(52))
    assert (own.index.rank_y, own.index.suit_y) == pytest.approx((deck.index.rank_y, deck.index.suit_y), abs=0.02)
    assert sample(np.random.default_rng(0), Artwork(), own=own).labels


def test_touching_cards_are_refused_with_the_cause():
    with pytest.raises(CardsightError, match=r"clubs shows \d+ separate cards, not 13"):
        deck_from_photos(deck_photos(house_deck(), pitch=0.6), "english")

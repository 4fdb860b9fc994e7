"""Which pile is which, from made-up cards."""

from cardsight.engine.cards import DECK
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Position
from cardsight.vision.pieces import Piece
from cardsight.vision.piles import find_piles
from cardsight.vision.seating import seatings

CARDS = {str(card): card for card in DECK}
ASPECT, PITCH = 0.68, 0.9


def seated(columns, others, known=None, seat=1):
    """A column is its depth and its run; any other pile its lane and its card, or None for the stock."""
    faces, backs = {}, []
    for lane, (depth, run) in enumerate(columns):
        for place, name in enumerate(run := run.split()):
            centre = seat * complex(lane * PITCH, depth + 0.25 * place)
            faces[Piece(centre, 1j * seat, True, (0,), (0,), name == run[-1], 3.0)] = CARDS[name]
    for lane, name in others:
        piece = Piece(seat * complex(lane * PITCH, -1.3), 1j, bool(name), (0,), (0,) * bool(name), True, 2.0)
        faces.update({piece: CARDS[name]}) if name else backs.append(piece)
    best = seatings(find_piles([*faces, *backs], ASPECT), faces, ASPECT, known)[0]
    tops = [str(faces[pile.exposed]) for pile in best.columns.values()]
    return tops, best.waste and str(faces[best.waste.exposed])


RUNS = ["KS QH", "9C 8D", "TD", "JC", "9H", "QS", "KD"]
TOPS = [run[-2:] for run in RUNS]


def test_a_column_whose_backs_were_not_seen_is_no_waste():
    assert seated([(1.2 * (lane == 6), run) for lane, run in enumerate(RUNS)], [(0, None)]) == (TOPS, None)


def test_the_waste_is_no_card_that_a_foundation_would_hide():
    others = [(0, "5H"), (1, "7D"), (2, "6S"), (3, "8C"), (4.5, "6H")]
    assert seated([(0, run) for run in RUNS], others)[1] == "6H"


def test_a_fan_overrules_the_way_round_of_a_young_game_only():
    columns = [(0, run) for run in RUNS]
    young = Position.new_game([CARDS[run[:2]] for run in RUNS[::-1]])
    assert seated(columns, [], young, seat=-1)[0] == TOPS
    old = parse_position(" / ".join(run[:2] for run in RUNS[::-1]) + " ; stock 21 ; home 6C 6D 6H 6S")
    assert seated(columns, [], old, seat=-1)[0] != TOPS


def test_foundations_with_empty_places_between_them_are_no_waste():
    assert seated([(0, run) for run in RUNS], [(3, "3C"), (6.2, "3D")]) == (TOPS, None)

import pytest

from cardsight.engine.cards import DECK, Card
from cardsight.engine.events import Played, Seen
from cardsight.engine.game import Game
from cardsight.engine.moves import HOME, Move, legal_moves, source_of, turns_up
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Position
from cardsight.engine.rules import SCORINGS, Rules
from cardsight.engine.scoring import move_points, win_bonus


def cards(text):
    return [Card.parse(word) for word in text.split()]


def easy_deal():
    """Every card can go straight home: first the columns from the left, then the stock in draw 1."""
    order = iter(sorted(DECK, key=lambda card: card.rank))
    columns = [[next(order) for _ in range(size)][::-1] for size in range(1, 8)]
    return Position.deal([column[row] for row in range(7) for column in columns[row:]] + list(order))


def sent_home(count, rules, last_at=0.0):
    game = Game(rules, easy_deal())
    while game.position.cards_home < count:
        moves = list(legal_moves(game.position, rules))
        move = moves[0] if moves[0].target == HOME else moves[-1]
        game.apply(Played(move, last_at if game.position.cards_home == count - 1 else 0))
    return game


@pytest.mark.parametrize("thoughtful", [False, True])
def test_the_worked_opening(thoughtful):
    start = Position.new_game(cards("6D AC 9S 5C 8H QD 4H"))
    if thoughtful:
        start = parse_position("6D / (7C) AC / (2) 9S / (3) 5C / (2 JS 2C) 8H / (5) QD / (5 TC) 4H ; stock 24")
    game, scores = Game(Rules(thoughtful=thoughtful), start), []
    for word, turned in zip(("AC-F", "4H-4", "8H-3", "2C-F", "JS-6"), cards("7C TC 2C JS 3D"), strict=True):
        move = Move.parse(word)
        column = source_of(game.position, move.card)
        game.apply(Played(move))
        game.apply(Seen(column, (turned,)))
        scores.append(game.score)
    assert scores == [15, 20, 25, 40, 45]
    assert Move.parse("5C-1") in legal_moves(game.position, game.rules)
    assert turns_up(game.position, Move.parse("5C-1"))


def test_a_standard_win_in_420_seconds_earns_1667():
    assert sent_home(52, Rules(draw=1), last_at=420).score == 52 * 10 + 21 * 5 + 1667


@pytest.mark.parametrize(("home", "score"), [(0, -52), (10, -2), (15, 23), (52, 208)])
def test_the_worked_vegas_totals(home, score):
    assert sent_home(home, Rules(draw=1, scoring="vegas"), last_at=420).score == score


@pytest.mark.parametrize(
    ("move", "points"),  # standard, windows, vegas, none
    [
        ("4H-F", (10, 10, 5, 0)),
        ("AS-F", (10, 10, 5, 0)),  # from the waste
        ("AC-F", (15, 15, 5, 0)),  # with a turn-up
        ("AS-3", (5, 5, 0, 0)),
        ("AC-3", (5, 5, 0, 0)),  # only the turn-up counts
        ("2D-4", (0, 0, 0, 0)),
        ("3H-5", (-15, -15, -5, 0)),
        ("draw", (0, 0, 0, 0)),
    ],
)
def test_each_event_in_each_system(move, points):
    position = parse_position("4H / (1) AC / 2D / (3) 3S / (4) 4S / (5) KD / (6) KS ; stock 22 ; waste AS ; home 3H")
    assert Move.parse(move) in legal_moves(position, Rules())
    assert tuple(move_points(position, Move.parse(move), Rules(scoring=name)) for name in SCORINGS) == points


@pytest.mark.parametrize(
    ("draw", "scoring", "costs"),
    [
        (1, "standard", [100] * 4),
        (1, "windows", [100] * 4),
        (3, "standard", [0] * 4),
        (3, "windows", [0, 0, 20, 20]),
        (1, "vegas", [0] * 4),
        (3, "vegas", [0] * 4),
        (1, "none", [0] * 4),
    ],
)
def test_the_first_four_recycles(table, draw, scoring, costs):
    positions = [table("KS", waste="5H", home="KC", pass_number=number) for number in range(1, 5)]
    assert [-move_points(p, Move.parse("recycle"), Rules(draw, None, scoring)) for p in positions] == costs


@pytest.mark.parametrize(
    ("seconds", "standard", "windows"),
    [(0, 0, 0), (29.9, 0, 0), (30, 23333, 23333), (420, 1667, 1666), (448, 1563, 1562)],
)
def test_the_bonus(seconds, standard, windows):
    assert [win_bonus(seconds, Rules(scoring=name)) for name in SCORINGS] == [standard, windows, 0, 0]


@pytest.mark.parametrize(("seconds", "lost"), [(9.9, 0), (10, 2), (39, 6)])
def test_only_windows_charges_for_the_clock(seconds, lost):
    scores = {name: sent_home(3, Rules(1, None, name), last_at=seconds).score for name in SCORINGS}
    assert scores == {"standard": 35, "windows": 35 - lost, "vegas": -37, "none": 0}


def test_the_floor_holds_after_each_event():
    game = Game(Rules(1, None, "windows"), easy_deal())
    game.apply(Played(Move.parse("AC-F"), 0))
    game.apply(Played(Move.parse("AD-F"), 600))  # the clock takes the 10 points, and no more
    assert game.score == 15
    for move in [*["draw"] * 24, "recycle"]:
        game.apply(Played(Move.parse(move), 600))
    assert game.score == 0


def test_any_game_scores_within_its_system(walks):
    for rules, steps in walks:
        game = Game(rules, steps[0][0])
        for _, move in steps:
            game.apply(Played(move))
            expected = {"vegas": 5 * game.position.cards_home - 52, "none": 0}.get(rules.scoring, max(0, game.score))
            assert game.score == expected

import random
from dataclasses import replace

import pytest

from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.cards import DECK, Card
from cardsight.engine.errors import CardsightError, ImpossiblePositionError, UnclearPictureError
from cardsight.engine.hint import Outlook
from cardsight.engine.layout import ColumnView, Layout, Unread, complete
from cardsight.engine.moves import RECYCLE, legal_moves, objection
from cardsight.engine.notation import parse_position, position_text
from cardsight.engine.position import Guess, Position
from cardsight.engine.rules import Rules

DEAL = Layout.of(Position.deal(DECK))


def seen(layout, down=lambda column: column.down, up=lambda column: column.up):
    return replace(layout, columns=tuple(ColumnView(down(column), up(column)) for column in layout.columns))


def views(position):
    fanned = Layout.of(position)
    yield fanned
    yield seen(fanned, down=lambda column: None if column.down else 0)
    yield seen(fanned, down=lambda column: 0)
    yield replace(seen(fanned, lambda column: 0, lambda column: column.up[-1:]), waste=fanned.waste[-1:], stock=False)


def test_a_fanned_deal_needs_no_assumption():
    completion = complete(DEAL, Rules())
    assert completion.assumed == ()
    assert position_text(completion.position) == position_text(Position.new_game([c.up[0] for c in DEAL.columns]))


@pytest.mark.parametrize("down", [0, None])
def test_a_squared_deal_is_taken_as_dealt_and_says_so(down):
    completion = complete(seen(DEAL, down=lambda _: down), Rules())
    assert Layout.of(completion.position) == DEAL
    assert completion.assumed == ("The face-down cards cannot be counted; taken as 0, 1, 2, 3, 4, 5, 6.",)


def test_a_missed_edge_is_made_up_where_the_deal_has_room():
    short = seen(DEAL, down=lambda column: column.down - (column.down == 4))
    assert Layout.of(complete(short, Rules()).position) == DEAL


def test_any_view_of_a_real_game_completes_and_every_card_move_in_it_is_legal(walks):
    for rules, steps in walks:
        for truth, _ in steps[::6]:
            for layout in views(truth):
                completion = complete(layout, rules)
                completion.position.check()
                assert completion.position.stock or not layout.stock
                assert completion.assumed or not completion.position.guessed
                moves = [move for move in legal_moves(completion.position, rules) if move.card]
                assert [move for move in moves if objection(truth, move, rules)] == []


@pytest.mark.parametrize(
    "text",
    [
        "KS QH / KH QS / KD / KC / - / - / - ; stock QD ; waste QC ; home JC JD JH JS",
        "(1) KS / (1) KH / KD / KC / - / - / - ; stock JS QH ; waste QD ; home JC JD JH TS",
    ],
)
def test_a_stock_out_of_view_justifies_no_recycle_and_no_verdict(text):
    for layout in views(parse_position(text)):
        hint = plain_hint(complete(replace(layout, stock=False), Rules()).position, Rules())
        assert hint.outlook is Outlook.OPEN
        assert RECYCLE not in hint.plan


def test_the_pass_is_a_guess_only_where_it_matters():
    layout = replace(DEAL, waste=(Card.parse("KS"),))
    guessed = [Guess.PASS in complete(layout, Rules(passes=n)).position.guessed for n in (None, 1, 3)]
    assert guessed == [False, False, True]


def test_thoughtful_cards_lie_face_up_but_move_as_dealt():
    truth = Position.deal(DECK)
    layout = Layout(tuple(ColumnView(0, column.down + column.up) for column in truth.columns), stock=True)
    assert complete(layout, Rules(thoughtful=True)).position.columns == truth.columns


def test_a_card_that_is_not_read_is_never_guessed():
    with pytest.raises(UnclearPictureError, match="in column 4 cannot be read"):
        complete(seen(DEAL, up=lambda column: (Unread(5),) if column.down == 3 else column.up), Rules())


def test_two_foundations_of_one_suit_are_impossible():
    with pytest.raises(ImpossiblePositionError, match="two foundations are of one suit"):
        complete(replace(DEAL, foundations=(Card.parse("AS"), Card.parse("2S"))), Rules())


def test_any_jumble_of_cards_completes_to_52_or_is_refused():
    rng, whole = random.Random(3), 0
    for _ in range(1500):
        cards = iter(rng.sample(DECK, 52))
        piles = [tuple(next(cards) for _ in range(rng.choice((0, 1, 1, 2, 4)))) for _ in range(9)]
        columns = tuple(ColumnView(rng.choice((None, 0, 1, 3, 9)), pile) for pile in piles[:7])
        try:
            position = complete(Layout(columns, *piles[7:], rng.random() < 0.5), Rules(thoughtful=rng.random() < 0.2))
        except CardsightError:
            continue
        whole += 1
        assert len(list(position.position.slots())) == 52
    assert whole > 500


def test_the_json_and_the_drawing():
    columns = (ColumnView(2, (Card.parse("TS"), Unread(9))), ColumnView(None, (Card.parse("KD"),)), ColumnView(1))
    layout = Layout(columns, (Unread(), Card.parse("4C")), (Card.parse("AH"),), stock=True)
    assert layout.as_json() == {
        "columns": [{"down": 2, "up": ["TS", "9?"]}, {"down": None, "up": ["KD"]}, {"down": 1, "up": []}],
        "waste": ["??", "4C"],
        "foundations": ["AH"],
        "stock": True,
    }
    assert str(layout).splitlines() == [
        "Stock ##   Waste ?? 4♣   Foundations A♥",
        "    1    2    3",
        "   ##   #?   ##",
        "   ##   K♦",
        "  10♠",
        "   9?",
    ]

import random

import pytest

from cardsight.engine.cards import DECK, Card
from cardsight.engine.errors import CardsightError, ImpossiblePositionError, NotationError
from cardsight.engine.moves import Move
from cardsight.engine.notation import MAX_LINE, is_remark, parse_deal, parse_position, position_text
from cardsight.engine.position import Guess, Position

DEAL = " ".join(map(str, DECK))
POSITION = "6D / (1) TC / (2) 9S / - / (1 4H 2) 8H 7C / (5) QD / (6) ; stock 21 ; waste 2 KS ; home 4S ; pass 2"


def test_a_card_reads_in_every_spelling():
    for card in DECK:
        for text in (str(card), str(card).lower(), card.symbol, f" {card.symbol}\ufe0f"):
            assert Card.parse(text) is card
    assert Card.parse("10♢") is Card.parse("TD")


def test_a_move_reads_back(walks):
    for _, steps in walks:
        assert all(Move.parse(str(move).swapcase()) == move for _, move in steps)
    assert Move.parse("10♦-f") == Move.parse("TD-F")


@pytest.mark.parametrize("text", ["", "4H", "4H-", "4H-8", "4H-12", "1H-2", "-F", "4H-F-F", "drew"])
def test_what_is_no_move(text):
    with pytest.raises(NotationError):
        Move.parse(text)


@pytest.mark.parametrize(
    "typed",
    [
        DEAL.lower(),
        DEAL.replace("T", "10"),
        " ".join(card.symbol for card in DECK),
        *(DEAL.replace(" ", gap) for gap in (",", ", ", ";", "\t", "   ", "\u00a0", "\r\n")),
        f"\ufeff{DEAL}\r\n",
        f'"{DEAL}",,',
        str(DEAL.split()),
    ],
    ids=lambda typed: ascii(typed[:9]),
)
def test_a_deal_as_people_type_it(typed):
    assert parse_deal(typed) == DECK


@pytest.mark.parametrize(
    "typed",
    [
        POSITION.upper(),
        POSITION.lower(),
        POSITION.replace("TC", "10♣"),
        POSITION.replace(" / ", "/").replace(" ; ", ";").replace(") ", ")"),
        POSITION.replace(" ", "\t"),
        POSITION.replace("8H ", "8H, "),
        POSITION.replace("/ - /", "/ /"),
        POSITION.replace("-", "–"),
        "".join(chr(ord(letter) + 0xFEE0) if letter != " " else letter for letter in POSITION),  # full-width
        POSITION.replace("(2)", "(?? ??)"),
        f'\ufeff"{POSITION};"\r\n',
    ],
)
def test_a_position_as_people_type_it(typed):
    assert position_text(parse_position(typed)) == POSITION


def test_every_position_reads_back(walks):
    for _, steps in walks:
        assert all(parse_position(position_text(position)) == position for position, _ in steps[::5])


def test_a_deal_is_a_position_and_guesses_are_kept():
    assert parse_position(DEAL) == Position.deal(DECK)
    assert parse_position(f"{POSITION} ; guess stock down").guessed == {Guess.DOWN, Guess.STOCK}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DEAL.replace("5H", "5D"), "5D is there 2 times; 5H is missing"),
        (DEAL.replace("5H ", ""), "5H is missing"),
        (f"{DEAL} AS", "AS is there 2 times"),
        ("AS KD", "2 cards, not 52"),
        (DEAL.replace("5H", "5X"), "'5X' is not a card"),
        (DEAL.encode("utf-16").decode(errors="replace"), "save it as UTF-8"),
        (POSITION.replace("TC", "6D"), "6 of diamonds is there more than once"),
        (POSITION.replace("TC", "AS"), "Ace of spades is there more than once"),
        (position_text(Position.deal(DECK)).replace(" KS", ""), "King of spades is missing"),
        (POSITION.replace("21", "20"), "51 cards, not 52"),
        (POSITION.replace("; stock 21", ""), "add '; stock 21'"),
        (POSITION.replace("- / ", ""), "6 columns, not 7"),
        (POSITION.replace("(5)", "(7)").replace("21", "19"), "column 6 has more than 6 face-down"),
        (POSITION.replace("(5)", "(2)").replace("21", "24"), "stock and waste hold more than 24"),
        (POSITION.replace("(2) 9S", "9S (2)"), "is not a column"),
        (POSITION.replace("home", "home 3S"), "only the exposed card"),
        (POSITION.replace("pass 2", "pass 0"), "from 1 up"),
        (POSITION.replace("waste", "talon"), "'talon' is out of place"),
        ("7H " * MAX_LINE, "limit of 10,000 characters"),
        ("(9)/" * 2000, "2001 columns"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(CardsightError, match=cause):
        parse_position(text)


def test_an_illegal_run_reads_but_does_not_pass_the_check():
    position = parse_position(POSITION.replace("7C", "7D"))
    with pytest.raises(ImpossiblePositionError, match="7 of diamonds does not fit on the 8 of hearts"):
        position.check()


def test_blank_lines_empty_rows_and_comments_are_remarks():
    assert all(map(is_remark, ["", " \t", ",,,", "\ufeff# AS", '"",""']))
    assert not any(map(is_remark, [DEAL, " " * MAX_LINE + "x"]))


def test_mangled_text_reads_as_a_whole_position_or_gets_one_short_sentence(mangled):
    rng, read = random.Random(1), 0
    for _ in range(4000):
        try:
            position = parse_position(mangled(rng.choice([DEAL, POSITION, POSITION]), rng))
        except CardsightError as error:
            assert "\n" not in str(error) and len(str(error)) < 700
        else:
            read += 1
            assert not position.faults()
            assert position_text(parse_position(position_text(position))) == position_text(position)
    assert 100 < read < 3000

import random

import pytest

from cardsight.engine.errors import CardsightError
from cardsight.engine.events import Played
from cardsight.engine.game import Game
from cardsight.engine.record import MAX_RECORD, parse_record, parse_rules, record_text, rules_text
from cardsight.engine.rules import Rules

RECORD = """\
cardsight game 1
rules draw 3 passes unlimited scoring standard
start 6D / (1) AC / (2) 9S / (3) 5C / (4) 8H / (5) QD / (6) 4H ; stock 24
AC-F
seen 2 7C
4H-4 at 10
seen 7 TC
8H-3 at 12.5
seen 5 2C
undo
redo
draw at 20
seen waste ?? ?? KD
misread KD KH
KH-6 at 30 kept
unrecord
doubt A hand was in the way
position 6D / 7C / (2) 9S 8H / (3) 5C 4H / (2) JS / (5) QD / (5) TC ; stock 21 ; waste 2 KH ; home 2C
settle 40 1
end
resume
"""
HEAD = RECORD[: RECORD.index("AC-F")]


def test_every_kind_of_event_reads_back():
    game = parse_record(RECORD)
    assert record_text(game) == RECORD
    assert (list(map(str, game.moves)), game.score, game.seconds) == (["AC-F", "4H-4", "8H-3", "draw"], 40, 20)


def test_any_game_reads_back(walks):
    for rules, steps in walks:
        game = Game(rules, steps[0][0], [Played(move, 1.25 * n) for n, (_, move) in enumerate(steps)])
        again = parse_record(record_text(game))
        assert (again.rules, again.steps) == (rules, game.steps)


def test_undo_and_redo_retrace_a_game(walks):
    rules, steps = walks[0]
    game = Game(rules, steps[0][0], [Played(move) for _, move in steps])
    undone = record_text(game) + "undo\n" * len(steps)
    assert (parse_record(undone).position, parse_record(undone).score) == (game.start, 0)
    assert parse_record(undone + "redo\n" * len(steps)).steps == game.steps


def test_undo_keeps_what_was_seen():
    column = parse_record(HEAD + "AC-F\nseen 2 7C\nundo").position.columns[1]
    assert (str(column.down), str(column.up)) == ("(7C,)", "(AC,)")


@pytest.mark.parametrize(
    "typed",
    [
        RECORD.upper(),
        RECORD.lower(),
        RECORD.replace("TC", "10♣"),
        RECORD.replace(" ", "\t"),
        RECORD.replace(" ", ", "),
        "\ufeff" + RECORD.replace("\n", "\r\n"),
        RECORD.replace("\n", "  \n\n# a note\n  "),
        RECORD[RECORD.index("start") :].strip(),
        "".join(f'"{line}",,\n' for line in RECORD.splitlines()),
    ],
    ids=range(9),
)
def test_a_record_as_people_type_it(typed):
    assert parse_record(typed).steps == parse_record(RECORD).steps


def test_bare_moves_may_share_a_line():
    assert list(map(str, parse_record(HEAD + "ac–f, 4♥-4 draw").moves)) == ["AC-F", "4H-4", "draw"]


def test_rules_read_in_any_order_with_defaults_for_the_rest():
    rules = Rules(1, 2, "windows", any_card_to_empty=True, pull_backs=False, thoughtful=True)
    assert parse_rules(rules_text(rules)) == rules
    assert parse_rules("Thoughtful, scoring Vegas, draw 1") == Rules(1, 1, "vegas", thoughtful=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no 'start' line"),
        ("AC-F", "Line 1: A game record begins with"),
        ("cardsight game 2", "newer version"),
        ("rules draw 2", "Line 1: The draw must be 1 or 3"),
        ("rules draw 1 draw 3", "Write the rules as in"),
        (HEAD.replace("9S", "6D"), "Line 3: .*6 of diamonds is there more than once"),
        (HEAD + "\n9S-1", "Line 5: 9S-1 is not allowed"),
        (HEAD + "AC-F\nseen 2 QD", "Line 5: The Queen of diamonds has already been seen"),
        (HEAD + "draw at nan", "Line 4: .* is not a move or an event"),
        (HEAD + "undo", "Line 4: There is no move to take back"),
        (HEAD + "\n" * MAX_RECORD, "limit of 2,000,000 characters"),
    ],
    ids=lambda value: ascii(value[-20:]),
)
def test_a_refusal_names_its_line_and_cause(text, cause):
    with pytest.raises(CardsightError, match=cause):
        parse_record(text)


def test_a_mangled_record_replays_to_a_whole_position_or_gets_one_sentence(mangled):
    rng, events, read = random.Random(2), RECORD.splitlines(keepends=True)[3:], 0
    for _ in range(2000):
        shuffled = HEAD + "".join(rng.choices(events, k=rng.randrange(6)))
        try:
            game = parse_record(mangled(RECORD, rng) if rng.random() < 0.5 else shuffled)
        except CardsightError as error:
            assert "\n" not in str(error)
        else:
            read += 1
            assert not game.position.faults()
            assert parse_record(record_text(game)).steps == game.steps
    assert 100 < read < 1500

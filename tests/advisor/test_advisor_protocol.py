"""The engine protocol, used well and used badly."""

import json
import random
import subprocess
import sys

import pytest

from cardsight.engine.advisor.advisor import Advisor
from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.deals import shuffled
from cardsight.engine.game import sightings
from cardsight.engine.moves import Move, play
from cardsight.engine.position import Position
from cardsight.engine.protocol import Dialogue
from cardsight.engine.rules import Rules

UP = ["6D", "AC", "9S", "5C", "8H", "QD", "4H"]
NEW = {"new": {"draw": 3, "passes": None, "scoring": "none"}, "think": 0.01, "up": UP}
ODD = [None, True, -1, 0, 2, 1e999, 10**400, "", "??", "AC", "draw", "KS-9", [], ["AC"], [[]], [7], {}, {"draw": 2}]


@pytest.fixture
def say():
    dialogue = Dialogue(lambda position, rules, _think: plain_hint(position, rules))
    return lambda message: dialogue.answer(message if isinstance(message, str) else json.dumps(message))


@pytest.mark.parametrize("squared", [False, True])
def test_whole_games_one_after_another(unhurried, squared):
    dialogue, rules, wins = Dialogue(Advisor().hint), Rules(scoring="none"), 0
    for seed in range(4, 8):
        truth = Position.deal(shuffled(seed))
        message = NEW | {"up": [str(column.up[0]) for column in truth.columns]}
        while not truth.won and (word := dialogue.answer(json.dumps(message))["move"]) != "resign":
            before, move = truth, Move.parse(word)
            truth = play(truth, move, rules)
            cards = [str(card) for event in sightings(before, truth, move) for card in event.cards]
            message = {"seen": ["??"] * (len(cards) - 1) + cards[-1:] if squared else cards}
        wins += truth.won
    assert wins


def test_another_move_may_be_played_and_a_game_may_start_from_a_position(say):
    assert say(NEW)["move"] == "AC-F"
    assert say({"played": "4H-4", "seen": ["AS"]})["move"] == "AC-F"
    assert say({"new": {}, "position": "KC / - / - / - / - / - / - ; home QC KD KH KS"})["move"] == "KC-F"
    assert say({"seen": []})["outlook"] == "won"
    assert "No move was advised" in say({"seen": []})["error"]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("[1, 2", "one JSON object"),
        ("[" * 9000, "one JSON object"),
        ('{"seen": ["' + "A" * 20_000 + '"]}', "longer than the limit"),
        ({"hello": 1}, "needs 'new' or 'seen'"),
        ({"seen": "7C"}, "takes a list"),
        ({"seen": ["7X"]}, "not a card"),
        ({"seen": []}, "column 2 must be named"),
        ({"seen": ["??"]}, "column 2 must be named"),
        ({"seen": ["7C", "8C"]}, "shows 1 card, not 2"),
        ({"seen": ["QD"]}, "already been seen"),
        ({"played": "QD-F", "seen": []}, "not allowed"),
        ({"played": "draw", "seen": ["2C", "2C", "3C"]}, "already been seen"),
        ({"played": "draw", "seen": ["2C", "3C", "??"]}, "playable card must be named"),
        ({"seen": ["7C"], "think": -1}, "number of seconds"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_line_is_refused_and_changes_nothing(say, message, cause):
    say(NEW)
    assert cause in say(message)["error"]
    assert say({"seen": ["2C"]})["move"] == "2C-F"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"new": {"draw": 2}}, "1 or 3"),
        ({"new": {"drew": 3}}, "any of draw"),
        ({"new": {"pull_backs": "no"}}, "true or false"),
        ({"up": UP[:6]}, "not 6"),
        ({"up": ["AC"] * 7}, "more than once"),
        ({"position": "-"}, "either"),
    ],
)
def test_a_bad_start_ends_the_game_before_it(say, change, cause):
    say(NEW)
    assert cause in say(NEW | change)["error"]
    assert "No game" in say({"seen": ["2C"]})["error"]


def test_no_message_gets_anything_but_a_move_or_an_error(say):
    rng, errors = random.Random(1), 0
    for _ in range(1500):
        message = json.loads(json.dumps(rng.choice([NEW, {"seen": ["2C"]}, {"played": "draw", "seen": ["7C"]}])))
        part = message["new"] if "new" in message and rng.random() < 0.5 else message
        part[rng.choice([*part, "position", "think", "played"])] = rng.choice(ODD)
        line = json.dumps(message)
        cut = rng.randrange(len(line))
        reply = say(line[:cut] + rng.choice('"{\\\0,9') + line[cut + 1 :] if rng.random() < 0.2 else line)
        assert ("move" in reply) != ("error" in reply)
        errors += "error" in reply
        assert say(NEW)["move"] == "AC-F"
    assert errors > 1000


def test_the_command_answers_each_line_whatever_its_bytes():
    new = json.dumps(NEW).encode()
    lines = [b"\xef\xbb\xbf" + new, b"\xff\xfe\0", b"x" * 3_000_000, b"", new + b"\r", b'{"seen": ["2C"]}']
    command = [sys.executable, "-m", "cardsight.cli", "engine"]
    done = subprocess.run(command, input=b"\n".join(lines), capture_output=True, check=True)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply.get("move") for reply in replies] == ["AC-F", None, None, "AC-F", "2C-F"]
    assert not done.stderr

"""Statistics, the bankroll, the review, and what the drawn board does with a tap."""

from contextlib import closing
from dataclasses import replace

import pytest

from cardsight.engine import review
from cardsight.engine.cards import Card
from cardsight.engine.corrections import recounted
from cardsight.engine.deals import shuffled
from cardsight.engine.events import Ended, Played
from cardsight.engine.game import Game
from cardsight.engine.hint import Hint
from cardsight.engine.moves import DRAW, Move
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.screen import ScreenGame, best_place, safe_move
from cardsight.engine.statistics import Place, Summary, Totals, bankroll, totals
from cardsight.engine.store import Entry, Store

VEGAS = Rules(scoring="vegas", passes=3)
WIN = Summary("", 0, Rules(), over=True, won=True, score=2000, seconds=400, moves=120, marks="", in_bankroll=True)


def test_totals_are_by_rule_set_and_count_finished_games():
    games = [
        WIN,
        replace(WIN, score=2500, seconds=300, moves=130, marks="take-backs"),
        replace(WIN, won=False, score=90, seconds=20, moves=9),
        replace(WIN, score=600, seconds=15, moves=5, marks="joined late"),  # no record of time or moves
        replace(WIN, over=False, won=False, score=9000),
        replace(WIN, rules=Rules(scoring="none"), score=0),
    ]
    assert totals(games) == {
        Rules(): Totals(played=4, won=3, marked=2, best_score=2500, best_seconds=300, fewest_moves=120),
        Rules(scoring="none"): Totals(played=1, won=1, marked=0, best_score=None, best_seconds=400, fewest_moves=120),
    }


def test_the_bankroll_carries_over_until_it_is_reset():
    def save(place, rules, *events):
        store.save(Entry(Game(rules, Position.deal(shuffled(1)), [Played(DRAW), *events]), place))

    with closing(Store()) as store:
        for place, rules in ((Place.TABLE, VEGAS), (Place.TABLE, Rules()), (Place.SCREEN, VEGAS)):
            save(place, rules, Ended())
        save(Place.TABLE, VEGAS)
        assert bankroll(store.summaries(Place.TABLE)) == [0, -52, -104]
        store.reset_bankroll(Place.TABLE)
        assert bankroll(store.summaries(Place.TABLE)) == [0, -52]  # the game under way
        assert bankroll(store.summaries(Place.SCREEN)) == [0, -52]
        assert len(store.summaries(Place.TABLE)) == 3


def test_a_move_costs_what_it_loses_against_the_best():
    best = Move.parse("AC-F")

    class Judge:
        def hint(self, position, rules):
            return Hint((best,), "", "", win_chance=0.7)

        def win_chance(self, position, rules):
            return 0.4 if position.waste else 0.68

    game = Game(Rules(), parse_position("6D / (1) AC / (2) 9S / (3) 5C / (4) 8H / (5) QD / (6) 4H ; stock 24"))
    for move in ("4H-4", "draw", "AC-F"):
        game.apply(Played(Move.parse(move)))
    verdicts = [review.judge_step(step, Rules(), Judge()) for step in game.steps]
    assert [verdict.cost for verdict in verdicts] == pytest.approx([0.02, 0.3, 0])
    assert review.costliest(verdicts) == [1] and verdicts[1].better == best


@pytest.mark.parametrize(
    ("winnable", "words"), [(True, "could have been won"), (False, "could not have been won"), (None, "out of time")]
)
def test_a_deal_is_judged_only_when_its_cards_are_known(winnable, words):
    screen = ScreenGame.dealt(Rules(), Position.deal(shuffled(1)))
    screen.play(DRAW)
    assert words in review.judge_deal(screen.game, screen.deal, lambda position, rules: winnable)
    assert review.judge_deal(screen.game, None, lambda position, rules: winnable).startswith("42 cards were never seen")


def test_a_tap_prefers_home_then_a_card_then_a_space():
    position = parse_position("- / (1) 2H / (2) 9S / (3) 3C / (4) 2D / KS / (6) KH ; stock 24 ; home AH 5S")
    places = {card: best_place(position, Card.parse(card), Rules()) for card in ("2H", "2D", "KH", "KS", "9S")}
    assert {card: str(move) for card, move in places.items()} == {
        "2H": "2H-F",
        "2D": "2D-4",
        "KH": "KH-1",
        "KS": "None",
        "9S": "None",
    }


def test_no_card_goes_home_by_itself_from_a_draw_3_waste():
    position = parse_position("6D / (1) 7C / (2) 9S / (3) 5C / (4) 8H / (5) QD / (6) 4H ; stock 21 ; waste 2 AC")
    assert (safe_move(position, Rules()), safe_move(position, Rules(draw=1))) == (None, Move.parse("AC-F"))


def test_a_recount_keeps_the_playable_card():
    position = parse_position(
        "6D / (1) 7C / (2) 9S / (3) 5C / (4) 8H / (5) QD / (6) 4H ; stock 23 ; waste AC ; guess stock"
    )
    after = recounted(position, range(7), 15).position
    assert (len(after.stock), len(after.waste), after.waste[-1], after.guessed) == (15, 9, Card.parse("AC"), set())

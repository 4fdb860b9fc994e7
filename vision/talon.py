"""The draws and recycles that can bring a card to the top of the waste.

Draws are quick and often unseen. A pass in which some were missed leaves its unseen cards in the wrong place, so
moving them is one of the explanations; so, at the last, is forgetting the order.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from cardsight.engine.cards import Card, Slot, Unseen
from cardsight.engine.events import Corrected, Event, Played, Seen
from cardsight.engine.layout import Face
from cardsight.engine.moves import DRAW, RECYCLE, WASTE, Move, carry_out, may_recycle
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

_DRAW, _PAST_A_KNOWN_CARD, _RECYCLE = 0.2, 0.1, 0.8
_SHIFT, FORGET = 0.7, 6.0
_WRONG_BENEATH = 0.7


@dataclass(frozen=True, slots=True)
class Story:
    """One way in which the game may have gone on."""

    position: Position
    events: tuple[Event, ...] = ()
    cost: float = 0.0
    forgot: bool = False  # it gave up the stock's order

    def then(self, position: Position, event: Event, cost: float) -> Story:
        return Story(position, (*self.events, event), self.cost + cost, self.forgot)

    def played(self, move: Move, rules: Rules, cost: float) -> Story:
        return self.then(carry_out(self.position, move, rules), Played(move), cost)

    def costing(self, more: float) -> Story:
        return Story(self.position, self.events, self.cost + more, self.forgot)

    @property
    def moves(self) -> list[Move]:
        return [event.move for event in self.events if isinstance(event, Played)]


def turnings(story: Story, rules: Rules, most_recycles: int = 1) -> Iterator[Story]:
    """The story itself, and then with each further draw or recycle."""
    while True:
        yield story
        position = story.position
        if position.stock:
            passed = bool(position.waste) and isinstance(position.waste[-1], Card) and bool(story.events)
            story = story.played(DRAW, rules, _DRAW + _PAST_A_KNOWN_CARD * passed)
        elif most_recycles and may_recycle(position, rules):
            story, most_recycles = story.played(RECYCLE, rules, _RECYCLE), most_recycles - 1
        else:
            return


def showing(story: Story, faces: Sequence[Face], rules: Rules, most: int, forget: bool) -> list[Story]:
    """The cheapest ways for the waste to show these cards. The last, the playable one, must have been read."""
    top, known = faces[-1], set(story.position.slots())
    assert isinstance(top, Card)
    if top in known and top not in story.position.stock and top not in story.position.waste:
        return []
    found: list[Story] = []
    for turned in turnings(story, rules):
        if len(found) >= most and turned.cost > found[most - 1].cost:
            break
        tries = [turned, *(_shifted(turned, rules) if top not in known else ())]
        found += filter(None, (_bound(attempt, faces, known, rules) for attempt in tries))
        found.sort(key=lambda way: way.cost)
    if forget and (not found or found[0].cost > story.cost + FORGET):
        found[:0] = _forgotten(story, faces, rules)
    return found[:most]


def _bound(story: Story, faces: Sequence[Face], known: set[Slot], rules: Rules) -> Story | None:
    """The story with the waste's unseen cards named, if the playable one can be what shows."""
    waste, top = story.position.waste, faces[-1]
    if not waste or (waste[-1] is not top and (top in known or isinstance(waste[-1], Card))):
        return None
    named: dict[Slot, Slot] = {}
    cost = 0.0
    for depth, (slot, face) in enumerate(zip(waste[::-1], faces[:-4:-1], strict=False)):
        if isinstance(face, Card) and slot is not face:
            # An untidy waste shows old cards in no set order; only a whole fan of three gives places.
            if isinstance(slot, Unseen) and face not in known and (depth == 0 or len(faces) >= rules.draw == 3):
                named[slot] = face
            elif face not in waste and rules.draw == 3:
                cost += _WRONG_BENEATH
    if not named:
        return story.costing(cost)
    cards = tuple(card if isinstance(card := named.get(slot), Card) else None for slot in waste[-3:])
    seen = Seen(WASTE, cards[next(at for at, card in enumerate(cards) if card) :])
    return story.then(story.position.reveal(named), seen, cost)


def _shifted(story: Story, rules: Rules) -> Iterator[Story]:
    """The next draw, had the cards of a draw that was once missed lain here."""
    position, size = story.position, rules.draw
    talon = [*position.waste, *position.stock]
    if position.pass_number == 1 or not any(isinstance(slot, Card) for slot in position.stock[:size]):
        return
    starts = [at for at in range(len(talon) - size + 1) if all(isinstance(s, Unseen) for s in talon[at : at + size])]
    if starts:
        block = talon[starts[-1] : starts[-1] + size]
        waste, stock = (tuple(slot for slot in pile if slot not in block) for pile in (position.waste, position.stock))
        for at in range(min(size, len(stock) + 1)):
            moved = replace(position, waste=waste, stock=(*stock[:at], *block, *stock[at:]))
            yield story.then(moved, Corrected(moved), _SHIFT + 0.01 * at).played(DRAW, rules, _DRAW)


def _forgotten(story: Story, faces: Sequence[Face], rules: Rules) -> list[Story]:
    position = story.position
    numbers = count(1 + max((slot.number for slot in position.slots() if isinstance(slot, Unseen)), default=0))
    blank = position.reveal({slot: Unseen(next(numbers)) for slot in (*position.waste, *position.stock)})
    story = replace(story.then(blank, Corrected(blank), FORGET), forgot=True)
    ways = (_bound(turned, faces, set(blank.slots()), rules) for turned in turnings(story, rules))
    # The waste has changed, so a draw is likelier than none.
    return [way for way in ways if way][:2][-1:]

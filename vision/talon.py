"""What is believed of the talon, which is stock and waste together: its order, and how far it has been turned.

Draws are quick and often unseen, and one that is missed puts every later card of the pass in the wrong place. So the
sightings of the waste are kept, and the belief is the order under which replaying them is least surprising.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from cardsight.engine.cards import Card
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.vision.settle import LONG, STEADY
from cardsight.vision.turning import BRIEF, MISCOUNT, Order, Replay, Sighting

_EDIT, _SINGLY, _OTHER_STEP, _FORGET = 0.25, 2.0, 5.0, 7.0
_SURPRISE = 0.7  # new sightings that cost more set off a search for a better order
_BIG_SURPRISE = 1.7  # and for another way of drawing
_BEAM, _PLACES = 80, 3
_FIRST_PASS, _LONGEST_LOG = 25, 120  # sightings


@dataclass(frozen=True)
class Talon:
    """`order`, `turned` and `pass_number` are as they were before the first sighting of the `log`."""

    rules: Rules
    step: int  # how many cards are seen to be drawn at a time, whatever the rules say
    singly: bool  # threes are laid a card at a time
    order: Order
    turned: int
    pass_number: int
    log: tuple[Sighting, ...] = ()
    accepted: float = 0.0  # the log's cost when a better order was last looked for

    @staticmethod
    def of(position: Position, rules: Rules, step: int, singly: bool) -> Talon:
        return Talon(rules, step, singly, faces_of(position), len(position.waste), position.pass_number)

    @cached_property
    def now(self) -> Replay:
        """Where the sightings leave it. Only read it."""
        return self._replayed(self.order, inf)

    def heard(self, sighting: Sighting) -> tuple[Talon, bool]:
        """With one more sighting, and whether the order had to be forgotten for it."""
        if self.log and sighting.lifted_from(self.log[-1]):
            return self, False
        talon = self._from(len(self.log) - 1, forget=False) if len(self.log) > _LONGEST_LOG else self
        talon = talon._before(sighting)
        if talon.log and not (last := talon.log[-1]).played and last.cards[-1:] == sighting.cards[-1:]:
            again = replace(sighting, miss=last.miss, hidden_s=last.hidden_s)
            sighting = replace(last, weight=inf) if sighting.played else again
            grown = len(sighting.cards) > len(last.cards)  # more of a fan shows, which may place it otherwise
            talon = (
                talon._dropped(len(talon.log) - 1)._before(sighting) if grown else replace(talon, log=talon.log[:-1])
            )
        talon = talon._with_room_for(sighting)
        talon = replace(talon, order=tuple(talon.now.order), log=(*talon.log, sighting))
        if sighting.weight <= BRIEF or talon.now.cost - talon.accepted <= _SURPRISE:
            return talon, False
        accepted, talon = talon.accepted, talon._mended()
        if talon.now.cost - accepted >= MISCOUNT:
            for kept in range(max(0, len(talon.log) - 6), len(talon.log)):
                fresh, before = talon._from(kept, forget=True), replace(talon, log=talon.log[:kept])
                if before.now.cost + _FORGET + fresh.now.cost < talon.now.cost:
                    return fresh, True
        return replace(talon, accepted=talon.now.cost), False

    def fitted_to(self, position: Position) -> Talon | None:
        """With the faces that the position adds; None if the sightings do not lead to it."""
        now, faces = self.now, faces_of(position)
        if (now.pass_number, now.turned, len(now.cards)) != (position.pass_number, len(position.waste), len(faces)):
            return None
        if any(card not in (None, face) for card, face in zip(now.cards, faces, strict=True)):
            return None
        named = dict(zip(now.slots, faces, strict=True))
        return replace(self, order=tuple(named.get(slot, card) for slot, card in enumerate(now.order)))

    def without(self, card: Card) -> Talon:
        """The card was never in the talon: whatever was taken for it was misread."""
        log = (
            replace(seen, cards=seen.cards[seen.cards.index(card) + 1 :]) if card in seen.cards else seen
            for seen in self.log
            if seen.cards[-1:] != (card,)
        )
        return replace(self, order=_blanked(tuple(self.now.order), {card}), log=tuple(log))

    def _before(self, sighting: Sighting) -> Talon:
        """Without the last sighting, if the new one shows that to have been no draw of its own."""
        top = sighting.cards[-1:]
        if not self.log or (last := self.log[-1]).played or last.cards[-1:] == top:
            return self
        earlier, brief = self.log[-2].cards[-1:] if len(self.log) > 1 else (), last.weight < STEADY
        alike = any(card.rank == other.rank for card in last.cards[-1:] for other in (*top, *earlier))
        misread = alike and last.weight <= BRIEF
        part_of_fan = last.weight < LONG and self.step == 3 and last.cards == sighting.cards[: len(last.cards) or 1]
        playable = tuple(self.now.cards[: self.now.turned][-1:])
        lay_beneath = top == earlier and (sighting.played or brief or top == playable)
        # The waste is read sooner than the card that left it is believed.
        early = sighting.played and (brief or top == playable)
        return self._dropped(len(self.log) - 1) if misread or early or lay_beneath or part_of_fan else self

    def _dropped(self, at: int) -> Talon:
        log = self.log[:at] + self.log[at + 1 :]
        alone = set(self.log[at].cards).difference(self.order[: self.turned], *(seen.cards for seen in log))
        return replace(self, order=_blanked(tuple(self.now.order), alone), log=log)

    def _with_room_for(self, sighting: Sighting) -> Talon:
        """If a card shows that a full talon has no place for, the one that was seen least was misread."""
        cards = self.now.cards
        if not sighting.cards or sighting.cards[-1] in cards or None in cards or not cards:
            return self
        support = {card: sum(seen.weight for seen in self.log if seen.cards[-1:] == (card,)) for card in cards if card}
        weakest = min(support, key=support.__getitem__)
        return self.without(weakest) if support[weakest] < sighting.weight else self

    def _from(self, first: int, forget: bool) -> Talon:
        """With only the later sightings."""
        then = replace(self, order=tuple(self.now.order), log=self.log[:first]).now
        order = (None,) * len(then.cards) if forget else tuple(then.cards)
        return Talon(self.rules, self.step, self.singly, order, then.turned, then.pass_number, self.log[first:])

    def _mended(self) -> Talon:
        """Take the best single change for as long as one makes the sightings less surprising."""
        habits = [(self.step, self.singly)]
        if self.now.cost - self.accepted >= _BIG_SURPRISE or (self.log[-1].hasty and len(self.log) < _FIRST_PASS):
            habits = [(1, False), (3, False), *[(3, True)] * (self.rules.draw == 3)]
        blank = _blanked(self.order, {card for seen in self.log for card in seen.cards})
        afresh = (replace(self, step=step, singly=singly, order=blank) for step, singly in habits)
        talon, wholesale = self, [(other._rebuilt(self.now.cost), 0.0) for other in afresh]
        while True:
            best, least = talon, talon.now.cost - _EDIT
            recent = range(max(0, len(talon.log) - 3), len(talon.log))
            suspects = [card for at in recent for card in talon.log[at].cards[-1:] if card in talon.now.order]
            for order in dict.fromkeys(_rearranged(tuple(talon.now.order), suspects)):
                if (replay := talon._replayed(order, least)).cost < least:
                    best, least = replace(talon, order=tuple(replay.order)), replay.cost
            dropped = [(talon._dropped(at), talon.log[at].weight) for at in recent[:-1] if not talon.log[at].played]
            for other, price in (*dropped, *wholesale):
                if other.now.cost + price < least:
                    best, least = other, other.now.cost + price
            if best is talon:
                return talon
            talon, wholesale = best, []

    def _rebuilt(self, limit: float) -> Talon:
        """With the order filled in by a beam search over where each card may lie when it first shows.

        With threes there are few such places, and one wrong card shifts too many for single changes to mend.
        """
        beam, width = [self._start(self.order)], _BEAM if self.step == 3 else 1
        for sighting in self.log:
            # Where no draw has time to go unseen, a miscount is the likeliest surprise.
            places, dearest = (_PLACES, MISCOUNT) if sighting.hidden_s is None else (2 * _PLACES, MISCOUNT + _EDIT)
            grown = []
            for replay in beam:
                best, *others = replay.ways(sighting, sighting is self.log[-1])[:places]
                onward = (way for way in others if way[1] >= replay.turned or way[2])
                for way in (way for way in onward if way[0] < dearest):
                    grown.append(branch := replay.copy())
                    branch.take(sighting, way)
                replay.take(sighting, best)
            beam = sorted(beam + grown, key=lambda replay: replay.cost)[:width]
            beam = [replay for replay in beam if replay.cost < limit] or beam[:1]
        return replace(self, order=tuple(beam[0].order))

    def _start(self, order: Order) -> Replay:
        lists = [*order], [*order], [*range(len(order))]
        cost = _OTHER_STEP * (self.step != self.rules.draw) + _SINGLY * self.singly
        return Replay(*lists, self.turned, self.pass_number, self.rules.passes, self.step, self.singly, cost)

    def _replayed(self, order: Order, limit: float) -> Replay:
        """It stops once its cost reaches the limit. A new card takes the unseen place that is cheapest to reach."""
        replay = self._start(order)
        for sighting in self.log:
            replay.take(sighting, replay.ways(sighting, sighting is self.log[-1])[0])
            if replay.cost >= limit:
                break
        return replay


def faces_of(position: Position) -> Order:
    return tuple(slot if isinstance(slot, Card) else None for slot in position.waste + position.stock)


def _blanked(order: Order, cards: set[Card]) -> Order:
    return tuple(None if card in cards else card for card in order)


def _rearranged(order: Order, suspects: list[Card]) -> Iterator[Order]:
    """With a suspect in an unseen card's place, or with it or an unseen card moved."""
    for card in suspects:
        blank = _blanked(order, {card})
        yield from ((*blank[:at], card, *blank[at + 1 :]) for at, other in enumerate(blank) if other is None)
    for start, moved in enumerate(order):
        if moved is None or moved in suspects:
            rest = order[:start] + order[start + 1 :]
            yield from ((*rest[:at], moved, *rest[at:]) for at in range(len(order)))

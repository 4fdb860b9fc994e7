"""The talon, which is stock and waste together: its order, and how far it has been turned.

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
from cardsight.vision.settle import LASTING, LONG, STEADY

Order = tuple[Card | None, ...]  # None is a card that has not been seen

# Costs, in moves. A draw that went unseen is rare under a camera, and usual between photos or out of view.
WATCHED, UNWATCHED = 0.8, 0.15
IN_HAND = 0.5  # the playable card is lifted or covered, so that one beneath it shows
_RECYCLE, _NO_PASS_LEFT, _MISCOUNT, _PUT_BACK = 0.3, 2.0, 3.5, 5.0
_UNTIDY, _WRONG_BENEATH, _STOCK_THERE = 0.3, 1.0, 2.5
_EDIT, _OTHER_STEP, _FORGET = 0.25, 4.0, 7.0
_SURPRISE = 1.15  # a sighting that costs more sets off a search for a better order
_LONGEST_LOG = 160


@dataclass(frozen=True, slots=True)
class Sighting:
    cards: tuple[Card, ...]  # the playable one last; none if the waste was empty
    weight: float  # the cost of disbelieving it; infinite if the card was played
    miss: float = WATCHED  # the cost of each unseen draw since the last sighting
    stock: bool = False  # whether one was in view

    @property
    def played(self) -> bool:
        return self.weight == inf


@dataclass(frozen=True, slots=True)
class Account:
    """Where the sightings leave the talon."""

    cost: float
    order: Order  # the talon's, with the cards that the sightings placed
    cards: Order  # those that are left, the waste first
    turned: int  # how many are in the waste
    pass_number: int
    surprise: float = 0.0  # the last sighting's cost
    unseen: int = 0  # the draws and recycles that went unseen before it
    put_back: bool = False  # it took a draw back


def hop(turned: int, to: int, size: int, step: int) -> tuple[int, bool] | None:
    """The draws and recycles that take the waste from `turned` cards to `to`, and whether one is a recycle."""
    if to >= turned and ((to - turned) % step == 0 or to == size):
        return -((turned - to) // step), False
    if to % step == 0 or to == size:
        return 1 - (turned - size) // step - -to // step, True
    return None


@dataclass(frozen=True)
class Talon:
    """`order`, `turned` and `pass_number` are as they were before the first sighting of the `log`."""

    rules: Rules
    step: int  # by how many cards the waste is seen to grow: 1 also where threes are laid singly
    order: Order
    turned: int
    pass_number: int
    log: tuple[Sighting, ...] = ()

    @staticmethod
    def of(position: Position, rules: Rules, step: int) -> Talon:
        return Talon(rules, step, faces_of(position), len(position.waste), position.pass_number)

    @cached_property
    def account(self) -> Account:
        account = self._replay(inf)
        assert account, "room is made for every card that is played"
        return account

    def heard(self, sighting: Sighting) -> tuple[Talon, bool]:
        """With one more sighting, and whether the order had to be forgotten for it."""
        talon = self._shortened(len(self.log), forget=False) if len(self.log) > _LONGEST_LOG else self
        talon = talon._before(sighting)._with_room_for(sighting)
        talon = replace(talon, order=talon.account.order, log=(*talon.log, sighting))
        if sighting.weight < STEADY or talon.account.surprise <= _SURPRISE:
            return talon, False
        talon = talon._mended()
        if talon.account.surprise >= _MISCOUNT:
            for kept in range(max(0, len(talon.log) - 6), len(talon.log)):
                fresh = talon._shortened(kept, forget=True)
                before = replace(talon, log=talon.log[:kept]).account.cost
                if fresh._replay(talon.account.cost - before - _FORGET):
                    return fresh, True
        return talon, False

    def without(self, card: Card) -> Talon:
        """The card was never in the talon: whatever was taken for it was misread."""
        log = (
            replace(sighting, cards=sighting.cards[sighting.cards.index(card) + 1 :])
            if card in sighting.cards
            else sighting
            for sighting in self.log
            if sighting.cards[-1:] != (card,)
        )
        return replace(self, order=_blanked(self.account.order, {card}), log=tuple(log))

    def _before(self, sighting: Sighting) -> Talon:
        """Without the last sighting, if the new one shows that to have been no draw of its own."""
        if not self.log or self.log[-1].played:
            return self
        last, top = self.log[-1], sighting.cards[-1:]
        if last.cards[-1:] == top:
            return self if sighting.played else replace(self, log=self.log[:-1])
        earlier = self.log[-2].cards[-1:] if len(self.log) > 1 else ()
        brief = last.weight < STEADY and bool(last.cards)
        misread = brief and any(card.rank == last.cards[-1].rank for card in (*top, *earlier))
        part_of_fan = last.weight < LONG and self.step == 3 and last.cards == sighting.cards[: len(last.cards)]
        lay_beneath = top == earlier and (sighting.played or brief)
        return self._dropped(len(self.log) - 1) if misread or lay_beneath or (last.cards and part_of_fan) else self

    def _dropped(self, at: int) -> Talon:
        log = self.log[:at] + self.log[at + 1 :]
        alone = set(self.log[at].cards).difference(*(sighting.cards for sighting in log))
        return replace(self, order=_blanked(self.account.order, alone - set(self.order[: self.turned])), log=log)

    def _with_room_for(self, sighting: Sighting) -> Talon:
        """If a card shows that a full talon has no place for, the one that was seen least was misread."""
        cards = self.account.cards
        if not sighting.cards or sighting.cards[-1] in cards or None in cards or not cards:
            return self
        support = {card: sum(seen.weight for seen in self.log if seen.cards[-1:] == (card,)) for card in cards if card}
        weakest = min(support, key=support.__getitem__)
        return self.without(weakest) if support[weakest] < sighting.weight else self

    def _shortened(self, count: int, forget: bool) -> Talon:
        """Starting after the first sightings."""
        then = replace(self, order=self.account.order, log=self.log[:count]).account
        order = (None,) * len(then.cards) if forget else then.cards
        return Talon(self.rules, self.step, order, then.turned, then.pass_number, self.log[count:])

    def _mended(self) -> Talon:
        """Take the best single change for as long as one makes the sightings less surprising."""
        talon = self
        while True:
            best, least = talon, talon.account.cost - _EDIT
            for variant, price in talon._variants():
                if account := variant._replay(least - price):
                    best, least = replace(variant, order=account.order), account.cost + price
            if best is talon:
                return talon
            talon = best

    def _variants(self) -> Iterator[tuple[Talon, float]]:
        recent = range(max(0, len(self.log) - 3), len(self.log))
        suspects = [card for at in recent for card in self.log[at].cards[-1:] if card in self.account.order]
        for order in dict.fromkeys(_rearranged(self.account.order, suspects, self.step)):
            yield Talon(self.rules, self.step, order, self.turned, self.pass_number, self.log), 0
        for at in recent[:-1]:
            if not self.log[at].played:
                yield self._dropped(at), self.log[at].weight
        yield replace(self, step=4 - self.step, order=(None,) * len(self.order)), 0

    def _replay(self, limit: float) -> Account | None:
        """None once the cost reaches the limit. A new card takes the first unseen place that is cheapest to reach."""
        order, cards, slots = list(self.order), list(self.order), list(range(len(self.order)))
        turned, number, step = self.turned, self.pass_number, self.step
        total = _OTHER_STEP * (step != self.rules.draw)
        cost = owed = 0.0
        unseen, back = 0, False

        def place(card: Card, at: int) -> None:
            cards[at] = order[slots[at]] = card

        for sighting in self.log:
            shown, size = sighting.cards, len(cards)
            if not shown or shown[-1] in cards:
                at = cards.index(shown[-1]) + 1 if shown else 0
                cost, to, recycled, unseen = self._reach(sighting, turned, at, size, number)
            elif places := [at + 1 for at, card in enumerate(cards) if card is None]:
                ways = ((self._reach(sighting, turned, at, size, number), at) for at in places)
                (cost, to, recycled, unseen), at = min(ways)
            else:
                cost = inf
            # Sightings that disagree one after another are not all misread.
            owed += sighting.weight
            if cost >= owed:
                cost, unseen, back = sighting.weight + _STOCK_THERE * (sighting.stock and turned == size), 0, False
            else:
                owed, back, turned, number = 0, to < turned and not recycled, to, number + recycled
                if shown:
                    place(shown[-1], at - 1)
                for depth, card in enumerate(shown[-2::-1], 2):
                    if depth <= at and cards[at - depth] is None and card not in cards:
                        place(card, at - depth)
                    elif depth > at or cards[at - depth] is not card:
                        cost += _UNTIDY if card in cards[:at] else _WRONG_BENEATH
                if sighting.played:
                    turned -= 1
                    del cards[turned], slots[turned]
            total += cost
            if total >= limit:
                return None
        return Account(total, tuple(order), tuple(cards), turned, number, cost, unseen, back)

    def _reach(self, sighting: Sighting, turned: int, at: int, size: int, number: int) -> tuple[float, int, bool, int]:
        """The cheapest way for the card at a place, from 1, to show: its cost, the size of the waste after it, whether
        it takes a recycle, and how many turns went unseen."""
        stock_there = _STOCK_THERE * sighting.stock
        if at == turned or at == turned + self.step:
            unseen = int(sighting.played and at != turned)
            return unseen * sighting.miss + stock_there * (at == size), at, False, unseen
        ways = [(_PUT_BACK, at, False, 0)] if at < turned else []
        if 0 < turned - at < 3 and at and sighting.weight < LASTING and sighting.miss == WATCHED:
            ways.append((IN_HAND + stock_there * (turned == size), turned, False, 0))
        way = hop(turned, at, size, self.step)
        miscounted = -((turned - at - size * (at < turned)) // self.step), at < turned
        for (turns, recycled), slip in ((miscounted, _MISCOUNT), *([(way, 0)] if way else ())):
            unseen = max(0, turns - (not sighting.played))
            cost = slip + unseen * sighting.miss + stock_there * (at == size)
            ways.append(
                (cost + recycled * (_RECYCLE + _NO_PASS_LEFT * (number == self.rules.passes)), at, recycled, unseen)
            )
        return min(ways)


def faces_of(position: Position) -> Order:
    return tuple(slot if isinstance(slot, Card) else None for slot in position.waste + position.stock)


def _blanked(order: Order, cards: set[Card]) -> Order:
    return tuple(None if card in cards else card for card in order)


def _rearranged(order: Order, suspects: list[Card], step: int) -> Iterator[Order]:
    """With a suspect in an unseen card's place, or with it or unseen cards moved, alone or as a whole draw."""
    for card in suspects:
        blank = _blanked(order, {card})
        yield from ((*blank[:at], card, *blank[at + 1 :]) for at, other in enumerate(blank) if other is None)
    for size in dict.fromkeys((step, 1)):
        for start in range(len(order) - size + 1):
            block, rest = order[start : start + size], order[:start] + order[start + size :]
            if not any(block) or any(card in block for card in suspects):
                yield from (rest[:at] + block + rest[at:] for at in range(start % size, len(rest) + 1, size))

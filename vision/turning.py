"""Replays sightings of the waste against one order of the talon, which is stock and waste together, and prices them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import inf

from cardsight.engine.cards import Card
from cardsight.vision.settle import LASTING, LONG, STEADY

Order = tuple[Card | None, ...]  # None is a card that has not been seen

# Costs, in moves. A draw that went unseen is rare under a camera, and usual between photos or out of view.
WATCHED, UNWATCHED = 0.8, 0.15
BRIEF = STEADY / 2  # such a sighting is logged, but waits for a steady one before it changes the game
IN_HAND = 0.5  # the playable card is lifted or covered, so that one beneath it shows
MISCOUNT = 3.5
_RECYCLE, _NO_PASS_LEFT, _PUT_BACK = 0.3, 2.0, 2.8
_LONG_UNSEEN = 1.5  # three turns in a row round the end of a pass: likelier, the order is not as it is believed
_REVERSED = 3.2
_QUICKEST_S = 0.35  # a draw or a recycle
_TOO_QUICK, _TOO_QUICK_A_PASS = 1.5, 4.0  # each turn that there was no time for
_BEING_LAID = 0.9  # the first or second card of a three shows, at a table where that is not the habit
_LAID_UNSEEN = 0.35  # one does not, where it is
_HASTY, _HASTY_IN_REAL_TIME = 0.45, 1.15  # a draw; where threes are laid singly, only the first card counts, and thrice
_UNFINISHED = 1.5  # a three seemed to be half laid, and its last card never came
_UNTIDY, _WRONG_BENEATH, _STOCK_THERE, _STOCK_GONE = 0.3, 1.0, 2.5, 2.5


@dataclass(frozen=True, slots=True)
class Sighting:
    cards: tuple[Card, ...]  # the playable one last; none if the waste was empty
    weight: float  # the cost of disbelieving it; infinite if the card was then played
    miss: float = WATCHED  # the cost of each unseen draw since the last sighting
    stock: bool = False  # whether one was in view
    inferred: bool = False  # the card never showed on the waste, but was played from there
    in_hand: bool = True  # the card that was playable before may be lifted or covered
    hasty: bool = False  # it came too soon after the card before for a draw of three
    spent: bool = False  # no stock shows, at a table where one usually does
    hidden_s: float | None = None  # for how long in all the waste had been out of sight, if that limits the draws

    @property
    def played(self) -> bool:
        return self.weight == inf

    def lifted_from(self, fan: Sighting) -> bool:
        """Whether it is that fan with its playable card in the hand, which says nothing new."""
        rest = bool(self.cards) and self.cards in (fan.cards[:-1], fan.cards[:-2])
        return rest and not fan.played and self.in_hand and self.weight < LASTING and self.miss == WATCHED


# Its cost, the size of the waste after it, whether it takes a recycle, its unseen turns, and the card's place from 1.
Way = tuple[float, int, bool, int, int]


def hop(turned: int, to: int, size: int, step: int) -> tuple[int, bool] | None:
    """The draws and recycles that take the waste from `turned` cards to `to`, and whether one is a recycle."""
    if to >= turned and ((to - turned) % step == 0 or to == size):
        return -((turned - to) // step), False
    if to % step == 0 or to == size:
        return 1 - (turned - size) // step - -to // step, True
    return None


@dataclass(slots=True)
class Replay:
    """Changed in place, since a search replays many thousands of sightings."""

    order: list[Card | None]  # as it was at the start, with the cards that the sightings have placed
    cards: list[Card | None]  # those that are left, the waste first
    slots: list[int]  # where each of them is in `order`
    turned: int  # how many are in the waste
    pass_number: int
    passes: int | None
    step: int
    singly: bool
    cost: float = 0.0
    strain: float = 0.0  # the part of it that missed draws do not account for
    doubted: float = 0.0  # the weight of the sightings that have just been disbelieved
    unseen: int = 0  # the draws and recycles that went unseen before the last sighting
    put_back: bool = False  # the last sighting took a draw back
    guessed_a_pass: bool = False  # a recycle followed a play, and the draws that it takes went unseen
    previous: Sighting | None = None  # the last one that was believed
    laid: int = 0  # the cards of the next three that are on the waste already
    hidden_s: float | None = None  # of the last sighting that was believed

    def copy(self) -> Replay:
        return replace(self, order=self.order[:], cards=self.cards[:], slots=self.slots[:])

    def ways(self, sighting: Sighting, last: bool) -> list[Way]:
        """One for each place where the card may lie, cheapest first."""
        if not sighting.cards:
            return [self._way(sighting, 0, last)]
        if (top := sighting.cards[-1]) in self.cards:
            return [self._way(sighting, self.cards.index(top) + 1, last)]
        ways = sorted(self._way(sighting, at, last) for at, card in enumerate(self.cards, 1) if card is None)
        return ways or [(inf, self.turned, False, 0, 0)]

    def take(self, sighting: Sighting, way: Way) -> None:
        """Follow a sighting, or disbelieve it if that is cheaper. Several in a row are not all misread."""
        cost, to, recycled, unseen, at = way
        cards, shown = self.cards, sighting.cards
        self.doubted += sighting.weight
        if cost >= self.doubted:
            self._pay(sighting.weight + _STOCK_THERE * (sighting.stock and self.turned == len(cards)))
            self.unseen, self.put_back = 0, False
            return
        if recycled and (previous := self.previous) and previous.played:
            # The play may have emptied the waste, or been of a card that lay elsewhere.
            loose = previous.inferred and (unseen > 0 or self.unseen > 1)
            self.guessed_a_pass |= loose or (unseen > 0 and not shown)
        self.previous = sighting
        self.doubted, self.unseen, self.put_back = 0, unseen, to < self.turned and not recycled
        hasty = _HASTY if sighting.hidden_s is None else _HASTY_IN_REAL_TIME
        self.cost += sighting.hasty * hasty * (3 * (not self.laid) if self.singly else 1)
        self.hidden_s = self.hidden_s if sighting.inferred else sighting.hidden_s
        if self.turned < at < to:
            three, at = slice(self.turned, to), to
            cards[three], self.slots[three] = cards[three][::-1], self.slots[three][::-1]
        into_next = self._into_next(at)
        self.turned, self.laid = to, into_next if to == self.turned and 0 < into_next < self.step else 0
        self.pass_number += recycled
        for depth, card in enumerate(shown[::-1], 1):
            if depth <= at and cards[at - depth] is card:
                continue
            if depth <= at and cards[at - depth] is None and card not in cards:
                cards[at - depth] = self.order[self.slots[at - depth]] = card
            else:
                cost += _UNTIDY if card in cards[:at] else _WRONG_BENEATH
        self._pay(cost)
        if sighting.weight == inf:
            self.turned -= 1
            del cards[self.turned], self.slots[self.turned]

    def _pay(self, cost: float) -> None:
        self.cost += cost
        self.strain += cost * (cost >= _STOCK_GONE)

    def _into_next(self, at: int) -> int:
        return at - self.turned if self.turned < len(self.cards) else at

    def _haste(self, sighting: Sighting, turns: int, recycled: bool) -> float:
        if sighting.hidden_s is None or self.hidden_s is None or not sighting.cards:
            return 0
        room = max(1, (sighting.hidden_s - self.hidden_s) / _QUICKEST_S)
        return (_TOO_QUICK_A_PASS if recycled else _TOO_QUICK) * max(0, turns - room)

    def _way(self, sighting: Sighting, at: int, last: bool) -> Way:
        turned, size, stock_there = self.turned, len(self.cards), _STOCK_THERE * sighting.stock
        into_next, amiss, gone = self._into_next(at), 0.0, _STOCK_GONE * (sighting.spent and at != size)
        if self.singly and at != turned:
            amiss = _LAID_UNSEEN * max(into_next - self.laid - len(sighting.cards), self.laid + 1 - into_next, 0)
        elif self.laid and not self.laid < into_next <= self.step:
            amiss = _UNFINISHED
        if at == turned or at == turned + self.step:
            unseen = int(sighting.inferred and at != turned)
            return amiss + unseen * sighting.miss + stock_there * (at == size) + gone, at, False, unseen, at
        one_draw = at == turned - self.step and sighting.weight >= LONG
        ways: list[Way] = [(_PUT_BACK * (1 if one_draw else 2), at, False, 0, at)] if at < turned else []
        # A lifted card is soon played or put down again, and then the sighting is dropped from the log.
        fleeting = sighting.weight < (LASTING if last and sighting.in_hand else STEADY)
        if 0 < turned - at < 3 and at and fleeting and sighting.miss == WATCHED:
            held = IN_HAND * (turned - at) * (3 if not last else 2 if sighting.weight >= LONG else 1)
            ways.append((held + _UNFINISHED * bool(self.laid) + stock_there * (turned == size), turned, False, 0, at))
        if 0 < into_next < self.step and at < size and sighting.weight < LONG and sighting.miss == WATCHED:
            ways.append((amiss + _BEING_LAID * (not self.singly), turned, False, 0, at))
        if self.step == 3 and turned + 1 == at <= size - 2 and self.cards[turned]:
            ways.append((_REVERSED + stock_there * (at + 2 == size), at + 2, False, 0, at))
        whole = hop(turned, at, size, self.step)
        # A three that seemed half laid was the short one, and has been paid for in part.
        ahead = at - turned - self.laid if at > turned else at + size - turned + 1
        miscounted, price = (round(ahead / self.step), at < turned), MISCOUNT - _BEING_LAID * bool(self.laid)
        for (turns, recycled), slip in ((miscounted, price), *([(whole, 0)] if whole else ())):
            unseen = max(0, turns - (not sighting.inferred))
            cost = (
                slip
                + unseen * sighting.miss
                + stock_there * (at == size)
                + gone
                + self._haste(sighting, turns, recycled)
            )
            cost += _LONG_UNSEEN * (recycled and unseen > 2 and sighting.miss == WATCHED)
            cost += recycled * (_RECYCLE + _NO_PASS_LEFT * (self.pass_number == self.passes))
            ways.append((cost, at, recycled, unseen, at))
        return min(ways)

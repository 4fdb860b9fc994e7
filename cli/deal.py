"""`cardsight deal`: a shuffle, and the order in which to stack a real deck for it."""

from __future__ import annotations

import argparse
import datetime
import secrets

from cardsight.cli.options import add_json, add_rules, rules_from
from cardsight.cli.output import emit
from cardsight.engine import deals
from cardsight.engine.layout import Layout
from cardsight.engine.position import Position


def configure(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--seed", help="any number or word; it gives the same deal on every machine (default: random)")
    which.add_argument(
        "--daily",
        nargs="?",
        const=datetime.date.today(),
        type=_date,
        metavar="YYYY-MM-DD",
        help="the winnable deal of a date (default: today)",
    )
    parser.add_argument("--winnable", action="store_true", help="one that the solver has won under the rules given")
    add_json(parser)
    add_rules(parser)


def run(args: argparse.Namespace) -> int:
    rules, seed = rules_from(args), str(secrets.randbelow(10**9)) if args.seed is None else args.seed
    if args.daily:
        deck, origin = deals.daily(args.daily, rules), {"date": args.daily.isoformat()}
    else:
        deck, origin = deals.winnable(rules, seed) if args.winnable else deals.shuffled(seed), {"seed": seed}
    winnable = bool(args.daily or args.winnable)
    if args.json:
        emit({**origin, "deck": " ".join(map(str, deck)), "winnable": winnable or None})
        return 0
    # All but the deal itself is a remark, so that the output can be piped into `solve` or `hint`.
    remarks = [
        (f"The deal of {args.daily}." if args.daily else f"Seed {seed!r}.") + " It can be won." * winnable,
        *str(Layout.of(Position.deal(deck))).splitlines(),
        "Stack the deck face down in this order, the first card on top, then deal row by row from the left:",
    ]
    print(*(f"# {remark}" for remark in remarks), " ".join(card.symbol for card in deck), sep="\n")
    return 0


def _date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("give a date as in 2027-01-31") from None

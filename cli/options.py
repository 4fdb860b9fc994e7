"""The options that several commands share."""

from __future__ import annotations

import argparse
from pathlib import Path

from cardsight.engine.rules import SCORINGS, Rules


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object per line")


def add_models(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--models", type=Path, metavar="DIR", help="a folder with models trained on your own deck")


def add_rules(parser: argparse.ArgumentParser) -> None:
    rules = parser.add_argument_group("rules")
    flag = argparse.BooleanOptionalAction
    rules.add_argument("--draw", type=int, choices=(1, 3), help="cards turned at a time (default: 3)")
    rules.add_argument(
        "--passes",
        type=_passes,
        metavar="N|unlimited",
        help="passes through the stock (default: limited in Vegas only)",
    )
    rules.add_argument("--scoring", type=str.lower, choices=SCORINGS, help="(default: standard)")
    rules.add_argument("--any-card-to-empty", action=flag, help="an empty column takes any card (default: a King)")
    rules.add_argument("--pull-backs", action=flag, help="cards may come back from a foundation (default: yes)")
    rules.add_argument("--thoughtful", action=flag, help="every card is dealt face up (default: no)")


def rules_from(args: argparse.Namespace, base: Rules | None = None) -> Rules:
    """The rules that the options ask for; those not given come from `base` or the defaults."""
    names = ("draw", "scoring", "any_card_to_empty", "pull_backs", "thoughtful")
    changes = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    if args.passes is not None:
        changes["passes"] = args.passes or None
    return (base or Rules()).varied(**changes)


def _passes(text: str) -> int:
    """0 stands for unlimited, since None means that the option was not given."""
    if text.lower() == "unlimited":
        return 0
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a number from 1 up, or 'unlimited'")
    return int(text)

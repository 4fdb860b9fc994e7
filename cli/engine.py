"""`cardsight engine`: the advisor on standard input and output."""

from __future__ import annotations

import argparse

from cardsight.cli.lines import lines_of, open_input
from cardsight.cli.output import emit
from cardsight.engine.advisor.advisor import Advisor
from cardsight.engine.advisor.warmup import warm_up
from cardsight.engine.protocol import Dialogue


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'Send one JSON object a line, first {"new": {"draw": 3}, "up": [7 cards]}, then {"seen": [cards]}.'


def run(_args: argparse.Namespace) -> int:
    warm_up()
    dialogue = Dialogue(Advisor().hint)
    with open_input("-") as stream:
        for line in lines_of(stream):
            if line.strip():
                emit(dialogue.answer(line))
    return 0

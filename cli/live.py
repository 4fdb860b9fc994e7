"""`cardsight live`: the window."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING

from cardsight.cli.options import add_models, add_rules, rules_from
from cardsight.gui.platform import require_screen

if TYPE_CHECKING:
    from cardsight.gui.session import Session
    from cardsight.gui.window import Window


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help="a camera's number or name, a stream's address, a video, a photo or a folder (default: the last camera)",
    )
    add_models(parser)
    add_rules(parser)


def run(args: argparse.Namespace) -> int:
    require_screen()
    from cardsight.vision.cameras import find_source

    source = find_source(args.source) if args.source else None
    return open_window(args, lambda window: window.controls.open(source) if source else window.controls.start())


def open_window(args: argparse.Namespace, begin: Callable[[Window], object]) -> int:
    """Rule options hold for this run only; those not given are the remembered ones."""
    from cardsight.gui import app

    def start(window: Window) -> None:
        session = window.session
        asked = session.settings.rules_chosen or bool(args.draw or args.scoring)
        session.configure(remember=False, rules=rules_from(args, session.settings.rules), rules_chosen=asked)
        begin(window)

    return app.run(start, _open_demo, args.models)


def _open_demo(session: Session) -> None:
    from cardsight.cli.demo import show

    show(session)

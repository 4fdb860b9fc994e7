"""`cardsight hint`: the best move for each photo or position."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import cardsight
from cardsight.cli.lines import lines_of, open_text
from cardsight.cli.options import add_json, add_models, add_rules, rules_from
from cardsight.cli.output import complain, emit, layout_fields, progress, refuse
from cardsight.engine.errors import CardsightError
from cardsight.engine.layout import Layout
from cardsight.engine.notation import is_remark, position_text

if TYPE_CHECKING:
    from cardsight.advice import Advice
    from cardsight.vision.patches import Array
    from cardsight.vision.reading import Reading

_CARD_OR_COUNT = re.compile(r"(?:^|[\s,/;])(?:(?:10|[2-9atjqk])[cdhs♠-♧]|\(\d\))(?![\w.])", re.I)


@dataclass(frozen=True)
class _Input:
    label: str  # names it in messages
    path: Path | None = None  # of a photo
    text: str = ""  # of a position


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="PHOTO|POSITION",
        help="a photo or a folder of photos; a position or a deal in quotes; a text file of them, or - for stdin",
    )
    parser.add_argument("--picture", type=Path, metavar="OUT.png", help="draw the move on the photo, and save it here")
    add_models(parser)
    add_json(parser)
    add_rules(parser)


def run(args: argparse.Namespace) -> int:
    status, inputs = 0, []
    for word in args.inputs:
        try:
            inputs += _inputs(word)
        except (CardsightError, OSError) as error:
            status = refuse(error, word, {"file": word, **_fields(None, None)} if args.json else None)
    photos = {given.path.resolve() for given in inputs if given.path}
    for number, given in enumerate(progress(inputs, "hint"), 1):
        out = args.picture
        if out and len(inputs) > 1:
            out = out.with_stem(f"{out.stem}-{number}")
        if out and out.resolve() in photos:
            raise CardsightError(f"{out} is one of the photos; give --picture another name.")
        status |= _answer(given, args, out)
    return status


def _inputs(word: str) -> Iterator[_Input]:
    path = Path(word)
    if word == "-":
        yield from _positions(word)
    elif not os.path.exists(word) and len(_CARD_OR_COUNT.findall(word)) > 1:  # noqa: PTH110 (too long a name is False)
        yield _Input(word if len(word) < 40 else f"{word[:36]}...", text=word)
    elif path.is_dir():
        from cardsight.vision.files import photos_in

        yield from (_Input(str(photo), photo) for photo in photos_in(path))
    elif path.suffix.lower() in (".txt", ".csv"):
        yield from _positions(word)
    else:
        yield _Input(word, path)


def _positions(name: str) -> list[_Input]:
    with open_text(name) as stream:
        lines = [(number, line) for number, line in enumerate(lines_of(stream), 1) if not is_remark(line)]
    if not lines:
        raise CardsightError("It holds no position.")
    return [_Input(f"{name}, line {number}", text=line) for number, line in lines]


def _answer(given: _Input, args: argparse.Namespace, out: Path | None) -> int:
    picture = reading = layout = advice = None
    source = {"file": given.label} if given.path else {"input": given.text}
    status = 0
    try:
        if given.path:
            from cardsight.vision.files import load_photo

            picture = load_photo(given.path)
            reading = cardsight.read(picture, models=args.models)
            layout = reading.layout
        advice = cardsight.hint(reading or given.text, rules_from(args))
    except CardsightError as error:
        caption = [f"No move can be given. {error}"]
        if layout and not args.json:
            print(given.label, layout, sep="\n", end="\n\n", flush=True)
        record = {**source, **_fields(None, layout), "doubts": [d.text for d in reading.doubts] if reading else []}
        status = refuse(error, given.label, {**record, "reason": str(error)} if args.json else None)
    else:
        layout, caption = layout or Layout.of(advice.position), _sentences(advice)
        if args.json:
            emit({**source, **_fields(advice, layout)})
        else:
            print(*([given.label] if given.path else []), layout, "", *caption, sep="\n", end="\n\n", flush=True)
    if out and picture is not None and reading:
        status |= _draw(picture, reading, advice, caption, out)
    elif out and advice:
        complain("A move can be drawn on a photo only.", given.label)
        status = 1
    return status


def _sentences(advice: Advice) -> list[str]:
    chance = advice.win_chance
    return [
        f"{advice.action}. {advice.reason}",
        *(f"Not sure: {doubt}" for doubt in advice.doubts),
        *([f"Chance of winning: about {chance:.0%}."] if chance is not None and advice.move and advice.sure else []),
        *(f"Assumed: {assumption}" for assumption in advice.assumed),
    ]


def _fields(advice: Advice | None, layout: Layout | None) -> dict[str, object]:
    if advice is None:
        return {"move": None, "win_chance": None, "sure": False, "assumed": [], **layout_fields(layout)}
    return {
        "move": advice.move and str(advice.move),
        "action": advice.action,
        "reason": advice.reason,
        "plan": list(map(str, advice.plan)),
        "outlook": advice.outlook,
        "win_chance": advice.win_chance and round(advice.win_chance, 3),
        "sure": advice.sure,
        "assumed": advice.assumed,
        "doubts": advice.doubts,
        "position": position_text(advice.position),
        **layout_fields(layout),
    }


def _draw(picture: Array, reading: Reading, advice: Advice | None, caption: list[str], out: Path) -> int:
    from cardsight.vision.annotate import annotated
    from cardsight.vision.files import save_photo

    try:
        save_photo(annotated(picture, reading, advice.move if advice else None, caption), out)
    except (CardsightError, OSError) as error:
        complain(error, out)
        return 1
    return 0

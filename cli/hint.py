"""`cardsight hint`: the best move for each photo or position."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import cardsight
from cardsight.cli.ahead import ahead
from cardsight.cli.lines import lines_of, open_input
from cardsight.cli.options import add_json, add_models, add_rules, rules_from
from cardsight.cli.output import complain, emit, layout_fields, progress, refuse, sentence
from cardsight.engine.advisor.warmup import is_compiled, warm_up
from cardsight.engine.errors import CardsightError
from cardsight.engine.layout import Layout
from cardsight.engine.notation import is_remark, position_text
from cardsight.engine.rules import Rules
from cardsight.gui.wording import chance_words

if TYPE_CHECKING:
    from cardsight.advice import Advice
    from cardsight.vision.patches import Array
    from cardsight.vision.reading import Reading

# Tells a position that was mistyped from a file that is missing.
_CARD = re.compile(r"\b(?:10|[2-9atjqk])(?:[cdhs]\b(?!\.)|[♠-♧])", re.IGNORECASE)


@dataclass(frozen=True)
class _Case:
    """One input, and what is learnt of it before an error, if there is one."""

    label: str  # a photo's path, or where a position came from
    text: str | None = None  # of a position
    picture: Array | None = None
    reading: Reading | None = None
    advice: Advice | None = None
    error: Exception | None = None

    @property
    def layout(self) -> Layout | None:
        if self.reading:
            return self.reading.layout
        return Layout.of(self.advice.position) if self.advice else None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="PHOTO|POSITION",
        help="a photo or a folder of photos; a position or a deal in quotes; a text file of them, or - for stdin",
    )
    parser.add_argument("--picture", type=Path, metavar="OUT.png", help="save a picture with the move drawn on it")
    add_models(parser)
    add_json(parser)
    add_rules(parser)


def run(args: argparse.Namespace) -> int:
    cases = [case for word in args.inputs for case in _cases(word)]
    outs = [args.picture] * len(cases)
    if args.picture and len(cases) > 1:
        outs = [args.picture.with_stem(f"{args.picture.stem}-{number + 1}") for number in range(len(cases))]
    photos = {Path(case.label).resolve() for case in cases if case.text is None and not case.error}
    if photos & {out.resolve() for out in outs if out}:
        raise CardsightError("The picture would overwrite a photo; give --picture another name.")
    status = 0
    with ahead(_looker(args.models) if photos else lambda case: case, cases) as futures:
        if photos and is_compiled():
            warm_up()  # while the first photo is being read
        elif sys.stderr.isatty() and not is_compiled():
            complain("The first hint compiles the search, which can take a minute; later ones are quick.")
        for out, future in zip(progress(outs, "hint"), futures, strict=True):
            case = _advised(future.result(), rules_from(args))
            status |= _report(case, args.json)
            if out and (case.reading or case.advice):
                status |= _draw(case, out)
    return status


def _cases(word: str) -> list[_Case]:
    path = Path(word)
    try:
        if not os.path.exists(word) and len(_CARD.findall(word)) > 2:  # noqa: PTH110 (Path raises on a long name)
            return [_Case(word if len(word) < 40 else f"{word[:36]}...", word)]
        if word == "-" or path.suffix.lower() in (".txt", ".csv"):
            with open_input(word) as stream:
                lines = [(number, line) for number, line in enumerate(lines_of(stream), 1) if not is_remark(line)]
            if not lines:
                raise CardsightError("It holds no position.")
            return [_Case(f"{word}, line {number}", line) for number, line in lines]
        if path.is_dir():
            from cardsight.vision.files import photos_in

            return [_Case(str(photo)) for photo in photos_in(path)]
    except (CardsightError, OSError) as error:
        return [_Case(word, error=error)]
    return [_Case(word)]


def _looker(models: Path | None) -> Callable[[_Case], _Case]:
    from cardsight.vision.files import load_photo
    from cardsight.vision.table import TableReader

    reader = TableReader(models)

    def look(case: _Case) -> _Case:
        if case.error or case.text is not None:
            return case
        try:
            picture = load_photo(Path(case.label))
        except CardsightError as error:
            return replace(case, error=error)
        return replace(case, picture=picture, reading=reader.read(picture))

    return look


def _advised(case: _Case, rules: Rules) -> _Case:
    try:
        return case if case.error else replace(case, advice=cardsight.hint(case.reading or case.text or "", rules))
    except CardsightError as error:
        return replace(case, error=error)


def _report(case: _Case, as_json: bool) -> int:
    if not as_json and case.layout:
        said = ["", *_sentences(case.advice)] if case.advice else []
        print(case.label, case.layout, *said, sep="\n", end="\n\n", flush=True)
    if case.error:
        return refuse(case.error, case.label, _fields(case) if as_json else None)
    if as_json:
        emit(_fields(case))
    return 0


def _sentences(advice: Advice) -> list[str]:
    chance = advice.win_chance if advice.move and advice.sure else None
    return [
        f"{advice.action}. {advice.reason}",
        *(f"Not sure: {doubt}" for doubt in advice.doubts),
        *([] if chance is None else [f"Chance of winning: {chance_words(chance)}."]),
        *(f"Assumed: {assumption}" for assumption in advice.assumed),
    ]


def _fields(case: _Case) -> dict[str, object]:
    advice = case.advice
    return {
        **({"file": case.label} if case.text is None else {"input": case.text}),
        "move": str(advice.move) if advice and advice.move else None,
        "action": advice and advice.action,
        "reason": advice.reason if advice else sentence(case.error or ""),
        "plan": list(map(str, advice.plan)) if advice else [],
        "outlook": advice and advice.outlook,
        "win_chance": advice and advice.win_chance and round(advice.win_chance, 3),
        "sure": bool(advice and advice.sure),
        "assumed": advice.assumed if advice else [],
        "doubts": [doubt.text for doubt in case.reading.doubts] if case.reading else [],
        "position": advice and position_text(advice.position),
        **layout_fields(case.layout),
    }


def _draw(case: _Case, out: Path) -> int:
    from cardsight.vision.annotate import annotated
    from cardsight.vision.files import save_photo

    advice, picture, reading = case.advice, case.picture, case.reading
    if picture is None or reading is None:
        from cardsight.cli.sketch import sketch

        assert advice
        picture, reading = sketch(advice.position)
    caption = _sentences(advice) if advice else [f"No move can be given. {case.error}"]
    try:
        save_photo(annotated(picture, reading, advice.move if advice else None, caption), out)
    except (CardsightError, OSError) as error:
        return refuse(error, out, None)
    return 0

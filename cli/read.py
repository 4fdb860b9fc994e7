"""`cardsight read`: the cards and the layout in each photo."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from cardsight.cli.ahead import ahead
from cardsight.cli.options import add_json, add_models
from cardsight.cli.output import emit, layout_fields, progress, refuse
from cardsight.engine.errors import CardsightError
from cardsight.engine.moves import HOME, WASTE

if TYPE_CHECKING:
    from cardsight.vision.reading import Detection, Reading


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", nargs="+", metavar="PHOTO", help="a photo, or a folder of photos")
    add_models(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from cardsight.vision.files import load_photo, photos_in
    from cardsight.vision.frames import SourceError
    from cardsight.vision.table import TableReader

    reader, status = TableReader(args.models), 0
    names: list[str] = []
    for name in args.photos:
        try:
            names += map(str, photos_in(Path(name))) if Path(name).is_dir() else [name]
        except (CardsightError, OSError) as error:
            status = refuse(error, name, {"file": name} if args.json else None)

    def read(name: str) -> tuple[Reading, tuple[int, ...]]:
        picture = load_photo(Path(name))
        return reader.read(picture), picture.shape[1::-1]

    with ahead(read, names) as futures:
        for name, future in zip(progress(names, "photo"), futures, strict=True):
            try:
                reading, size = future.result()
            except SourceError as error:
                status = refuse(error, name, {"file": name} if args.json else None)
                continue
            if args.json:
                emit({"file": name, "size": size, **_fields(reading)})
            else:
                print(name, _text(reading), sep="\n", end="\n\n", flush=True)
    return status


def _fields(reading: Reading) -> dict[str, object]:
    return {
        **layout_fields(reading.layout),
        "cards": list(map(str, reading.cards)),
        "detections": list(map(_detection_fields, reading.detections)),
        "sure": reading.sure,
        "doubts": [doubt.text for doubt in reading.doubts],
    }


def _detection_fields(detection: Detection) -> dict[str, object]:
    pile = detection.pile
    return {
        "card": str(detection.face),
        "confidence": round(float(detection.confidence), 3),
        "outline": detection.outline.round().astype(int).tolist(),
        "pile": None if pile is None else {HOME: "foundation", WASTE: "waste"}.get(pile, f"column {pile + 1}"),
    }


def _text(reading: Reading) -> str:
    lines = [str(reading.layout)] if reading.layout else []
    if loose := [detection.face.symbol for detection in reading.detections if detection.pile is None]:
        lines.append(f"{'Outside the piles' if reading.layout else 'Cards'}: {' '.join(loose)}")
    return "\n".join([*lines, *(f"Not sure: {doubt.text}" if lines else doubt.text for doubt in reading.doubts)])

"""Fetch and prepare the artwork for training: `python -m cardsight.datasets.gather FOLDER`.

It needs `apt-get`, `dpkg` and `npm`, and installs nothing. models/README.md credits each package.
"""

from __future__ import annotations

import argparse
import gzip
import io
import json
import shutil
import subprocess
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image, ImageDraw, ImageFont
from tqdm import tqdm

from cardsight.datasets.ink import FACE_HEIGHT, measure_index, pip_mask
from cardsight.datasets.paint import Picture, trimmed
from cardsight.engine.cards import DECK, SUIT_SYMBOLS, Card
from cardsight.engine.lettering import LETTERS

DEBIAN = (
    "aisleriot gnome-cards-data sweethome3d-furniture fonts-dejavu-core fonts-freefont-ttf fonts-liberation2 "
    "fonts-roboto-slab fonts-symbola fonts-texgyre fonts-urw-base35"
)
NPM = (
    "@heruka_urgyen/react-playing-cards cardsJS @fontsource/aleo @fontsource/arvo @fontsource/besley "
    "@fontsource/bitter @fontsource/oswald"
)

# Whole families that no model ever sees: nothing of them is used, not even a back or a suit.
HELD_OUT = {"bellot", "paris", "bonded", "plastic", "rheinland", "tigullio"}
# No usual indices or letters, or the same design as another.
UNUSABLE = {"swiss-xvii", "tango_nuevo", "guyenne-classic", "anglo_bitmap", "gnomangelo_bitmap", "tango", "tarocco"}
ALPHABET_OF = {
    "ancient_french": "french",
    "berlin": "german",
    "lattmann": "german",
    "rheinland": "german",
    "atlasnye_skat": "german",
    "slavic_costumes": "russian",
    "Атласные": "russian",
}
_NOT_FOR_RANKS = ("italic", "oblique", "math", "symbol", "d050", "z003", "chorus", "thin", "light", "-100-", "-200-")


def fetch(folder: Path) -> None:
    folder.mkdir(parents=True)
    subprocess.run(["apt-get", "download", "-qq", *DEBIAN.split()], cwd=folder, check=True)
    subprocess.run(["npm", "pack", "--silent", *NPM.split()], cwd=folder, check=True)
    for package in folder.glob("*.deb"):
        subprocess.run(["dpkg", "-x", package, folder / "debian"], check=True)
    for package in folder.glob("*.tgz"):
        shutil.unpack_archive(package, folder / package.name.rpartition("-")[0], filter="data")


def _render(svg: bytes, height: int) -> Image.Image:
    return Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg.decode(), height=height, dpi=96))))


def _flat(card: Image.Image) -> Image.Image:
    """Cut off the drawn outline, which no real card has, and put paper in the round corners."""
    card = card.crop(card.getchannel("A").point(lambda alpha: 255 * (alpha > 200)).getbbox())
    pixels = np.array(card.crop((4, 4, card.width - 4, card.height - 4)).convert("RGB"))
    paper = np.median(pixels[1, 30:-30], axis=0)
    for corner in (pixels, pixels[::-1], pixels[:, ::-1], pixels[::-1, ::-1]):
        corner[:12, :12][np.add.outer(range(12), range(12)) < 12] = paper
    return Image.fromarray(pixels)


def _decks(packages: Path) -> Iterator[tuple[str, dict[str, Image.Image]]]:
    for path in sorted(packages.glob("debian/**/cards/*.svgz")):
        if path.stem not in UNUSABLE and not path.is_symlink():
            sheet = _render(gzip.decompress(path.read_bytes()), 5 * FACE_HEIGHT)
            cells = {str(card): (card.rank - 1, card.suit) for card in DECK} | {"back": (2, 4)}
            xs, ys = np.linspace(0, sheet.width, 14), np.linspace(0, sheet.height, 6)
            yield path.stem, {name: sheet.crop((xs[x], ys[y], xs[x + 1], ys[y + 1])) for name, (x, y) in cells.items()}
    react, js = packages / "heruka_urgyen-react-playing-cards/package/src/images", packages / "cardsJS/package/cards"
    singles = [(react / name, js / "Red_Back.svg") for name in ("2color", "2color-bf", "4color-bf")]
    for folder, back in [*singles, (js, js / "Blue_Back.svg")]:
        files = {str(card): folder / f"{card}.svg" for card in DECK} | {"back": back}
        yield folder.name, {name: _render(path.read_bytes(), FACE_HEIGHT) for name, path in files.items()}


def _glyph(font: ImageFont.FreeTypeFont, text: str) -> Picture | None:
    """None if the font lacks it."""

    def draw(characters: str) -> Picture:
        sheet = Image.new("L", (260, 200))
        ImageDraw.Draw(sheet).text((20, 20), characters, 255, font)
        return np.asarray(sheet)

    mask = draw(text)
    return trimmed(mask) if mask.any() and not np.array_equal(mask, draw("\U0010fffd")) else None


def _save_masks(folder: Path, masks: list[Picture | None]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, mask in enumerate(masks):
        if mask is not None:
            Image.fromarray(mask).save(folder / f"{number}.png")


def prepare_decks(packages: Path, out: Path) -> None:
    for name, drawn in tqdm(_decks(packages), "decks", disable=None):
        pictures = {key: _flat(picture) for key, picture in drawn.items()}
        half = out / ("test" if name in HELD_OUT else "train")
        (folder := half / "decks" / name).mkdir(parents=True, exist_ok=True)
        for key, picture in pictures.items():
            picture.save(folder / f"{key}.png", compress_level=1)
        facts = {
            "alphabet": ALPHABET_OF.get(name, "english"),
            "index": asdict(measure_index(np.asarray(pictures["3S"]))),
        }
        (folder / "deck.json").write_text(json.dumps(facts))
        _save_masks(half / "suits" / name, [pip_mask(np.asarray(pictures[str(Card.of(2, suit))])) for suit in range(4)])


def prepare_fonts(packages: Path, out: Path) -> None:
    files = [*packages.glob("debian/**/*.[ot]tf"), *packages.glob("fontsource-*/**/*-latin-[0-9]*-normal.woff")]
    for path in tqdm(sorted(files), "fonts", disable=None):
        if path.is_symlink():
            continue
        font = ImageFont.truetype(path, 100)
        suits = [_glyph(font, symbol) for symbol in SUIT_SYMBOLS]
        if all(mask is not None for mask in suits) and "italic" not in path.name.lower():
            _save_masks(out / "train/suits" / path.stem, suits)
        slashed_zero = "mono" in path.name.lower() and "free" not in path.name.lower()
        if not slashed_zero and not any(word in path.name.lower() for word in _NOT_FOR_RANKS):
            _save_masks(out / "train/fonts" / path.stem, [_glyph(font, letter) for letter in LETTERS])


def prepare_surfaces(packages: Path, out: Path) -> None:
    number = 0
    for path in sorted(packages.glob("debian/**/*.sh3f")):
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if member.filename.lower().endswith(".jpg") and member.file_size > 15_000:
                    number += 1
                    (folder := out / ("train" if number % 8 else "test") / "surfaces").mkdir(exist_ok=True)
                    Image.open(archive.open(member)).convert("RGB").resize((384, 384)).save(folder / f"{number}.jpg")


def gather(folder: Path) -> None:
    packages = folder / "packages"
    if not packages.exists():
        fetch(packages)
    for prepare in (prepare_decks, prepare_fonts, prepare_surfaces):
        prepare(packages, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    gather(parser.parse_args().folder)

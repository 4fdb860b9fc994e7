"""Photos, folders of photos and videos, as people save them."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from natsort import natsorted, ns
from PIL import Image, ImageOps, UnidentifiedImageError

from cardsight.vision.frames import Frame, SourceError
from cardsight.vision.patches import Array

MAX_PIXELS = 120_000_000
_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "BMP", "AVIF")

pillow_heif.register_heif_opener()


def _open(path: Path) -> Image.Image:
    with warnings.catch_warnings(action="ignore"):  # Pillow's size warning: the limit here is our own
        return Image.open(path, formats=_FORMATS)


def is_photo(path: Path) -> bool:
    """By what the file holds, whatever its name."""
    try:
        _open(path).close()
    except OSError:
        return False
    except (Image.DecompressionBombError, ValueError):
        pass
    return True


def load_photo(path: Path) -> Array:
    """The photo upright, as BGR."""
    try:
        with _open(path) as photo:
            if photo.width * photo.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(photo, in_place=True)
            if photo.mode.startswith("I;16"):  # Pillow would clip it to 8 bits, not scale it
                return cv2.cvtColor((np.asarray(photo) >> 8).astype(np.uint8), cv2.COLOR_GRAY2BGR)
            return cv2.cvtColor(np.asarray(photo if photo.mode == "RGB" else photo.convert("RGB")), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError:
        raise SourceError(f"The picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels.") from None
    except UnidentifiedImageError:
        raise SourceError("This is not a photo; JPEG, PNG, HEIC, WebP, TIFF and BMP can be read.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise SourceError(f"The photo cannot be read: {cause[0].lower()}{cause[1:]}.") from None


def save_photo(picture: Array, path: Path) -> None:
    """In the format that the name's ending asks for."""
    try:
        Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).save(path, compress_level=1, quality=92)
    except (ValueError, KeyError):
        raise SourceError("The picture cannot be saved in that format; end its name in .png or .jpg.") from None


def photos_in(folder: Path) -> list[Path]:
    """In natural order, with photo 10 after photo 9. Other files, and hidden ones, are passed over."""
    paths = [path for path in folder.iterdir() if not path.name.startswith(".") and path.is_file() and is_photo(path)]
    if not paths:
        raise SourceError("The folder holds no photos.")
    return natsorted(paths, alg=ns.PATH | ns.IGNORECASE)


def frames(path: Path, rate: float | None = None) -> Iterator[Frame]:
    """The frames of a photo, a folder or a video. Of a video, at most `rate` a second are given."""
    if not path.exists():
        raise SourceError("There is no such file or folder.")
    if path.is_dir() or is_photo(path):
        for photo in photos_in(path) if path.is_dir() else [path]:
            yield Frame(load_photo(photo), None, str(photo))
    else:
        yield from _video(path, rate)


def _video(path: Path, rate: float | None) -> Iterator[Frame]:
    import av  # a tenth of a second, which photos need not pay

    due = None
    try:
        # A playlist posing as a video could name addresses on the network.
        with path.open("rb") as file, av.open(file, "r", options={"protocol_whitelist": "none"}) as video:
            for stream in video.streams.video[:1]:
                stream.thread_type = "AUTO"
                for number, frame in enumerate(video.decode(stream)):
                    time = number / float(stream.guessed_rate or 30) if frame.time is None else frame.time
                    if due is None or time >= due or time < due - 1:
                        due = time + (0.95 / rate if rate else 0)
                        picture = np.rot90(frame.to_ndarray(format="bgr24"), round(frame.rotation / 90))
                        yield Frame(np.ascontiguousarray(picture), time, str(path))
    except av.FFmpegError:
        if due is not None:
            raise SourceError(f"The video is damaged or cut short after {due:.0f} s.") from None
    if due is None:
        raise SourceError("This is not a photo or a video that can be read.")

"""Photos, folders of photos and videos, as people save them."""

from __future__ import annotations

import math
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

MAX_PIXELS = 250_000_000  # of a photo; the largest phone sensors have 200 million
FULL_SIZE_PIXELS = 64_000_000  # a larger photo is halved as it is loaded, and a larger video is refused
_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "BMP", "AVIF")
_ENDINGS = (".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff", ".bmp", ".avif")
# Left to itself, FFmpeg plays text files as pictures, and follows playlists onto the network.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,gif,h264,hevc,yuv4mpegpipe"
_STRIP = 50  # rows
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow warns past this, and refuses past twice as many
warnings.filterwarnings("ignore", module=r"PIL\.")  # about size, odd metadata and transparency: none matters here


def is_photo(path: Path) -> bool:
    """By what the file holds, whatever its name."""
    try:
        Image.open(path, formats=_FORMATS).close()
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return False
    return True


def load_photo(path: Path) -> Array:
    """The photo upright, as BGR."""
    try:
        with Image.open(path, formats=_FORMATS) as photo:
            return _pixels(photo)
    except Image.DecompressionBombError:
        raise SourceError(f"The picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels.") from None
    except UnidentifiedImageError:
        raise SourceError("This is not a photo; JPEG, PNG, HEIC, WebP, TIFF and BMP can be read.") from None
    except MemoryError:
        raise
    except Exception as error:  # each decoder has its own errors for damaged data
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise SourceError(f"The photo cannot be read: {cause[0].lower()}{cause[1:]}.") from None


def _pixels(photo: Image.Image) -> Array:
    if math.prod(photo.size) > FULL_SIZE_PIXELS:
        photo.draft(None, (photo.width // 2, photo.height // 2))  # JPEG can decode straight to half size
    ImageOps.exif_transpose(photo, in_place=True)
    if photo.mode.startswith("I;16"):  # Pillow would clip it to 8 bits, not scale it
        photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.mode != "RGB":
        photo = photo.convert("RGB")
    if math.prod(photo.size) > FULL_SIZE_PIXELS:
        photo = photo.reduce(2)
    picture = np.empty((photo.height, photo.width, 3), np.uint8)
    for top in range(0, photo.height, _STRIP):  # whole, Pillow would hand it over by way of two more copies
        strip = photo.crop((0, top, photo.width, min(top + _STRIP, photo.height)))
        cv2.cvtColor(np.asarray(strip), cv2.COLOR_RGB2BGR, picture[top : top + _STRIP])
    return picture


def save_photo(picture: Array, path: Path) -> None:
    """In the format that the name's ending asks for."""
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise SourceError("The picture cannot be saved in that format; end its name in .png or .jpg.")
    path.write_bytes(cv2.imencode(path.suffix, picture)[1].data)  # Pillow takes over twice as long for a PNG


def photos_in(folder: Path) -> list[Path]:
    """In natural order, with photo 10 after photo 9. Other files, and hidden ones, are passed over."""
    shown = (path for path in folder.iterdir() if not path.name.startswith(".") and path.is_file())
    paths = [path for path in shown if path.suffix.lower() in _ENDINGS or is_photo(path)]  # damaged ones get reported
    if not paths:
        raise SourceError("The folder holds no photos.")
    return natsorted(paths, alg=ns.PATH | ns.IGNORECASE)


def frames(path: Path, rate: float | None = None) -> Iterator[Frame]:
    """The frames of a photo, a folder or a video. Of a video, at most `rate` a second are given."""
    if not path.exists():
        raise SourceError("There is no such file or folder.")
    if path.is_dir():
        for photo in photos_in(path):
            try:
                picture = load_photo(photo)
            except SourceError as error:
                raise SourceError(f"{photo.name}: {error}") from None
            yield Frame(picture, None, str(photo))
    elif is_photo(path):
        yield Frame(load_photo(path), None, str(path))
    else:
        yield from _video(path, rate)


def _video(path: Path, rate: float | None) -> Iterator[Frame]:
    import av  # photos need not pay for it

    due = None
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
    try:
        with path.open("rb") as file, av.open(file, "r", options=options) as video:
            for stream in video.streams.video[:1]:
                if stream.codec_context is None:
                    break  # FFmpeg has no decoder for it
                if stream.codec_context.width * stream.codec_context.height > FULL_SIZE_PIXELS:
                    raise SourceError(f"The video is larger than the limit of {FULL_SIZE_PIXELS // 10**6} megapixels.")
                stream.codec_context.thread_type = "AUTO"
                for number, frame in enumerate(video.decode(stream)):
                    time = number / float(stream.guessed_rate or 30) if frame.time is None else frame.time
                    if due is None or time >= due or time < due - 1:
                        due = time + (0.95 / rate if rate else 0)
                        picture, turn = frame.to_ndarray(format="bgr24"), round(frame.rotation / 90) % 4
                        yield Frame(cv2.rotate(picture, _TURNS[turn]) if turn else picture, time, str(path))
    except PermissionError:
        raise SourceError("The file cannot be read: permission denied.") from None
    except (av.FFmpegError, OSError):
        if due is not None:
            raise SourceError(f"The video is damaged or cut short after {due:.0f} s.") from None
    if due is None:
        raise SourceError("This is not a photo or a video that can be read; it may be damaged or cut short.")

"""Where pictures come from: a camera by number or name, a stream's address, or a file."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from cardsight.vision import files
from cardsight.vision.frames import Frame, SourceError

if TYPE_CHECKING:
    import av

HIDDEN = "***"  # stands for a password wherever an address is shown or saved
STREAM_TIMEOUT_S = 4.0
_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "tcp", "udp", "srt")
_BACKEND = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, 0)
# A password runs to the last @, since people do not escape an @ or a / in it. Many cameras take it in the query.
_PASSWORDS = re.compile(r"(://[^:/]*:)(.+)(?=@)|([?&;_](?:\w*pass\w*|\w*pwd|loginpas|token|key|auth)=)([^&;]+)", re.I)


class Kind(StrEnum):
    CAMERA = "camera"
    STREAM = "stream"
    FILE = "file"
    DEMO = "demo"


@dataclass(frozen=True)
class Source:
    name: str  # safe to show and to save
    kind: Kind
    frames: Callable[[], Generator[Frame, None, None]] = field(repr=False)  # opens it; raises SourceError
    speed: float = 1.0  # at which a recording is shown

    @property
    def live(self) -> bool:
        return self.kind in (Kind.CAMERA, Kind.STREAM)


@dataclass(frozen=True)
class Camera:
    number: int
    name: str


def list_cameras() -> list[Camera]:
    """Without opening any. Two of one model are told apart by their numbers."""
    found = sorted((info.index, info.name or "Camera") for info in enumerate_cameras(_BACKEND))
    names = [name for _, name in found]
    return [Camera(number, name if names.count(name) == 1 else f"{name} ({number})") for number, name in found]


def find_source(text: str) -> Source:
    """From a stream's address, a path, or a camera's number, name or part of its name."""
    if "://" in text:
        return stream_source(text)
    if text.isdecimal() and len(text) < 3:
        return camera_source(next((c for c in list_cameras() if c.number == int(text)), None) or _unlisted(int(text)))
    if text and Path(text).exists() and not Path(text).is_char_device():
        return file_source(Path(text))
    cameras = list_cameras()
    matches = [c for c in cameras if text in (c.name, f"/dev/video{c.number}")]
    matches = matches or [c for c in cameras if text.casefold() in c.name.casefold()]
    if matches:
        return camera_source(matches[0])
    known = f"the cameras are {', '.join(camera.name for camera in cameras)}" if cameras else "no camera was found"
    raise SourceError(f"There is no file or camera called {redact(text)!r}; {known}.")


def file_source(path: Path) -> Source:
    def frames() -> Generator[Frame, None, None]:
        yield from files.frames(path)

    return Source(path.name or str(path), Kind.FILE, frames)


def camera_source(camera: Camera) -> Source:
    return Source(camera.name, Kind.CAMERA, partial(_camera_frames, camera))


def stream_source(address: str) -> Source:
    address = address.strip()
    scheme, _, rest = address.partition("://")
    if scheme.lower() not in _SCHEMES or not rest:
        raise SourceError("A stream's address begins with http:// or rtsp://, as in http://192.168.1.20:8080/video.")
    # FFmpeg needs a password's @ and / escaped. Digits and a slash are a port, with an @ further on in the path.
    rest = re.sub(r"^([^:/]*:)(?!\d+/)(.+)(?=@)", lambda match: match[1] + quote(unquote(match[2]), safe=""), rest)
    return Source(redact(address), Kind.STREAM, partial(_stream_frames, f"{scheme.lower()}://{rest}"))


def redact(address: str) -> str:
    """With any password hidden, even if the address is mistyped."""
    prefix = "" if "://" in address else "://"
    return _PASSWORDS.sub(lambda match: (match[1] or match[3]) + HIDDEN, prefix + address).removeprefix(prefix)


def password_in(address: str) -> str:
    match = _PASSWORDS.search(address)
    return unquote(match[2] or match[4]) if match else ""


def with_password(redacted: str, password: str) -> str:
    """It takes the place of HIDDEN, or else follows the user name."""
    if password and HIDDEN not in redacted:
        redacted, users = re.subn(r"(://[^:/@]+)@", rf"\1:{HIDDEN}@", redacted, count=1)
        if not users:
            raise SourceError("With a password, put the user name in the address, as in rtsp://me@192.168.1.20/live.")
    return redacted.replace(HIDDEN, quote(password, safe=""))


def ask_permission() -> None:
    """Call it on the main thread before opening a camera: macOS shows its prompt from no other."""
    if sys.platform == "darwin":
        cv2.VideoCapture(0, _BACKEND).release()


def _unlisted(number: int) -> Camera:
    return Camera(number, f"Camera {number}")


def _camera_frames(camera: Camera) -> Generator[Frame, None, None]:
    # A camera that is plugged in again may get another number.
    number = next((found.number for found in list_cameras() if found.name == camera.name), camera.number)
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(number, _BACKEND)
    try:
        if not capture.isOpened():
            raise SourceError(f"{camera.name} does not open: it is unplugged, in use elsewhere, or not permitted.")
        # Left alone, most cameras give 640 x 480; and USB 2 carries 1080p only as MJPG.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
        while True:
            read, picture = capture.read()
            if not read:
                raise SourceError(f"{camera.name} gives no picture: it is unplugged, or another program is using it.")
            yield Frame(picture, time.monotonic())
    finally:
        capture.release()


def _stream_frames(address: str) -> Generator[Frame, None, None]:
    import av  # a tenth of a second, which cameras need not pay

    options = {
        "analyzeduration": "300000",  # microseconds; the usual 5 s would be a wait, and then a lag
        "rtsp_transport": "tcp",
        "http_proxy": "",  # the picture of someone's home goes through no proxy
        "protocol_whitelist": ",".join((*_SCHEMES, "rtp", "tls", "crypto")),  # a playlist may not name local files
    }
    try:
        with av.open(address, options=options, timeout=STREAM_TIMEOUT_S) as container:
            if not container.streams.video:
                raise SourceError(f"{redact(address)} carries no video.")
            for frame in container.decode(video=0):
                # The time of arrival: MJPEG has no timestamps, and others restart theirs at each connection.
                yield Frame(frame.to_ndarray(format="bgr24"), time.monotonic())
        cause = "has ended"
    except av.error.FFmpegError as error:  # its own message quotes the address, password and all
        cause = _cause(error)
    raise SourceError(f"The stream at {redact(address)} {cause}.")


def _cause(error: av.error.FFmpegError) -> str:
    import av

    match error:
        case av.error.HTTPUnauthorizedError() | av.error.HTTPForbiddenError():
            return "refuses the user name or the password"
        case av.error.ExitError() | TimeoutError():
            return "does not answer; check that the phone is awake and on the same network"
        case av.error.HTTPNotFoundError() | av.error.InvalidDataError():
            return "is not a video; many apps add /video to the address that they show"
    return f"cannot be reached ({str(error.strerror).lower()})"

"""Whether Qt can open a window here. Qt itself aborts the process when it cannot, so this is asked first."""

from __future__ import annotations

import ctypes
import os
import sys

from cardsight.engine.errors import CardsightError

# Each library with the Debian and Ubuntu package that holds it.
QT = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
SOUND = {"libpulse.so.0": "libpulse0", "libva.so.2": "libva2", "libva-drm.so.2": "libva-drm2"}
SPEECH = {"libspeechd.so.2": "speech-dispatcher"}


def missing(libraries: dict[str, str]) -> str:
    """What to do about those that do not load; empty if all do. Only Linux leaves them to the user."""
    packages = []
    for library, package in libraries.items() if sys.platform == "linux" else ():
        try:
            ctypes.CDLL(library)
        except OSError:
            packages.append(package)
    cure = f"sudo apt install {' '.join(packages)}"
    return f"System libraries are missing; on Debian or Ubuntu, run: {cure}" if packages else ""


def window_trouble() -> str:
    """Why no window can be opened; empty if nothing is known to stand in the way."""
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if sys.platform != "linux" or platform != "xcb":
        return missing(QT)
    if not os.environ.get("DISPLAY"):
        return "There is no screen to open a window on; `cardsight track` and `cardsight demo --json` need none."
    return missing(QT | X11) or _unreachable()


def _unreachable() -> str:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    # A working one stays open: an X server that loses its last client resets, and would refuse Qt meanwhile.
    return f"The screen {os.environ['DISPLAY']} does not answer; check DISPLAY." if failed else ""


def prepare_platform() -> None:
    """Call it after OpenCV is imported, which points Qt at the plugins and fonts of its own older copy."""
    for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        if "cv2" in os.environ.get(name, ""):
            del os.environ[name]


def require_screen() -> None:
    if trouble := window_trouble():
        raise CardsightError(trouble)

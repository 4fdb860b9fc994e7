"""Each command runs in a process that the kernel kills if any thread, in Python or not, makes a network socket."""

import json
import os
import platform
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from cardsight.cli.main import COMMANDS
from cardsight.engine.cards import DECK

SOCKET_CALL = {"x86_64": 41, "aarch64": 198}.get(platform.machine()) if sys.platform == "linux" else None
pytestmark = pytest.mark.skipif(SOCKET_CALL is None, reason="needs Linux's seccomp")

GUARD = f"""
import ctypes, resource, socket, struct, sys
LOAD, IF_EQUAL, RETURN, KILL, ALLOW = 0x20, 0x15, 0x06, 0x80000000, 0x7FFF0000
steps = [
    (LOAD, 0, 0, 0), (IF_EQUAL, 0, 4, {SOCKET_CALL}),
    (LOAD, 0, 0, 16), (IF_EQUAL, 1, 0, socket.AF_INET), (IF_EQUAL, 0, 1, socket.AF_INET6),
    (RETURN, 0, 0, KILL), (RETURN, 0, 0, ALLOW),
]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
assert prctl(38, word(1), word(0), word(0), word(0)) == 0  # PR_SET_NO_NEW_PRIVS
assert prctl(22, word(2), struct.pack("HP", len(steps), ctypes.addressof(code))) == 0  # PR_SET_SECCOMP, a filter
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
"""
# The window is closed once it has read a picture.
CLOSE_WINDOW = """
from PySide6.QtCore import QTimer
from cardsight.cli import demo, live
def open_window(args, begin, opened=live.open_window):
    def watched(window):
        begin(window)
        window.session.changed.connect(lambda: window.session.state.reading and QTimer.singleShot(0, window.quit_now))
    return opened(args, watched)
demo.open_window = live.open_window = open_window
"""
RUNS = {
    "live": (["table.jpg"], ""),
    "demo": ([], ""),
    "read": (["table.jpg"], ""),
    "hint": (["table.jpg", "--picture", "out.png"], ""),
    "track": (["."], ""),
    "solve": (["-"], " ".join(map(str, DECK[::-1]))),
    "deal": (["--winnable"], ""),
    "engine": ([], json.dumps({"new": {"draw": 3}, "up": ["6D", "AC", "9S", "5C", "8H", "QD", "4H"]})),
    "doctor": ([], ""),
}


def guarded(script, *words, given=""):
    """With a home and a temporary folder of its own. Only the compiled kernels are shared, as they are slow to make."""
    home, kernels = Path("home").resolve(), user_cache_path("cardsight", appauthor=False)
    kernels.mkdir(parents=True, exist_ok=True)
    (home / ".cache").mkdir(parents=True)
    (home / ".cache/cardsight").symlink_to(kernels)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    environment = kept | {"HOME": str(home), "TMPDIR": str(home)}
    command = [sys.executable, "-c", GUARD + script, *words]
    return subprocess.run(command, input=given, env=environment, capture_output=True, text=True, timeout=600)


@pytest.mark.parametrize("family", ["AF_INET", "AF_INET6"])
def test_the_guard_catches_native_code_on_another_thread(photo, family):
    script = (
        f"import threading; threading.Thread(target=ctypes.CDLL(None).socket, args=(socket.{family}, 1, 0)).start()"
    )
    assert guarded(script).returncode == -signal.SIGSYS


@pytest.mark.parametrize("name", COMMANDS)
def test_no_command_uses_the_network_or_leaves_telemetry_behind(photo, name):
    words, given = RUNS[name]
    script = CLOSE_WINDOW * (name in ("live", "demo")) + "from cardsight.cli.main import main; sys.exit(main())"
    done = guarded(script, name, *words, given=given)
    assert done.returncode in ((0, 1) if name == "doctor" else (0,)), done.stderr  # it may find no camera
    assert done.stdout or name in ("live", "demo")
    left = [path for path in Path("home").rglob("*") if path.is_file()]
    assert [path for path in left if not {"cardsight", "fontconfig"} & set(path.relative_to("home").parts)] == []

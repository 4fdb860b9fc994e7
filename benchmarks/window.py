"""How soon the window is up, how many frames it shows, and how long its thread ever stalls.

    python benchmarks/window.py [--film FILE]

It needs a screen; `xvfb-run -s "-screen 0 1920x1080x24"` gives one. Each run is the real `cardsight live`, in a
process of its own, with a timer added to the window. The player's games and settings are not touched.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import count, pairwise
from pathlib import Path
from typing import Any

FPS, MOVES, STARTS, BEAT_MS = 30, 14, 7, 5


def make_film(path: Path) -> None:
    from cardsight.datasets.film import Film
    from cardsight.engine.advisor.plain import plain_hint
    from cardsight.engine.rules import Rules

    made = count()
    rules = Rules()
    Film(rules, 11, lambda at: plain_hint(at, rules).move if next(made) < MOVES else None, (1920, 1080), FPS).save(path)


def probe(words: list[str], started: float) -> None:
    """In the other process. Without a source it ends once the window has been painted."""
    from PySide6.QtCore import Qt, QTimer

    from cardsight.cli.main import main
    from cardsight.gui import app
    from cardsight.gui.window import Window

    beats: list[float] = []
    frames: list[float] = []
    found: dict[str, Any] = {}

    class Timed(Window):
        def paintEvent(self, event: Any) -> None:
            if not found:
                found["up"] = None
                timer = QTimer(self, interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
                timer.timeout.connect(self.beat)
                timer.start()

        def beat(self) -> None:
            beats.append(time.perf_counter())
            found["up"] = found["up"] or time.time() - started
            frames.extend(beats[-1:] * (self.picture.painted - len(frames)))
            state = self.session.state
            if not words or state.ended:
                found.update(moves=state.latest and state.latest.moves, compiled=self.session.counsel.strong)
                self.quit_now()

    vars(app)["Window"] = Timed
    main(["live", *words])
    found["stall"] = max((later - earlier for earlier, later in pairwise(beats)), default=0)
    found["fps"] = (len(frames) - 1) / (frames[-1] - frames[0]) if len(frames) > 1 else 0
    print(json.dumps(found))


def run(words: list[str], **environment: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "-P", __file__, "--probe", str(time.time()), *words]
        output = subprocess.check_output(command, env={**os.environ, "CARDSIGHT_DATA": data, **environment})
    found: dict[str, Any] = json.loads(output)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the window.")
    parser.add_argument("--film", type=Path, help="where to keep the generated 1080p film, which is slow to make")
    with tempfile.TemporaryDirectory() as folder:
        film = parser.parse_args().film or Path(folder) / "film.mp4"
        if not film.exists():
            make_film(film)
        # An installed copy has its bytecode, also where this shell forbids writing any. These two write it.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=str(Path(folder) / "bytecode"))
        subprocess.run([sys.executable, "-c", "import cardsight.gui.app, cardsight.cli.live, av, wakepy"], check=True)
        subprocess.run([sys.executable, "-m", "cardsight.engine.advisor.warmup"], check=True)
        starts = [run([])["up"] for _ in range(STARTS)]
        print(f"window up: median {statistics.median(starts):.2f} s, slowest of {STARTS} {max(starts):.2f} s")
        for name, environment in {"advisor compiled": {}, "first compile": {"XDG_CACHE_HOME": folder}}.items():
            found = run([str(film)], **environment)
            print(
                f"{name}: {found['fps']:.1f} of {FPS} frames a second, longest stall {1000 * found['stall']:.0f} ms,"
                f" {found['moves']} of {MOVES} moves followed, strong hints by the end: {found['compiled']}"
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--probe"]:
        probe(sys.argv[3:], float(sys.argv[2]))
    else:
        main()

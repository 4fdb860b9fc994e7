"""Times every command and library call, cold and warm, on small and large inputs that are made from a seed.

Each row is one new process. Cold runs from its start to the end of the call; warm is the same call made again in it.
Linux only.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np

from cardsight.datasets.artwork import Artwork
from cardsight.datasets.film import Film
from cardsight.datasets.player import Player
from cardsight.datasets.tables import Stage, played_position
from cardsight.engine.deals import shuffled
from cardsight.engine.notation import position_text
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

_CHILD = """
import contextlib, json, os, sys, time
import cardsight
from cardsight.cli.main import main
times = []
for _ in range({calls}):
    os.lseek(0, 0, 0)
    started = time.time()
    {call}
    times.append((started, time.time()))
peak = 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
print(json.dumps([times, peak]), file=sys.stderr)
"""
# The window is closed as soon as it has a hint to show.
_UNTIL_HINT = """
from PySide6.QtCore import QTimer
from cardsight.cli import demo, live
def open_window(args, begin, opened=live.open_window):
    def watched(window):
        begin(window)
        window.session.changed.connect(lambda: window.session.advised and QTimer.singleShot(0, window.quit_now))
    return opened(args, watched)
demo.open_window = live.open_window = open_window
"""
_FPS = 30


@dataclass(frozen=True)
class Row:
    name: str
    given: str
    call: str  # Python
    stdin: str = os.devnull
    window: bool = False  # Qt starts once in a process, so there is no warm figure
    compiles: bool = False  # it runs with an empty cache


def command(line: str, given: str, stdin: str = os.devnull, window: bool = False, compiles: bool = False) -> Row:
    words = line.split()
    # A position in a photo may be unclear, and a machine may have no camera; either gives 1.
    worst = int(words[0] in ("hint", "doctor"))
    return Row(f"cardsight {words[0]}", given, f"assert main({words}) <= {worst}", stdin, window, compiles)


def rows() -> Iterator[Row]:
    yield Row("cardsight --help", "", "with contextlib.suppress(SystemExit): main(['--help'])")
    yield command("read small.jpg", "a 720p photo")
    yield command("read large.jpg", "a 12-megapixel photo")
    yield command("read photos", "20 photos at 1080p")
    yield command("hint 1.txt", "a position")
    yield command("hint 20.txt", "20 positions")
    yield command("hint small.jpg", "a 720p photo")
    yield command("hint photos", "20 photos at 1080p")
    yield command("hint large.jpg --picture out.png", "a 12-megapixel photo, with --picture")
    yield command("track short.mp4", "4 s of 720p video")
    yield command("track long.mp4", "40 s of 720p video")
    yield command("solve deal.txt", "a deal")
    yield command("solve deals.txt --seconds 1", "100 deals, 1 s each at most")
    yield command("deal --seed 1", "a shuffle")
    yield command("deal --seed 1 --winnable", "a winnable one")
    yield command("engine", "an opening move", "1.jsonl")
    yield command("engine", "20 mid-game moves", "20.jsonl")
    yield command("doctor", "")
    yield command("live deal.jpg --draw 3", "a photo, until the hint", window=True)
    yield command("live long.mp4 --draw 3", "a video, until the first hint", window=True)
    yield command("demo", "until the first hint", window=True)
    yield Row("read()", "a 720p array", "import numpy; cardsight.read(numpy.load('small.npy'))")
    yield Row("read()", "a 12-megapixel photo", "cardsight.read('large.jpg')")
    yield Row("hint()", "a position", "cardsight.hint(open('1.txt').read())")
    yield Row("hint()", "20 positions", "list(map(cardsight.hint, open('20.txt')))")
    yield Row("solve()", "a deal", "cardsight.solve(open('deal.txt').read())")
    yield Row("solve()", "100 deals, 1 s each at most", "[cardsight.solve(d, seconds=1) for d in open('deals.txt')]")
    yield Row("follow()", "4 s of 720p video", "for _ in cardsight.follow('short.mp4'): pass")
    yield Row("follow()", "40 s of 720p video", "for _ in cardsight.follow('long.mp4'): pass")
    yield command("solve deal.txt", "a deal, the first time after installing", compiles=True)
    yield command("hint 1.txt", "a position, the first time after installing", compiles=True)


def make_pictures(folder: Path, seed: int) -> None:
    rng = np.random.default_rng(seed)
    (folder / "photos").mkdir()
    sizes = {"small": (1280, 720), "large": (2000, 1500), **{f"photos/{n}": (1920, 1080) for n in range(20)}}
    for name, size in sizes.items():
        picture = Stage.random(rng, Artwork(), size).photograph(played_position(rng), rng)
        cv2.imwrite(str(folder / f"{name}.jpg"), cv2.resize(picture, (4000, 3000)) if name == "large" else picture)
    np.save(folder / "small.npy", np.asarray(cv2.imread(str(folder / "small.jpg"))))
    cv2.imwrite(str(folder / "deal.jpg"), Stage.house().photograph(Position.deal(shuffled(seed)), rng))
    for name, seconds in (("short", 4), ("long", 40)):
        with av.open(folder / f"{name}.mp4", "w") as video:
            stream = video.add_stream("libx264", _FPS, options={"preset": "ultrafast"}, width=1280, height=720)
            for picture, _ in islice(Film(Rules(), seed, fps=_FPS).frames(), seconds * _FPS):
                video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
            video.mux(stream.encode())


def make_texts(folder: Path, seed: int) -> None:
    rng, positions = np.random.default_rng(seed), []
    for _ in range(20):
        player = Player(Rules(), rng)
        for _ in range(int(rng.integers(10, 40))):
            if move := player.next_move():
                player.play(move)
        positions.append(position_text(player.game.position))
    deals = [" ".join(map(str, shuffled(f"{seed}/{number}"))) for number in range(100)]
    opening = {"new": {"draw": 3}, "up": [str(c.up[0]) for c in Position.deal(shuffled(seed)).columns]}
    texts = {
        "1.txt": positions[:1],
        "20.txt": positions,
        "deal.txt": deals[:1],
        "deals.txt": deals,
        "1.jsonl": [json.dumps(opening)],
        "20.jsonl": [json.dumps({"new": {"draw": 3}, "position": text}) for text in positions],
    }
    for name, lines in texts.items():
        (folder / name).write_text("\n".join(lines) + "\n")


def measure(row: Row, folder: Path) -> str:
    script = _UNTIL_HINT * row.window + _CHILD.format(call=row.call, calls=1 if row.window or row.compiles else 2)
    with tempfile.TemporaryDirectory() as home, (folder / row.stdin).open() as stdin:
        own = {"CARDSIGHT_DATA": home, "QT_QPA_PLATFORM": "offscreen"}
        own |= {"HOME": home, "XDG_CACHE_HOME": home} if row.compiles else {}
        started = time.time()
        done = subprocess.run(
            [sys.executable, "-c", script],
            cwd=folder,
            env=os.environ | own,
            stdin=stdin,
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise SystemExit(f"{row.name} failed:\n{done.stderr}")
    (first, *again), peak = json.loads(done.stderr.splitlines()[-1])
    warm = f"{again[0][1] - again[0][0]:.3f}" if again else ""
    return f"| `{row.name}` | {row.given} | {first[1] - started:.2f} | {warm} | {peak / 2**20:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="(default: random)")
    parser.add_argument("--only", default="", metavar="REGEX", help="the rows whose call and input match")
    parser.add_argument("--inputs", type=Path, metavar="DIR", help="keep the inputs here, to use them again")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.inputs or Path(scratch)).resolve() / str(args.seed)
        if not (folder / "20.jsonl").exists():
            folder.mkdir(parents=True)
            make_pictures(folder, args.seed)
            make_texts(folder, args.seed)
        subprocess.run([sys.executable, "-m", "cardsight.engine.advisor.warmup"], check=True)
        print(f"Seed {args.seed}\n\n| Call | Input | Cold, s | Warm, s | Peak, MB |\n|---|---|--:|--:|--:|")
        for row in rows():
            if re.search(args.only, f"{row.name} {row.given}"):
                print(measure(row, folder), flush=True)


if __name__ == "__main__":
    main()

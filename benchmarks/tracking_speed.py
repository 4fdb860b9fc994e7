"""Times the following of a generated 1080p film, and watches memory over an hour of video. It needs Linux."""

from __future__ import annotations

import argparse
import json
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from cardsight.datasets.film import Film
from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.moves import Move
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.vision.files import frames
from cardsight.vision.follow import FRAMES_PER_S, Follower
from cardsight.vision.frames import Frame

_RULES, _MOVES, _FPS = Rules(), 30, 30
_DEALT_S = 2.2  # from here, the film shows a still deal for most of a second
_HOUR_S, _GAMES_AN_HOUR = 3600, 6


def make(path: Path) -> None:
    """The film, and beside it when the hand let go of each move."""

    def choose(position: Position) -> Move | None:
        return plain_hint(position, _RULES).move if len(film.game.moves) < _MOVES else None

    film = Film(_RULES, 1, choose, (1920, 1080), _FPS)
    path.parent.mkdir(parents=True, exist_ok=True)
    film.save(path)
    moves = [(str(move), left - 1 / _FPS) for move, left in zip(film.game.moves, film.hand_left, strict=True)]
    path.with_suffix(".json").write_text(json.dumps(moves))


def recorded(path: Path) -> dict[str, object]:
    """A move's delay includes the work on the frame that confirms it."""
    follower, confirmed, start, length = Follower(_RULES), [], time.perf_counter(), 0.0
    for frame in frames(path, FRAMES_PER_S):
        before, length = time.perf_counter(), frame.time or 0
        moves = follower.feed(frame).moves
        confirmed += [(str(move), length + time.perf_counter() - before) for move in moves]
    speed = length / (time.perf_counter() - start)
    true = json.loads(path.with_suffix(".json").read_text())
    delays = [at - left for (_, at), (_, left) in zip(confirmed, true, strict=False)]
    return {
        "moves_right": [move for move, _ in confirmed] == [move for move, _ in true],
        "times_real_time": round(speed, 2),
        "median_delay_s": round(float(np.median(delays)), 3),
        "longest_delay_s": round(max(delays), 3),
    }


def still(path: Path) -> dict[str, object]:
    """A minute of a dealt table, from frames that are decoded beforehand."""
    dealt = list(islice((frame for frame in frames(path) if (frame.time or 0) > _DEALT_S), 10))
    follower, start = Follower(_RULES), time.process_time()
    for number, frame in enumerate(islice(cycle(dealt), 60 * _FPS)):
        update = follower.feed(replace(frame, time=number / _FPS))
    return {"still_status": update.status, "still_share_of_a_core": round((time.process_time() - start) / 60, 4)}


def _slow_game(path: Path, follower: Follower) -> Iterator[Frame]:
    """The film, with a think after each move."""
    think, moves = _HOUR_S // _GAMES_AN_HOUR // _MOVES * FRAMES_PER_S, 0
    for frame in frames(path, FRAMES_PER_S):
        yield frame
        before, moves = moves, len(follower.game.moves) if follower.game else 0
        yield from [frame] * think * (moves > before)


def hour(path: Path) -> dict[str, object]:
    follower, count, megabytes = Follower(_RULES), 0, []
    for _ in range(_GAMES_AN_HOUR):
        for frame in _slow_game(path, follower):
            count += 1
            follower.feed(replace(frame, time=count / FRAMES_PER_S))
        megabytes.append(round(int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20))
    return {"minutes": round(count / FRAMES_PER_S / 60), "resident_mb_after_each_game": megabytes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("speed", "memory"))
    parser.add_argument("--film", type=Path, default=Path("runs/tracking/game.mp4"), help="made if it is not there")
    args = parser.parse_args()
    if not args.film.with_suffix(".json").exists():
        make(args.film)
    print(json.dumps(recorded(args.film) | still(args.film) if args.kind == "speed" else hour(args.film)))


if __name__ == "__main__":
    main()

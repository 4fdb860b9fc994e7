"""Films and photos through the real models, and the `track` command."""

import json
from itertools import islice, pairwise

import cv2
import numpy as np
import pytest

from cardsight.cli.main import main
from cardsight.datasets.film import Film, FilmStyle
from cardsight.datasets.player import Player
from cardsight.datasets.tables import Stage
from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.record import parse_record
from cardsight.engine.rules import Rules
from cardsight.vision.follow import Follower
from cardsight.vision.frames import Frame
from cardsight.vision.table import TableReader


def tracked(capsys, *words):
    status = main(["track", *map(str, words), "--json"])
    out, err = capsys.readouterr()
    return status, [json.loads(line) for line in out.splitlines()], err


def test_track_follows_a_compressed_film_from_the_deal_to_the_gathering(tmp_path, capsys):
    film = Film(
        Rules(), 1, lambda position: plain_hint(position, Rules()).move if len(film.game.moves) < 8 else None, fps=5
    )
    film.save(tmp_path / "game.mp4")
    status, lines, _ = tracked(capsys, tmp_path / "game.mp4", "--record", tmp_path / "game.txt")
    assert status == 0
    assert [move for line in lines for move in line["moves"]] == list(map(str, film.game.moves))
    assert (lines[-1]["score"], lines[-1]["score_sure"], lines[-1]["outcome"]) == (film.game.score, True, "over")
    assert parse_record((tmp_path / "game.txt").read_text()).seconds == pytest.approx(film.game.seconds, abs=0.45)


def test_track_follows_photos_in_natural_order_past_a_damaged_one(tmp_path, capsys):
    rng, stage = np.random.default_rng(1), Stage.house()
    player = Player(Rules(), rng)
    for number in (1, 2, 10):
        for _ in range(4 * (number > 1)):
            player.play(player.next_move())
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), stage.photograph(player.truth, rng))
    (tmp_path / "3.jpg").write_bytes((tmp_path / "2.jpg").read_bytes()[:3000])
    status, lines, err = tracked(capsys, tmp_path)
    assert status == 1 and "3.jpg" in err and len(err.splitlines()) == 1
    assert [line.get("status") for line in lines] == ["following", "following", None, "following"]
    assert lines[-1]["score"] == player.game.score
    assert main(["track", str(tmp_path / "1.jpg")]) == 0 and "following  score 0" in capsys.readouterr().out


@pytest.mark.parametrize("name, cause", [("none", "no such file"), ("", "no photos"), ("bare.png", "No game")])
def test_track_refuses_in_one_sentence(tmp_path, capsys, name, cause):
    if name == "bare.png":
        cv2.imwrite(str(tmp_path / name), np.full((200, 300, 3), 90, np.uint8))
    status, _, err = tracked(capsys, tmp_path / name)
    assert status == 1 and cause in err and len(err.splitlines()) == 1


def test_a_still_table_is_not_read_again_and_a_covered_lens_ends_nothing(monkeypatch):
    stage, rng, reader, readings = Stage.house(), np.random.default_rng(1), TableReader(), []
    read = reader.read
    monkeypatch.setattr(reader, "read", lambda *args: readings.append(args) or read(*args))
    picture, follower = stage.photograph(Player(Rules(), rng).truth, rng), Follower(Rules(), reader)
    updates = [follower.feed(Frame(picture, tick / 5)) for tick in range(50)]
    assert updates[-1].status == "following" and len(readings) == 2
    updates = [follower.feed(Frame(0 * picture, tick / 5)) for tick in range(50, 100)]
    assert updates[-1].status == "unsure" and not follower.game.ended


def test_a_messy_film_is_the_same_every_time():
    style = FilmStyle(Stage.house((320, 180)), mess=1, singly=True)
    first, second = (list(islice(Film(Rules(), 5, fps=5, style=style).frames(), 120)) for _ in range(2))
    assert all(np.array_equal(a[0], b[0]) for a, b in zip(first, second, strict=True))
    assert [b[1] - a[1] for a, b in pairwise(first)] == pytest.approx([0.2] * 119)


def test_a_record_never_overwrites_a_file(tmp_path, capsys):
    (video := tmp_path / "game.mp4").write_bytes(b"precious")
    status, lines, err = tracked(capsys, video, "--record", video)
    assert (status, lines, video.read_bytes()) == (1, [], b"precious")
    assert "exists already" in err

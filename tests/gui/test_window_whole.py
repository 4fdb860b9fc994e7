"""From end to end: a stream at its real pace, the demo, and the commands on a real X server."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from PIL import ImageGrab

from cardsight.datasets.film import WAIT, Film
from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.rules import Rules
from cardsight.engine.statistics import Place
from cardsight.gui.overlay import GOLD
from cardsight.vision.cameras import find_source

COMMAND = [sys.executable, "-m", "cardsight.cli"]
SHORT_GAME = ["--seed", "10", "--draw", "3", "--passes", "1"]


def test_a_filmed_game_streamed_at_its_real_pace_is_followed_to_the_right_score(player, serve):
    def choose(position):
        """Like a person, the player waits for the window; on a quick machine there is no wait."""
        seen = player.game
        if seen is None or seen.moves < len(film.game.moves):
            return WAIT
        return plain_hint(position, Rules()).move if seen.moves < 8 else None

    def pictures():
        started = time.monotonic()
        for picture, due in film.frames():
            time.sleep(max(0, started + due - time.monotonic()))
            yield picture
        while player.session.feed and not done:
            time.sleep(0.1)
            yield picture

    film, done = Film(Rules(), 3, choose, fps=10), []
    player.window.controls.open(find_source(serve(pictures)))
    try:
        player.until(lambda: player.title == "The game is over", 300_000)
    finally:
        done.append(True)
    assert film.game.score > 0 and player.figure("Score") == str(film.game.score)
    assert [(game.score, game.moves) for game in player.session.store.summaries(Place.TABLE)] == [(film.game.score, 8)]


def test_the_unattended_demo_prints_both_scores_and_saves_nothing(data_folder):
    done = subprocess.run([*COMMAND, "demo", "--json", *SHORT_GAME], capture_output=True, text=True, check=True)
    result = json.loads(done.stdout)
    assert result["score"] == result["true_score"] > 0 and result["moves"] == result["true_moves"] > 8
    assert (done.stderr, list(data_folder.iterdir())) == ("", [])


@pytest.fixture
def screen():
    """The environment of a process on a real X server."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield {**os.environ, "QT_QPA_PLATFORM": "xcb", "DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


def test_on_a_real_x_server_the_demo_draws_its_arrow_and_ends_at_ctrl_c(screen, data_folder):
    def arrow_shows():
        picture = ImageGrab.grab((10, 130, 900, 620), xdisplay=screen["DISPLAY"])
        return {colour: count for count, colour in picture.getcolors(1 << 20)}.get(GOLD.toTuple()[:3], 0) > 300

    with subprocess.Popen([*COMMAND, "demo", "--speed", "4"], env=screen, stderr=subprocess.PIPE, text=True) as demo:
        deadline = time.monotonic() + 120
        while not (shown := arrow_shows()) and demo.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        demo.send_signal(signal.SIGINT)
        assert "Traceback" not in demo.stderr.read()
    assert shown and demo.returncode == 130
    assert not (data_folder / "window.lock").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_with_no_screen_there_is_one_sentence():
    bare = {name: value for name, value in os.environ.items() if not name.endswith(("DISPLAY", "QPA_PLATFORM"))}
    done = subprocess.run([*COMMAND, "live"], env=bare, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "no screen" in done.stderr

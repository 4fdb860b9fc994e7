import argparse
import os
import shutil
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from cardsight.cli import read
from cardsight.cli.main import COMMANDS
from cardsight.cli.options import add_rules, rules_from
from cardsight.engine.rules import Rules

CARDSIGHT = [sys.executable, "-m", "cardsight.cli"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
ADDRESS = "rtsp://me:hunter2@127.0.0.1:1/video"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and /dev")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_refuses_wrong_usage(command, name):
    assert command(name, "--help").out.startswith(f"usage: cardsight {name}")
    assert command(name, "--no-such-option").status == 2


def test_the_overview_and_the_version(command):
    assert all(name in command("--help").out for name in COMMANDS)
    assert command("--version").out == f"cardsight {version('cardsight')}\n"
    assert command("raed").status == 2


@pytest.mark.parametrize(
    ("words", "rules"),
    [
        ("", Rules()),
        ("--scoring vegas", Rules(3, 3, "vegas")),
        ("--scoring vegas --draw 1", Rules(1, 1, "vegas")),
        ("--scoring vegas --passes Unlimited", Rules(3, None, "vegas")),
        ("--passes 2 --any-card-to-empty --no-pull-backs --thoughtful", Rules(3, 2, "standard", True, False, True)),
    ],
)
def test_the_rule_options(words, rules):
    parser = argparse.ArgumentParser()
    add_rules(parser)
    assert rules_from(parser.parse_args(words.split())) == rules


@pytest.mark.parametrize("words", [[], ["read"], ["hint"], ["track"], ["solve"], ["live", "0"], ["live", "--draw"]])
def test_a_misplaced_address_is_refused_without_its_password(command, words):
    done = command(*words, ADDRESS)
    assert done.status == 2
    assert "hunter2" not in done.out + done.err


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (ImportError("libGL.so.1: cannot open shared object file"), "libGL.so.1"),
        (MemoryError(), "not enough memory"),
        (KeyError(ADDRESS), "KeyError in test_cli_faults.py"),
    ],
)
def test_even_an_unforeseen_failure_is_one_sentence(command, monkeypatch, error, said):
    def fail(_args):
        raise error

    monkeypatch.setattr(read, "run", fail)
    done = command("read", "table.jpg")
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert said in done.err and "hunter2" not in done.err


@posix
def test_ctrl_c_drops_the_photos_that_are_left(photo):
    def as_at_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([*CARDSIGHT, "read", "--json", *[photo] * 500], preexec_fn=as_at_a_terminal, **PIPES) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        out, err = run.communicate()
    assert (run.returncode, err) == (130, "cardsight: Interrupted.\n")
    assert out.count("\n") < 100


@posix
def test_a_closed_pipe_ends_the_command_quietly(photo):
    with subprocess.Popen([*CARDSIGHT, "read", *[photo] * 500], **PIPES) as run:
        run.stdout.readline()
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == ("", 1)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_sentence():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*CARDSIGHT, "--version"], **PIPES | {"stdout": full})
    assert (done.returncode, done.stderr) == (1, "cardsight: No space left on device.\n")


@posix
def test_suit_symbols_and_odd_file_names_survive_an_ascii_locale(photo):
    name = shutil.copy(photo, "på bordet.jpg")
    done = subprocess.run([*CARDSIGHT, "read", name], env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}, **PIPES)
    assert (done.returncode, done.stderr) == (0, "")
    assert "6♦" in done.stdout

import argparse
import os
import shlex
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


@posix
def test_a_read_only_install_with_no_home_reads_and_loads_the_search(photo, pytestconfig):
    package, ignored = Path("site/cardsight").resolve(), shutil.ignore_patterns("__pycache__")
    shutil.copytree(pytestconfig.rootpath / "api", package, ignore=ignored)
    for name in ("cli", "engine", "models", "vision"):
        shutil.copytree(pytestconfig.rootpath / name, package / name, ignore=ignored)
    for init in list(package.rglob("__init__.py")):
        init.with_name("__pycache__").touch()  # a file in the folder's place stops even root
    before = sorted(package.rglob("*"))
    script = """if True:
        import cardsight.engine.advisor.advisor, cardsight.engine.solver.solve, cardsight.cli.main
        print(cardsight.__path__[0], cardsight.cli.main.main(["read", "table.jpg"]))
    """
    nowhere = {"HOME": os.devnull, "XDG_CACHE_HOME": os.devnull, "PYTHONPATH": str(package.parent)}
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | nowhere, **PIPES)
    assert (done.stdout.splitlines()[-1:], done.stderr) == ([f"{package} 0"], "")
    assert sorted(package.rglob("*")) == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
def test_an_endless_line_is_refused_under_a_cap_on_memory_and_time():
    capped = f"ulimit -v 200000 -t 20; head -c 400000000 /dev/zero | {shlex.join(CARDSIGHT)} hint -"
    done = subprocess.run(["bash", "-c", capped], **PIPES)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "line 1: The line is longer than the limit" in done.stderr

import doctest
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import cardsight
from cardsight.cli.main import COMMANDS, main
from cardsight.datasets.tables import Stage
from cardsight.engine.notation import MAX_LINE
from cardsight.engine.record import MAX_RECORD
from cardsight.vision.files import FULL_SIZE_PIXELS, MAX_PIXELS, save_photo

ROOT = Path(__file__).parents[2]
PAGES = {str(p.relative_to(ROOT)): p.read_text("utf-8") for p in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
SESSIONS = [
    pytest.param(command, output, id=f"{name}: {command[:40]}")
    for name, text in sorted(PAGES.items())
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL)
    for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """The files that the examples name: the photo of a deal, and a folder with that deal before and after a move."""
    folder = tmp_path_factory.mktemp("manual")
    (folder / "game").mkdir()
    for name in ("table.jpg", "game/1.jpg"):
        shutil.copy(ROOT / "docs/images/table.jpg", folder / name)
    later = cardsight.parse_position("6D / 7C / (2) 9S / (3) 5C / (4) 8H / (5) QD / (6) 4H ; stock 24 ; home AC")
    save_photo(Stage.house().photograph(later, np.random.default_rng(0)), folder / "game/2.jpg")
    return folder


@pytest.mark.parametrize("name", sorted(name for name, text in PAGES.items() if "```pycon" in text))
def test_the_python_examples(examples, monkeypatch, name):
    monkeypatch.chdir(examples)
    source = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGES[name], re.DOTALL))
    result = doctest.DocTestRunner(optionflags=LOOSELY).run(
        doctest.DocTestParser().get_doctest(source, {}, name, name, 0)
    )
    assert result.attempted and not result.failed


@pytest.mark.skipif(os.name != "posix", reason="they are written for a POSIX shell")
@pytest.mark.parametrize(("command", "output"), SESSIONS)
def test_the_shell_examples(examples, command, output):
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        command, shell=True, cwd=examples, env=os.environ | path, capture_output=True, encoding="utf-8"
    )
    assert doctest.OutputChecker().check_output(output.replace("\n...", "..."), done.stdout + done.stderr, LOOSELY), (
        done
    )


@pytest.mark.parametrize("name", sorted(PAGES))
def test_links_and_named_source_files_exist(name):
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[name]):
        target = (ROOT / name).parent / link if link else ROOT / name
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", heading.replace(" ", "-")) for heading in headings]
    paths = re.findall(r"\b(?:api|benchmarks|cli|datasets|engine|gui|models|tests|vision)/[\w/]+\.py", PAGES[name])
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_lists_every_page():
    assert [path.name for path in ROOT.glob("docs/*.md") if f"(docs/{path.name}) |" not in PAGES["README.md"]] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_in_the_manual(capsys, name):
    with pytest.raises(SystemExit):
        main([name, "--help"])
    manual = "".join(PAGES.values())
    options = re.findall(r"^  (--[\w-]+)(?:, (--[\w-]+))?", capsys.readouterr().out, re.MULTILINE)
    assert [forms for forms in options if not any(form and form in manual for form in forms)] == []


def test_the_stated_limits_are_the_real_ones():
    limits = [f"{MAX_LINE:,} characters", f"{MAX_RECORD:,} characters"]
    limits += [f"{pixels // 10**6} megapixels" for pixels in (MAX_PIXELS, FULL_SIZE_PIXELS)]
    assert all(limit in PAGES[str(Path("docs/formats.md"))] for limit in limits)


def test_the_wheel_would_hold_every_subpackage():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    found = {
        ".".join([name, *path.parent.relative_to(ROOT / folder).parts])
        for name, folder in settings["package-dir"].items()
        for path in (ROOT / folder).rglob("*.py")
    }
    assert found == set(settings["packages"])

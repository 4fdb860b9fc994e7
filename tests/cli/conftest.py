import json
import shutil
from types import SimpleNamespace

import pytest

from cardsight.cli.main import main


@pytest.fixture
def photo(pytestconfig, tmp_path, monkeypatch):
    """The manual's photo of a fresh deal, in an otherwise empty working folder."""
    monkeypatch.chdir(tmp_path)
    return shutil.copy(pytestconfig.rootpath / "docs/images/table.jpg", "table.jpg")


@pytest.fixture
def command(capsys):
    """Runs a command line in this process."""

    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as exit_:
            status = exit_.code
        out, err = capsys.readouterr()
        records = [json.loads(line) for line in out.splitlines()] if "--json" in words else None
        return SimpleNamespace(status=status, out=out, err=err, records=records)

    return run

"""`cardsight solve` and `cardsight deal`."""

import json

import pytest

from cardsight.cli.main import main
from cardsight.engine.deals import shuffled

DEAL = " ".join(map(str, shuffled(1)))


@pytest.fixture
def solved(tmp_path, capsys):
    def run(text, *options):
        (tmp_path / "deals.txt").write_bytes(text.encode() if isinstance(text, str) else text)
        status = main(["solve", str(tmp_path / "deals.txt"), "--json", *options])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


@pytest.mark.parametrize(
    "text",
    [
        DEAL.lower().replace("t", "10"),
        DEAL.replace(" ", ", ") + ",\r\n",
        "\ufeff# My deal\n\n" + DEAL.replace(" ", "\t") + "\n;;;\n",
        DEAL.translate(str.maketrans("CDHS", "♣♦♥♠")),
        json.dumps(DEAL.split()),
    ],
)
def test_a_deal_may_be_typed_in_many_ways(solved, text):
    (plain,), (status, (typed,), _) = solved(DEAL)[1], solved(text)
    assert (status, typed["verdict"], typed["moves"]) == (0, "win", plain["moves"])


def test_a_bad_line_is_named_and_the_rest_is_solved(solved):
    status, records, err = solved(b"\n".join([DEAL[3:].encode(), b"\xff", b"AS " * 9000, DEAL.encode()]))
    assert status == 1 and [record.get("verdict") for record in records] == [None, None, None, "win"]
    assert f"line 1: This is not a whole deck: {DEAL[:2]} is missing." in err and "line 3: The line is longer" in err


def test_an_empty_or_absent_file_is_refused(solved, capsys):
    assert solved("# nothing\n")[0] == main(["solve", "absent.txt"]) == 1
    assert "absent.txt: No such file" in capsys.readouterr().err


def test_jobs_give_the_same_answers_in_the_same_order(solved):
    text = "\n".join([*(" ".join(map(str, shuffled(seed))) for seed in range(4)), "AS"])
    alone, together = ([{**r, "seconds": 0} for r in solved(text, "--jobs", jobs)[1]] for jobs in "12")
    assert alone == together and len(alone) == 5


def test_vegas_reports_the_cards_home(solved):
    (record,) = solved(DEAL, "--draw", "1", "--scoring", "vegas")[1]
    assert record["best"] and record["cards_home"] >= sum(move.endswith("-F") for move in record["moves"]) / 2


@pytest.mark.parametrize("options", [["--seed", "7", "--winnable"], ["--daily", "2027-01-01"]])
def test_what_deal_prints_can_be_solved(solved, capsys, options):
    assert main(["deal", *options]) == 0
    text = capsys.readouterr().out
    assert "first card on top" in text and solved(text)[1][0]["verdict"] == "win"


def test_a_seed_repeats_its_deal(capsys):
    main(["deal", "--seed", "1", "--json"])
    assert json.loads(capsys.readouterr().out) == {"seed": "1", "deck": DEAL, "winnable": None}


@pytest.mark.parametrize(
    "words", ["solve - --seconds nan", "solve - --jobs 0", "deal --daily soon", "deal --daily --seed 1"]
)
def test_wrong_usage(words):
    with pytest.raises(SystemExit) as stop:
        main(words.split())
    assert stop.value.code == 2

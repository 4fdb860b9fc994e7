"""The review, the statistics, and the saved games."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from cardsight.engine.moves import DRAW, STOCK
from cardsight.engine.record import parse_record
from cardsight.engine.rules import Rules
from cardsight.engine.statistics import Place
from cardsight.gui import oracle
from cardsight.gui.dialogs.review import ReviewDialog
from cardsight.gui.dialogs.statistics import RecordDialog, StatisticsDialog


@pytest.fixture
def player(launch, worked):
    """Has ended one Vegas game, with two cards home and a needless draw as its third move."""
    player = launch(rules=Rules(scoring="vegas", passes=3))
    player.deal(worked)
    for what in ("AC", "4H", STOCK, "8H", "2C"):
        player.tap(what)
    player.key("N")
    player.press("End the game")
    player.until(lambda: not player.game.steps)
    return player


def statistics(player):
    player.key("S")
    dialog = player.dialog(StatisticsDialog)
    player.until(lambda: dialog.games.rows)
    return dialog


def test_the_review_plots_the_game_and_jumps_to_its_costliest_move(player, monkeypatch):
    monkeypatch.setattr(oracle, "_winnable", lambda position, rules: True)
    statistics(player)
    player.press("Review")
    review = player.dialog(ReviewDialog)
    player.until(lambda: review.outcome.text().startswith("This deal could have been won"))
    assert review.chart.values == pytest.approx([0.9, 0.9, 0.9, 0.6, 0.6])
    assert [(row[0], row[1], row[3]) for row in review.costly.rows] == [("3", "Draw", "30%")]
    QTest.mouseClick(review.costly.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(60, 8))
    assert (review.slider.value(), review.board.move_shown) == (2, DRAW) and "It cost 30%" in review.caption.text()
    QTest.mouseClick(review.chart, Qt.MouseButton.LeftButton, pos=QPoint(round(review.chart.x_of(4)), 60))
    assert review.caption.text().startswith("Move 5: 2♣ home.")


def test_a_game_under_way_is_not_given_away_by_its_review(player):
    player.tap(STOCK)
    player.key("V")
    review = player.dialog(ReviewDialog)
    player.until(lambda: "once the game is over" in review.outcome.text())


def test_statistics_and_the_bankroll_which_resets_only_when_confirmed(player):
    dialog = statistics(player)
    assert dialog.totals.rows == [("Draw 3 · Vegas · 3 passes", "1", "0", "0%", "-42", "–", "–", "0")]
    assert (dialog.chart.values, player.figure("Bankroll")) == ([0, -42], "-42")
    player.press("Reset the bankroll…")
    player.press("Reset")
    player.until(lambda: dialog.chart.values == [0] and player.figure("Bankroll") == "0")
    QTest.mouseClick(dialog.tabs, Qt.MouseButton.LeftButton, pos=dialog.tabs.tabRect(0).center())
    player.until(lambda: dialog.games.rows == dialog.totals.rows == [])


def test_a_saved_game_is_corrected_and_the_bankroll_follows(player):
    statistics(player)
    player.press("Correct…")
    dialog = player.dialog(RecordDialog)
    record = dialog.text.toPlainText()
    dialog.text.setPlainText(record.replace("AC-F", "AC-1"))
    player.press("Save")
    assert dialog.complaint.text().startswith("Line 4: AC-1 is not allowed")
    dialog.text.setPlainText(record[: record.index("2C-F")] + "end")
    player.press("Save")
    player.until(lambda: player.figure("Bankroll") == "-47")


def test_a_game_is_exported_deleted_and_imported(player, tmp_path):
    dialog, path = statistics(player), tmp_path / "my game.txt"
    player.press("Export…")
    player.pick_file(path)
    assert parse_record(path.read_text()).score == -42
    player.press("Delete…")
    player.press("Delete")
    player.until(lambda: dialog.games.rows == [])
    path.write_text(path.read_text(), encoding="utf-16")
    player.press("Import…")
    player.pick_file(path)
    player.until(lambda: [row[2:4] for row in dialog.games.rows] == [("Lost", "-42")])


def test_a_bad_record_is_refused_with_its_line(player, tmp_path):
    (tmp_path / "game.txt").write_text("cardsight game 1\nstart nonsense\n")
    player.key("Ctrl+O")
    player.pick_file(tmp_path / "game.txt")
    assert player.dialog(QMessageBox).text().startswith("game.txt cannot be imported. Line 2:")
    assert player.session.store.summaries(Place.TABLE) == []

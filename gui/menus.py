"""Turns the list of commands into menus, keys and the bar of keys, and keeps them true to the session."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QWidget

from cardsight.engine.hint import Outlook
from cardsight.gui.commands import KEY_BAR, MENUS, TOGGLE, Command
from cardsight.gui.session import Session
from cardsight.gui.settings import Hints
from cardsight.gui.state import Mode
from cardsight.gui.theme import button


class Menus:
    def __init__(self, window: QMainWindow, session: Session, carry_out: Callable[[str], object]) -> None:
        self._session = session
        self.actions: dict[str, QAction] = {}
        self._settings: dict[Command, QAction] = {}
        for title, groups in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for group in groups:
                choices = QActionGroup(menu)
                for command in group:
                    action = menu.addAction(command.words)
                    action.setShortcuts(list(dict.fromkeys(_sequences(command))))
                    action.setAutoRepeat(command.name in ("undo", "redo"))
                    if command.sets is None:
                        action.triggered.connect(partial(_call, carry_out, command.name))
                        self.actions[command.name] = action
                    else:
                        action.setCheckable(True)
                        action.triggered.connect(partial(self._set, command))
                        self._settings[command] = action if command.sets is TOGGLE else choices.addAction(action)
                menu.addSeparator()
        self.actions["chances"].setCheckable(True)
        self.bar = QWidget()
        self.bar.setAccessibleName("Keys")
        row = QHBoxLayout(self.bar)
        row.setContentsMargins(0, 0, 0, 0)
        self.buttons = {}
        for name, words in KEY_BAR.items():
            key = self.actions[name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            self.buttons[name] = button(f"{words}  [{key}]", self.actions[name].trigger)
            self.buttons[name].setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has its key
            row.addWidget(self.buttons[name])

    def _set(self, command: Command, checked: bool = False) -> None:
        value = self._settings[command].isChecked() if command.sets is TOGGLE else command.sets
        self._session.configure(True, **{command.name: value})

    def refresh(self) -> None:
        for command, action in self._settings.items():
            value = getattr(self._session.settings, command.name)
            action.setChecked(value if command.sets is TOGGLE else value == command.sets)
        for name, possible in _possible(self._session).items():
            self.actions[name].setEnabled(possible)
            if name in self.buttons:
                self.buttons[name].setEnabled(possible)


def _call(carry_out: Callable[[str], object], name: str, checked: bool = False) -> None:
    carry_out(name)


def _sequences(command: Command) -> Iterator[QKeySequence]:
    for key in command.keys:
        if key.startswith("std:"):
            yield from QKeySequence.keyBindings(QKeySequence.StandardKey[key.removeprefix("std:")])
        else:
            yield QKeySequence(key)


def _possible(session: Session) -> dict[str, bool]:
    """For the commands that are not always so."""
    state, game, hint = session.state, session.state.game, session.hint
    playing = game is not None and not game.over
    at_table, advised = state.mode is Mode.TABLE, playing and session.settings.hints is not Hints.NONE
    undoable = bool(game and game.listed) and (playing or not at_table)
    return {
        **dict.fromkeys(("copy", "read"), game is not None),
        **dict.fromkeys(("export", "review"), state.latest is not None and state.mode is not Mode.TRIAL),
        **dict.fromkeys(("hint", "chances"), advised),
        **dict.fromkeys(("counts", "settle"), playing and at_table),
        "pause": at_table or (playing and state.mode is Mode.SCREEN),
        "undo": undoable and not state.paused,
        "redo": bool(game and game.can_redo) and not state.paused and not session.watching,
        "finish": playing and hint is not None and hint.outlook is Outlook.DECIDED,
        "move": playing and not state.paused,
        "trial": (playing and not state.paused) or state.mode is Mode.TRIAL,
        "strike": undoable and at_table,
        "keep": state.illegal is not None,
        "adopt": at_table and bool(state.reading and state.reading.layout),
    }

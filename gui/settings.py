"""What the window remembers from one day to the next."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any

from PySide6.QtCore import QSettings

from cardsight.engine.record import parse_rules, rules_text
from cardsight.engine.rules import Rules
from cardsight.engine.store import data_folder

VERSION = 1


class Hints(StrEnum):
    ALWAYS = "always"
    ON_REQUEST = "on-request"
    WARNINGS = "warnings"
    NONE = "none"


class Look(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True)
class Settings:
    rules: Rules = Rules()  # noqa: RUF009 (it is frozen)
    rules_chosen: bool = False
    source: str = ""  # a camera's name, or a stream's address without its password
    hints: Hints = Hints.ALWAYS
    look: Look = Look.SYSTEM
    voice: bool = False
    sounds: bool = False
    coach: bool = True
    names: bool = True  # of the cards, on the picture
    tap_moves: bool = True  # else a tap only selects
    auto_home: bool = False


def _file() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


def load_settings() -> Settings:
    """A value that cannot be understood gives way to the default, and stays in the file."""
    file, settings = _file(), Settings()
    for field in fields(Settings):
        text, kind = file.value(field.name), type(getattr(settings, field.name))
        if isinstance(text, str):
            with suppress(ValueError, KeyError):
                read: Any = {Rules: parse_rules, bool: {"true": True, "false": False}.__getitem__}.get(kind, kind)
                settings = replace(settings, **{field.name: read(text)})
    return settings


def save_settings(**changes: object) -> None:
    """Only what changed is written, so two windows, or two versions, keep each other's choices."""
    file = _file()
    if not file.contains("version"):
        file.setValue("version", VERSION)
    for name, value in changes.items():
        text = rules_text(value) if isinstance(value, Rules) else str(value)
        file.setValue(name, text.lower() if isinstance(value, bool) else text)

"""The light and the dark look, and the small widgets that carry it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from cardsight.gui.headline import Tone
from cardsight.gui.settings import Look


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str
    line: str
    text: str
    quiet: str
    accent: str
    felt: str
    won: str
    doubt: str
    alarm: str

    def of(self, tone: Tone) -> QColor:
        tones = {Tone.HINT: self.accent, Tone.WON: self.won, Tone.DOUBT: self.doubt, Tone.ALARM: self.alarm}
        return QColor(tones.get(tone, self.quiet))


LIGHT = Colours(
    "#eef0f2", "#ffffff", "#d3d8de", "#1a2027", "#59636e", "#1563c5", "#23764c", "#17793f", "#a35d00", "#c42b2b"
)
DARK = Colours(
    "#15191e", "#20262d", "#39424c", "#edf0f3", "#a0abb7", "#6cb0ff", "#174d35", "#56cf87", "#f2b544", "#ff7d75"
)

_SMALLEST_TEXT = 14  # pixels; the screen is an arm's length away
_SHEET = """
QPushButton {{ background: {panel}; border: 1px solid {line}; border-radius: 7px; padding: 6px 14px; }}
QPushButton:hover, QPushButton:focus, QPushButton:checked {{ border-color: {accent}; }}
QPushButton:pressed, QPushButton:checked {{ background: {line}; }}
QPushButton:default {{ background: {accent}; border-color: {accent}; color: {panel}; }}
QPushButton:disabled {{ background: transparent; border-color: {line}; color: {faint}; }}
QTreeView, QPlainTextEdit, #panel {{ background: {panel}; border: 1px solid {line}; border-radius: 8px; }}
QTreeView::item {{ padding: 3px 4px; }}
QHeaderView {{ background: transparent; }}
QHeaderView::section {{ background: transparent; color: {quiet}; border: 0; padding: 5px 7px; }}
QLineEdit {{ background: {panel}; border: 1px solid {line}; border-radius: 6px; padding: 5px; }}
QRadioButton::indicator, QCheckBox::indicator {{
    width: 14px; height: 14px; background: {panel}; border: 2px solid {quiet}; border-radius: 4px;
}}
QRadioButton::indicator {{ border-radius: 9px; }}
QRadioButton::indicator:checked, QCheckBox::indicator:checked {{
    width: 6px; height: 6px; border: 6px solid {accent};
}}
QLineEdit:focus {{ border-color: {accent}; }}
"""


def colours() -> Colours:
    """Those in use."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_look(look: Look) -> None:
    system_dark = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
    chosen = DARK if look is Look.DARK or (look is Look.SYSTEM and system_dark) else LIGHT
    role, palette = QPalette.ColorRole, QPalette(QColor(chosen.panel), QColor(chosen.window))
    faint = blend(QColor(chosen.window), QColor(chosen.quiet), 0.55).name()
    for colour, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.panel, (role.Base, role.HighlightedText, role.ToolTipBase)),
        (chosen.accent, (role.Highlight, role.Accent)),
        (chosen.quiet, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(faint))
    app, sheet = QApplication.instance(), _SHEET.format(faint=faint, **vars(chosen))
    if isinstance(app, QApplication) and app.styleSheet() != sheet:
        if not app.styleSheet():
            # Without this, widgets under a style sheet ignore a new palette, and lose their fonts with a new sheet.
            app.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
            app.setStyle("Fusion")
            app.setFont(font(max(_SMALLEST_TEXT, QFontInfo(app.font()).pixelSize())))
        app.setStyleSheet(sheet)
        app.setPalette(palette)  # last, or the change of sheet would put the old one back


def blend(base: QColor, other: QColor, share: float) -> QColor:
    parts = ((base.red(), other.red()), (base.green(), other.green()), (base.blue(), other.blue()))
    red, green, blue = (round(first + (second - first) * share) for first, second in parts)
    return QColor(red, green, blue)


def font(pixels: float, bold: bool = False) -> QFont:
    chosen = QFont()
    chosen.setPixelSize(max(1, round(pixels)))
    chosen.setBold(bold)
    return chosen


def label(text: str = "", pixels: int = 0, bold: bool = False, quiet: bool = False, wrap: bool = False) -> QLabel:
    """Plain text always: camera and file names must not be taken for HTML."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if pixels:
        made.setFont(font(pixels, bold))
    if quiet:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return made


def button(text: str, clicked: Callable[[], object]) -> QPushButton:
    made = QPushButton(text.replace("&", "&&"), autoDefault=False)
    made.clicked.connect(lambda: clicked())
    return made

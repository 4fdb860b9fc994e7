"""Every command of the window, with its words, its keys and its menu. No Qt."""

from __future__ import annotations

from dataclasses import dataclass

from cardsight.gui.settings import Hints, Look


@dataclass(frozen=True)
class Command:
    """`name` is the method of `Controls` that carries it out, or the setting that it changes."""

    name: str
    words: str
    keys: tuple[str, ...] = ()  # as Qt writes them, or `std:` and the name of one of the platform's usual keys
    sets: object = None  # the value that a setting gets; TOGGLE turns it on and off


TOGGLE = object()

# Each menu is a list of groups, with a line between two.
MENUS: dict[str, list[list[Command]]] = {
    "&Table": [
        [
            Command("camera", "Choose a camera or a phone…", ("K",)),
            Command("open", "Open a photo, a video or a game…", ("std:Open",)),
            Command("folder", "Open a folder of photos…"),
            Command("demo", "Watch the demo"),
        ],
        [
            Command("screen", "Play on the screen", ("P",)),
            Command("winnable", "Play a winnable deal"),
            Command("daily", "Play the daily deal"),
        ],
        [
            Command("copy", "Copy the position", ("std:Copy",)),
            Command("paste", "Paste a deal or a position", ("std:Paste",)),
            Command("export", "Export the game…", ("std:Save",)),
        ],
        [Command("quit", "Quit", ("Ctrl+Q", "std:Close"))],
    ],
    "&Game": [
        [
            Command("new", "New game", ("N", "std:New")),
            Command("pause", "Pause", ("Space",)),
            Command("undo", "Undo", ("U", "std:Undo")),
            Command("redo", "Redo", ("std:Redo",)),
            Command("finish", "Auto-finish", ("A",)),
            Command("move", "Enter a move…", ("M",)),
            Command("trial", "Try a line, or come back", ("T",)),
        ],
        [Command("draw", "Draw 1 or 3", ("D",)), Command("rules", "Rules…", ("Ctrl+,",))],
        [Command("review", "Review the game…", ("V",)), Command("statistics", "Statistics…", ("S",))],
    ],
    "H&ints": [
        [Command("hint", "Hint", ("H",)), Command("chances", "Chances and next best moves", ("C",))],
        [
            Command("hints", "Always", sets=Hints.ALWAYS),
            Command("hints", "On request", sets=Hints.ON_REQUEST),
            Command("hints", "Only warn of a costly move", sets=Hints.WARNINGS),
            Command("hints", "None: just keep score", sets=Hints.NONE),
        ],
        [Command("read", "Read the table aloud", ("R",))],
    ],
    "&Correct": [
        [
            Command("counts", "Face-down cards and stock…"),
            Command("settle", "Score and pass…"),
            Command("strike", "Strike out the last move"),
        ],
        [Command("keep", "Keep the illegal move"), Command("adopt", "Take the table as it lies")],
    ],
    "&Options": [
        [Command("voice", "Speak the hints", sets=TOGGLE), Command("sounds", "Sounds", sets=TOGGLE)],
        [
            Command("coach", "Coach the camera's view", sets=TOGGLE),
            Command("names", "Name the cards on the picture", sets=TOGGLE),
        ],
        [
            Command("tap_moves", "A tap sends a card to its best place", sets=True),
            Command("tap_moves", "A tap only selects", sets=False),
            Command("auto_home", "Safe cards go home by themselves", sets=TOGGLE),
        ],
        [
            Command("look", "The system's theme", sets=Look.SYSTEM),
            Command("look", "Light theme", sets=Look.LIGHT),
            Command("look", "Dark theme", sets=Look.DARK),
        ],
        [Command("full", "Full screen", ("F11", "std:FullScreen"))],
    ],
    "&Help": [[Command("keys", "Keys", ("F1", "std:HelpContents")), Command("guide", "How to set up")]],
}

# Those along the foot of the window, and those that a headline may offer, with their shorter words.
KEY_BAR = {
    "hint": "Hint",
    "chances": "Chances",
    "undo": "Undo",
    "finish": "Auto-finish",
    "trial": "Try a line",
    "draw": "Draw 1 or 3",
    "new": "New game",
    "pause": "Pause",
    "keys": "All keys",
}
OFFERS = {
    "camera": "Choose a camera",
    "open": "Open a file",
    "pause": "Go on",
    "keep": "Keep the move",
    "adopt": "Take the table as it lies",
    "strike": "It was never played",
    "undo": "Undo",
    "finish": "Auto-finish",
    "trial": "Back to the game",
    "review": "Review",
    "new": "New game",
}

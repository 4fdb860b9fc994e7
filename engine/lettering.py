"""What the decks of different countries print for each rank."""

NUMBERS = ("2", "3", "4", "5", "6", "7", "8", "9", "10")

# Ace, jack, queen, king. The Russian К and В look like K and B, and are written so here.
_COURTS = {
    "english": ("A", "J", "Q", "K"),
    "german": ("A", "B", "D", "K"),
    "danish": ("1", "B", "D", "K"),
    "french": ("1", "V", "D", "R"),
    "belgian": ("A", "V", "D", "R"),
    "dutch": ("A", "B", "V", "H"),
    "swedish": ("E", "Kn", "D", "K"),
    "norwegian": ("A", "Kn", "D", "K"),
    "nordic": ("E", "B", "D", "K"),
    "polish": ("A", "W", "D", "K"),
    "russian": ("T", "B", "Д", "K"),
}

# The thirteen marks of each alphabet, from Ace to King.
ALPHABETS = {name: (ace, *NUMBERS, *courts) for name, (ace, *courts) in _COURTS.items()}

# Every mark once, in the order of the index reader's outputs.
LETTERS = (*ALPHABETS["english"], "1", "B", "D", "E", "H", "Kn", "R", "T", "V", "W", "Д")

"""The advisor: the best move from what the player has seen."""

"""The exact solver, for positions in which every card is known."""

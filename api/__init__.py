"""Cardsight as a library."""

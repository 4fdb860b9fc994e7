"""Klondike with no pictures: cards, rules, scoring, the game record, the solver and the advisor."""

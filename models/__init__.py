"""The shipped weights, with a card for each."""

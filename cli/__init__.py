"""The `cardsight` command."""

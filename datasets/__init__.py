"""The generator: decks, tables, labelled scenes and filmed games."""

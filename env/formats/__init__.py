"""Cards, moves, positions and views as names, dictionaries and text."""

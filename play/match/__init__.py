"""The match that the browser and the terminal both show: its moves, its saves, its opponents and their advice."""

"""The heuristic players: `random`, Let, Mellem and Svær."""

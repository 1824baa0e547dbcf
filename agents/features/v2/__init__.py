"""Version 2: version 1, a look at the next draw, and a belief that reads the order of the discards."""

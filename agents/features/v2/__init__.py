"""Version 2: the basic columns of version 1, a look at the next draw, and the order of the discards. It is frozen."""

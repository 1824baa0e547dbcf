"""A person's match against the agents, in the browser or the terminal."""

__all__: list[str] = []  # The command `rummy500 play` is the only way in.

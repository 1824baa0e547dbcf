"""A person's match against the agents, in the browser or the terminal."""

"""Version 1 of the features. Its values are frozen, since stored weights depend on them."""

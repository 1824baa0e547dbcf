"""`Game` and `View`: the engine behind classes that check their arguments."""

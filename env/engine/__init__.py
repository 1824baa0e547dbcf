"""The one implementation of the rules, compiled with Numba. Private: nothing here checks its arguments."""

"""How our Python becomes machine code, and how that is kept. `jit.py` is the way in."""

"""The critic's two outputs: the round's margin, and the round's change in the chance of winning the match."""

MARGIN_VALUE, CHANCE_VALUE = range(2)
VALUES = 2

# The outputs are these multiples of points and of chance, which brings both near 1.
MARGIN_SCALE = 0.01
CHANCE_SCALE = 6.0

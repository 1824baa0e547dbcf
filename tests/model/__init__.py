"""A slow, plain model of the rules, and the means to hold the engine against it."""

"""An entry point of `Rummy500-v0`. Saved Gymnasium specs name this module, so it stays."""

from rummy500.train.gym.single import OneSeatEnv

__all__ = ["OneSeatEnv"]

"""A training run: its configuration, updates, checkpoints and progress."""

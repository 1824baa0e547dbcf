"""Learners and the Gymnasium environment. Importing this package does not import torch."""

from rummy500.train.api import train

__all__ = ["train"]

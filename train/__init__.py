"""Learners and the Gymnasium environments. Importing this package does not import torch."""

from rummy500.train.api import train
from rummy500.train.gym.aec import moves_env
from rummy500.train.stopping import TrainingInterrupted

__all__ = ["TrainingInterrupted", "moves_env", "train"]

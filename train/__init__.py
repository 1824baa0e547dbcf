"""Learners and the Gymnasium environment. Importing this package does not import torch."""

"""The PettingZoo environment and the batch environment."""

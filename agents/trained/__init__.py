"""Agents that play from trained weights: the policy, its look-ahead, search and advice."""

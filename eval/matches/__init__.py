"""Duplicate matches between two sides: their deals, their threads, their tallies and their records."""

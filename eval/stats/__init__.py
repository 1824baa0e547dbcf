"""Intervals, ratings and the sequential test."""

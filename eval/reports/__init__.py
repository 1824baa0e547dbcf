"""Findings as tables, plots and files."""

"""Agents that read a prompt and reply in words, such as language models."""

"""The environments for outside trainers."""

"""Tells luck from skill in a recorded match."""

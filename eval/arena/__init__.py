"""Seats agents at many games and plays them. Evaluation, self-play and Gymnasium all go through here."""

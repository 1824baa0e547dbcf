"""Self-play: from games to the experience that a learner is given."""

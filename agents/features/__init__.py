"""Numbers that describe a decision and its legal moves, in versions that live side by side."""

"""Training runs side by side: their folders, their learning curves, and matches between them."""

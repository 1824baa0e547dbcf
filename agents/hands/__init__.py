"""What a hand can lay at once, and which cards would help it."""

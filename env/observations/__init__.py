"""What a seat sees, as an array of numbers."""

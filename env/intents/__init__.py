"""From what a person says or taps to the moves that the engine plays."""

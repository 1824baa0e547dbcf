"""Match records: their text, and their replay."""

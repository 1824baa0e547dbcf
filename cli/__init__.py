"""The `rummy500` command. It has no public Python names."""

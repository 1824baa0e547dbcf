"""The table as a picture, for `render_mode="rgb_array"` and for notebooks."""

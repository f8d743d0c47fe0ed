"""What the screen shows and the voice says."""

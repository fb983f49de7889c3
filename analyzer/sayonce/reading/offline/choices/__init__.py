"""Find what the person chose, and over what."""

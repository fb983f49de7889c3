"""Find what was chosen, over what, and why."""

"""Find a turn's signals from its cues and its context."""

"""The reader that needs no network: cues and a small learned model."""

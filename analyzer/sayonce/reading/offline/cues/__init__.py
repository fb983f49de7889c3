"""The cue files and their loader."""

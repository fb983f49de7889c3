"""Only what the settings written by release 0.1.0 name."""

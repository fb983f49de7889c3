"""The only writer of memory files."""

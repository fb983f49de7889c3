"""One module for each kind of suggestion."""

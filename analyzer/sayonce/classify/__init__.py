"""Score what the person typed."""

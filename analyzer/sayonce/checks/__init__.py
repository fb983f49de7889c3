"""Whether the written rules are kept."""

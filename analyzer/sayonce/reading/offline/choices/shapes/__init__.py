"""The ways in which a turn can settle a choice, one a module."""

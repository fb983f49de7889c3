"""A made-up project and history, for someone with no logs."""

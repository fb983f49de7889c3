"""Check whether the agent keeps the written rules."""

"""All that is particular to one agent."""

"""Find and read the agents' logs."""

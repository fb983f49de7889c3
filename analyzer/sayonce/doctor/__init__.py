"""Check an installation, and connect it to the agents."""

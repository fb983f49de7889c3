"""Read and safely change the agents' memory files."""

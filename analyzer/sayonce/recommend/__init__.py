"""Turn topics into suggestions for a memory file."""

"""What an agent may have besides its logs: memory files, a hook for guards, and a model to ask."""

"""What a project's readings add up to."""

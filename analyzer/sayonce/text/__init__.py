"""Plain-text tools with no knowledge of logs or rules."""

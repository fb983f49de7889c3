"""Keep the store equal to the logs."""

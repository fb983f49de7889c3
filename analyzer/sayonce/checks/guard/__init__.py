"""Have an agent's host enforce a check."""

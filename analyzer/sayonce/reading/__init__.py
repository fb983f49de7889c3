"""Say what typed turns mean."""

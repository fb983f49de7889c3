"""The HTML page: what goes on it, how it is drawn, and how it is saved."""

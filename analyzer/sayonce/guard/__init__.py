"""Install the pre-tool hook in the agents' settings, and speak each host's side of it."""

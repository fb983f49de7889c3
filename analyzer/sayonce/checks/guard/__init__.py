"""Have an agent's host enforce a check."""

# From the project's top. scripts/sayonce_places.py knows them too.
SHARED_FILE = ".sayonce.toml"
PERSONAL_FILE = ".sayonce.local/guards.toml"

ALLOW = "sayonce allow"  # the prompt that lets a refused call through

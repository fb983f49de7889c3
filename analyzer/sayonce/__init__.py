"""Say it once: turn what you keep telling your coding agents into entries for their memory files."""

__version__ = "0.2.0"

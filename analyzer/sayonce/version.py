"""What decides whether stored analyses are still current."""

from sayonce import __version__

# Raise the number with any change to the cues, the model or the code that derives from a session.
ANALYSIS_VERSION = f"{__version__}/3"

"""What decides whether stored analyses are still current."""

from sayonce import __version__

# Raise the number with any change to the cues, the model, or the code that derives from a session or judges a
# project's topics (`decisions`, `patterns`, `recommend`, `directives`): their results are stored.
ANALYSIS_VERSION = f"{__version__}/9"
# Raise it when `text/redact` hides more, to have all that is stored redacted again.
REDACTION_VERSION = 3

"""What decides whether stored text is still fit to keep."""

# Raise it when `text/redact` hides more, to have all that is stored redacted again.
REDACTION_VERSION = 3

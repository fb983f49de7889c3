"""Errors that the user can mend."""


class UserError(Exception):
    """Shown as one line with exit status 1. The message names the cause and, where it can, the fix."""
